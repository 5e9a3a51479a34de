"""One call of each public function. The first word of a name is the function."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

import tsadscore as ts
from tsadscore import esa_adb, telemetry, thresholds, tsb_ad

from ..inputs import ALARM_LEVEL
from .samples import Sample

Call = Callable[[Sample], Any]
PROTOCOLS = [name[5:-3] for name in ts.METRICS if name.startswith("best_")]


def _on_scores(function: Callable[..., Any], *options: Any, **keywords: Any) -> Call:
    return lambda x: function(x.labels, x.scores, *options, **keywords)


def _on_flags(function: Callable[..., Any], **keywords: Any) -> Call:
    return lambda x: function(x.labels, x.flags, **keywords)


def _weighted(function: Callable[..., Any]) -> Call:
    return lambda x: function(x.labels, x.scores, sample_weight=x.weights)


def _truth_last(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda labels, other: function(other, labels)


def _on_events(function: Callable[..., Any]) -> Call:
    return lambda x: function(*x.events)


def _from_windows(reduce: str) -> Call:
    return lambda x: ts.from_windows(x.scores, x.n + 99, window_size=100, reduce=reduce)


def _board_tests(x: Sample) -> Any:
    """One series for every hundred rows, and three detectors."""
    n_series = max(x.n // 100, 1)
    figures = {name: np.random.default_rng(name).random(n_series) for name in range(3)}
    frame = pd.DataFrame({"series": range(n_series)} | figures)
    return ts.Leaderboard.from_frame(frame, metric="figure").significance("figure")


def _tail(x: Sample) -> float:
    with suppress(ValueError):  # short or constant scores have none, and the refusal is timed
        return _TAIL.fit(x.scores)
    return 0


@cache
def _minutes(n: int) -> Any:
    return pd.date_range("2024-03-04", periods=n, freq="min")


def _alert_rule(x: Sample) -> Any:
    minutes = _minutes(x.n)
    incidents, scores = minutes.to_numpy()[x.bounds[0]], pd.Series(x.raw_scores, minutes)
    with suppress(ValueError):  # no rule fits constant scores, and the refusal is timed
        return ts.choose_alert_rule(incidents, scores, max_false_pages_per_day=10)
    return 0


def _esa_adb(x: Sample) -> Any:
    minutes = _minutes(x.n)
    starts, ends = minutes.to_numpy()[x.bounds[0]].T
    labels = {"ID": np.arange(len(starts)), "StartTime": starts, "EndTime": ends}
    return esa_adb.score(labels, pd.Series(x.raw_flags, minutes))


def _diagnosis(x: Sample) -> Any:
    """Each ten samples are the channels of one row."""
    cells = x.n - x.n % 10
    return ts.diagnosis(*(flat[:cells].reshape(-1, 10) for flat in (x.raw_labels, x.raw_scores)))


_QUANTILE, _SIGMA = thresholds.Quantile(0.99), thresholds.Sigma()
_TAIL, _VALIDATION = thresholds.PeaksOverThreshold(), thresholds.Validation()
_RANKING = (ts.roc_auc, ts.average_precision, ts.precision_at_k, ts.point_adjusted_area)
_AREAS = (ts.vus, ts.range_auc, ts.pate, ts.nab_score, ts.curve, ts.evaluate)
_OVERLAPS = (ts.precision, ts.recall, ts.f1_score, ts.iou, ts.detection_delays, ts.detection_delay)
_VERDICTS = (ts.OrAggregator, ts.AndAggregator, ts.VoteAggregator)
_SCORES_FIRST = (
    telemetry.pr_auc,
    telemetry.false_alarm_rate_at_recall,
    telemetry.best_point_adjusted_f1,
    tsb_ad.get_metrics,
)
_FLAGS_FIRST = (telemetry.prf, telemetry.point_adjust, telemetry.point_adjusted_f1)
_ROW = {"true_positives": 3, "false_positives": 1, "false_negatives": 2}
_TABLE = {"PA%K": ts.metric("best_point_adjusted_f1", k=0.2), "VUS-PR": "tsb_ad.VUS-PR"}

ON_SCORES: dict[str, Call] = {
    **{function.__name__: _on_scores(function) for function in (*_RANKING, *_AREAS)},
    **{f"best_threshold {name}": _on_scores(ts.best_threshold, name) for name in PROTOCOLS},
    **{function.__name__: _on_scores(_truth_last(function)) for function in _SCORES_FIRST},
    "best_threshold etapr": _on_scores(ts.best_threshold, "etapr", n_thresholds=5),
    "best_threshold weighted events": _on_scores(ts.best_threshold, "point_adjusted", weight="log"),
    "roc_auc max_fpr": _on_scores(ts.roc_auc, max_fpr=0.1),
    **{
        f"{function.__name__} weighted": _weighted(function)
        for function in (ts.roc_auc, ts.average_precision)
    },
    "evaluate options": _on_scores(ts.evaluate, metrics=_TABLE),
    "evaluate pooled": lambda x: ts.evaluate(
        {0: x.labels}, {0: x.scores}, threshold=ALARM_LEVEL, pooled=True
    ),
    "chance": _on_scores(ts.chance, "roc_auc", n_draws=1),
    "interval": _on_scores(ts.interval, "roc_auc"),
    "difference": lambda x: ts.difference(x.labels, x.scores, x.weights, "roc_auc"),
    "to_alerts": lambda x: ts.to_alerts(x.scores, ALARM_LEVEL),
    "alert_curve": lambda x: ts.alert_curve(x.events[0], x.scores),
    "alert_curve hold group": lambda x: ts.alert_curve(x.events[0], x.scores, hold=2, group=30),
    "choose_alert_rule": _alert_rule,
    "diagnosis": _diagnosis,
    "to_json": lambda x: ts.to_json({"scores": x.scores}),
    "Quantile": lambda x: _QUANTILE.fit(x.scores),
    "Sigma": lambda x: _SIGMA.fit(x.scores),
    "PeaksOverThreshold": _tail,
    "Validation": lambda x: _VALIDATION.fit(x.scores, x.labels),
    "ucr_score": lambda x: ts.ucr_score(x.one_event, x.scores),
    "estimate_window": lambda x: ts.estimate_window(x.scores),
    "ScoreAggregator": lambda x: ts.ScoreAggregator().aggregate(x.scores, x.flags),
    "windows_to_point_scores": lambda x: telemetry.windows_to_point_scores(
        x.scores, x.n + 99, window_size=100, step=1
    ),
    **{f"from_windows {reduce}": _from_windows(reduce) for reduce in ("mean", "max", "last")},
    "leaderboard": lambda x: ts.leaderboard(
        {0: x.labels}, {0: {0: x.scores}}, metrics="roc_auc", baseline=False, threads=1
    ),
}
# The scores' distribution changes nothing for these.
ON_LABELS: dict[str, Call] = {
    **{name: _on_flags(getattr(ts, name)) for name in (*PROTOCOLS, "etapr", "pate_f1")},
    **{function.__name__: _on_flags(function) for function in _OVERLAPS},
    **{f"{function.__name__} events": _on_events(function) for function in _OVERLAPS},
    **{kind.__name__: _on_flags(kind().aggregate) for kind in _VERDICTS},
    **{function.__name__: _on_flags(_truth_last(function)) for function in _FLAGS_FIRST},
    "Events from_bounds": lambda x: ts.Events.from_bounds(x.bounds[1]),
    "Events union": _on_events(ts.Events.union),
    "Events intersect": _on_events(ts.Events.intersect),
    "Leaderboard from_frame significance": _board_tests,
    "to_events": lambda x: ts.to_events(x.labels),
    "to_labels": lambda x: ts.to_labels(x.events[0], x.n),
    "expand_events": lambda x: ts.expand_events(x.events[1], after=5),
    "score_alerts": _on_events(ts.score_alerts),
    "score esa_adb": _esa_adb,
    "change_point_score": _on_flags(ts.change_point_score, window=60),
    "split_train_test": lambda x: ts.split_train_test(x.scores, 3, 4),
    "random_guess": lambda x: ts.random_guess(x.labels),
    "windows_to_points": lambda x: telemetry.windows_to_points(
        x.flags, x.n + 99, window_size=100, step=1
    ),
    "evaluate_sequences": lambda x: telemetry.evaluate_sequences(x.bounds[1], x.bounds[0]),
    "sequence_prf": lambda x: telemetry.sequence_prf([_ROW] * 82),
    "point_adjusted weighted events": _on_flags(ts.point_adjusted, weight="log"),
    "metric": lambda x: ts.metric("best_point_adjusted_f1", k=0.2),
    "f_beta": lambda x: ts.f_beta(0.5, 0.25),
}
