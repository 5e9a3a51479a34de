"""Past each stated limit a call is refused, before it takes much memory or time."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

import tsadscore as ts
from tsadscore import telemetry, tsb_ad

from .child import run_capped

Y, S = np.array([0, 1, 1, 0, 0, 1]), np.array([0.1, 0.9, 0.3, 0.4, 0.2, 0.7])
BOARD = partial(ts.leaderboard, {"a": Y}, {"d": {"a": S}})
LIMITS = [
    (partial(ts.best_threshold, Y, S), "n_thresholds", 1, 10**7),
    (partial(telemetry.best_point_adjusted_f1, S, Y), "n_thresholds", 1, 10**7),
    *((partial(f, Y, S), "n_thresholds", 2, 10**7) for f in (ts.vus, ts.range_auc, ts.pate)),
    *((partial(f, Y, S), "window", 0, 10**4) for f in (ts.vus, ts.range_auc, ts.evaluate)),
    (partial(ts.chance, Y, S, "vus_pr", n_draws=1), "window", 0, 10**4),
    (partial(tsb_ad.get_metrics, S, Y), "thre", 2, 10**7),
    (partial(tsb_ad.get_metrics, S, Y), "slidingWindow", 0, 10**4),
    *((partial(f, Y, Y), "splits", 1, 100) for f in (ts.pate, ts.pate_f1)),
    (partial(ts.chance, Y, S, "roc_auc"), "n_draws", 1, 10**6),
    (partial(ts.random_guess, Y), "guesses", 1, len(Y)),
    (BOARD, "window", 0, 10**4),
    (BOARD, "threads", 1, 4096),
]


def reach_and_pass_each_option_limit():
    for function, name, least, most in LIMITS:
        for value in (least, min(most, 10**4)):  # the millions take seconds each
            function(**{name: value})
        for value in (least - 1, most + 1, 2**63 - 1):
            with pytest.raises(ValueError, match=name):
                function(**{name: value})


def pass_each_length_limit():
    for function in (telemetry.windows_to_points, telemetry.windows_to_point_scores):
        with pytest.raises(ValueError, match="n_points"):
            function(Y, 10**9 + 1, window_size=1, step=1)
    with pytest.raises(ValueError, match="time"):
        ts.to_labels([(1, 2)], 2**31)
    too_long = np.broadcast_to(np.int8(0), 2**31)  # one byte, until something copies it
    for function in (ts.pointwise, ts.roc_auc, ts.OrAggregator().aggregate):
        for series in (too_long, range(2**31)):
            with pytest.raises(ValueError, match="2147483647"):
                function(series, series)


@pytest.mark.parametrize("check", [reach_and_pass_each_option_limit, pass_each_length_limit])
def test_limits(check):
    run_capped(check)


def test_incidents_that_overlap_too_much_are_refused_by_sweeps_alone():
    stamps = pd.date_range("2024", periods=20_000, freq="min")
    scores = pd.Series(np.arange(20_000.0), stamps)
    incidents = pd.DataFrame({"start": stamps[:2000], "end": stamps[-2000:]})
    with pytest.raises(ValueError, match=r"incidents overlap too much.*at most 500 "):
        ts.alert_curve(incidents, scores)
    ts.alert_curve(incidents, scores[:2000])
    assert ts.score_alerts(incidents, stamps[[5000]])["n_caught"] == 2000
