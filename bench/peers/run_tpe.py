"""Optuna's TPE with its defaults, on each task that the benchmark has."""

import json
from functools import partial

import optuna
import problem


def objective(task: int, dimensions: int, trial: optuna.Trial) -> float:
    point = [trial.suggest_float(f"x{i}", 0, 1) for i in range(dimensions)]
    return float(problem.ask(f"measure/{task}", json.dumps(point)))


optuna.logging.set_verbosity(optuna.logging.WARNING)
for number, task in enumerate(json.loads(problem.ask("tasks"))):
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=task["Seed"]))
    study.enqueue_trial({f"x{i}": value for i, value in enumerate(task["Start"])})
    study.optimize(partial(objective, number, len(task["Start"])), n_trials=problem.MEASUREMENTS)
