"""Optuna's default sampler. It takes no proposals in turn, so it gets them all at once, each as a switch."""

import optuna
import problem

changes = problem.ask("changes").splitlines()


def program(trial: optuna.Trial | optuna.trial.FrozenTrial) -> str:
    return problem.END + "".join(f"{change}\n" for change in changes if trial.suggest_categorical(change, [False, True]))


study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=problem.SEED))
study.enqueue_trial(dict.fromkeys(changes, False))
study.optimize(lambda trial: problem.measure(program(trial)), n_trials=problem.MEASUREMENTS)
problem.finish(program(study.best_trial), study.best_value)
