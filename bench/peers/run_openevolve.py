"""OpenEvolve's run_evolution with its defaults. This file is also its evaluator."""

from pathlib import Path

import problem


def evaluate(path: str) -> dict[str, float]:
    return {"combined_score": problem.measure(Path(path).read_text())}


if __name__ == "__main__":
    from openevolve import run_evolution
    from openevolve.config import Config

    llm = {"api_base": f"{problem.URL}/v1", "api_key": "none", "models": [{"name": "scripted"}]}
    config = Config.from_dict({"llm": llm, "random_seed": problem.SEED, "database": {"random_seed": problem.SEED}})
    result = run_evolution(problem.END, __file__, config, iterations=problem.MEASUREMENTS - 1)
    problem.finish(result.best_code, result.best_score)
