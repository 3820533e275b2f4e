"""Times each trait: one verification, its stages, a batch, and a long run."""

import csv
from functools import partial
from pathlib import Path

from inputs import CASES, Case, Files, Person
from peers import Peer, peers_by_trait
from timing import Bench, Figures, best, named, row, table, test_rows

STAGES = "capture", "encode", "checks", "compare", "decide"
FUSERS = "sum", "weighted", "gbm", "projection", "transformer"
BATCH = 300


def arguments(files: Files) -> list[object]:
    traits = dict.fromkeys(trait for trait, _ in files)
    return [word for t in traits for word in (f"--{t}", *(f for of, f in files if of == t))]


def round_of(bench: Bench, people: list[Person], peer: Peer | None) -> Figures:
    figures: Figures = bench.library("whole", people=people)
    figures |= bench.library("stages", people=people)
    for name, threads in (("cold", 1), ("cold on two", 2)):
        bench.new_store()
        bench.command("enrol", "someone", *arguments(people[-1]["references"]))
        probe = arguments(people[-1]["probe"])
        cold = bench.command("verify", "someone", *probe, "--threads", threads)
        figures[name] = cold.ms
        figures.setdefault("peak", cold.megabytes)
    theirs = peer([person["probe"][0][1] for person in people]) if peer else {}
    return figures | {f"peer {name}": ms for name, ms in theirs.items()}


def verifying(bench: Bench, cases: list[Case]) -> None:
    peers = peers_by_trait(bench.models)
    columns = "Enrol", "C++", "C", "Cold", "Cold, two threads", "Cold's MB", "Peers, to a template"
    table("One verification, in ms", "Sample", *columns)
    found = {}
    for case in cases:
        timer = partial(round_of, bench, case.people(bench), peers.get(case.traits))
        figures = found[case.name] = best(timer)
        theirs = {n[5:]: ms for n, ms in figures.items() if n[:5] == "peer " and n != "peer trial"}
        ours = (figures[n] for n in ("enrol", "c++", "c", "cold", "cold on two", "peak"))
        row(case.name, *ours, named(theirs, theirs))

    table("Its stages, in ms", "Sample", *map(str.capitalize, STAGES), "A trial, µs", "The peer's")
    for name, figures in found.items():
        trials = (1000 * figures[n] if n in figures else "" for n in ("trial", "peer trial"))
        row(name, *(figures[stage] for stage in STAGES), *trials)


def fusing(bench: Bench) -> None:
    people = next(case for case in CASES if " " in case.traits).people(bench)[:2]
    table("Fusing and deciding on a face and a voice, in µs", "", *FUSERS)
    times = best(
        lambda: {f: bench.library("stages", people=people, fuser=f)["decide"] for f in FUSERS}
    )
    row("Decide", *(1000 * ms for ms in times.values()))


def manifest_of(bench: Bench, case: Case) -> tuple[Path, int]:
    rows = [r for r in test_rows(bench.data / case.folder) if r["modality"] in case.traits.split()]
    manifest = bench.scratch / "batch.csv"
    with open(manifest, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, ["path", "subject", "modality"], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows[:BATCH])
    return manifest, len(rows[:BATCH])


def batch_round(bench: Bench, *words: object) -> Figures:
    figures: Figures = {}
    for threads in (1, 2):
        bench.new_store()
        ran = bench.command(*words, "--threads", threads)
        figures |= {str(threads): ran.ms, "peak": ran.megabytes}
    return figures


def batches(bench: Bench) -> None:
    columns = "Samples", "One thread, ms", "Two threads, ms", "Gain", "MB"
    table("A batch, from a cold start", "Command", *columns)
    small = [case for case in CASES if not case.suffix]
    for command, case in [*(("evaluate", case) for case in small), ("enrol", small[0])]:
        manifest, count = manifest_of(bench, case)
        words = (command, manifest) if command == "evaluate" else (command, "--dataset", manifest)
        one, peak, two = best(partial(batch_round, bench, *words), 2).values()
        row(
            f"`{command}`, {case.traits.replace(' ', ' and ')}",
            count,
            one,
            two,
            f"{one / two:.2f}",
            peak,
        )


def soak(bench: Bench) -> None:
    people = [person for case in CASES if not case.suffix for person in case.people(bench)]
    megabytes = bench.library("soak", people=people, count=10_000)
    table("MB in use, verifying every trait in turn", "After", *(f"{n},000" for n in range(1, 11)))
    row("MB", *megabytes)
