"""A drop-in for ``telemetry_anomdet.evaluation``: change the import line and keep the calls.

As in that package, and unlike the rest of this one, the prediction comes before the truth, and
a rate with an empty denominator is 0.0.
"""

from __future__ import annotations

import math
import reprlib
from collections.abc import Iterable, Mapping
from operator import itemgetter
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from . import _core
from ._inputs.batch import Input, Series, map_series, on_flags, on_scores, read_alone
from ._inputs.columns import as_labels, as_numbers, as_scores
from ._inputs.options import as_count, as_float, as_items, as_ranges
from ._inputs.signatures import By, per_series
from ._metrics.search import f_beta
from ._series.windows import window_layout
from .results import BestPointReport, OperatingPoint, PointReport, SequenceMatches, SequenceReport

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

__all__ = [
    "best_point_adjusted_f1",
    "evaluate_sequences",
    "f_beta",
    "false_alarm_rate_at_recall",
    "point_adjust",
    "point_adjusted_f1",
    "pr_auc",
    "prf",
    "sequence_prf",
    "windows_to_point_scores",
    "windows_to_points",
]

_POINTWISE, _POINT_ADJUSTED = _core.Protocol("pointwise", {}), _core.Protocol("point_adjusted", {})
_NAMES = ("truth", "pred")
_COUNTS = ("true_positives", "false_positives", "false_negatives")
_read_counts = itemgetter(*_COUNTS)
_Counted = TypeVar("_Counted", bound=PointReport)


@per_series
def point_adjust(pred: ArrayLike, truth: ArrayLike, *, by: By | None = None) -> NDArray[np.bool_]:
    """The prediction, with the whole of each true event flagged if any of it was.

    >>> point_adjust([0, 0, 1, 0], [1, 1, 1, 0]).tolist()
    [True, True, True, False]
    """
    if type(pred) is type(truth) is np.ndarray and by is None:
        return on_flags(_core.point_adjust, truth, pred, by, names=_NAMES)

    def adjust(series: Series) -> NDArray[np.bool_]:
        labels, flags, rows = series.inputs
        return _core.point_adjust(labels, flags)[np.argsort(rows, kind="stable")]

    # The row numbers of `pred` are lined up with the rest, to put the result back in its order.
    inputs: list[Input] = [
        ("truth", truth, as_labels),
        ("pred", pred, as_labels),
        ("pred", pred, lambda values, name: np.arange(len(as_numbers(values, name)))),
    ]
    return map_series(adjust, inputs, by)


@per_series
def prf(pred: ArrayLike, truth: ArrayLike, *, by: By | None = None) -> PointReport:
    """Precision, recall and F1 over single samples.

    >>> prf([0, 0], [0, 1])
    {'precision': 0.0, 'recall': 0.0, 'f1': 0.0, 'tp': 0, 'fp': 0, 'fn': 1}
    """
    return on_flags(_report, truth, pred, by, _POINTWISE, ordered=False, names=_NAMES)


@per_series
def point_adjusted_f1(pred: ArrayLike, truth: ArrayLike, *, by: By | None = None) -> PointReport:
    """`prf` of the prediction after `point_adjust`.

    >>> point_adjusted_f1([0, 0, 1, 1], [1, 1, 1, 0])["precision"]
    0.75
    """
    return on_flags(_report, truth, pred, by, _POINT_ADJUSTED, names=_NAMES)


@per_series
def best_point_adjusted_f1(
    scores: ArrayLike, truth: ArrayLike, *, n_thresholds: int | None = None, by: By | None = None
) -> BestPointReport:
    """`point_adjusted_f1` at its best threshold: an oracle upper bound, since it uses the labels.

    The search is exact over every distinct score. ``n_thresholds=200`` tries that many quantiles
    in their place, as ``telemetry-anomdet`` does. Of equally good thresholds the lowest is
    returned, and infinity when there is nothing to find.

    >>> best = best_point_adjusted_f1([0.1, 0.9, 0.5, 0.2], [0, 1, 1, 0])
    >>> best["threshold"], best["f1"]
    (0.5, 1.0)
    """
    grid = None if n_thresholds is None else as_count(n_thresholds, "n_thresholds", 1)
    return on_scores(_best_report, truth, scores, by, grid, truth_name="truth")


@per_series
def pr_auc(scores: ArrayLike, truth: ArrayLike, *, by: By | None = None) -> float:
    """Average precision: 0.0 without anomalous samples, and 1.0 without normal ones.

    >>> pr_auc([5, 5, 5, 5], [1, 1, 0, 0])
    0.5
    """
    return on_scores(_core.pr_auc, truth, scores, by, ordered=False, truth_name="truth")


