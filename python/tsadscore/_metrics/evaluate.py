"""Any number of metrics, by name, from one prepared series."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from .. import _core
from .._inputs.batch import on_scores
from .._inputs.options import as_count, as_float, as_names
from .._inputs.signatures import By, per_series
from ..results import Evaluation

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

METRICS: tuple[str, ...] = tuple(_core.metric_names())
"""Every name that `evaluate` takes."""


@per_series
def evaluate(
    y_true: ArrayLike,
    scores: ArrayLike,
    *,
    metrics: Iterable[str] | None = None,
    threshold: float | None = None,
    window: int = 100,
    by: By | None = None,
) -> Evaluation:
    """The field's usual metrics of one detector, all exact, as one flat dict.

    Parameters
    ----------
    metrics
        Names from `METRICS`. The default is ROC AUC, average precision, VUS, the best F1 of six
        protocols, and ``n_unscored``, the number of NaN scores.
    threshold
        With it, the default has each protocol's precision, recall and F1 of
        ``scores >= threshold`` in place of its best F1.
    window
        The buffer of VUS and range-AUC.

    Examples
    --------
    >>> evaluate([0, 1, 1, 0], [0.1, 0.9, 0.3, 0.4], metrics=["roc_auc", "best_composite_f1"])
    {'roc_auc': 0.75, 'best_composite_f1': 1.0}
    """
    chosen = plan(metrics, threshold, window)
    return on_scores(chosen.evaluate, y_true, scores, by, ordered=chosen.depends_on_order())


def plan(metrics: Iterable[str] | None, threshold: float | None, window: int) -> _core.Plan:
    return _core.Plan(
        None if metrics is None else as_names(metrics, "metrics"),
        None if threshold is None else as_float(threshold, "threshold"),
        as_count(window, "window"),
    )
