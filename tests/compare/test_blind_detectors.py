"""A small, seeded part of the simulation in ``benches/blind``."""

from collections import Counter

import pytest

from benches.blind.trials import ALPHA, THRESHOLDS, WEAK, generated_series, named


@pytest.mark.parametrize("threshold", THRESHOLDS)
def test_blind_detectors_are_seldom_named_and_a_weak_one_is(threshold):
    series = generated_series(20, 1500)
    trials = [named(series, threshold, seed) for seed in range(3)]
    times = Counter(case for trial in trials for case, is_named in trial.items() if is_named)
    blind = [times[case] for case in trials[0] if case[0] != WEAK]
    assert max(blind) < len(trials)
    assert sum(blind) <= ALPHA * len(blind) * len(trials)
    assert times[WEAK, "roc_auc"] == times[WEAK, "average_precision"] == len(trials)
