"""Prints each threshold rule's mean F1 on NAB beside the oracle's, as Markdown tables.

`python -m benches.nab_rules composite event_wise` does so for other protocols.
"""

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

import tsadscore
from tsadscore.thresholds import PeaksOverThreshold, Quantile, Rule, Sigma, Validation

from .inputs import Array, MissingDataError, nab_by_name

DETECTORS = ("randomCutForest", "numenta", "contextOSE", "windowedGaussian", "random")
PROTOCOLS = ("pointwise", "point_adjusted")
VALIDATION_SHARE = 0.3

BySeries = Mapping[str, Array]


def column(
    labels: BySeries, scores: Mapping[str, BySeries], metric: str, rule: Rule | None = None
) -> dict[Any, str]:
    """Each detector's mean. Series that the rule cannot fit count as 0, and are in brackets."""
    board = tsadscore.leaderboard(
        labels, scores, metrics=metric, threshold=rule, errors="record", progress=False
    )
    summary = board.summary()
    cells = {
        row["detector"]: f"{row[metric]:.3f}" + (f" ({row['n_failed']})" if row["n_failed"] else "")
        for row in summary
    }
    return cells | {"Series": str(summary[0][f"{metric}_n_series"])}


def after_validation(by_series: BySeries) -> BySeries:
    return {name: rows[int(VALIDATION_SHARE * len(rows)) :] for name, rows in by_series.items()}


def print_table(labels: BySeries, scores: Mapping[str, BySeries], protocol: str) -> None:
    f1, oracle = f"{protocol}_f1", f"best_{protocol}_f1"
    later = {detector: after_validation(own) for detector, own in scores.items()}
    columns = {
        "Oracle": column(labels, scores, oracle),
        "`Quantile(0.99)`": column(labels, scores, f1, Quantile(0.99)),
        "`Sigma()`": column(labels, scores, f1, Sigma()),
        "`PeaksOverThreshold()`": column(labels, scores, f1, PeaksOverThreshold()),
        "Oracle, later rows": column(after_validation(labels), later, oracle),
        "`Validation`, later rows": column(
            labels, scores, f1, Validation(VALIDATION_SHARE, protocol)
        ),
    }
    print(f"\n| `{f1}` | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for row in (*scores, "constant", "time ramp", "Series"):
        print(f"| {row} | {' | '.join(cells[row] for cells in columns.values())} |")


def main(*protocols: str) -> None:
    try:
        [(every_series, detectors)] = nab_by_name()
    except MissingDataError:
        sys.exit("NAB was not found: set TSADSCORE_DATA to the folder that holds nab/")
    labels = {name: truth for name, truth in every_series.items() if truth.any()}
    scores = {name: {series: detectors[name][series] for series in labels} for name in DETECTORS}
    events = [tsadscore.to_events(truth).n_events for truth in labels.values()]
    late = sum(not truth[: int(VALIDATION_SHARE * len(truth))].any() for truth in labels.values())
    print(
        f"{len(labels)} series with anomalies: a median of {np.median(events):.0f} events, and at "
        f"most {max(events)}. {late} have none in the first {VALIDATION_SHARE:.0%} of their rows."
    )
    for protocol in protocols or PROTOCOLS:
        print_table(labels, scores, protocol)


if __name__ == "__main__":
    main(*sys.argv[1:])
