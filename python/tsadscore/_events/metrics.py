"""Metrics that count samples when given labels, and events when given events."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from .. import _core
from .._core import Labels
from .._inputs.options import as_share
from .._inputs.signatures import By, per_series
from .._inputs.time.axis import Axis, kernel_axis
from .events_or_labels import compare

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_USUAL_COVER = 0.5
_POINTWISE = _core.Protocol("pointwise", {})


@per_series
def recall(y_true: object, y_pred: object, thresh: float = 0.5, *, by: By | None = None) -> float:
    """The share of true samples that are flagged, or of true events that are caught.

    An event is caught when predicted events cover at least ``thresh`` of it. NaN without any
    true anomaly.

    >>> recall([0, 1, 1, 0], [0, 1, 0, 0]), recall([(0, 9), (20, 29)], [(5, 21)])
    (0.5, 0.5)
    """
    thresh = as_share(thresh, "thresh")
    of_labels = _pointwise("recall", thresh, "thresh")
    return compare(y_true, y_pred, by, lambda a, b: a.recall(b, thresh), of_labels)


@per_series
def precision(
    y_true: object, y_pred: object, thresh: float = 0.5, *, by: By | None = None
) -> float:
    """The share of flagged samples that are anomalous, or of predicted events that are real.

    An event is real when true events cover at least ``thresh`` of it. NaN without any prediction.

    >>> precision([(0, 9)], [(5, 12), (30, 31)])
    0.5
    """
    thresh = as_share(thresh, "thresh")
    of_labels = _pointwise("precision", thresh, "thresh")
    return compare(y_true, y_pred, by, lambda a, b: a.precision(b, thresh), of_labels)


@per_series
def f1_score(
    y_true: object,
    y_pred: object,
    recall_thresh: float = 0.5,
    precision_thresh: float = 0.5,
    *,
    by: By | None = None,
) -> float:
    """The harmonic mean of `recall` and `precision`: 0 on a total miss, NaN without anomalies.

    >>> f1_score([(0, 9)], [(8, 9)], recall_thresh=0.1)
    1.0
    """
    recall_thresh = as_share(recall_thresh, "recall_thresh")
    precision_thresh = as_share(precision_thresh, "precision_thresh")
    return compare(
        y_true,
        y_pred,
        by,
        lambda a, b: a.f1_score(b, recall_thresh, precision_thresh),
        _pointwise("f1", recall_thresh, "recall_thresh")
        if precision_thresh == _USUAL_COVER
        else _pointwise("f1", precision_thresh, "precision_thresh"),
    )


@per_series
def iou(y_true: object, y_pred: object, *, by: By | None = None) -> float:
    """The samples or time that both flag, over what either flags. NaN if neither flags any.

    >>> iou([(0, 9)], [(5, 19)])
    0.25
    """
    return compare(y_true, y_pred, by, _core.Events.iou, lambda a, b, _: _core.label_iou(a, b))


@per_series
def detection_delays(
    y_true: object, y_pred: object, *, by: By | None = None
) -> NDArray[np.float64]:
    """For each true event, the time from its start to its first alarm, and NaN if it has none.

    Delays are in nanoseconds, or in samples without a time axis, and never negative. In a series
    of labels each run of flagged rows is one event.

    >>> detection_delays([1, 1, 1, 0, 1], [0, 0, 1, 0, 0])
    array([ 2., nan])
    """
    return compare(y_true, y_pred, by, _core.Events.detection_delays, _delays, ordered=True)


@per_series
def detection_delay(
    y_true: object,
    y_pred: object,
    *,
    statistic: Literal["mean", "median", "max"] = "mean",
    by: By | None = None,
) -> float:
    """A statistic of the `detection_delays` of the detected events, and NaN if there are none.

    Missed events are left out, so quote it beside the recall.

    >>> detection_delay([(0, 9), (20, 29), (40, 49)], [(1, 2), (24, 24)])
    2.5
    """
    return compare(
        y_true,
        y_pred,
        by,
        lambda a, b: _core.delay_statistic(a.detection_delays(b), statistic),
        lambda a, b, axis: _core.delay_statistic(_delays(a, b, axis), statistic),
        ordered=True,
    )


def _delays(truth: Labels, flags: Labels, axis: Axis | None) -> NDArray[np.float64]:
    return _core.label_delays(truth, flags, kernel_axis(axis, len(truth)))


def _pointwise(key: str, cover: float, name: str) -> Callable[[Labels, Labels, object], float]:
    """One rate of labels, to which a share of events to ``cover`` cannot apply."""

    def rate(truth: Labels, flags: Labels, _: object) -> float:
        if cover != _USUAL_COVER:
            raise ValueError(
                f"{name}={cover} is a share of an event, but labels are counted sample by "
                "sample. Pass both through to_events to count events."
            )
        value: float = _POINTWISE.score(truth, flags)[key]
        return value

    return rate
