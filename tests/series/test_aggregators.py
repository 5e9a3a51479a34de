"""The aggregators, which combine the verdicts or scores of several detectors."""

import pickle
from itertools import product
from math import inf, nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import tsadscore as ts

from ..support import naive_events, strategies
from ..support.helpers import cases, close
from ..support.timed import at, every_container, series, stamps_of, values_of, zone_of

OR, AND, VOTE = ts.OrAggregator(), ts.AndAggregator(), ts.VoteAggregator()
MEAN = ts.ScoreAggregator(normalize="none")
MAD_SCALE = 1.482602218505602
every_aggregator = pytest.mark.parametrize("aggregator", [OR, AND, VOTE, MEAN], ids=repr)


class TestVerdicts:
    @every_container
    @pytest.mark.parametrize(
        ("aggregator", "expected"),
        [
            (OR, [[0, 1, nan], [1, 1, 1], [nan, 1, nan]]),
            (AND, [[0, 0, 0], [0, 1, nan], [0, nan, nan]]),
            (VOTE, [[0, 1, 0], [1, 1, 1], [0, 1, nan]]),
        ],
    )
    def test_truth_tables(self, container, aggregator, expected):
        inputs = np.array(list(product([0, 1, nan], repeat=2))).T
        result = aggregator.aggregate(*(series(container, verdicts) for verdicts in inputs))
        assert_array_equal(values_of(result).reshape(3, 3), expected)

    @pytest.mark.parametrize("threshold", [0, 0.25, 1 / 3, 0.5, 0.6, 2 / 3, 1])
    def test_a_vote_is_a_share_of_the_known_inputs(self, threshold):
        rows = np.array(list(product([0, 1, nan], repeat=5)))
        expected = [naive_events.vote(row, threshold) for row in rows]
        assert_array_equal(ts.VoteAggregator(threshold).aggregate(*rows.T), expected)

    def test_a_vote_is_decided_by_division(self):
        assert ts.VoteAggregator(0.07).aggregate(*[[1]] * 7, *[[0]] * 93).tolist() == [1]

    @pytest.mark.parametrize("aggregator", [OR, AND, VOTE], ids=repr)
    def test_anything_known_but_zero_is_anomalous(self, aggregator):
        scores = [0.2, 0.7, -3, inf, -0.0]
        assert aggregator.aggregate(scores, scores).tolist() == [1, 1, 1, 1, 0]
        with pytest.raises(ValueError, match="== -1"):
            aggregator.aggregate([0, 1, 0], [1, -1, 1])


class TestScores:
    @every_container
    @cases(
        ("normalize", "scores", "expected"),
        {
            "ranks ignore spacing": ("rank", [1e9, -inf, 2], [1, 0, 0.5]),
            "ties share a rank": ("rank", [1, 5, 5, nan, 9], [0, 0.5, 0.5, nan, 1]),
            "a constant has no opinion": ("rank", [7, 7, 7], [0.5, 0.5, 0.5]),
            "a single score": ("rank", [nan, 7], [nan, 0.5]),
            "robust keeps spacing": ("robust", [1, 2, 12], np.array([-1, 0, 10]) / MAD_SCALE),
            "no spread, only centred": ("robust", [3, 3, 3, 10], [0, 0, 0, 7]),
            "none": ("none", [-1, 1, inf], [-1, 1, inf]),
        },
    )
    def test_normalisation(self, container, normalize, scores, expected):
        inputs = series(container, scores), series(container, [nan] * len(scores))
        result = ts.ScoreAggregator(normalize=normalize).aggregate(*inputs)
        assert values_of(result) == close(np.array(expected))

    @given(strategies.score_columns(), strategies.score_options())
    def test_equal_the_definition(self, columns, options):
        expected = naive_events.combined_scores(columns, *options)
        assert_allclose(ts.ScoreAggregator(*options).aggregate(*columns), expected, atol=1e-9)

    @pytest.mark.parametrize("distribution", strategies.DISTRIBUTIONS)
    def test_by_default_long_series_get_their_mean_rank(self, distribution):
        _, scores = strategies.long_series(5_003, distribution)
        below, up_to = (np.searchsorted(np.sort(scores), scores, s) for s in ("left", "right"))
        ranks = (below + up_to - 1) / 2 / (len(scores) - 1)
        result = ts.ScoreAggregator().aggregate(scores, scores, np.zeros(len(scores)))
        assert_allclose(result, (2 * ranks + 0.5) / 3)


