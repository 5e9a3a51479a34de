"""Metrics of the ranking alone."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import _core
from .._inputs.batch import on_scores
from .._inputs.signatures import By, per_series

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@per_series
def roc_auc(y_true: ArrayLike, scores: ArrayLike, *, by: By | None = None) -> float:
    """The chance that an anomalous sample outscores a normal one, with ties counting half.

    Samples whose score is NaN are left out. The result is NaN unless both classes remain.
    Random scores give 0.5, however rare the anomalies are: read it beside `average_precision`.

    >>> roc_auc([0, 1, 0, 1], [0.1, 0.4, 0.4, 0.8])
    0.875
    """
    return on_scores(_core.roc_auc, y_true, scores, by, ordered=False)


@per_series
def average_precision(y_true: ArrayLike, scores: ArrayLike, *, by: By | None = None) -> float:
    """The area under the precision-recall curve, as a sum of steps over the distinct scores.

    Samples whose score is NaN are left out. The result is NaN unless both classes remain.
    Random scores give about the share of anomalous samples.

    >>> average_precision([1, 1, 0, 0], [5, 5, 5, 5])
    0.5
    """
    return on_scores(_core.average_precision, y_true, scores, by, ordered=False)
