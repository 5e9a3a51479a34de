"""Exact, fast scores for time-series anomaly detectors.

>>> import tsadscore
>>> tsadscore.roc_auc([0, 1, 0, 1], [0.1, 0.4, 0.5, 0.8])
0.75
"""

from importlib import import_module
from typing import TYPE_CHECKING

from . import results, telemetry, thresholds, tsb_ad
from ._core import __version__
from ._metrics.evaluate import evaluate
from ._metrics.metric import METRICS, Metric, metric
from ._metrics.nab import nab_score
from ._metrics.pate import pate, pate_f1
from ._metrics.protocols import (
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
from ._metrics.roc import average_precision, roc_auc
from ._metrics.search import best_threshold, curve, f_beta, point_adjusted_area
from ._metrics.top_scores import precision_at_k, ucr_score
from ._metrics.vus import estimate_window, range_auc, vus

if TYPE_CHECKING:
    from . import esa_adb, plot
    from ._alerts.firing import to_alerts
    from ._alerts.rules import alert_curve, choose_alert_rule
    from ._alerts.scoring import score_alerts
    from ._compare.chance import chance, random_guess
    from ._compare.interval import difference, interval
    from ._compare.leaderboard.board import Leaderboard
    from ._compare.leaderboard.run import UnfinishedError, leaderboard
    from ._events.conversion import expand_events, to_events
    from ._events.intervals import Events
    from ._events.labelling import to_labels
    from ._events.metrics import detection_delay, detection_delays, f1_score, iou, precision, recall
    from ._json import to_json
    from ._metrics.change_points import change_point_score
    from ._metrics.diagnosis import diagnosis
    from ._series.aggregators import AndAggregator, OrAggregator, ScoreAggregator, VoteAggregator
    from ._series.splits import split_train_test
    from ._series.windows import from_windows

__all__ = [
    "METRICS",
    "AndAggregator",
    "Events",
    "Leaderboard",
    "Metric",
    "OrAggregator",
    "ScoreAggregator",
    "UnfinishedError",
    "VoteAggregator",
    "__version__",
    "affiliation",
    "alert_curve",
    "average_precision",
    "balanced_point_adjusted",
    "best_threshold",
    "chance",
    "change_point_score",
    "choose_alert_rule",
    "composite",
    "curve",
    "detection_delay",
    "detection_delays",
    "diagnosis",
    "difference",
    "esa_adb",
    "estimate_window",
    "etapr",
    "evaluate",
    "event_wise",
    "expand_events",
    "f1_score",
    "f_beta",
    "from_windows",
    "interval",
    "iou",
    "leaderboard",
    "metric",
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
    "thresholds",
    "to_alerts",
    "to_events",
    "to_json",
    "to_labels",
    "tsb_ad",
    "ucr_score",
    "vus",
]

# Loaded on first use, which keeps the import near that of NumPy alone.
_LAZY_MODULES = {
    "._alerts.firing": ("to_alerts",),
    "._alerts.rules": ("alert_curve", "choose_alert_rule"),
    "._alerts.scoring": ("score_alerts",),
    "._compare.chance": ("chance", "random_guess"),
    "._compare.interval": ("difference", "interval"),
    "._compare.leaderboard.board": ("Leaderboard",),
    "._compare.leaderboard.run": ("UnfinishedError", "leaderboard"),
    "._events.conversion": ("expand_events", "to_events"),
    "._events.intervals": ("Events",),
    "._events.labelling": ("to_labels",),
    "._events.metrics": (
        "detection_delay",
        "detection_delays",
        "f1_score",
        "iou",
        "precision",
        "recall",
    ),
    "._json": ("to_json",),
    "._metrics.change_points": ("change_point_score",),
    "._metrics.diagnosis": ("diagnosis",),
    "._series.aggregators": ("AndAggregator", "OrAggregator", "ScoreAggregator", "VoteAggregator"),
    "._series.splits": ("split_train_test",),
    "._series.windows": ("from_windows",),
}
_LAZY = {name: module for module, names in _LAZY_MODULES.items() for name in names}

if not TYPE_CHECKING:  # a type checker would take this to mean that any name exists

    def __getattr__(name: str) -> object:
        if name in ("esa_adb", "plot"):
            return import_module(f".{name}", __name__)
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(_LAZY[name], __name__), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
