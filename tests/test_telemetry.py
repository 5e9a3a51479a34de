"""``tsadscore.telemetry``: the same as ``telemetry-anomdet``, except where that is wrong."""

import inspect
from math import inf, nan

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from telemetry_anomdet import evaluation as peer

from tsadscore import telemetry as tel

from .support import naive, strategies
from .support.helpers import assert_same_choice, bits, cases, close, pick

COUNTS = ("true_positives", "false_positives", "false_negatives")
ZEROS = {"precision": 0.0, "recall": 0.0, "f1": 0.0, "tp": 0, "fp": 0, "fn": 0}
targets = st.sampled_from([0.25, 0.5, 0.8, 1.0]) | st.floats(0, 1, exclude_min=True)


def finite_scores(n):
    return strategies.scores(n, dtypes=[np.float64], finite=True)


@pytest.mark.parametrize("name", [name for name, _ in inspect.getmembers(peer, inspect.isfunction)])
def test_signatures_are_the_peers(name):
    def parameters(module):
        found = inspect.signature(getattr(module, name)).parameters.values()
        return [(p.name, p.kind, p.default) for p in found]

    exact_by_default = [(n, k, None if n == "n_thresholds" else d) for n, k, d in parameters(peer)]
    by = ("by", inspect.Parameter.KEYWORD_ONLY, None)
    assert parameters(tel) in (exact_by_default, [*exact_by_default, by])


class TestPoints:
    @given(strategies.labels_and_predictions())
    def test_equal_the_peer(self, series):
        assert_array_equal(tel.point_adjust(*series), peer.point_adjust(*series), strict=True)
        assert tel.prf(*series) == close(peer.prf(*series))
        assert tel.point_adjusted_f1(*series) == close(peer.point_adjusted_f1(*series))

    @pytest.mark.parametrize("n", [4_095, 4_096, 65_537])
    def test_long_adjustment(self, n):
        truth, scores = strategies.long_series(n, share=0.8)
        pred = scores > 0.99
        assert_array_equal(tel.point_adjust(pred, truth), naive.adjust(truth, pred))

    @pytest.mark.parametrize(("pred", "truth"), [("0010", "1110"), ("0001", "0111")])
    def test_adjustment_reaches_both_ends(self, pred, truth):
        assert_array_equal(tel.point_adjust(bits(pred), bits(truth)), bits(truth))

    def test_adjustment_returns_a_new_array_of_proper_bools(self):
        pred = np.array([2, 0, 255], np.uint8).view(bool)
        adjusted = tel.point_adjust(pred, [0, 0, 0])
        assert adjusted.view(np.uint8).tolist() == [1, 0, 1]
        assert adjusted.flags.writeable
        assert not np.shares_memory(adjusted, pred)

    @pytest.mark.parametrize("score", [tel.prf, tel.point_adjusted_f1])
    @pytest.mark.parametrize(("pred", "truth"), [("010", "000"), ("000", "000"), ("", "")])
    def test_empty_denominators_give_zero(self, score, pred, truth):
        assert score(bits(pred), bits(truth)) == ZEROS | {"fp": pred.count("1")}


