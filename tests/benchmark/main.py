"""Times Ipse beside its peers, and prints the tables of docs/figures.md."""

import sys
import tempfile
from pathlib import Path

import monitor
import scale
import traits
from inputs import CASES
from timing import Bench

USUAL = {
    "fusion": traits.fusing,
    "batch": traits.batches,
    "monitor": monitor.streams,
    "encrypted": scale.encrypted,
    "store": scale.whole_store,
}
LONG = {"soak": traits.soak, "million": scale.million}
TRAITS = list(dict.fromkeys(case.traits for case in CASES if " " not in case.traits))


def main() -> None:
    jobs = sys.argv[3:] or [*TRAITS, *USUAL]
    if len(sys.argv) < 3 or not set(jobs) <= {*TRAITS, *USUAL, *LONG}:
        sys.exit(
            "usage: ./run benchmark DATA_FOLDER [JOB...]\n"
            f"By default: {' '.join([*TRAITS, *USUAL])}\nOnly if named: {' '.join(LONG)}"
        )
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(sys.argv[1]), Path(sys.argv[2]).resolve(), Path(scratch))
        if cases := [case for case in CASES if set(case.traits.split()) <= set(jobs)]:
            traits.verifying(bench, cases)
        for name, job in (USUAL | LONG).items():
            if name in jobs:
                job(bench)


if __name__ == "__main__":
    main()
