"""What every benchmark needs: taking turns, and calling Ipse."""

import csv
import os
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

ROUNDS = 3


def mean_ms(work: Callable[[Any], object], items: Sequence[Any]) -> float:
    work(items[0])
    start = time.perf_counter()
    for item in items:
        work(item)
    return 1000 * (time.perf_counter() - start) / len(items)


def report(job: str, unit: str, timers: dict[str, Callable[[], float]], per: float = 1) -> None:
    """Takes turns, so that a busy moment does not fall on one system alone."""
    rounds = [{name: timer() for name, timer in timers.items()} for _ in range(ROUNDS)]
    best = (f"{name} {min(one[name] for one in rounds) / per:.2f}" for name in timers)
    print(f"{job}, {unit}: {'; '.join(best)}", flush=True)


def test_files(folder: Path, modality: str) -> list[Path]:
    with open(folder / "manifest.csv", newline="", encoding="utf-8") as manifest:
        rows = [row for row in csv.DictReader(manifest) if row["split"] == "test"]
    return [folder / row["path"] for row in rows if row["modality"] == modality]


def command_ms(*words: object) -> float:
    start = time.perf_counter()
    subprocess.run([str(word) for word in words], check=True, capture_output=True)
    return 1000 * (time.perf_counter() - start)


class Bench:
    def __init__(self, build: Path, data: Path, scratch: Path) -> None:
        self.build, self.data, self.scratch = build, data, scratch
        self.models = build / "test-models"
        os.environ.update(
            IPSE_MODELS=str(self.models),
            IPSE_STORE=str(scratch / "people.db"),
            IPSE_KEYS=str(scratch / "keys"),
        )

    def library(self, *words: object) -> float:
        command = [f"{self.build}/bin/ipse-benchmark", *map(str, words)]
        return float(subprocess.check_output(command))

    def command(self, *words: object) -> float:
        return command_ms(self.build / "bin/ipse", *words)
