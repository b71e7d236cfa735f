"""GEPA's optimize_anything in its single-task mode, with its defaults."""

from typing import Any

import problem
from gepa.optimize_anything import EngineConfig, GEPAConfig, ReflectionConfig, optimize_anything


def model(prompt: str | list[dict[str, Any]]) -> str:
    parent = str(prompt).split("```")[1].strip()
    return f"```\n{parent}\n{problem.ask('propose')}```"


def evaluate(candidate: str | dict[str, str], example: object | None = None, **kwargs: Any) -> float:
    return problem.measure(str(candidate))


result = optimize_anything(
    seed_candidate=problem.END,
    evaluator=evaluate,
    objective="Raise the score.",
    config=GEPAConfig(
        engine=EngineConfig(max_metric_calls=problem.MEASUREMENTS, seed=problem.SEED),
        reflection=ReflectionConfig(reflection_lm=model),
    ),
)
problem.finish(str(result.best_candidate), result.val_aggregate_scores[result.best_idx])
