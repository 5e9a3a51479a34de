"""Calls from many threads, after a fork, and on arrays that change under them."""

import multiprocessing
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from threading import Event

import numpy as np
import pytest

import tsadscore as ts
from tsadscore import telemetry, thresholds, tsb_ad

from .child import run_capped

N = 70_000  # long enough for the kernels to release the GIL


def series():
    return (np.arange(N) % 5000 < 300).astype(float), np.random.default_rng(0).random(N)


def calls(y, s):
    stamps = np.arange(N).astype("M8[s]")
    swept = ("pointwise", "point_adjusted", "event_wise", "range_based", "affiliation")
    return [
        *(partial(f, y, s) for f in (ts.roc_auc, ts.average_precision, ts.precision_at_k)),
        *(partial(f, y, s) for f in (ts.vus, ts.pate, ts.nab_score, ts.point_adjusted_area)),
        *(partial(f, y, s, name) for f in (ts.best_threshold, ts.curve) for name in swept),
        *(partial(f, y, y) for f in (ts.affiliation, ts.etapr, ts.iou, ts.detection_delays)),
        *(partial(f, s, y) for f in (tsb_ad.get_metrics, telemetry.false_alarm_rate_at_recall)),
        partial(ts.best_threshold, y, s, n_thresholds=50),
        partial(ts.vus, y, s, n_thresholds=50),
        partial(ts.ucr_score, np.arange(N) == 9, s),
        partial(ts.chance, y, s, "roc_auc", n_draws=2),
        partial(ts.interval, y, s, "roc_auc"),
        partial(thresholds.Quantile(0.5).fit, s),
        partial(thresholds.Sigma().fit, s),
        partial(thresholds.PeaksOverThreshold().fit, s),
        partial(thresholds.Validation().fit, s, y),
        partial(ts.estimate_window, s),
        partial(ts.to_events, y),
        partial(ts.to_labels, [(stamps[3], stamps[9])], stamps),
        partial(ts.VoteAggregator().aggregate, y, y),
        *(partial(ts.ScoreAggregator("median", x).aggregate, s, y) for x in ("rank", "robust")),
        partial(telemetry.windows_to_point_scores, s, N + 9, window_size=9, step=1),
        lambda: ts.leaderboard({"a": y}, {"d": {"a": s}}, metrics="roc_auc", threads=2).rows,
    ]


def results():
    return [pickle.dumps(call()) for call in calls(*series())]


def call_from_many_threads():
    shared = calls(*series())
    with ThreadPoolExecutor(8) as pool:
        for call in shared:
            expected = pickle.dumps(call())
            for future in [pool.submit(call) for _ in range(4)]:
                assert pickle.dumps(future.result()) == expected, call


def call_after_a_fork():
    expected = results()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(results).get(60) == expected


def call_during_writes(rounds=3):
    (y, s), (first_y, first_s), done = series(), series(), Event()
    rng = np.random.default_rng(1)

    def write():
        while not done.is_set():
            rows = slice(rng.integers(N), None, rng.integers(1, 9))
            s[rows] = rng.choice([np.nan, np.inf, -np.inf, -1.0, 0.5, 1e300])
            y[rows] = rng.choice([0, 1, np.nan, -1, 0.5], p=[0.4, 0.3, 0.1, 0.1, 0.1])
            y[:], s[:] = first_y, first_s

    sys.setswitchinterval(1e-4)
    with ThreadPoolExecutor(1) as pool:
        writer = pool.submit(write)
        try:
            for call in calls(y, s) * rounds:
                with suppress(ValueError):
                    call()
        finally:
            done.set()
        writer.result()


@pytest.mark.parametrize("check", [call_from_many_threads, call_during_writes])
def test_threads(check):
    run_capped(check)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot fork")
def test_fork():
    run_capped(call_after_a_fork)