@per_series
def false_alarm_rate_at_recall(
    scores: ArrayLike, truth: ArrayLike, target_recall: float = 0.8, *, by: By | None = None
) -> OperatingPoint:
    """The highest threshold that reaches ``target_recall``, and the false alarms that it costs.

    With only one class the threshold is infinite and the false alarm rate is 1.0.

    >>> false_alarm_rate_at_recall([0.1, 0.4, 0.5, 0.8], [0, 1, 0, 1], 0.5)
    {'threshold': 0.8, 'recall': 0.5, 'false_alarm_rate': 0.0, 'precision': 1.0}
    """
    target = as_float(target_recall, "target_recall")
    return on_scores(_operating_point, truth, scores, by, target, ordered=False, truth_name="truth")


def windows_to_points(
    window_flags: ArrayLike, n_points: int, *, window_size: int, step: int
) -> NDArray[np.bool_]:
    """Flag each sample that lies in a flagged window. Window ``i`` starts at ``i * step``.

    >>> windows_to_points([0, 1, 0], 4, window_size=2, step=1).tolist()
    [False, True, True, False]
    """
    flags = read_alone(window_flags, "window_flags", as_labels)
    return _core.windows_to_points(flags, *window_layout(n_points, window_size, step))


def windows_to_point_scores(
    window_scores: ArrayLike, n_points: int, *, window_size: int, step: int
) -> NDArray[np.float64]:
    """Give each sample the highest score of the windows that cover it.

    A NaN window abstains. Samples outside all windows take the lowest window score.

    >>> windows_to_point_scores([3, 5], 4, window_size=2, step=1)
    array([3., 5., 5., 3.])
    """
    scores = read_alone(window_scores, "window_scores", as_scores)
    return _core.windows_to_point_scores(scores, *window_layout(n_points, window_size, step))


def evaluate_sequences(
    predicted: Iterable[Iterable[int]], true_sequences: Iterable[Iterable[int]]
) -> SequenceMatches:
    """Match predicted ``(start, end)`` ranges with labelled ones, as telemanom does.

    Both ends are inclusive. A prediction is credited to the first labelled range in the list
    that it overlaps, and is a false positive if there is none.

    >>> evaluate_sequences([(0, 100), (200, 210)], [(10, 20), (30, 40)])
    {'true_positives': 1, 'false_positives': 1, 'false_negatives': 1,
     'tp_sequences': [(0, 100)], 'fp_sequences': [(200, 210)]}
    """
    return _core.match_sequences(
        as_ranges(true_sequences, "true_sequences"), as_ranges(predicted, "predicted")
    )


def sequence_prf(rows: Iterable[Mapping[str, Any]]) -> SequenceReport:
    """Pool the counts of several `evaluate_sequences` results, then compute the rates.

    ``f_half`` is the F-score with ``beta=0.5``.

    >>> sequence_prf([evaluate_sequences([(0, 5)], [(3, 4), (8, 9)])])["recall"]
    0.5
    """
    if type(rows) is list and {*map(type, rows)} == {dict}:
        try:
            return _core.sequence_prf([*map(_read_counts, rows)])
        except (KeyError, TypeError, OverflowError):
            pass  # the careful reading below accepts more, and names what it cannot
    if not isinstance(rows, Iterable):
        raise TypeError(f"rows must be a list of dicts, not {reprlib.repr(rows)}")
    return _core.sequence_prf(
        [tuple(_count(row, key) for key in _COUNTS) for row in as_items(rows, "rows")]
    )


def _report(truth: _core.Labels, flags: _core.Labels, protocol: _core.Protocol) -> PointReport:
    report: PointReport = protocol.score(truth, flags)
    return _zero_if_undefined(report)


def _best_report(truth: _core.Labels, scores: NDArray[Any], grid: int | None) -> BestPointReport:
    return _zero_if_undefined(_core.best_point_adjusted_f1(truth, scores, grid))


def _operating_point(truth: _core.Labels, scores: NDArray[Any], target: float) -> OperatingPoint:
    point = _core.false_alarm_rate_at_recall(truth, scores, target)
    if point is None:
        return {"threshold": math.inf, "recall": 0.0, "false_alarm_rate": 1.0, "precision": 0.0}
    return point


def _zero_if_undefined(report: _Counted) -> _Counted:
    if not report["tp"]:
        report["precision"] = report["recall"] = report["f1"] = 0.0
    return report


def _count(row: Mapping[str, Any], key: str) -> int:
    try:
        count = row[key]
    except MemoryError:
        raise
    except Exception:  # each library has its own kinds
        raise ValueError(
            f"rows must hold results of evaluate_sequences, but {reprlib.repr(row)} has no {key!r}"
        ) from None
    # Rows read back with the csv module hold their counts as text.
    is_digits = isinstance(count, str) and count.strip().isdecimal()
    return as_count(int(count) if is_digits or type(count) is bool else count, f"{key} in rows")
