"""Metrics of the ranking alone."""

from __future__ import annotations

import reprlib
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from .. import _core
from .._inputs.batch import on_scores, on_weighted_scores
from .._inputs.options import as_share
from .._inputs.signatures import By, per_series

if TYPE_CHECKING:
    from collections.abc import Mapping

    from numpy.typing import ArrayLike

Unscored: TypeAlias = Literal["drop", "last"]


def is_last(unscored: object) -> bool:
    """Whether ``unscored`` puts NaN scores below all others, and does not leave them out."""
    if not isinstance(unscored, str) or unscored not in ("drop", "last"):
        raise ValueError(f"unscored must be 'drop' or 'last', not {reprlib.repr(unscored)}")
    return unscored == "last"


@per_series
def roc_auc(
    y_true: ArrayLike,
    scores: ArrayLike,
    *,
    sample_weight: ArrayLike | Mapping[Any, ArrayLike] | None = None,
    max_fpr: float | None = None,
    unscored: Unscored = "drop",
    by: By | None = None,
) -> float:
    """The chance that an anomalous sample outscores a normal one, with ties counting half.

    Samples whose score is NaN are left out, or with ``unscored="last"`` tie below all others.
    The result is NaN unless both classes remain. Random scores give 0.5, however rare the
    anomalies are: read it beside `average_precision`.

    A sample whose ``sample_weight`` is 3 counts as three samples, and one of weight 0 as none.
    One column of weights may serve several columns of scores. ``max_fpr``, in (0, 1], keeps the
    area up to that false positive rate, rescaled as in scikit-learn so that random scores still
    give 0.5 and perfect ones 1.

    >>> roc_auc([0, 1, 0, 1], [0.1, 0.4, 0.4, 0.8])
    0.875
    >>> roc_auc([0, 1, 0, 1], [0.1, 0.4, 0.4, 0.8], sample_weight=[3, 1, 1, 1])
    0.9375
    >>> roc_auc([0, 1, 0, 1], [0.1, 0.4, 0.4, 0.8], max_fpr=0.4)
    0.8125
    """
    if sample_weight is None and max_fpr is None and unscored == "drop":
        return on_scores(_core.roc_auc, y_true, scores, by, ordered=False)
    limit = 1.0 if max_fpr is None else as_share(max_fpr, "max_fpr")
    return on_weighted_scores(
        _core.roc_auc, y_true, scores, sample_weight, by, limit, is_last(unscored)
    )


@per_series
def average_precision(
    y_true: ArrayLike,
    scores: ArrayLike,
    *,
    sample_weight: ArrayLike | Mapping[Any, ArrayLike] | None = None,
    unscored: Unscored = "drop",
    by: By | None = None,
) -> float:
    """The area under the precision-recall curve, as a sum of steps over the distinct scores.

    ``sample_weight`` and ``unscored`` are those of `roc_auc`: by default, samples whose score is
    NaN are left out. The result is NaN unless both classes remain. Random scores give about the
    share of anomalous samples.

    >>> average_precision([1, 1, 0, 0], [5, 5, 5, 5])
    0.5
    """
    if sample_weight is None and unscored == "drop":
        return on_scores(_core.average_precision, y_true, scores, by, ordered=False)
    return on_weighted_scores(
        _core.average_precision, y_true, scores, sample_weight, by, is_last(unscored)
    )
