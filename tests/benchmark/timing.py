"""What every job needs: calling Ipse, taking turns, and printing tables."""

import csv
import json
import os
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROUNDS = 3
ANSWERS = (0, 1, 3)  # The exit statuses of accept, reject and retry.

Figures = dict[str, float]
Json = Any


def mean_ms(work: Callable[[Any], object], items: Sequence[Any]) -> float:
    work(items[0])
    start = time.perf_counter()
    for item in items:
        work(item)
    return 1000 * (time.perf_counter() - start) / len(items)


def best(timer: Callable[[], Figures], rounds: int = ROUNDS) -> Figures:
    """A round times every system, so that a busy moment does not fall on one alone."""
    found = [timer() for _ in range(rounds)]
    return {name: min(one[name] for one in found) for name in found[0]}


def shown(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return f"{value:,.0f}" if value >= 20 else f"{value:.1f}" if value >= 1 else f"{value:.2g}"


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(shown, cells))} |", flush=True)


def table(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    row(*columns)
    print("|---" + "|--:" * (len(columns) - 1) + "|")


def named(figures: Figures, names: Iterable[str]) -> str:
    return "; ".join(f"{name} {shown(figures[name])}" for name in names)


def test_rows(folder: Path) -> list[dict[str, str]]:
    with open(folder / "manifest.csv", newline="", encoding="utf-8") as manifest:
        rows = [one for one in csv.DictReader(manifest) if one["split"] == "test"]
    return [one | {"path": str(folder / one["path"])} for one in rows if one["label"] == "genuine"]


@dataclass
class Run:
    ms: float
    megabytes: float  # At its peak.
    output: bytes


def run(*words: object, given: bytes = b"") -> Run:
    # Under GNU time, as a child of this large process would inherit its peak.
    command = ["time", "--format", "%M", *map(str, words)]
    start = time.perf_counter()
    ran = subprocess.run(command, input=given, capture_output=True, check=False)
    ms = 1000 * (time.perf_counter() - start)
    if ran.returncode not in ANSWERS:
        raise RuntimeError(f"{' '.join(command[3:])}: {ran.stderr.decode()}")
    return Run(ms, int(ran.stderr.split()[-1]) / 1024, ran.stdout)


class Bench:
    def __init__(self, build: Path, data: Path, scratch: Path) -> None:
        self.build, self.data, self.scratch = build, data, scratch
        self.models = build / "test-models"
        os.environ.update(IPSE_MODELS=str(self.models), IPSE_KEYS=str(scratch / "keys"))
        self.new_store()

    def new_store(self) -> None:
        os.environ["IPSE_STORE"] = str(self.scratch / f"{time.monotonic_ns()}.db")

    def job(self, name: str, **settings: object) -> Run:
        given = json.dumps(settings, default=str).encode()
        return run(self.build / "bin/ipse-benchmark", name, given=given)

    def library(self, name: str, **settings: object) -> Json:
        return json.loads(self.job(name, **settings).output)

    def command(self, *words: object, given: bytes = b"") -> Run:
        return run(self.build / "bin/ipse", *words, given=given)
