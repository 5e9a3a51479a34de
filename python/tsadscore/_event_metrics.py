"""Metrics that count samples when given labels, and events when given events."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from . import _core
from ._events import Events, as_events
from ._inputs.logs import is_log
from ._inputs.options import as_share
from ._inputs.pairs import labels_and_flags, labels_flags_and_axis
from ._inputs.several import per_series
from ._inputs.stamps import is_stamp, stamp_column
from ._inputs.tables import Column, kernel_axis
from .results import PointReport

if TYPE_CHECKING:
    from numpy.typing import NDArray


@per_series
def recall(y_true: object, y_pred: object, thresh: float = 0.5) -> float:
    """The share of true samples that are flagged, or of true events that are caught.

    An event is caught when predicted events cover at least ``thresh`` of it. NaN without any
    true anomaly.

    >>> recall([0, 1, 1, 0], [0, 1, 0, 0]), recall([(0, 9), (20, 29)], [(5, 21)])
    (0.5, 0.5)
    """
    thresh = as_share(thresh, "thresh")
    if events := _both_events(y_true, y_pred):
        return events[0].recall(events[1], thresh)
    return _pointwise(y_true, y_pred)["recall"]


@per_series
def precision(y_true: object, y_pred: object, thresh: float = 0.5) -> float:
    """The share of flagged samples that are anomalous, or of predicted events that are real.

    An event is real when true events cover at least ``thresh`` of it. NaN without any prediction.

    >>> precision([(0, 9)], [(5, 12), (30, 31)])
    0.5
    """
    thresh = as_share(thresh, "thresh")
    if events := _both_events(y_true, y_pred):
        return events[0].precision(events[1], thresh)
    return _pointwise(y_true, y_pred)["precision"]


@per_series
def f1_score(
    y_true: object, y_pred: object, recall_thresh: float = 0.5, precision_thresh: float = 0.5
) -> float:
    """The harmonic mean of `recall` and `precision`: 0 on a total miss, NaN without anomalies.

    >>> f1_score([(0, 9)], [(8, 9)], recall_thresh=0.1)
    1.0
    """
    recall_thresh = as_share(recall_thresh, "recall_thresh")
    precision_thresh = as_share(precision_thresh, "precision_thresh")
    if events := _both_events(y_true, y_pred):
        return events[0].f1_score(events[1], recall_thresh, precision_thresh)
    return _pointwise(y_true, y_pred)["f1"]


@per_series
def iou(y_true: object, y_pred: object) -> float:
    """The samples or time that both flag, over what either flags. NaN if neither flags any.

    >>> iou([(0, 9)], [(5, 19)])
    0.25
    """
    if events := _both_events(y_true, y_pred):
        return events[0].iou(events[1])
    return _core.label_iou(*labels_and_flags(y_true, y_pred))


@per_series
def detection_delays(y_true: object, y_pred: object) -> NDArray[np.float64]:
    """For each true event, the time from its start to its first alarm, and NaN if it has none.

    Delays are in nanoseconds, or in samples without a time axis, and never negative. In a series
    of labels each run of flagged rows is one event.

    >>> detection_delays([1, 1, 1, 0, 1], [0, 0, 1, 0, 0])
    array([ 2., nan])
    """
    return _delays(y_true, y_pred)


@per_series
def detection_delay(
    y_true: object, y_pred: object, *, statistic: Literal["mean", "median", "max"] = "mean"
) -> float:
    """A statistic of the `detection_delays` of the detected events, and NaN if there are none.

    Missed events are left out, so quote it beside the recall.

    >>> detection_delay([(0, 9), (20, 29), (40, 49)], [(1, 2), (24, 24)])
    2.5
    """
    return _core.delay_statistic(_delays(y_true, y_pred), statistic)


def _delays(y_true: object, y_pred: object) -> NDArray[np.float64]:
    if events := _both_events(y_true, y_pred):
        return events[0].detection_delays(events[1])
    truth, flags, axis = labels_flags_and_axis(y_true, y_pred)
    return _core.label_delays(truth, flags, kernel_axis(axis, len(truth)))


def _pointwise(y_true: object, y_pred: object) -> PointReport:
    report: PointReport = _core.score(*labels_and_flags(y_true, y_pred), "pointwise", ())
    return report


def _both_events(y_true: Any, y_pred: Any) -> tuple[_core.Events, _core.Events] | None:
    """Both as events, or None if both are labels."""
    kinds = _kind(y_true), _kind(y_pred)
    if "events" not in kinds:
        return None
    if "labels" in kinds:
        raise TypeError(
            f"y_true holds {kinds[0]} and y_pred holds {kinds[1]}. Convert one with to_events or "
            "to_labels; an array of (start, end) pairs becomes events with Events.from_bounds."
        )
    truth, predicted = as_events(_source(y_true), "y_true"), as_events(_source(y_pred), "y_pred")
    truth._clock.join(predicted._clock, "y_true and y_pred")
    return truth._set, predicted._set


def _source(series: Any) -> Any:
    return series.source if isinstance(series, Column) else series


def _kind(series: Any) -> Literal["events", "labels", "either"]:
    if _core.is_ready(series, False) or (isinstance(series, Column) and series.axis):
        return "labels"
    values = _source(series)
    if isinstance(values, Events):
        return "events"
    if not isinstance(values, list | tuple):
        return "events" if is_log(values) or stamp_column(values, "a series") else "labels"
    if not values:
        return "either"
    # One item of each type is enough to tell.
    for item in dict(zip(map(type, values), values, strict=True)).values():
        if is_stamp(item) or isinstance(item, dict) or np.shape(np.array(item, object)) == (2,):
            return "events"
    return "labels"
