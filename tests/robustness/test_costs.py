"""Small inputs must not cost gigabytes or minutes."""

import subprocess
import sys

import numpy as np
import pytest

import tsadscore as ts

PRELUDE = """
import resource, numpy as np, pandas as pd, tsadscore as ts
peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
"""
DISJOINT = """
x = pd.date_range("2024", periods=20000, freq="s")
parts = [pd.Series(1.0, x[i:i + 10]) for i in range(0, len(x), 10)]
"""


def extra_megabytes(setup, call):
    script = f"{PRELUDE}\n{setup}\nbefore = peak()\n{call}\nprint(peak() - before)"
    return float(subprocess.check_output([sys.executable, "-c", script]))


@pytest.mark.skipif(sys.platform != "linux", reason="the unit of peak memory varies")
@pytest.mark.parametrize(
    ("setup", "call"),
    [
        ("x = np.arange(6000)", "ts.vus(x % 2 == 0, x, window=10000, variant='timeeval')"),
        (DISJOINT, "assert ts.OrAggregator().aggregate(*parts).sum() == len(x)"),
        (DISJOINT, "assert ts.ScoreAggregator().aggregate(*parts).sum() == len(x) / 2"),
    ],
    ids=[
        "vus of TimeEval on rising scores",
        "verdicts on disjoint axes",
        "scores on disjoint axes",
    ],
)
def test_memory_does_not_grow_with_a_product_of_sizes(setup, call):
    assert extra_megabytes(setup, call) < 100


def test_etapr_refuses_a_grid_that_would_take_quadratic_time():
    scores = np.random.default_rng(0).random(100_000)
    with pytest.raises(ValueError, match="number of thresholds must be at most 10000 here"):
        ts.best_threshold(scores > 0.9, scores, "etapr", n_thresholds=len(scores))


def test_pate_refuses_many_splits_of_wide_buffers():
    truth = np.arange(100_000) % 10_000 == 5000
    with pytest.raises(ValueError, match="splits makes must be at most 1000 here"):
        ts.pate(truth, np.arange(len(truth)), early=10_000, late=10_000, splits=100)
    with pytest.raises(ValueError, match="splits makes must be at most 1000 here"):
        ts.pate_f1(truth, np.ones(len(truth)), splits=100)
