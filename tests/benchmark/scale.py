"""Times protection and scale, beside TenSEAL and FAISS, on generated face templates."""

import json
import os
from collections.abc import Callable
from functools import partial
from typing import Any

import faiss
import numpy as np
import tenseal
from inputs import CASES
from timing import Bench, Figures, best, mean_ms, named, row, shown, table

SIZE = 128
PROBES = 200


def tenseal_comparison(
    context: tenseal.Context, vector: Callable[..., Any], scale: int | None
) -> float:
    """A stored reference meets a plain probe, and the product goes as bytes to be decrypted."""
    units = np.random.default_rng(1).normal(size=(11, SIZE))
    units /= np.linalg.norm(units, axis=1, keepdims=True)
    rows = (units if scale is None else np.rint(units * scale).astype(int)).tolist()
    context.generate_galois_keys()
    reference = vector(context, rows[0])
    stored = reference.serialize()

    def compare(probe: list[float]) -> object:
        request = type(reference).load(context, stored).dot(probe).serialize()
        return type(reference).load(context, request).decrypt()

    return mean_ms(compare, rows[1:])


def encrypted(bench: Bench) -> None:
    bfv = tenseal.context(tenseal.SCHEME_TYPE.BFV, 4096, 1032193, n_threads=1)
    ckks = tenseal.context(tenseal.SCHEME_TYPE.CKKS, 4096, -1, [40, 25, 40], n_threads=1)
    ckks.global_scale = 2**25
    times = best(
        lambda: {
            "Ipse": bench.library("encrypted"),
            "BFV": tenseal_comparison(bfv, tenseal.bfv_vector, 512),
            "CKKS": tenseal_comparison(ckks, tenseal.ckks_vector, None),
        }
    )
    table("Protection, in ms", "Job", "Ipse", "TenSEAL")
    row("An encrypted comparison, both roles", times["Ipse"], named(times, ["BFV", "CKKS"]))
    for job, post_quantum in (("Sealing; opening", False), ("The same with ML-KEM", True)):
        times = best(partial(bench.library, "envelopes", post_quantum=post_quantum))
        row(job, f"{shown(times['seal'])}; {shown(times['open'])}", "")


def whole_store(bench: Bench) -> None:
    people, archive = 20_000, bench.scratch / "people.ipse"
    table(f"A store of {people:,}, in people a second", "Job", "One thread", "Two threads", "MB")
    bench.new_store()
    stored = bench.job("fill", count=people, floats=bench.scratch / "gallery.f32")
    row("Storing templates", round(1000 * people / stored.ms, -2), "", stored.megabytes)
    for words in (["list"], ["keys", "rotate"], ["export", archive], ["import", archive]):
        runs = []
        for threads in (1, 2):
            if words[0] == "import":
                bench.new_store()
            runs.append(bench.command(*words, "--threads", threads))
        name = " ".join(word for word in words if isinstance(word, str))
        row(f"`{name}`", *(round(1000 * people / ran.ms, -2) for ran in runs), runs[1].megabytes)


def million(bench: Bench) -> None:
    gallery, probes = bench.scratch / "gallery.f32", bench.scratch / "probes.f32"
    faces = CASES[0].people(bench)
    table("A million people", "Job", "Ipse", "FAISS")
    megabytes = {}
    for people in (10, 1_000_000):
        bench.new_store()
        storing = bench.library("fill", count=people, floats=gallery)
        searched = bench.job("search", count=PROBES, floats=probes)
        megabytes[people] = searched.megabytes
        verifying = bench.library("whole", people=faces, store=os.environ["IPSE_STORE"])
        row(f"A real photo to `verify`'s decision among {people:,}, ms", verifying["c++"], "")
    row("Storing them, s", storing / 1000, "")

    faiss.omp_set_num_threads(1)
    index = faiss.IndexFlatIP(SIZE)
    index.add(np.fromfile(gallery, np.float32).reshape(-1, SIZE))
    queries = list(np.fromfile(probes, np.float32).reshape(-1, 1, SIZE))
    theirs = [str(index.search(query, 1)[1][0, 0]) for query in queries]
    same = sum(a == b for a, b in zip(json.loads(searched.output)["answers"], theirs, strict=True))
    row(f"Top answers that are FAISS's, of {PROBES}", same, "")

    def search() -> Figures:
        ours = bench.library("search", count=PROBES, floats=probes)
        peer = mean_ms(lambda query: index.search(query, 1), queries[:40])
        return {"each": ours["each"], "first": ours["first"], "FAISS": peer}

    times = best(search)
    row("A search, ms", times["each"], times["FAISS"])
    row("A new process's first answer, ms", times["first"], "")
    theirs_in_memory = index.ntotal * index.code_size / 2**20
    row("The gallery's memory, MB", megabytes[1_000_000] - megabytes[10], theirs_in_memory)
    row("The whole process's, MB", megabytes[1_000_000], "")
