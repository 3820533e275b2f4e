"""Compares what `ipse evaluate` makes of a score file with what scikit-learn and Bob do.

    pip install scikit-learn bob.bio.base
    ipse evaluate DATASET --references 1 --scores scores.csv
    python check_measures.py scores.csv

The file must be of one modality, with no unusable samples, which the peers leave out.
"""

import json
import subprocess
import sys

import bob.measure
import bob.measure.calibration
import numpy as np
import pandas as pd
from bob.bio.base.score.load import split_csv_scores
from sklearn import isotonic, metrics

THRESHOLD = 2.0

Figures = dict[str, float]


def by_scikit_learn(file: str) -> Figures:
    trials = pd.read_csv(file)
    trials = trials[trials.probe_attack_type.isna()]
    trials["own"] = trials.bio_ref_subject_id == trials.probe_subject_id
    own, matched = trials.own, trials.score >= THRESHOLD
    fmr, found, _ = metrics.roc_curve(own, trials.score, drop_intermediate=False)
    table = trials.pivot(index=["probe_subject_id", "probe_key"], columns="bio_ref_subject_id")
    people, scores = table.index.get_level_values(0), table.score
    given = scores.idxmax(axis=1)
    precisions = [
        metrics.average_precision_score(people == person, scores[person]) for person in set(people)
    ]
    means = {"average": "macro", "labels": sorted(set(people)), "zero_division": 0}
    evenly = np.where(own, 1 / own.sum(), 1 / (~own).sum())
    calibrated = isotonic.IsotonicRegression().fit_transform(
        trials.score, own, sample_weight=evenly
    )
    return {
        "min_cllr": metrics.log_loss(own, calibrated, sample_weight=evenly) / np.log(2),
        "auc": metrics.roc_auc_score(own, trials.score),
        "auc_pr": metrics.average_precision_score(own, trials.score),
        "fnmr_at_0.01": 1 - found[fmr <= 0.01].max(),
        "min_dcf": (1 - found + 99 * fmr).min(),
        "accuracy": metrics.accuracy_score(own, matched),
        "precision": metrics.precision_score(own, matched),
        "recall": metrics.recall_score(own, matched),
        "f1": metrics.f1_score(own, matched),
        "mcc": metrics.matthews_corrcoef(own, matched),
        "map": float(np.mean(precisions)),
        "rank_5": metrics.top_k_accuracy_score(people, scores, k=5, labels=scores.columns),
        "closed_set_accuracy": metrics.accuracy_score(people, given),
        "closed_set_precision": metrics.precision_score(people, given, **means),
        "closed_set_f1": metrics.f1_score(people, given, **means),
        "closed_set_mcc": metrics.matthews_corrcoef(people, given),
    }


def by_bob(file: str) -> tuple[Figures, float]:
    """Also gives the share that one genuine trial is."""
    impostor, genuine = (np.sort(scores) for scores in split_csv_scores(file))
    fmr, fnmr = bob.measure.farfrr(impostor, genuine, THRESHOLD)
    return {
        "eer": bob.measure.eer(impostor, genuine),
        "fmr": fmr,
        "fnmr": fnmr,
        "cllr": bob.measure.calibration.cllr(impostor, genuine),
    }, 1 / len(genuine)


def main() -> None:
    file = sys.argv[1]
    command = ["ipse", "evaluate", file, "--closed-set", "--threshold", str(THRESHOLD), "--json"]
    ours = json.loads(subprocess.check_output(command))["figures"][0]["measures"]
    bobs, one_trial = by_bob(file)
    agreed = True
    for name, theirs in (by_scikit_learn(file) | bobs).items():
        close = abs(ours[name]["value"] - theirs) <= (one_trial if name == "eer" else 1e-6)
        print(f"{name:22} {ours[name]['value']:.7f} {theirs:.7f}{'' if close else '  DIFFERS'}")
        agreed &= close
    sys.exit(0 if agreed else 1)


if __name__ == "__main__":
    main()