class TestInputs:
    @every_container
    @every_aggregator
    def test_results_keep_container_and_zone(self, container, aggregator):
        first = series(container, [0, 1, 1], zone="Asia/Tokyo")
        result = aggregator.aggregate(first, series("polars", [0, 1, 1], zone="UTC", unit="ms"))
        assert (type(result), zone_of(result)) == (type(first), "Asia/Tokyo")
        assert_array_equal(stamps_of(result), at(range(3)))
        assert_array_equal(values_of(result), [0.0, 1.0, 1.0], strict=True)

    @every_container
    def test_a_stamp_that_an_input_lacks_is_unknown(self, container):
        inputs = series(container, [0, 1, 1]), series(container, [1, 0], at([2, 3]))
        assert_array_equal(values_of(AND.aggregate(*inputs)), [0, nan, 1, 0])

    @given(st.lists(st.dictionaries(st.integers(0, 12), st.integers(0, 9)), min_size=2, max_size=4))
    def test_axes_are_outer_joined(self, inputs):
        columns = [(np.array(list(rows.values()), float), at(list(rows))) for rows in inputs]
        result = MEAN.aggregate(*(series("polars", *column) for column in columns))
        is_joined = any(rows.keys() != inputs[0].keys() for rows in inputs)
        minutes = sorted(set().union(*inputs)) if is_joined else list(inputs[0])
        means = [np.mean([rows[minute] for rows in inputs if minute in rows]) for minute in minutes]
        assert_array_equal(stamps_of(result), at(minutes))
        assert_allclose(values_of(result), means)

    @pytest.mark.parametrize("normalize", ["rank", "robust", "none"])
    @pytest.mark.parametrize("how", ["mean", "max", "median"])
    def test_many_short_axes_give_what_their_padded_table_does(self, how, normalize):
        rng, table, inputs = np.random.default_rng(0), np.full((60, 200), nan), []
        for row in table:
            minutes = rng.choice(200, 8, replace=False)
            row[minutes] = rng.choice([nan, 0.5, 0.5, *rng.random(5)], 8)
            inputs.append((minutes, series("polars", row[minutes], at(minutes))))
        held = np.unique([minutes for minutes, _ in inputs])
        aggregate = ts.ScoreAggregator(how, normalize).aggregate
        result = aggregate(*(own for _, own in inputs))
        assert_array_equal(values_of(result), aggregate(*table[:, held]))

    @every_container
    def test_each_column_of_a_frame_is_an_input(self, container):
        frame = series(container, {"a": [0, 3], "b": [0, 9]})
        assert values_of(MEAN.aggregate(frame)).tolist() == [0, 6]
        assert values_of(MEAN.aggregate(frame, series(container, [3, 3]))).tolist() == [1, 5]

    @every_container
    def test_repeated_stamps_need_identical_axes(self, container):
        repeated = series(container, [0, 1, 0], at([0, 1, 1]))
        assert values_of(OR.aggregate(repeated, repeated)).tolist() == [0, 1, 0]
        with pytest.raises(ValueError, match="repeat"):
            OR.aggregate(repeated, series(container, [0, 1, 0]))

    def test_an_array_pairs_row_by_row_and_the_rows_keep_their_order(self):
        inputs = series("polars", [2, 4, 6], at([2, 0, 1])), [20, 40, 60]
        for result in (MEAN.aggregate(*inputs), MEAN.aggregate(*inputs[::-1])):
            assert_array_equal(stamps_of(result), at([2, 0, 1]))
            assert values_of(result).tolist() == [11, 22, 33]

    @every_aggregator
    @cases(
        ("inputs", "names", "error", "message"),
        {
            "none": ([], None, ValueError, "input|series"),
            "unequal lengths": ([[0, 1, 0], [1]], None, ValueError, "must match"),
            "too few names": ([[0], [1]], ["a"], ValueError, "names"),
            "text, by name": ([[0], ["1"]], ["cpu", "disk"], TypeError, "disk"),
        },
    )
    def test_refusals(self, aggregator, inputs, names, error, message):
        with pytest.raises(error, match=message):
            aggregator.aggregate(*inputs, names=names)


class TestOptions:
    @pytest.mark.parametrize(
        ("kind", "option", "value"),
        [(ts.VoteAggregator, "threshold", value) for value in (-0.1, 2, nan, "most")]
        + [(ts.ScoreAggregator, "how", "sum"), (ts.ScoreAggregator, "normalize", "zscore")],
    )
    def test_a_bad_option_is_named_at_once(self, kind, option, value):
        with pytest.raises((TypeError, ValueError), match=option):
            kind(**{option: value})

    def test_options_are_fixed_and_survive_pickling(self):
        aggregator = pickle.loads(pickle.dumps(ts.VoteAggregator(0.75)))
        with pytest.raises(AttributeError):
            aggregator.threshold = 0.5
        assert aggregator.aggregate([1, 1], [0, 1]).tolist() == [0, 1]


class TestSeveralSeries:
    FIRST, SECOND = ({"cpu": [1, 0], "disk": [0, 0]}, {"disk": [0, 1], "cpu": [0, 0]})

    def test_dicts_are_combined_key_by_key(self):
        result = OR.aggregate(self.FIRST, self.SECOND)
        assert {key: list(x) for key, x in result.items()} == {"cpu": [1, 0], "disk": [0, 1]}

    @every_container
    def test_so_are_wide_frames(self, container):
        result = OR.aggregate(series(container, self.FIRST), series(container, self.SECOND))
        assert {k: list(values_of(x)) for k, x in result.items()} == {"cpu": [1, 0], "disk": [0, 1]}

    def test_keys_must_match(self):
        with pytest.raises(ValueError, match="stray"):
            OR.aggregate(self.FIRST, {"cpu": [0, 0], "stray": [0, 1]})
