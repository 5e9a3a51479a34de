"""``roc_auc`` and ``average_precision``."""

from math import inf, nan

import numpy as np
import pytest
from hypothesis import given
from sklearn.metrics import average_precision_score, roc_auc_score

import tsadscore as ts

from ..support import naive, strategies
from ..support.helpers import bits, cases, close


def both(truth, scores, module=ts):
    return module.roc_auc(truth, scores), module.average_precision(truth, scores)


@cases(
    ("truth", "scores", "auc", "precision"),
    {
        "perfect": ("0011", [1, 2, 3, 4], 1.0, 1.0),
        "backwards": ("1100", [1, 2, 3, 4], 0.0, 5 / 12),
        "tied, anomalies first": ("1100", [5, 5, 5, 5], 0.5, 0.5),
        "tied, anomalies last": ("0011", [5, 5, 5, 5], 0.5, 0.5),
        "signed zeros tie": ("01", [-0.0, 0.0], 0.5, 0.5),
        "tiny scores stay apart": ("0101", [1e-12, 2e-12, 3e-12, 4e-12], 0.75, 5 / 6),
        "subnormals stay apart": ("01", [0.0, 5e-324], 1.0, 1.0),
        "infinities are extremes": ("0011", [-inf, 0, 1, inf], 1.0, 1.0),
        "NaN is left out": ("0101", [nan, 0.9, 0.1, nan], 1.0, 1.0),
        "no anomalies": ("00", [1, 2], nan, nan),
        "only anomalies": ("11", [1, 2], nan, nan),
        "one class scored": ("01", [nan, 2], nan, nan),
        "nothing scored": ("01", [nan, nan], nan, nan),
        "empty": ("", [], nan, nan),
    },
)
def test_known_values(truth, scores, auc, precision):
    assert both(bits(truth), scores) == close((auc, precision))


@given(strategies.labels_and_scores())
def test_equals_the_definition(series):
    assert both(*series) == close(both(*series, naive))


@pytest.mark.parametrize("dtype", strategies.FLOATS)
@pytest.mark.parametrize(
    ("n", "share"), [(1_025, 0.5), (20_011, 0.01), (70_001, 0.1), (9_001, 0.95)]
)
@pytest.mark.parametrize("distribution", strategies.DISTRIBUTIONS)
def test_long_series_equal_scikit_learn(distribution, n, share, dtype):
    series = strategies.long_series(n, distribution, share=share, dtype=dtype)
    assert both(*series) == close((roc_auc_score(*series), average_precision_score(*series)))


@pytest.mark.parametrize("dtype", strategies.FLOATS)
def test_long_series_with_special_values(dtype):
    truth, scores = strategies.long_series(10_007, "signed", dtype=dtype)
    for offset, special in enumerate([nan, -nan, inf, -inf, 0.0, -0.0]):
        scores[offset::29] = special
    assert both(truth, scores) == close(both(truth, scores, naive))


def test_row_order_does_not_change_a_bit():
    truth, scores = strategies.long_series(5_000, "neighbouring floats")
    order = np.random.default_rng(0).permutation(len(truth))
    assert both(truth[order], scores[order]) == both(truth, scores)


def test_counts_stay_exact_beyond_the_integers_of_float32():
    truth, scores = strategies.long_series(1_001, dtype=np.float32)
    copies = 2**24 // naive.count(~truth) + 2  # repeating a series changes neither figure
    repeated = np.tile(truth, copies), np.tile(scores, copies)
    assert both(*repeated) == close(both(truth, scores, naive))
