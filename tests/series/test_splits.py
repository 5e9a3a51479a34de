"""``split_train_test``: folds that never train on the future."""

from math import nan

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

import tsadscore as ts

from ..support.helpers import cases
from ..support.timed import at, every_container, series, stamps_of, values_of, zone_of


@cases(
    ("n", "options", "cuts"),
    {
        "by default one fold": (10, (), [(0, 7, 10)]),
        "disjoint blocks": (32, (1, 3), [(0, 7, 10), (10, 17, 20), (20, 28, 32)]),
        "nested": (32, (2, 3), [(0, 7, 10), (0, 14, 20), (0, 22, 32)]),
        "fixed test block": (35, (3, 3), [(0, 8, 16), (0, 16, 24), (0, 24, 35)]),
        "test to the end": (35, (4, 3), [(0, 8, 35), (0, 16, 35), (0, 24, 35)]),
        "mode 3 ignores the ratio": (10, (3, 1, 0.9), [(0, 5, 10)]),
        "mode 4 ignores the ratio": (10, (4, 1, 0.1), [(0, 5, 10)]),
        "a half rounds down to even": (5, (1, 1, 0.5), [(0, 2, 5)]),
        "a half rounds up to even": (7, (2, 1, 0.5), [(0, 4, 7)]),
    },
)
def test_layouts(n, options, cuts):
    folds = ts.split_train_test(np.arange(n), *options)
    assert [(train.tolist(), test.tolist()) for train, test in folds] == [
        (list(range(start, cut)), list(range(cut, stop))) for start, cut, stop in cuts
    ]


@every_container
def test_folds_are_in_time_order_in_the_callers_container(container):
    minutes = np.array([4, 0, 3, 1, 5, 2])
    data = series(container, {"a": minutes, "b": -minutes}, at(minutes), zone="Asia/Tokyo")
    [fold] = ts.split_train_test(data, mode=3)
    for part, rows in zip(fold, np.arange(6).reshape(2, 3), strict=True):
        assert (type(part), zone_of(part)) == (type(data), "Asia/Tokyo")
        assert_array_equal(stamps_of(part), at(rows))
        assert_array_equal(values_of(part, "b"), -rows, strict=True)


@every_container
def test_repeated_stamps_keep_their_rows(container):
    [fold] = ts.split_train_test(series(container, np.arange(4), at([0, 0, 1, 1])), mode=3)
    assert [values_of(part, "value").tolist() for part in fold] == [[0, 1], [2, 3]]


@pytest.mark.parametrize("convert", [list, np.array, pd.Series, pl.Series, pa.array])
def test_positional_containers_come_back_as_they_came(convert):
    data = convert([5, 3, 8, 1])
    [(train, test)] = ts.split_train_test(data, train_ratio=0.5)
    assert type(train) is type(test) is type(data)
    assert_array_equal([np.asarray(train), np.asarray(test)], [[5, 3], [8, 1]])


@pytest.mark.parametrize(
    ("n", "options"),
    [(0, ()), (1, ()), (10, (1, 1, 0.01)), (10, (2, 1, 0.99)), (10, (1, 6)), (3, (3, 3))],
    ids=str,
)
def test_no_side_of_a_fold_is_empty(n, options):
    with pytest.raises(ValueError, match="empty"):
        ts.split_train_test(np.arange(n), *options)


@pytest.mark.parametrize(
    ("option", "value"),
    [("mode", value) for value in (0, 5, "1", 1.5)]
    + [("n_splits", value) for value in (0, -1, 2.5, 10**12, 10**30)]
    + [("train_ratio", value) for value in (0, 1, nan, "0.7")],
)
def test_a_bad_option_is_named(option, value):
    with pytest.raises((TypeError, ValueError), match=option):
        ts.split_train_test(np.arange(100), **{option: value})
