"""Functions of one series give one result in any container, row order and grouping."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tsadscore as ts

from .checks import assert_refused, assert_same, check_each, one_of, present
from .containers import BARE, FRAMES, MINUTE, START, TIMED, Held, keys_of, minutes, plain
from .pairings import FLAT_KEYS
from .registry import GROUPED_ONE_SERIES, ONE_SERIES

N = 120
ROWS = list(range(N))
SHUFFLED = np.random.default_rng(0).permutation(N).tolist()
HELD = {
    **{name: Held(name, ROWS) for name in BARE},
    **{f"{kind} index": Held("Series", ROWS, keys_of(kind, N)) for kind in FLAT_KEYS},
    **{f"shuffled {name}": Held(name, SHUFFLED, keys_of("time", N)) for name in TIMED},
}


def wave(period):
    values = np.round(np.sin(2 * np.pi * np.arange(N) / period) * 64) / 64
    return {"scores": values, "labels": (values > 0.6).astype(int)}


def comparable(result, is_timed=False):
    """Events as rows, and folds as their values."""
    if isinstance(result, ts.Events):
        return (result.bounds - START.astype(np.int64)) // MINUTE if is_timed else result.bounds
    if isinstance(result, list):
        return [plain(part) for fold in result for part in fold]
    return result


@pytest.mark.parametrize("held", HELD.values(), ids=list(HELD))
def test_any_container(held):
    clean = wave(12)
    series = present(clean, held, held)

    def check(call):
        if call.function is ts.from_windows and held.rows is SHUFFLED:
            # Its bare result would be paired by position with labels that are shuffled too.
            assert_refused(lambda: call(series), "time order")
        else:
            assert_same(comparable(call(series), held.is_timed), comparable(call(clean)))

    check_each(ONE_SERIES, check)


@settings(max_examples=30)
@given(st.integers(0, 2**32), one_of(["column", "level", *FRAMES]))
def test_by_gives_each_group_its_own_result(seed, form):
    groups = {"web": wave(12), "db": wave(20)}
    rows = np.random.default_rng(seed).permutation(2 * N)
    host, stamps = np.repeat([*groups], N)[rows], minutes(rows % N)

    def hold(role):
        values = np.concatenate([clean[role] for clean in groups.values()])[rows]
        if form in FRAMES:
            return FRAMES[form]({"host": host, "time": stamps.to_numpy(), "value": values})
        index = pd.MultiIndex.from_arrays([host, stamps], names=["host", "time"])
        return pd.Series(values, index if form == "level" else stamps)

    def check(call):
        results = call(series, by=host if form == "column" else "host")
        assert list(results) == list(dict.fromkeys(host))
        for name, clean in groups.items():
            assert_same(comparable(results[name], True), comparable(call(clean)))

    series = {role: hold(role) for role in ("labels", "scores")}
    check_each(GROUPED_ONE_SERIES, check)


@pytest.mark.parametrize(
    "keys", [keys_of("multi", N), minutes([*range(N // 2)] * 2)], ids=["multi", "time"]
)
def test_stacked_series_are_refused_without_by(keys):
    held = Held("Series", ROWS, keys)
    series = present(wave(12), held, held)
    check_each(GROUPED_ONE_SERIES, lambda call: assert_refused(lambda: call(series), "by="))
