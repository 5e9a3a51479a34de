"""Exact, fast scores for time-series anomaly detectors.

>>> import tsadscore
>>> tsadscore.roc_auc([0, 1, 0, 1], [0.1, 0.4, 0.5, 0.8])
0.75
"""

from importlib import import_module
from typing import TYPE_CHECKING

from . import results, telemetry, tsb_ad
from ._alerts import score_alerts
from ._chance import chance, random_guess
from ._conversion import expand_events, to_events
from ._core import __version__
from ._corpus import nab_score, ucr_score
from ._evaluate import METRICS, evaluate
from ._event_metrics import detection_delay, detection_delays, f1_score, iou, precision, recall
from ._events import Events
from ._labelling import to_labels
from ._pate import pate, pate_f1
from ._protocols import (
    affiliation,
    balanced_point_adjusted,
    composite,
    etapr,
    event_wise,
    point_adjusted,
    pointwise,
    range_based,
    segment_wise,
)
from ._ranking import average_precision, precision_at_k, roc_auc
from ._splits import split_train_test
from ._thresholds import best_threshold, curve, f_beta, point_adjusted_area
from ._vus import estimate_window, range_auc, vus
from ._windows import from_windows

if TYPE_CHECKING:
    from . import plot
    from ._aggregators import AndAggregator, OrAggregator, ScoreAggregator, VoteAggregator
    from ._leaderboard.board import Leaderboard
    from ._leaderboard.run import leaderboard

__all__ = [
    "METRICS",
    "AndAggregator",
    "Events",
    "Leaderboard",
    "OrAggregator",
    "ScoreAggregator",
    "VoteAggregator",
    "__version__",
    "affiliation",
    "average_precision",
    "balanced_point_adjusted",
    "best_threshold",
    "chance",
    "composite",
    "curve",
    "detection_delay",
    "detection_delays",
    "estimate_window",
    "etapr",
    "evaluate",
    "event_wise",
    "expand_events",
    "f1_score",
    "f_beta",
    "from_windows",
    "iou",
    "leaderboard",
    "nab_score",
    "pate",
    "pate_f1",
    "plot",
    "point_adjusted",
    "point_adjusted_area",
    "pointwise",
    "precision",
    "precision_at_k",
    "random_guess",
    "range_auc",
    "range_based",
    "recall",
    "results",
    "roc_auc",
    "score_alerts",
    "segment_wise",
    "split_train_test",
    "telemetry",
    "to_events",
    "to_labels",
    "tsb_ad",
    "ucr_score",
    "vus",
]

# Loaded on first use, which keeps the import near that of NumPy alone.
_LAZY = {
    "Leaderboard": "._leaderboard.board",
    "leaderboard": "._leaderboard.run",
    **{f"{rule}Aggregator": "._aggregators" for rule in ("And", "Or", "Score", "Vote")},
}

if not TYPE_CHECKING:  # a type checker would take this to mean that any name exists

    def __getattr__(name: str) -> object:
        if name == "plot":
            return import_module(".plot", __name__)
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(_LAZY[name], __name__), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
