"""Precision, recall and F-beta of binary predictions."""

from math import inf, nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tsadscore as ts

from ..support import naive, strategies
from ..support.examples import FOUR_EVENTS
from ..support.helpers import assert_close, bits, cases, close, every_protocol, pick


def rates(protocol, truth, pred, **options):
    result = getattr(ts, protocol)(bits(truth), bits(pred), **options)
    return pick(result, "precision", "recall", "f1")


@pytest.mark.parametrize(
    ("protocol", "options", "expected"),
    [
        ("pointwise", {}, (0.444444444444, 0.4, 0.421052631579)),
        ("point_adjusted", {}, (0.642857142857, 0.9, 0.75)),
        ("point_adjusted", {"k": 0.4}, (0.444444444444, 0.4, 0.421052631579)),
        ("point_adjusted", {"k": 0.35}, (0.583333333333, 0.7, 0.636363636364)),
        ("point_adjusted", {"delay": 0}, (0.166666666667, 0.1, 0.125)),
        ("balanced_point_adjusted", {}, (0.5625, 0.9, 0.692307692308)),
        ("balanced_point_adjusted", {"width": 4}, (0.5, 0.9, 0.642857142857)),
        ("etapr", {}, (0.583324501739, 0.591666666667, 0.587465970484)),
        ("etapr", {"theta_p": 0.1, "theta_r": 0.35}, (0.377719854980, 0.425, 0.399967528822)),
        ("etapr", {"theta_r": 0.5}, (0, 0, 0)),
        ("composite", {}, (0.444444444444, 0.75, 0.558139534884)),
        ("segment_wise", {}, (0.75, 0.75, 0.75)),
        ("event_wise", {}, (0.375, 0.75, 0.5)),
        ("range_based", {}, (0.5, 0.433333333333, 0.464285714286)),
        (
            "range_based",
            {
                "alpha": 0.2,
                "cardinality": "reciprocal",
                "bias": "front",
                "precision_bias": "middle",
            },
            (0.388888888889, 0.456666666667, 0.420061322821),
        ),
        ("affiliation", {}, (0.592881192881, 0.684595959596, 0.635446306621)),
    ],
)
def test_worked_example(protocol, options, expected):
    assert rates(protocol, *FOUR_EVENTS, **options) == close(expected)


def test_worked_example_of_affiliation_per_event():
    result = ts.affiliation(*map(bits, FOUR_EVENTS))
    assert result["event_precision"] == close([0.681818181818, 0.511111111111, 0.585714285714, nan])
    assert result["event_recall"] == close([0.893939393939, 0.844444444444, 1, 0])
    assert result["precision_distance"] == close([0.75, 0.75, 0.45, nan])
    assert result["recall_distance"] == close([1 / 3, 0.7, 0, inf])


@every_protocol
@cases(
    ("truth", "pred", "expected"),
    {
        "perfect": ("1011001", "1011001", (1, 1, 1)),
        "no predictions": ("0110", "0000", (nan, 0, 0)),
        "all anomalous": ("111", "111", (1, 1, 1)),
        "neither": ("000", "000", (nan, nan, nan)),
        "empty": ("", "", (nan, nan, nan)),
    },
)
def test_extremes(protocol, truth, pred, expected):
    assert rates(protocol, truth, pred) == close(expected)


@every_protocol
@cases(
    ("truth", "pred", "expected", "affiliation"),
    {
        "a near miss": ("0110", "1000", (0, 0, 0), (1 / 4, 17 / 32, 17 / 50)),
        "no anomalies": ("000", "010", (0, nan, nan), (nan, nan, nan)),
    },
)
def test_only_false_alarms(protocol, truth, pred, expected, affiliation):
    expected = affiliation if protocol == "affiliation" else expected
    options = {"width": 1} if protocol == "balanced_point_adjusted" else {}
    assert rates(protocol, truth, pred, **options) == close(expected)


