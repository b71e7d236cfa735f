"""The problem that the benchmark serves, as the Python tools see it."""

import json
import os
import urllib.request

URL = os.environ["PROBLEM_URL"]
SEED = int(os.environ["PROBLEM_SEED"])
MEASUREMENTS = int(os.environ["PROBLEM_MEASUREMENTS"])

END = "# more changes go here\n"

_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def ask(route: str, body: str = "") -> str:
    with _direct.open(f"{URL}/{route}", body.encode()) as reply:
        text: str = reply.read().decode()
    return text


def measure(program: str) -> float:
    return float(ask("measure", program))


def finish(program: str, score: float) -> None:
    """Hand in the program that the tool calls best, with the score that it reports."""
    ask("finish", json.dumps({"program": program, "score": score}))
