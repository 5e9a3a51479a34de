"""Error bars for one detector, and for the difference between two."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .._core import Jackknife
from .._inputs.batch import Series, map_series
from .._inputs.columns import as_labels, as_scores
from .._inputs.options import as_count, as_float
from .._inputs.signatures import By, per_series
from .._metrics.plan import MetricLike, as_measure
from .._metrics.threshold import Threshold, Thresholds
from ..results import Difference, Interval

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@per_series
def interval(
    y_true: ArrayLike,
    scores: ArrayLike,
    metric: MetricLike,
    *,
    level: float = 0.95,
    threshold: Threshold | None = None,
    calibration: object = None,
    window: int = 100,
    by: By | None = None,
) -> Interval:
    """A metric, and the range in which it would lie on far more data of the same kind.

    The evidence is the events, not the rows, so few events give a wide interval however long the
    series is, and fewer than two give [0, 1]. The arguments are as in `evaluate`, but NaN scores
    rank last, and a function's values must lie in [0, 1]. A rule's threshold is held fixed.

    Parameters
    ----------
    level
        How often the interval should hold the true value.

    Examples
    --------
    Catching ten events of ten shows only that recall is above 0.74:

    >>> y_true = [0, 0, 1] * 10
    >>> interval(y_true, y_true, "event_wise_recall", threshold=1)
    {'value': 1.0, 'low': 0.74..., 'high': 1.0, 'n_events': 10}
    """
    options, level = (as_measure(metric), as_count(window, "window")), as_float(level, "level")
    thresholds = Thresholds(threshold, calibration, by)

    def bars(series: Series) -> Interval:
        return Jackknife(*thresholds.apply(series.path, *series.inputs), *options).interval(level)

    return map_series(bars, [("y_true", y_true, as_labels), ("scores", scores, as_scores)], by)


@per_series
def difference(
    y_true: ArrayLike,
    scores_a: ArrayLike,
    scores_b: ArrayLike,
    metric: MetricLike,
    *,
    level: float = 0.95,
    threshold: Threshold | tuple[Threshold, Threshold] | None = None,
    calibration: tuple[object, object] | None = None,
    window: int = 100,
    by: By | None = None,
) -> Difference:
    """The metric of ``scores_a`` minus that of ``scores_b``, with an interval and a p-value.

    Both are scored on the same events, which tells more than two calls of `interval` do. With
    fewer than six events no difference is significant at the 95% level.

    Parameters
    ----------
    threshold
        One for both detectors, or a pair. A rule is fitted for each on its own scores.
    calibration
        A pair: each detector's scores on training data.

    Examples
    --------
    >>> y_true = [0, 0, 1] * 10
    >>> result = difference(y_true, y_true, [0, 1, 0] * 10, "roc_auc")
    >>> result["value"], result["p_value"] < 0.01
    (0.75, True)
    """
    options, level = (as_measure(metric), as_count(window, "window")), as_float(level, "level")
    given = _pair(
        threshold if isinstance(threshold, tuple | list) else (threshold,) * 2, "threshold"
    )
    trained = _pair((None, None) if calibration is None else calibration, "calibration")
    first, second = (Thresholds(*own, by) for own in zip(given, trained, strict=True))

    def bars(series: Series) -> Difference:
        truth, a, b = series.inputs
        tested_a, tested_b = first.apply(series.path, truth, a), second.apply(series.path, truth, b)
        if len(tested_a.truth) != len(tested_b.truth):
            raise ValueError(
                "the two thresholds leave different rows to test on: give both detectors a "
                "Validation with the same share, or neither"
            )
        return Jackknife(*tested_a, *options).minus(Jackknife(*tested_b, *options), level)

    inputs = [
        ("y_true", y_true, as_labels),
        ("scores_a", scores_a, as_scores),
        ("scores_b", scores_b, as_scores),
    ]
    return map_series(bars, inputs, by)


def _pair(values: Any, name: str) -> tuple[Any, Any]:
    if not isinstance(values, tuple | list) or len(values) != 2:
        raise TypeError(f"{name} must be a pair, with an entry for scores_a and one for scores_b")
    return values[0], values[1]
