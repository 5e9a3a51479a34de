"""Any number of metrics from one prepared series, or pooled over several."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeVar, overload

from .. import _core
from .._inputs.batch import Series, each, map_series, on_scores
from .._inputs.columns import as_labels, as_scores
from .._inputs.options import as_flag
from .._inputs.signatures import By
from ..results import Evaluation
from .corpus import rival_detectors
from .plan import Metrics, Plan, make_plan
from .threshold import Threshold, as_thresholds, threshold_of

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_Key = TypeVar("_Key")


@overload
def evaluate(  # type: ignore[overload-overlap]
    y_true: object,
    scores: object,
    *,
    pooled: Literal[True],
    metrics: None = None,
    threshold: Threshold,
    window: int = 100,
    by: By | None = None,
) -> Evaluation: ...
@overload
def evaluate(
    y_true: object,
    scores: object,
    *,
    pooled: Literal[True],
    metrics: Metrics,
    threshold: Threshold,
    window: int = 100,
    by: By | None = None,
) -> dict[str, float]: ...
@overload
def evaluate(
    y_true: object,
    scores: Mapping[_Key, Any],
    *,
    metrics: None = None,
    threshold: Threshold | None = None,
    window: int = 100,
) -> dict[_Key, Evaluation]: ...
@overload
def evaluate(  # type: ignore[overload-overlap]
    y_true: ArrayLike,
    scores: ArrayLike,
    *,
    metrics: None = None,
    threshold: float | None = None,
    window: int = 100,
) -> Evaluation: ...
@overload
def evaluate(
    y_true: object,
    scores: object,
    *,
    metrics: Metrics | None = None,
    threshold: Threshold | None = None,
    window: int = 100,
    pooled: bool = False,
    by: By | None = None,
) -> dict[Any, Any]: ...
def evaluate(
    y_true: object,
    scores: object,
    *,
    metrics: Metrics | None = None,
    threshold: Threshold | None = None,
    window: int = 100,
    pooled: bool = False,
    by: By | None = None,
) -> Any:
    """The field's usual metrics of one detector, all exact, as one flat dict.

    Parameters
    ----------
    metrics
        A list of names from `METRICS` and of `metric` values. Or a dict of those and of functions
        ``f(labels, scores)``, whose keys become the result's. The default is ROC AUC, average
        precision, VUS, the best F1 of six protocols, and ``n_unscored``, the number of NaN scores.
    threshold
        With it, the default has each protocol's precision, recall and F1 of
        ``scores >= threshold`` in place of its best F1. It may be a dict by series.
    window
        The buffer of VUS and range-AUC, unless the metric has its own.
    pooled
        Give one result for several series, by adding up their counts before dividing. Series
        without anomalies then count too. It needs a threshold, and takes only metrics at it.

    Examples
    --------
    >>> evaluate([0, 1, 1, 0], [0.1, 0.9, 0.3, 0.4], metrics=["roc_auc", "best_composite_f1"])
    {'roc_auc': 0.75, 'best_composite_f1': 1.0}
    """
    thresholds = as_thresholds(threshold)
    plan = make_plan(metrics, thresholds is not None, window)
    if pooled is not False and as_flag(pooled, "pooled"):
        plan = _pooled_plan(plan, is_default=metrics is None)
        if detectors := rival_detectors(y_true, scores, by):
            return each(detectors, lambda own: _pool(plan, y_true, own, thresholds, by))
        return _pool(plan, y_true, scores, thresholds, by)
    if not isinstance(thresholds, dict):
        return on_scores(
            plan.evaluate, y_true, scores, by, thresholds, ordered=plan.depends_on_order
        )

    def figures(series: Series) -> dict[str, float]:
        truth, values = series.inputs
        return plan.evaluate(truth, values, threshold_of(thresholds, series.key))

    inputs = ("y_true", y_true, as_labels), ("scores", scores, as_scores)
    return map_series(figures, inputs, by, plan.depends_on_order)


def _pooled_plan(plan: Plan, *, is_default: bool) -> Plan:
    if not plan.has_threshold:
        raise ValueError(
            "pooled=True adds up the counts at a threshold, so it needs threshold=: one number, "
            "or a dict by series"
        )
    if plan.functions:
        raise ValueError(
            f"the functions {list(plan.functions)} have no counts, so cannot be pooled"
        )
    if not is_default:
        return plan
    return make_plan(
        [key for key, one in plan.named.items() if one.can_be_pooled()], True, plan.window
    )


def _pool(plan: Plan, y_true: Any, scores: Any, thresholds: Any, by: Any) -> dict[str, float]:
    pool = _core.Pool(plan.core)

    def add(series: Series) -> None:
        truth, values = series.inputs
        pool.add(truth, values, threshold_of(thresholds, series.key))

    inputs = ("y_true", y_true, as_labels), ("scores", scores, as_scores)
    map_series(add, inputs, by, plan.depends_on_order)
    return pool.values()