class TestBestPointAdjustedF1:
    @given(strategies.labels_and_scores(min_size=1))
    def test_is_exact_and_takes_the_lowest_of_equals(self, series):
        truth, scores = series
        assume(not np.isnan(scores[truth]).all())
        rows = naive.sweep(truth, scores, naive.distinct(scores), "point_adjusted")
        assert_same_choice(tel.best_point_adjusted_f1(scores, truth), naive.winners(rows, "f1")[-1])

    @given(strategies.labels_and_scores(min_size=1, finite=True), st.integers(1, 30))
    def test_a_grid_is_the_peers(self, series, n):
        truth, scores = series
        assume(truth.any())
        rows = naive.sweep(truth, scores, naive.quantile_grid(scores, n), "point_adjusted")
        expected = naive.winners(rows, "f1")[-1]
        if scores.dtype == np.float32:  # a quantile between two of these could round to the lower
            expected["threshold"] = naive.lowest_flagged(scores, expected["threshold"])
        best = tel.best_point_adjusted_f1(scores, truth, n_thresholds=n)
        assert_same_choice(best, expected)
        assert best["f1"] == close(peer.best_point_adjusted_f1(scores, truth, n_thresholds=n)["f1"])

    @pytest.mark.parametrize("distribution", strategies.DISTRIBUTIONS)
    def test_a_grid_of_200_is_the_peers_default(self, distribution):
        truth, scores = strategies.long_series(1_500, distribution)
        assert_same_choice(
            tel.best_point_adjusted_f1(scores, truth, n_thresholds=200),
            peer.best_point_adjusted_f1(scores, truth),
        )

    @given(strategies.labels_and_scores(min_size=1), st.integers(1, 30))
    def test_a_grid_threshold_reproduces_its_figures(self, series, n):
        truth, scores = series
        best = tel.best_point_adjusted_f1(scores, truth, n_thresholds=n)
        threshold = best.pop("threshold")
        assume(best["f1"] > 0)
        assert tel.point_adjusted_f1(scores >= threshold, truth) == best

    def test_finds_what_the_peers_grid_misses(self):
        scores = np.arange(10_000)
        best = tel.best_point_adjusted_f1(scores, scores == 9_990)
        assert pick(best, "f1", "threshold") == close((2 / 11, 9_990))
        on_grid = tel.best_point_adjusted_f1(scores, scores == 9_990, n_thresholds=200)
        assert on_grid["f1"] == close(2 / 52)

    @cases(
        ("truth", "scores", "f1", "threshold"),
        {
            "the lowest of equals": ("0110", [0.1, 0.9, 0.5, 0.2], 1.0, 0.5),
            "equal F1 from other counts": ("10001", [5, 4, 3, nan, 1], 2 / 3, 1),
            "infinities": ("0011", [-inf, 0, 1, inf], 1.0, 1),
            "NaN is kept and never flagged": ("0101", [nan, 0.9, 0.1, nan], 2 / 3, 0.9),
        },
    )
    def test_known_values(self, truth, scores, f1, threshold):
        best = tel.best_point_adjusted_f1(scores, bits(truth))
        assert pick(best, "f1", "threshold") == close((f1, threshold))

    @pytest.mark.parametrize("n", [None, 200])
    @pytest.mark.parametrize(("scores", "truth"), [([0.1, 0.2], [0, 0]), ([], [])])
    def test_nothing_to_find(self, scores, truth, n):
        best = tel.best_point_adjusted_f1(scores, truth, n_thresholds=n)
        assert best == ZEROS | {"threshold": inf}

    @pytest.mark.parametrize("n", [None, 200])
    @pytest.mark.parametrize("scores", [[0.1, nan], [nan, nan]])
    def test_unscored_anomalies_earn_zero(self, scores, n):
        best = tel.best_point_adjusted_f1(scores, [0, 1], n_thresholds=n)
        assert pick(best, "precision", "recall", "f1", "tp") == (0, 0, 0, 0)

    @pytest.mark.parametrize("n", [0, -1, 10**7 + 1])
    def test_the_grid_has_limits(self, n):
        with pytest.raises(ValueError, match="n_thresholds"):
            tel.best_point_adjusted_f1([0.1, 0.9], [0, 1], n_thresholds=n)


class TestRanking:
    @given(strategies.labels_and_scores(finite=True, unique=True), targets)
    def test_equals_the_peer_without_ties(self, series, target):
        truth, scores = series
        assert tel.pr_auc(scores, truth) == close(peer.pr_auc(scores, truth))
        assert_same_choice(
            tel.false_alarm_rate_at_recall(scores, truth, target),
            peer.false_alarm_rate_at_recall(scores, truth, target),
        )

    @given(strategies.labels_and_scores(), targets)
    def test_false_alarm_rate_equals_the_definition(self, series, target):
        truth, scores = series
        assert_same_choice(
            tel.false_alarm_rate_at_recall(scores, truth, target),
            naive.false_alarm_rate_at_recall(truth, scores, target),
        )

    @pytest.mark.parametrize("truth", ["1100", "0011", "0101"])
    def test_a_tie_is_never_split(self, truth):
        assert tel.pr_auc([5, 5, 5, 5], bits(truth)) == 0.5
        result = tel.false_alarm_rate_at_recall([5, 5, 5, 5], bits(truth), 0.5)
        assert result == {"threshold": 5, "recall": 1, "false_alarm_rate": 1, "precision": 0.5}

    def test_pr_auc_leaves_out_unscored_samples(self):
        assert tel.pr_auc([nan, 0.9, 0.1, nan], bits("0101")) == 1

    def test_a_target_is_met_by_division(self):
        """Seven of 100 reach 0.07, although ``0.07 * 100 > 7``; and likewise for the rest."""
        scores = np.arange(200)
        for target in np.arange(1, 101) / 100:
            assert tel.false_alarm_rate_at_recall(scores, scores % 2, target)["recall"] == target

    @cases(
        ("truth", "scores", "area"),
        {
            "no anomalies": ("00", [1, 2], 0),
            "only anomalies": ("11", [1, 2], 1),
            "no anomaly scored": ("01", [1, nan], 0),
            "only anomalies scored": ("01", [nan, 2], 1),
            "empty": ("", [], 0),
        },
    )
    def test_one_class(self, truth, scores, area):
        assert tel.pr_auc(scores, bits(truth)) == area
        result = tel.false_alarm_rate_at_recall(scores, bits(truth))
        assert result == {"threshold": inf, "recall": 0, "false_alarm_rate": 1, "precision": 0}

    @pytest.mark.parametrize("truth", [[0, 1], [0, 0]])
    @pytest.mark.parametrize("target", [0, -0.5, 1.01, 80, nan])
    def test_a_bad_target_is_named(self, target, truth):
        with pytest.raises(ValueError, match="target_recall"):
            tel.false_alarm_rate_at_recall([0.1, 0.9], truth, target)


