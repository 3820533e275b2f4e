"""Times the monitor on real events that are played round and round."""

import csv
import itertools
import json
from collections.abc import Callable, Iterator
from pathlib import Path

from inputs import CASES
from timing import Bench, Figures, row, table

Events = Iterator[tuple[float, dict[str, object]]]
EVENTS = (10_000, 1_000_000)


def keys(cells: dict[str, str]) -> Events:
    for event, column in (("down", "timepress"), ("up", "timerelease")):
        yield float(cells[column]) / 1000, {"event": event, "key": cells["keyname"]}


def moves(cells: dict[str, str]) -> Events:
    event = {"Pressed": "down", "Released": "up"}.get(cells["state"], "move")
    place = {axis: int(cells[axis]) for axis in "xy"}
    yield float(cells["client timestamp"]), {"event": event, **place}


def readings(cells: dict[str, str]) -> Events:
    yield float(cells["t"]), {axis: float(cells["a" + axis]) for axis in "xyz"}


def lines(trait: str, sample: Path, events_of: Callable[[dict[str, str]], Events]) -> Iterator[str]:
    with open(sample, newline="", encoding="utf-8") as file:
        found = [event for cells in csv.DictReader(file) for event in events_of(cells)]
    found.sort(key=lambda event: event[0])
    for start in itertools.count(0, found[-1][0] + 1):
        for time, members in found:
            yield json.dumps({"trait": trait, "time": round(start + time, 3), **members}) + "\n"
        yield '{"verified": true}\n'


def watch(bench: Bench, person: str, events: list[str]) -> Figures:
    ran = bench.command("monitor", person, "--idle", 86400, given="".join(events).encode())
    return {"ms": ran.ms, "peak": ran.megabytes}


def streams(bench: Bench) -> None:
    few, many = EVENTS
    table("The monitor", "Trait", "JSON lines a second", f"MB for {few:,}", f"For {many:,}")
    for trait, events_of in (("keystroke", keys), ("mouse", moves), ("gait", readings)):
        person = next(case for case in CASES if case.traits == trait).people(bench)[0]
        files = [file for _, file in person["references"]]
        bench.command("enrol", trait, f"--{trait}", *files)
        events = list(itertools.islice(lines(trait, files[-1], events_of), many))
        short, long = watch(bench, trait, events[:few]), watch(bench, trait, events)
        row(trait.capitalize(), round(1000 * many / long["ms"], -4), short["peak"], long["peak"])
