"""A protocol at every threshold, and at its best one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .. import _core
from .._inputs.batch import on_scores
from .._inputs.options import as_count, as_float, as_options
from .._inputs.signatures import By, per_series
from ..results import BestThreshold, Curve

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@per_series
def best_threshold(
    y_true: ArrayLike,
    scores: ArrayLike,
    protocol: str = "pointwise",
    *,
    beta: float = 1.0,
    n_thresholds: int | None = None,
    by: By | None = None,
    **options: Any,
) -> BestThreshold:
    """The protocol's result at the threshold with the best F-score, exact over all scores.

    The threshold is chosen with the labels in hand, so report the result as an oracle upper
    bound, not as what a deployed detector would reach.

    Parameters
    ----------
    protocol, **options
        The name of a protocol function, and its keywords.
    beta
        How many times as much recall counts as precision.
    n_thresholds
        Try only this many evenly spaced quantiles of the scores, as sampling scorers do.

    Returns
    -------
    BestThreshold
        The protocol's dict for ``scores >= threshold``, plus ``threshold`` and ``f_beta``. Of
        equally good thresholds it is the highest; without true anomalies it is NaN.

    Examples
    --------
    >>> best = best_threshold([0, 1, 1, 0], [0.1, 0.9, 0.5, 0.2], "point_adjusted")
    >>> best["threshold"], best["f1"]
    (0.9, 1.0)
    """
    chosen = _protocol(protocol, options)
    grid = None if n_thresholds is None else as_count(n_thresholds, "n_thresholds", 1)
    return on_scores(
        chosen.best_threshold,
        y_true,
        scores,
        by,
        as_float(beta, "beta"),
        grid,
        ordered=chosen.depends_on_order,
    )


@per_series
def curve(
    y_true: ArrayLike,
    scores: ArrayLike,
    protocol: str = "pointwise",
    *,
    by: By | None = None,
    **options: Any,
) -> Curve:
    """Precision and recall of ``scores >= threshold`` at every distinct score, highest first.

    ``protocol`` names a protocol function and ``options`` are its keywords. The pointwise curve
    also has ``false_alarm_rate``, the share of normal samples that are flagged.

    >>> points = curve([0, 1, 1], [0.5, 0.5, 0.9])
    >>> points["threshold"], points["recall"]
    (array([0.9, 0.5]), array([0.5, 1. ]))
    """
    chosen = _protocol(protocol, options)
    return on_scores(chosen.curve, y_true, scores, by, ordered=chosen.depends_on_order)


@per_series
def point_adjusted_area(y_true: ArrayLike, scores: ArrayLike, *, by: By | None = None) -> float:
    """The area under the best `point_adjusted` F1 as ``k`` goes from 0 to 1 in tenths.

    >>> point_adjusted_area([0, 1, 1], [0.1, 0.8, 0.9])
    1.0
    """
    return on_scores(_core.point_adjusted_area, y_true, scores, by)


def f_beta(precision: float, recall: float, beta: float = 1.0) -> float:
    """The harmonic mean of precision and recall, in which recall counts ``beta`` times as much.

    It is 0 when recall is 0, even if precision is NaN, and NaN when recall is NaN.

    >>> f_beta(1.0, 0.25), f_beta(1.0, 0.25, beta=0.5)
    (0.4, 0.625)
    """
    if type(precision) is type(recall) is type(beta) is float:
        return _core.f_beta(precision, recall, beta)
    return _core.f_beta(
        as_float(precision, "precision"), as_float(recall, "recall"), as_float(beta, "beta")
    )


def _protocol(name: object, options: dict[str, Any]) -> _core.Protocol:
    return _core.Protocol(name if isinstance(name, str) else repr(name), as_options(options))
