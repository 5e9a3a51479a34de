"""A small, seeded part of the simulation in ``benches/coverage``."""

import numpy as np
import pytest

from benches.coverage.trials import compare_with_rows, is_beyond_chance, run_trials
from benches.coverage.worlds import METRICS, World

TRUTH_EVENTS = 3000
CASES = [("blind", "smooth", 10), ("fair", "white", 8), ("near-perfect", "smooth", 3)]


@pytest.mark.parametrize(("detector", "noise", "n_events"), CASES)
def test_intervals_cover_and_equal_detectors_are_rarely_called_different(detector, noise, n_events):
    outcomes = run_trials(World(detector, noise), n_events, 100, TRUTH_EVENTS)
    for metric, (covered, _, called_different) in outcomes.items():
        assert not is_beyond_chance(1 - covered, 0.10, len(METRICS)), metric
        assert not is_beyond_chance(called_different, 0.08, len(METRICS)), metric
    assert np.mean([outcome.covered for outcome in outcomes.values()]) > 0.93


def test_intervals_are_narrow_enough_to_be_of_use_and_a_bootstrap_over_rows_is_too_narrow():
    covered, width, by_rows, _ = compare_with_rows(World("fair", "smooth"), 30, 30, TRUTH_EVENTS)
    assert covered >= 0.9
    assert width < 0.2
    assert by_rows < 0.6