class TestWindows:
    @pytest.mark.parametrize(
        ("name", "values"),
        [("windows_to_points", strategies.labels), ("windows_to_point_scores", finite_scores)],
    )
    @given(data=st.data())
    def test_equal_the_peer(self, name, values, data):
        *arguments, layout = data.draw(strategies.windows(values))
        ours, theirs = (getattr(module, name)(*arguments, **layout) for module in (tel, peer))
        assert_array_equal(ours, theirs, strict=True)

    @given(strategies.windows(strategies.scores))
    def test_scores_equal_the_definition(self, windows):
        *arguments, layout = windows
        assert_array_equal(
            tel.windows_to_point_scores(*arguments, **layout),
            naive.point_scores(*arguments, **layout),
        )

    @cases(
        ("scores", "n_points", "expected"),
        {
            "infinity is a score": ([1, inf], 3, [1, inf, inf]),
            "so is minus infinity": ([-inf, 1], 4, [-inf, 1, 1, -inf]),
            "NaN abstains": ([3, nan, nan, 2], 6, [3, 3, nan, 2, 2, 2]),
            "the last window is clipped": ([1, 2], 2, [1, 2]),
            "no windows": ([], 2, [0, 0]),
        },
    )
    def test_known_scores(self, scores, n_points, expected):
        points = tel.windows_to_point_scores(scores, n_points, window_size=2, step=1)
        assert_array_equal(points, expected)

    def test_wide_windows_on_a_long_series(self):
        n, size = 400_000, 200_000
        falling = -np.arange(n, dtype=float)
        points = tel.windows_to_point_scores(falling, n, window_size=size, step=1)
        assert_array_equal(points, np.minimum(falling + size - 1, 0))


@pytest.mark.parametrize("expand", [tel.windows_to_points, tel.windows_to_point_scores])
class TestWindowLayout:
    def test_huge_sizes_do_not_overflow(self, expand):
        assert expand([0, 1], 3, window_size=2**63 - 1, step=1).tolist() == [0, 1, 1]
        assert expand([1], 2, window_size=2, step=2**63 - 1).tolist() == [1, 1]

    def test_numpy_integers_are_sizes(self, expand):
        points = expand([0, 1], np.int64(3), window_size=np.uint8(2), step=np.int32(1))
        assert points.tolist() == [0, 1, 1]

    @pytest.mark.parametrize(("n_points", "step"), [(4, 1), (0, 1), (8, 2), (9, 2**62)])
    def test_a_window_may_not_start_past_the_series(self, expand, n_points, step):
        with pytest.raises(ValueError, match="n_points"):
            expand([1, 0, 0, 0, 0], n_points, window_size=2, step=step)

    @pytest.mark.parametrize(
        ("argument", "value", "error"),
        [
            ("window_size", 0, ValueError),
            ("window_size", -2, ValueError),
            ("window_size", 2.5, (TypeError, ValueError)),
            ("step", 0, ValueError),
            ("step", -1, ValueError),
            ("step", None, TypeError),
            ("n_points", -1, ValueError),
            ("n_points", 10**9 + 1, ValueError),
            ("n_points", 10**30, ValueError),
            ("n_points", "9", TypeError),
        ],
    )
    def test_bad_sizes_are_named(self, expand, argument, value, error):
        with pytest.raises(error, match=argument):
            expand([1], **{"n_points": 9, "window_size": 2, "step": 1, argument: value})

    def test_bad_windows_are_named(self, expand):
        name = next(iter(inspect.signature(expand).parameters))
        with pytest.raises(TypeError, match=name):
            expand(["0", "1"], 3, window_size=2, step=1)
        with pytest.raises(ValueError, match=name):
            expand(np.ones((2, 2)), 9, window_size=2, step=1)


