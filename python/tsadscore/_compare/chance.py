"""Is a score better than what luck would get?"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from .. import _core
from .._inputs.batch import Series, map_series
from .._inputs.columns import as_labels, as_scores
from .._inputs.options import as_count
from .._inputs.signatures import By, per_series
from .._metrics.plan import MetricLike, as_measure
from .._metrics.threshold import Threshold, Thresholds
from ..results import Chance, RandomGuess

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@per_series
def random_guess(
    y_true: ArrayLike, guesses: int | None = None, *, by: By | None = None
) -> RandomGuess:
    """The point-adjusted F1 of ``guesses`` random alarms, by default one per hundred samples.

    Returns
    -------
    RandomGuess
        ``f1`` is the least F1 once the guesses have hit every event, and ``probability`` the
        chance that they do. ``expected_f1`` is the mean F1 when each sample is flagged
        independently at the same rate. All are NaN without events.

    Examples
    --------
    >>> guess = random_guess([1] * 100 + [0] * 900)
    >>> {key: round(value, 3) for key, value in guess.items()}
    {'f1': 0.957, 'probability': 0.651, 'expected_f1': 0.607}
    """
    count = None if guesses is None else as_count(guesses, "guesses", 1)
    return map_series(
        lambda series: _core.random_guess(series.inputs[0], count),
        [("y_true", y_true, as_labels)],
        by,
    )


@per_series
def chance(
    y_true: ArrayLike,
    scores: ArrayLike,
    metric: MetricLike,
    *,
    threshold: Threshold | None = None,
    calibration: object = None,
    window: int = 100,
    n_draws: int = 200,
    seed: int = 0,
    by: By | None = None,
) -> Chance:
    """One metric of a detector, beside what scores that know nothing would get.

    The arguments are as in `evaluate`, but NaN scores rank last. A rule is fitted once.

    Returns
    -------
    Chance
        ``random_mean`` and ``random_p95`` are of uniform random scores, which with a threshold
        raise alarms as often as the detector does. ``p_value`` is how often the detector's own
        scores do as well when shifted in time, in a circle, which keeps their autocorrelation.
        One random draw in twenty beats ``random_p95``, also where lower is better.

    Notes
    -----
    ``p_value`` assumes that scores which know nothing look the same at any time. Scores that
    drift, as a random walk does, get too small a value when the events lie near an end of the
    series. To say that a detector has seen the data, use `leaderboard` on several series: its
    controls also include the detector's scores for another series.

    Examples
    --------
    >>> y_true = [0] * 400 + [1] * 50 + [0] * 550
    >>> result = chance(y_true, y_true, "best_point_adjusted_f1")
    >>> result["value"], result["random_mean"] > 0.8
    (1.0, True)
    """
    chosen, thresholds = as_measure(metric), Thresholds(threshold, calibration, by)
    draw = partial(
        _core.chance,
        metric=chosen,
        window=as_count(window, "window"),
        n_draws=as_count(n_draws, "n_draws", 1),
        seed=as_count(seed, "seed"),
    )

    def compare(series: Series) -> Chance:
        tested = thresholds.apply(series.path, *series.inputs)
        return draw(tested.truth, tested.scores, threshold=tested.threshold)

    return map_series(compare, [("y_true", y_true, as_labels), ("scores", scores, as_scores)], by)
