"""Point adjustment in which an event counts for less than its length."""

from math import nan

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tsadscore as ts

from ..support import naive, strategies
from ..support.helpers import assert_close, assert_same_choice, bits, close, pick

every_weight = pytest.mark.parametrize("weight", naive.EVENT_WEIGHTS)
delays = st.none() | strategies.delays()
few = settings(max_examples=50)


@pytest.mark.parametrize(
    ("weight", "hit", "miss"), [("length", 9, 5), ("event", 1, 1), ("sqrt", 3, 2), ("log", 2, 1)]
)
def test_an_event_counts_its_weight_and_a_false_row_one(weight, hit, miss):
    truth, pred = bits("111111111000011111"), bits("000010000011000000")
    assert pick(ts.point_adjusted(truth, pred, weight=weight), "tp", "fp", "fn") == (hit, 2, miss)


@every_weight
def test_weights_step_at_the_right_lengths(weight):
    """In floats, the logarithm of 243 to the base 3 is just below 5."""
    steps = [3**power - 3 for power in range(2, 12)] + [root**2 for root in (15, 100, 317)]
    for n in [*range(1, 70), *steps, *(step - 1 for step in steps)]:
        event = np.ones(n, bool)
        assert ts.point_adjusted(event, event, weight=weight)["tp"] == naive.EVENT_WEIGHTS[weight](
            n
        )


@every_weight
@few
@given(strategies.labels_and_predictions(), delays)
def test_equals_the_definition(weight, series, delay):
    options = {"weight": weight, "delay": delay}
    assert_close(ts.point_adjusted(*series, **options), naive.point_adjusted(*series, **options))


def assert_sweep_is_exact(truth, scores, beta, **options):
    arguments = truth, scores, "point_adjusted"
    assert_same_choice(
        ts.best_threshold(*arguments, beta=beta, **options),
        naive.best_threshold(*arguments, beta=beta, **options),
    )
    rows = naive.sweep(truth, scores, naive.distinct(scores), "point_adjusted", **options)
    curve = ts.curve(*arguments, **options)
    for key in ("threshold", "precision", "recall"):
        assert curve[key].tolist() == close([row[key] for row in rows]), key


@every_weight
@few
@given(strategies.labels_and_scores(), delays, st.sampled_from([1, 0.5, 3]))
def test_the_sweep_equals_brute_force(weight, series, delay, beta):
    assert_sweep_is_exact(*series, beta, weight=weight, delay=delay)


@every_weight
@pytest.mark.parametrize("delay", [None, 3])
def test_the_sweep_equals_brute_force_on_long_events(weight, delay):
    truth, scores = strategies.long_series(1_500, share=0.3)
    scores = (scores + 0.05 * truth).round(2)
    scores[::31] = nan
    assert_sweep_is_exact(truth, scores, 1, weight=weight, delay=delay)


@pytest.mark.parametrize("function", [ts.point_adjusted, ts.best_threshold, ts.curve])
@pytest.mark.parametrize(
    "options",
    [*({"weight": weight, "k": 0.2} for weight in naive.EVENT_WEIGHTS), {"weight": "squeeze"}],
    ids=str,
)
def test_an_unknown_weight_or_one_with_k_is_refused(function, options):
    protocol = [] if function is ts.point_adjusted else ["point_adjusted"]
    with pytest.raises(ValueError, match="weight"):
        function([0, 1], [0, 1], *protocol, **options)