class TestSequences:
    @given(st.lists(st.tuples(strategies.ranges(), strategies.ranges()), max_size=3))
    def test_equal_the_peer(self, channels):
        rows = [tel.evaluate_sequences(*channel) for channel in channels]
        assert rows == [peer.evaluate_sequences(*channel) for channel in channels]
        assert tel.sequence_prf(rows) == close(peer.sequence_prf(rows))

    def test_many_overlapping_ranges_equal_the_peer(self):
        rng = np.random.default_rng(0)
        channel = rng.integers([10_000, 60], size=(2, 400, 2)).cumsum(axis=2).tolist()
        assert tel.evaluate_sequences(*channel) == peer.evaluate_sequences(*channel)

    @cases(
        ("predicted", "truth", "counts"),
        {
            "one alarm is one catch": ([(0, 100)], [(10, 20), (30, 40)], (1, 0, 1)),
            "ends are inclusive": ([(5, 5)], [(5, 5)], (1, 0, 0)),
            "neighbours do not overlap": ([(0, 4), (6, 9)], [(5, 5)], (0, 2, 1)),
            "first in the list is caught twice": (
                [(0, 99), (35, 35)],
                [(30, 40), (10, 20)],
                (1, 0, 1),
            ),
            "each is caught once": ([(0, 99), (35, 35)], [(10, 20), (30, 40)], (2, 0, 0)),
            "huge bounds stay exact": ([(2**62, 2**62)], [(2**62 + 1, 2**63 - 1)], (0, 1, 1)),
            "empty": ([], [], (0, 0, 0)),
        },
    )
    def test_known_counts(self, predicted, truth, counts):
        assert pick(tel.evaluate_sequences(predicted, truth), *COUNTS) == counts

    @cases(
        "convert",
        {
            "lists": lambda ranges: [list(pair) for pair in ranges],
            "tuples": tuple,
            "array": np.array,
            "uint8": lambda ranges: np.array(ranges, np.uint8),
            "column-major": np.asfortranarray,
            "whole floats": lambda ranges: np.array(ranges, float),
        },
    )
    def test_containers_of_ranges(self, convert):
        channel = [(7, 9), (0, 2), (20, 21)], [(1, 3), (9, 12), (15, 16)]
        assert tel.evaluate_sequences(*map(convert, channel)) == peer.evaluate_sequences(*channel)

    @pytest.mark.parametrize("argument", ["predicted", "true_sequences"])
    @cases(
        ("ranges", "error"),
        {
            "backwards": ([(0, 1), (5, 4)], ValueError),
            "fraction": ([(0.5, 2)], ValueError),
            "NaN": ([(0, nan)], ValueError),
            "masked": (np.ma.array([(0, 1)], mask=[(0, 1)]), (TypeError, ValueError)),
            "infinite": ([(0, inf)], ValueError),
            "beyond int64": ([(0, 2**70)], ValueError),
            "beyond int64, unsigned": (np.array([(2**63, 2**63 + 1)], np.uint64), ValueError),
            "triple": ([(0, 1, 2)], ValueError),
            "ragged": ([(0, 1), (2,)], (TypeError, ValueError)),
            "flat": ([0, 1], (TypeError, ValueError)),
            "text": ([("0", "1")], TypeError),
            "None": (None, (TypeError, ValueError)),
        },
    )
    def test_bad_ranges_are_named(self, argument, ranges, error):
        with pytest.raises(error, match=argument):
            tel.evaluate_sequences(**{"predicted": [], "true_sequences": [], argument: ranges})

    @pytest.mark.parametrize(
        "rows", [None, [{}], dict.fromkeys(COUNTS, 1), [dict.fromkeys(COUNTS, -1)]], ids=str
    )
    def test_bad_rows_are_named(self, rows):
        with pytest.raises((TypeError, ValueError), match="rows"):
            tel.sequence_prf(rows)


@given(st.floats(0, 1), st.floats(0, 1), st.floats(0, 100))
def test_f_beta_equals_the_peer(precision, recall, beta):
    assert tel.f_beta(precision, recall, beta) == close(peer.f_beta(precision, recall, beta))
