"""`from_windows` against its definition."""

from math import inf, isnan, nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import tsadscore as ts

every_reduction = pytest.mark.parametrize("reduce", ["mean", "max", "last", "centre"])


def naive(scores, n_points, window_size, step, reduce):
    offsets = {"last": [window_size - 1], "centre": [window_size // 2]}
    taken = [[] for _ in range(n_points)]
    for window, score in enumerate(scores):
        for offset in offsets.get(reduce, range(window_size)):
            if not isnan(score):
                taken[window * step + offset].append(score)
    combine = max if reduce == "max" else lambda own: sum(own) / len(own)
    return [combine(own) if own else nan for own in taken]


@every_reduction
@given(
    st.lists(st.integers(-9, 9).map(lambda k: k / 7) | st.just(nan), min_size=1, max_size=20),
    st.integers(1, 9),
    st.integers(1, 6),
    st.integers(0, 8),
)
def test_against_the_definition(reduce, scores, window_size, step, spare):
    n_points = (len(scores) - 1) * step + window_size + spare
    result = ts.from_windows(scores, n_points, window_size=window_size, step=step, reduce=reduce)
    assert result.dtype == np.float64
    assert_allclose(result, naive(scores, n_points, window_size, step, reduce), atol=1e-12)


@every_reduction
@pytest.mark.parametrize("extreme", [inf, -inf, 1e30])
def test_an_extreme_window_changes_only_its_own_samples(reduce, extreme):
    scores = [0.1, 0.2, extreme, 0.3, 0.4, 0.5, 0.6, 0.7]
    result = ts.from_windows(scores, 10, window_size=3, reduce=reduce)
    assert_allclose(result, naive(scores, 10, 3, 1, reduce), rtol=1e-12)


def test_equal_windows_give_tied_samples():
    assert len(set(ts.from_windows([0.1] * 50, 56, window_size=7))) == 1


def test_the_default_is_the_mean_of_windows_one_sample_apart():
    assert_array_equal(ts.from_windows([1, 3], 4, window_size=2), [1, 2, 3, nan])


@every_reduction
def test_a_wide_window_is_not_quadratic(reduce):
    result = ts.from_windows(np.ones(500_001), 1_000_000, window_size=500_000, reduce=reduce)
    assert np.count_nonzero(result == 1) == (1_000_000 if reduce in ("mean", "max") else 500_001)


@pytest.mark.parametrize(
    ("name", "value"), [("reduce", "median"), ("window_size", 0), ("step", 0), ("n_points", -1)]
)
def test_a_bad_option_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        ts.from_windows([1, 2], **{"n_points": 4, "window_size": 2, name: value})


def test_a_window_that_starts_past_the_end_is_not_dropped():
    with pytest.raises(ValueError, match="n_points"):
        ts.from_windows([1, 2, 3, 4, 5, 6], 4, window_size=2)


def test_the_error_for_unequal_lengths_names_it():
    with pytest.raises(ValueError, match="from_windows"):
        ts.roc_auc([0, 0, 1, 1, 0], [0.1, 0.9, 0.3])