@cases(
    ("protocol", "truth", "pred", "expected"),
    {
        "the last sample counts": ("composite", "011", "001", (1, 1, 1)),
        "one run detects three events": ("segment_wise", "1010100", "1111101", (0.75, 1, 6 / 7)),
        "three runs detect one event": ("segment_wise", "1111100", "1010101", (0.5, 1, 2 / 3)),
        "flagging everything is perfect": ("segment_wise", "0110", "1111", (1, 1, 1)),
        "flagging everything is worthless": ("event_wise", "0110", "1111", (0, 1, 0)),
        "all ones is a run": ("range_based", "010", "111", (1 / 3, 1, 0.5)),
    },
)
def test_events_and_runs(protocol, truth, pred, expected):
    assert rates(protocol, truth, pred) == close(expected)


@cases(
    ("truth", "pred", "options", "expected"),
    {
        "the first sample is filled": ("110", "010", {}, (1, 1, 1)),
        "the last sample counts": ("011", "001", {}, (1, 1, 1)),
        "k must be exceeded": ("11", "10", {"k": 0.5}, (1, 0.5, 2 / 3)),
        "k is compared by division": (
            "1" * 50,
            "1" * 29 + "0" * 21,
            {"k": 0.58},
            (1, 0.58, 58 / 79),
        ),
        "just in time": ("01110", "00100", {"delay": 1}, (1, 1, 1)),
        "too late has precision 0": ("01110", "00010", {"delay": 1}, (0, 0, 0)),
        "delay ends with its event": ("10011", "00011", {"delay": 4}, (1, 2 / 3, 0.8)),
        "endless delay": ("0111", "0001", {"delay": 2**63 - 1}, (1, 1, 1)),
        "in time but below k": ("1111", "1001", {"k": 0.5, "delay": 0}, (1, 0.5, 2 / 3)),
    },
)
def test_point_adjustment(truth, pred, options, expected):
    assert rates("point_adjusted", truth, pred, **options) == close(expected)


@cases(
    ("truth", "pred", "width", "expected"),
    {
        "half a width rounds down": ("10000", "10010", 1, (0.5, 1, 2 / 3)),
        "a hit is not widened": ("00100", "00100", 4, (1, 1, 1)),
        "an island does not fill an event": ("00111", "01000", 2, (1 / 3, 1 / 3, 1 / 3)),
        "endless width": ("0001", "1000", 2**63 - 1, (0.25, 1, 0.4)),
    },
)
def test_balanced_point_adjustment(truth, pred, width, expected):
    assert rates("balanced_point_adjusted", truth, pred, width=width) == close(expected)


@cases(
    ("truth", "pred", "theta", "expected"),
    {
        "untouched ranges earn nothing": ("100", "001", 0, (0, 0, 0)),
        "meeting theta is enough": ("110", "011", 0.5, (0.75, 0.75, 0.75)),
        "one drop unravels a chain": ("1110" * 500, "0011" + "1011" * 499, 0.6, (0, 0, 0)),
    },
)
def test_etapr_pruning(truth, pred, theta, expected):
    assert rates("etapr", truth, pred, theta_p=theta, theta_r=theta) == close(expected)


def assert_equals_the_definition(protocol, *series, **options):
    expected = naive.PROTOCOLS[protocol](*series, **options)
    assert_close(getattr(ts, protocol)(*series, **options), expected)


@every_protocol
@given(series=strategies.labels_and_predictions(), data=st.data())
def test_equals_the_definition(protocol, series, data):
    assert_equals_the_definition(protocol, *series, **data.draw(strategies.options(protocol)))


@every_protocol
@pytest.mark.parametrize("n", [2**p + d for p in (5, 6, 7, 9, 12, 16) for d in (-1, 0, 1)])
def test_lengths_around_block_boundaries(protocol, n):
    truth, scores = strategies.long_series(n, share=0.5)
    pred = scores > 0.95
    truth[-3:], pred[-1] = True, True
    assert_equals_the_definition(protocol, truth, pred)


