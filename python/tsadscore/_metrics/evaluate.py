"""Any number of metrics from one prepared series, or pooled over several."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, TypedDict, TypeVar, overload

from .. import _core
from .._inputs.batch import Series, map_series, on_scores
from .._inputs.columns import as_labels, as_scores
from .._inputs.options import as_flag
from .._inputs.signatures import By
from ..results import Evaluation
from .corpus import rival_detectors
from .plan import Metrics, Plan, make_plan
from .threshold import Threshold, Thresholds

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from typing_extensions import Unpack

_Key = TypeVar("_Key")


class _Options(TypedDict, total=False):
    threshold: Threshold | None
    calibration: object
    window: int


@overload
def evaluate(
    y_true: object,
    scores: object,
    *,
    metrics: Metrics,
    pooled: bool = False,
    by: By | None = None,
    **options: Unpack[_Options],
) -> dict[Any, Any]: ...
@overload
def evaluate(
    y_true: object,
    scores: object,
    *,
    pooled: Literal[True],
    by: By | None = None,
    **options: Unpack[_Options],
) -> Evaluation: ...
@overload
def evaluate(
    y_true: object, scores: object, *, by: By, **options: Unpack[_Options]
) -> dict[Any, Evaluation]: ...
@overload
def evaluate(
    y_true: object, scores: Mapping[_Key, Any], **options: Unpack[_Options]
) -> dict[_Key, Evaluation]: ...
@overload
def evaluate(
    y_true: ArrayLike,
    scores: ArrayLike,
    *,
    metrics: None = None,
    pooled: bool = False,
    by: None = None,
    **options: Unpack[_Options],
) -> Evaluation: ...
def evaluate(
    y_true: object,
    scores: object,
    *,
    metrics: Metrics | None = None,
    threshold: Threshold | None = None,
    calibration: object = None,
    window: int = 100,
    pooled: bool = False,
    by: By | None = None,
) -> Any:
    """The field's usual metrics of one detector, all exact, as one flat dict.

    Parameters
    ----------
    metrics
        A list of names from `METRICS` and of `metric` values. Or a dict of those and of functions
        ``f(labels, scores)``, whose keys become the result's. A function gets integer labels and
        the scores as they are, NaN included, and higher must be better. The default is ROC AUC,
        average precision, VUS, the best F1 of six protocols, and ``n_unscored``, the number of NaN
        scores.
    threshold
        With it, the default has each protocol's precision, recall and F1 of
        ``scores >= threshold`` in place of its best F1. It may be a rule from
        `tsadscore.thresholds`, whose number the result then has as ``threshold``, or a dict of
        numbers and rules by series.
    calibration
        The detector's scores on training data, shaped like ``scores``. A rule is fitted on them,
        and without them on ``scores``.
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
    plan = make_plan(metrics, threshold is not None, window)
    is_pooled = pooled is not False and as_flag(pooled, "pooled")
    if not is_pooled and calibration is None and (threshold is None or type(threshold) is float):
        return on_scores(
            plan.evaluate, y_true, scores, by, threshold, ordered=plan.depends_on_order
        )
    thresholds = Thresholds(threshold, calibration, by)
    if thresholds.have_rules and "threshold" in plan.chosen:
        raise ValueError("'threshold' is the key of the rule's threshold: give that metric another")
    if is_pooled:
        return _pool(_pooled_plan(plan, is_default=metrics is None), y_true, scores, thresholds, by)

    def figures(series: Series) -> dict[str, Any]:
        tested = thresholds.apply(series.path, *series.inputs)
        values: dict[str, Any] = plan.evaluate(*tested)
        return values | {"threshold": tested.threshold} if thresholds.have_rules else values

    inputs = ("y_true", y_true, as_labels), ("scores", scores, as_scores)
    return map_series(figures, inputs, by, plan.depends_on_order or thresholds.depend_on_order)


def _pooled_plan(plan: Plan, *, is_default: bool) -> Plan:
    if not plan.has_threshold:
        raise ValueError(
            "pooled=True adds up the counts at a threshold, so it needs threshold=: a number, "
            "a rule, or a dict by series"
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


def _pool(plan: Plan, y_true: Any, scores: Any, thresholds: Thresholds, by: Any) -> dict[str, Any]:
    """One result, or one for each detector if several share a truth."""
    detectors = rival_detectors(y_true, scores, by)
    pools = {detector: _core.Pool(plan.core) for detector in detectors or [None]}

    fitted: dict[Any, dict[Any, Any]] = {detector: {} for detector in pools}

    def add(series: Series) -> None:
        detector = series.path[0] if detectors else None
        tested = thresholds.apply(series.path, *series.inputs)
        pools[detector].add(*tested)
        fitted[detector][series.key] = tested.threshold

    inputs = ("y_true", y_true, as_labels), ("scores", scores, as_scores)
    map_series(add, inputs, by, plan.depends_on_order or thresholds.depend_on_order)
    results: dict[Any, Any] = {detector: pool.values() for detector, pool in pools.items()}
    if thresholds.have_rules:
        for detector, by_series in fitted.items():
            # A single series has the key None, or that of its detector.
            is_single = list(by_series) == [detector]
            results[detector]["threshold"] = by_series[detector] if is_single else by_series
    return results if detectors else results[None]
