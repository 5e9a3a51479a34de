"""PATE: early and late alarms earn credit that fades with distance."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .. import _core
from .._inputs.batch import on_flags, on_scores
from .._inputs.options import as_count, as_flag
from .._inputs.signatures import By, per_series

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@per_series
def pate(
    y_true: ArrayLike,
    scores: ArrayLike,
    early: int = 100,
    late: int = 100,
    splits: int = 1,
    include_zero: bool = True,
    n_thresholds: int | None = None,
    *,
    by: By | None = None,
) -> float:
    """The area under the proximity-weighted precision-recall curve. NaN without events.

    Parameters
    ----------
    early, late
        The longest buffers before and after an event, in samples.
    splits, include_zero
        The result is the mean over all pairs of sizes, which grow to those in ``splits`` steps.
    n_thresholds
        Use the grid of the authors' package, whose size is 250. The default is exact.

    Examples
    --------
    >>> pate([0, 1, 1, 0], [0.1, 0.9, 0.8, 0.2])
    1.0
    """
    grid = None if n_thresholds is None else as_count(n_thresholds, "n_thresholds", 2)
    return on_scores(_buffers(early, late, splits, include_zero).area, y_true, scores, by, grid)


@per_series
def pate_f1(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    early: int = 100,
    late: int = 100,
    splits: int = 1,
    include_zero: bool = True,
    *,
    by: By | None = None,
) -> float:
    """The F1 of a prediction under the weights and options of `pate`.

    >>> round(pate_f1([0, 1, 0, 0, 0], [0, 0, 1, 0, 0]), 2)
    0.25
    """
    return on_flags(_buffers(early, late, splits, include_zero).f1, y_true, y_pred, by)


def _buffers(early: int, late: int, splits: int, include_zero: bool) -> _core.Pate:
    return _core.Pate(
        early=as_count(early, "early"),
        late=as_count(late, "late"),
        splits=as_count(splits, "splits", 1),
        include_zero=as_flag(include_zero, "include_zero"),
    )
