"""``estimate_window``."""

from math import nan

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tsadscore as ts

from ..conftest import data_folder
from ..support import oracles
from ..support.helpers import cases


def sawtooth(period, n=1_000):
    return np.arange(n) % period


@cases(
    ("values", "expected"),
    {
        "daily": (sawtooth(24), 24),
        "the shortest period": (sawtooth(6), 6),
        "too short, and its multiples are not tried": (sawtooth(5), 125),
        "the longest period": (sawtooth(303, 9_000), 303),
        "too long": (sawtooth(304, 9_000), 125),
        "constant": (np.full(1_000, 3.0), 125),
        "a ramp has no peak": (np.arange(1_000), 125),
        "a NaN": (np.r_[sawtooth(24), nan], 125),
        "a NaN that is not read": (np.r_[sawtooth(24, 20_000), nan], 24),
        "only the start is read": (np.r_[sawtooth(24, 20_000), 100 * sawtooth(50, 9_000)], 24),
        "far from zero": (1e9 + sawtooth(24), 24),
        "huge": (1e200 * sawtooth(24), 24),
        "tiny": (1e-200 * sawtooth(24), 24),
        "very short": ([1, 2, 1], 125),
        "empty": ([], 125),
    },
)
def test_known_values(values, expected):
    window = ts.estimate_window(values)
    assert (window, type(window)) == (expected, int)


@given(
    n=st.integers(2, 420) | st.integers(421, 25_000),
    period=st.floats(2, 450),
    noise=st.sampled_from([0.01, 1, 30]),
    drift=st.sampled_from([0, 0.1]),
)
def test_equals_tsb_ad(n, period, noise, drift):
    jitter, steps = np.random.default_rng(n).normal(size=(2, n))
    values = np.sin(2 * np.pi * np.arange(n) / period) + noise * jitter + drift * steps.cumsum()
    assert ts.estimate_window(values) == oracles.estimate_window(values)


def test_equals_tsb_ad_on_nab():
    with np.load(data_folder("nab") / "series.npz") as file:
        corpus = np.split(file["value"], file["offsets"][1:-1])
    assert list(map(ts.estimate_window, corpus)) == list(map(oracles.estimate_window, corpus))


@pytest.mark.parametrize(
    "convert", [list, np.float32, np.uint8, pd.Series, pl.Series, lambda v: v[::-1, None]]
)
def test_containers(convert):
    assert ts.estimate_window(convert(sawtooth(24))) == 24


def test_several_channels_are_refused():
    with pytest.raises(ValueError, match=r"\bvalues\b.*\(50, 2\)"):
        ts.estimate_window(np.ones((50, 2)))
