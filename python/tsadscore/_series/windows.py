"""From a score per window to a score per sample."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from .. import _core
from .._inputs.batch import read_one
from .._inputs.columns import as_scores
from .._inputs.options import as_count

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


def from_windows(
    scores: ArrayLike,
    n_points: int,
    *,
    window_size: int,
    step: int = 1,
    reduce: Literal["mean", "max", "last", "centre"] = "mean",
) -> NDArray[np.float64]:
    """A score per sample, from a score per window. Window ``i`` starts at sample ``i * step``.

    A sample that gets no score is NaN, which every metric reads as "not scored".

    Parameters
    ----------
    n_points
        The length of the series.
    reduce
        ``"mean"`` and ``"max"`` combine the windows that cover a sample. ``"last"`` and
        ``"centre"`` give each window's score to that one sample of it. Only ``"last"`` keeps a
        score from appearing before the detector has seen the whole window.

    Examples
    --------
    >>> from_windows([1, 3], 4, window_size=2)
    array([ 1.,  2.,  3., nan])
    >>> from_windows([1, 3], 4, window_size=2, reduce="last")
    array([nan,  1.,  3., nan])
    """
    _, (values,), axis = read_one([("scores", scores, as_scores)])
    if axis and axis.order() is not None:
        raise ValueError(
            "scores is not in time order, so the result could follow either order. Sort it and "
            "the labels by time first."
        )
    return _core.from_windows(values, *window_layout(n_points, window_size, step), reduce)


def window_layout(n_points: int, window_size: int, step: int) -> tuple[int, int, int]:
    return (
        as_count(n_points, "n_points"),
        as_count(window_size, "window_size", 1),
        as_count(step, "step", 1),
    )
