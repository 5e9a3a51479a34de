"""``pate`` and ``pate_f1``."""

from math import nan

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tsadscore as ts

from ..support import naive_benchmarks, oracles, strategies
from ..support.examples import TWO_WINDOWS
from ..support.helpers import bits, cases, close

buffers = st.fixed_dictionaries(
    {"early": strategies.buffers(), "late": strategies.buffers()},
    optional={"splits": st.integers(1, 3), "include_zero": st.booleans()},
)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, 0.471934921853),
        ({"early": 2, "late": 3}, 0.424028794754),
        ({"early": 2, "late": 3, "n_thresholds": 5}, 0.382980236707),
    ],
)
def test_worked_example(options, expected):
    assert ts.pate(*TWO_WINDOWS, **options) == close(expected)


def test_worked_example_of_f1():
    truth, scores = TWO_WINDOWS
    assert ts.pate_f1(truth, scores >= 0.6, early=2, late=3) == close(0.427874984861)


@cases(
    ("function", "truth", "values", "expected"),
    {
        "no events": (ts.pate, "00", [1, 2], nan),
        "nothing scored": (ts.pate, "01", [nan, nan], 0),
        "F1 without events": (ts.pate_f1, "00", [0, 1], nan),
        "no predictions": (ts.pate_f1, "01", [0, 0], 0),
        "an early alarm needs a hit": (ts.pate_f1, "0001", [0, 0, 1, 0], 0),
        "a late alarm does not": (ts.pate_f1, "100", [0, 1, 0], 0.2),
    },
)
def test_known_values(function, truth, values, expected):
    assert function(bits(truth), values) == close(expected)


@given(strategies.two_classes() | strategies.labels_and_scores(), buffers)
def test_equals_the_definition(series, options):
    assert ts.pate(*series, **options) == close(naive_benchmarks.pate(*series, **options))


@given(strategies.labels_and_predictions(), buffers)
def test_f1_equals_the_definition(series, options):
    assert ts.pate_f1(*series, **options) == close(naive_benchmarks.pate_f1(*series, **options))


@pytest.mark.parametrize("distribution", ["uniform", "eight levels", "mostly zero", "ramp"])
def test_long_series_equal_the_definition(distribution):
    truth, scores = strategies.long_series(331, distribution, share=0.5)
    truth[:3], truth[-3:], scores[::97] = True, True, nan
    assert ts.pate(truth, scores) == close(naive_benchmarks.pate(truth, scores))


@pytest.mark.parametrize("seed", range(12))
class TestAgainstTheAuthorsCode:
    @pytest.fixture
    def options(self, seed):
        return {"early": seed, "late": 5 * seed % 12, "splits": 1 + seed % 3 // 2} | (
            {} if seed % 4 else {"include_zero": False}
        )

    @pytest.mark.parametrize("n_thresholds", [None, 2, 7, 250])
    def test_area(self, seed, options, n_thresholds):
        series, options = strategies.seeded_series(seed), options | {"n_thresholds": n_thresholds}
        assert ts.pate(*series, **options) == close(oracles.pate(*series, **options), 1e-9)

    def test_f1(self, seed, options):
        truth, scores = strategies.seeded_series(seed)
        series = truth, scores >= 0.5
        assert ts.pate_f1(*series, **options) == close(oracles.pate(*series, **options), 1e-9)


@pytest.mark.parametrize("function", [ts.pate, ts.pate_f1])
class TestOptions:
    def test_buffers_end_with_the_series(self, function):
        series = bits("0001100"), bits("0101010")
        assert function(*series, early=2**63 - 1, late=2**63 - 1) == function(*series, 7, 7)

    @pytest.mark.parametrize(
        ("option", "value", "error"),
        [
            ("early", -1, ValueError),
            ("early", 2.5, (TypeError, ValueError)),
            ("late", -1, ValueError),
            ("late", None, TypeError),
            ("splits", 0, ValueError),
            ("splits", 10**6, ValueError),
            ("include_zero", "no", TypeError),
        ],
    )
    def test_bad_options_are_named_and_shown(self, function, option, value, error):
        with pytest.raises(error, match=rf"\b{option}\b.*{value}"):
            function([0, 1], [0, 1], **{option: value})


@pytest.mark.parametrize("size", [1, 10**7 + 1])
def test_the_size_of_the_grid_is_limited(size):
    with pytest.raises(ValueError, match=rf"n_thresholds.*{size}"):
        ts.pate([0, 1], [0, 1], n_thresholds=size)
