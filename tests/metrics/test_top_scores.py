"""``ucr_score`` and ``precision_at_k``."""

from itertools import permutations
from math import inf, nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tsadscore as ts

from ..support import naive_benchmarks, oracles, strategies
from ..support.examples import TWO_WINDOWS
from ..support.helpers import bits, cases, close, digits


class TestUcrScore:
    positions = np.arange(1_000)
    truth = (positions >= 500) & (positions < 510)

    @pytest.mark.parametrize(
        ("peak", "expected"), [(400, 0), (401, 1), (608, 1), (609, 0), (None, 0.208)]
    )
    def test_worked_example(self, peak, expected):
        assert ts.ucr_score(self.truth, self.positions == peak) == expected

    @given(st.integers(1, 140).flatmap(strategies.scores), strategies.buffers(), st.data())
    def test_equals_the_definition(self, scores, tolerance, data):
        first = data.draw(st.integers(0, len(scores) - 1))
        event = slice(first, data.draw(st.integers(first + 1, min(first + 9, len(scores)))))
        start = data.draw(st.integers(0, event.stop - 1))
        truth = np.zeros(len(scores))
        truth[event] = 1
        expected = naive_benchmarks.ucr_score(event, scores, tolerance, start)
        assert ts.ucr_score(truth, scores, tolerance, start) == close(expected)

    @cases(
        ("truth", "scores", "start"),
        {
            "no event": ("00", [1, 2], 0),
            "an event in the training prefix": ("10", [1, 2], 1),
            "nothing scored after the prefix": ("01", [1, nan], 1),
            "empty": ("", [], 0),
        },
    )
    def test_undefined(self, truth, scores, start):
        assert ts.ucr_score(bits(truth), scores, start=start) == close(nan)

    @pytest.mark.parametrize(("start", "expected"), [(0, 0.25), (1, 1), ([1, 0], 0.75)])
    def test_a_list_of_series_gives_their_mean(self, start, expected):
        corpus = [bits("001"), bits("0001")], [digits("201"), digits("1001")]
        assert ts.ucr_score(*corpus, tolerance=0, start=start) == expected

    def test_a_dict_gives_each_series_its_score(self):
        scores = {"hit": self.positions == 500, "miss": self.positions == 0}
        assert ts.ucr_score(dict.fromkeys(scores, self.truth), scores) == {"hit": 1, "miss": 0}

    @pytest.mark.parametrize(
        ("truth", "options", "error", "words"),
        [
            ("101", {}, ValueError, "y_true.*2"),
            ("010", {"tolerance": -1}, ValueError, "tolerance.*-1"),
            ("010", {"tolerance": "far"}, TypeError, "tolerance.*far"),
            ("010", {"start": -1}, ValueError, "start.*-1"),
            ("010", {"start": 3}, ValueError, "start.*3"),
            ("010", {"start": [0, 0]}, ValueError, "start must match"),
        ],
    )
    def test_bad_arguments_are_named_and_shown(self, truth, options, error, words):
        with pytest.raises(error, match=words):
            ts.ucr_score(bits(truth), [1, 2, 3], **options)


class TestPrecisionAtK:
    @cases(
        ("series", "k", "expected"),
        {
            "as many as are anomalous": (TWO_WINDOWS, None, 0.428571428571),
            "four": (TWO_WINDOWS, 4, 0.375),
            "part of a tie": ((bits("1010"), [2, 1, 1, 1]), None, 2 / 3),
            "no anomalies": ((bits("00"), [1, 2]), None, nan),
            "no anomalies among k": ((bits("00"), [1, 2]), 1, 0),
            "an unscored anomaly is left out": ((bits("110"), [nan, 2, 1]), None, 1),
            "k is capped at the number scored": ((bits("110"), [nan, 2, 1]), 3, 0.5),
            "nothing scored": ((bits("01"), [nan, nan]), 1, nan),
        },
    )
    def test_known_values(self, series, k, expected):
        assert ts.precision_at_k(*series, k) == close(expected)

    @pytest.mark.parametrize("k", range(1, 7))
    def test_is_the_mean_over_all_orders_of_the_rows(self, k):
        truth, scores = bits("101100"), digits("221110")
        ranked = [sorted(rows, key=lambda row: -scores[row]) for rows in permutations(range(6))]
        assert ts.precision_at_k(truth, scores, k) == close(truth[np.array(ranked)[:, :k]].mean())

    @given(strategies.labels_and_scores(min_size=1), st.data())
    def test_equals_the_definition(self, series, data):
        k = data.draw(st.none() | st.integers(1, len(series[0])))
        assert ts.precision_at_k(*series, k) == close(naive_benchmarks.precision_at_k(*series, k))

    @pytest.mark.parametrize("dtype", strategies.FLOATS)
    @pytest.mark.parametrize("distribution", strategies.DISTRIBUTIONS)
    def test_long_series_equal_the_definition(self, distribution, dtype):
        truth, scores = strategies.long_series(9_001, distribution, dtype=dtype)
        scores[::97] = nan
        for k in (None, 1, 30, 141):
            expected = naive_benchmarks.precision_at_k(truth, scores, k)
            assert ts.precision_at_k(truth, scores, k) == close(expected), k

    @pytest.mark.parametrize("seed", range(0, 40, 2))
    def test_equals_tsadmetrics_without_ties(self, seed):
        series = strategies.seeded_series(seed)
        assert ts.precision_at_k(*series) == close(oracles.precision_at_k(*series), 1e-9)

    @pytest.mark.parametrize("k", [4, 5, 1_000])
    def test_k_is_capped_at_the_length(self, k):
        assert ts.precision_at_k(bits("0100"), digits("1302"), k) == 0.25

    @pytest.mark.parametrize("k", [0, -1, 1.5, "all"])
    def test_a_bad_k_is_named_and_shown(self, k):
        with pytest.raises((TypeError, ValueError), match=rf"\bk\b.*{k}"):
            ts.precision_at_k([0, 1], [0, 1], k)


def test_unscored_samples_may_come_last():
    truth, scores = [1, 1, 0, 0], [9, nan, -inf, nan]
    assert ts.precision_at_k(truth, scores) == 1
    assert ts.precision_at_k(truth, scores, unscored="last") == 0.5
    assert ts.precision_at_k(truth, scores, 3, unscored="last") == 0.5
    assert np.isnan(ts.ucr_score([1, 0, 0, 0], [nan] * 4, 1))
    assert ts.ucr_score([1, 0, 0, 0], [nan] * 4, 1, unscored="last") == 0.25
    for metric in ts.precision_at_k, ts.ucr_score:
        with pytest.raises(ValueError, match="unscored must be 'drop' or 'last'"):
            metric(truth, scores, unscored="first")