@pytest.mark.parametrize("hit", [1, 63, 64, 4_096, 99_998])
def test_one_hit_fills_an_event_of_many_blocks(hit):
    truth = np.ones(100_000, bool)
    truth[[0, -1]] = False
    result = ts.point_adjusted(truth, np.arange(100_000) == hit)
    assert pick(result, "tp", "fp", "fn") == (99_998, 0, 0)


@cases(
    "call",
    {
        "protocol": lambda truth, pred, name, **options: getattr(ts, name)(truth, pred, **options),
        "best_threshold": ts.best_threshold,
        "curve": ts.curve,
    },
)
@pytest.mark.parametrize(
    ("protocol", "option", "value", "error"),
    [
        ("point_adjusted", "k", -0.1, ValueError),
        ("point_adjusted", "k", 20, ValueError),
        ("point_adjusted", "k", nan, ValueError),
        ("point_adjusted", "k", "half", TypeError),
        ("point_adjusted", "delay", -1, ValueError),
        ("point_adjusted", "delay", 1.5, (TypeError, ValueError)),
        ("point_adjusted", "delay", "soon", TypeError),
        ("balanced_point_adjusted", "width", 0, ValueError),
        ("balanced_point_adjusted", "width", -1, ValueError),
        ("balanced_point_adjusted", "width", 1.5, (TypeError, ValueError)),
        ("etapr", "theta_p", -0.1, ValueError),
        ("etapr", "theta_p", nan, ValueError),
        ("etapr", "theta_r", 1.5, ValueError),
        ("etapr", "theta_r", "half", TypeError),
        ("range_based", "alpha", -0.1, ValueError),
        ("range_based", "alpha", 1.5, ValueError),
        ("range_based", "alpha", nan, ValueError),
        ("range_based", "alpha", "half", TypeError),
        ("range_based", "cardinality", "many", ValueError),
        ("range_based", "cardinality", 1, (TypeError, ValueError)),
        ("range_based", "bias", "centre", ValueError),
        ("range_based", "precision_bias", "centre", ValueError),
    ],
)
def test_bad_options_are_named_and_shown(call, protocol, option, value, error):
    with pytest.raises(error, match=rf"\b{option}\b.*(?i:{value})"):
        call([0, 1], [0, 1], protocol, **{option: value})


class TestFBeta:
    @pytest.mark.parametrize(
        ("precision", "recall", "beta", "expected"),
        [
            (0.375, 0.75, 1, 0.5),
            (0.375, 0.75, 0.5, 5 / 12),
            (0.375, 0.75, 0, 0.375),
            (0.375, 0.75, 1e200, 0.75),
            (0, 0, 1, 0),
            (0.5, 0, 0, 0),
            (nan, 0, 1, 0),
            (0, nan, 1, nan),
            (nan, nan, 1, nan),
        ],
    )
    def test_known_values(self, precision, recall, beta, expected):
        assert ts.f_beta(precision, recall, beta) == close(expected)

    @given(st.floats(0, 1), st.floats(0, 1), st.floats(0, 100))
    def test_equals_the_definition(self, precision, recall, beta):
        assert ts.f_beta(precision, recall, beta) == close(naive.f_beta(precision, recall, beta))

    @pytest.mark.parametrize(
        ("argument", "value", "error"),
        [
            ("precision", 85.5, ValueError),
            ("precision", -0.1, ValueError),
            ("precision", "0.5", TypeError),
            ("recall", 1.1, ValueError),
            ("recall", None, TypeError),
            ("beta", -1, ValueError),
            ("beta", inf, ValueError),
            ("beta", nan, ValueError),
        ],
    )
    def test_bad_arguments_are_named(self, argument, value, error):
        with pytest.raises(error, match=argument):
            ts.f_beta(**{"precision": 0.5, "recall": 0.5, argument: value})
