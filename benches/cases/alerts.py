"""Alert logs, and the curve over every threshold."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import tsadscore

from ..case import Case, Inputs, Peer, Target, same
from ..inputs import SIZES, Array, labels_and_scores

N_THRESHOLDS = 20
N_GROUPS = 100_000
FIGURES = ("recall", "precision", "n_false_pages")
SPACINGS: dict[str, Callable[[Array], Array]] = {
    "quantiles": lambda scores: np.quantile(scores, np.linspace(0, 1, N_THRESHOLDS + 2)[1:-1]),
    "values": lambda scores: np.linspace(scores.min(), scores.max(), N_THRESHOLDS + 2)[1:-1],
}


def _scored_incidents(spacing: str) -> Inputs:
    minutes = pd.date_range("2024", periods=SIZES["1M"], freq="min")
    return [
        (
            tsadscore.to_events(pd.Series(labels, minutes)),
            pd.Series(scores, minutes),
            SPACINGS[spacing](scores),
        )
        for labels, scores in labels_and_scores("1M", events=100)[:2]
    ]


def _whole_curve(incidents: Any, scores: Any, _: Array) -> Any:
    return tsadscore.alert_curve(incidents, scores)


def _one_by_one(incidents: Any, scores: Any, thresholds: Array) -> dict[float, Any]:
    span = scores.index[0], scores.index[-1]
    return {
        level: tsadscore.score_alerts(incidents, tsadscore.to_alerts(scores, level), span=span)
        for level in thresholds.tolist()
    }


def _lie_on_the_curve(curve: Any, reports: dict[float, Any]) -> bool:
    return all(
        same(curve[key][np.count_nonzero(curve["threshold"] >= level) - 1], report[key])
        for level, report in reports.items()
        for key in FIGURES
    )


def _grouped_logs() -> Inputs:
    """Over 30 days, an incident and ten alerts for each host, in no order."""
    rng = np.random.default_rng(0)

    def log(n_rows: int, longest: int) -> Any:
        start = np.datetime64("2024-01-01T00:00:00") + rng.integers(0, 30 * 86_400, n_rows)
        end = start + rng.integers(60, longest, n_rows)
        return pd.DataFrame(
            {"start": start, "end": end, "host": rng.permutation(n_rows) % N_GROUPS}
        )

    return [(log(N_GROUPS, 86_400), log(SIZES["1M"], 3_600)) for _ in range(2)]


LOOP = Peer(f"tsadscore at {N_THRESHOLDS} thresholds", _one_by_one, _lie_on_the_curve)
CASES = [
    *(
        Case(
            f"alert_curve 1M {spacing}",
            _whole_curve,
            partial(_scored_incidents, spacing),
            [Target([LOOP], 1)],
            patience=5,
        )
        for spacing in SPACINGS
    ),
    Case(
        "score_alerts 1M 100k-groups",
        partial(tsadscore.score_alerts, by="host"),
        _grouped_logs,
        [Target([Peer("tsadscore without groups", tsadscore.score_alerts, None)])],
    ),
]
