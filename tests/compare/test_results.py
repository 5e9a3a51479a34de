"""What is in a leaderboard's rows and summary, and that no detector can game them."""

from math import inf, nan

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_equal
from scipy.stats import rankdata

import tsadscore as ts

from ..support.helpers import bits, cases, close, digits, pick
from ..support.own_functions import ON_A_LINEAR_GRID
from .corpus import BASELINES, by_detector, corpus, detect, failing_on, truth, values

LABELS, SCORES = corpus(4, {"good": 2, "weak": 0.5})


def cells(board, detector):
    return {
        row["series"]: {key: row[key] for key in list(row)[2:]}
        for row in board.rows
        if row["detector"] == detector
    }


class TestNab:
    @pytest.fixture(scope="class")
    @staticmethod
    def board(nab):
        labels = {series: pair[0] for series, pair in nab["null"].items()}
        scores = {name: {series: nab[name][series][1] for series in labels} for name in nab}
        return ts.leaderboard(labels, scores)

    def test_every_cell_equals_evaluate(self, nab, board):
        assert len(board.rows) == (16 + 3) * 58
        for detector, pairs in nab.items():
            expected = {series: ts.evaluate(*pair) for series, pair in pairs.items()}
            assert_equal(cells(board, detector), expected)

    def test_series_without_anomalies_are_left_out_for_all(self, nab, board):
        is_kept = np.array([labels.any() for labels, _ in nab["null"].values()])
        summary = by_detector(board)
        for metric in board.metrics:
            assert board.left_out[metric] == np.array(board.series)[~is_kept].tolist()
            kept = values(board, metric)[:, is_kept]
            expected = np.c_[kept.mean(1), rankdata(-kept, axis=0).mean(1), [52] * 19]
            keys = metric, f"{metric}_rank", f"{metric}_n_series"
            found = [pick(summary[name], *keys) for name in board.detectors]
            assert np.array(found) == close(expected)

    @pytest.mark.parametrize("form", ["__repr__", "_repr_html_", "to_markdown", "to_latex"])
    def test_every_table_says_so(self, board, form):
        assert "over 52 series; 6 left out" in getattr(board, form)()

    def test_baselines_expose_lenient_metrics(self, board):
        summary = by_detector(board)
        assert summary["constant"]["best_affiliation_f1"] == close(0.68, 0.005)
        numenta = summary["numenta"]["average_precision"]
        assert summary["time ramp"]["average_precision"] == close(numenta, 0.02)


class TestCells:
    @cases(
        "options",
        {
            "threshold": {"threshold": 1.0},
            "window": {"window": 7},
            "every metric": {"metrics": ts.METRICS, "threshold": 0.5},
        },
    )
    def test_options_are_those_of_evaluate(self, options):
        expected = {s: ts.evaluate(LABELS[s], SCORES["weak"](s), **options) for s in LABELS}
        assert_equal(cells(ts.leaderboard(LABELS, SCORES, **options), "weak"), expected)

    def test_each_series_may_have_its_own_window(self):
        windows = {0: 0, 1: 50, 2: 5, 3: 20}
        expected = {s: ts.evaluate(LABELS[s], SCORES["weak"](s), window=windows[s]) for s in LABELS}
        assert cells(ts.leaderboard(LABELS, SCORES, window=windows), "weak") == expected

    def test_timed_series_are_put_in_time_order(self):
        def shuffled(column):
            stamps = pd.date_range("2024", periods=len(column), freq="min")
            return pd.Series(column, stamps).sample(frac=1, random_state=0)

        timed = ts.leaderboard({0: shuffled(truth(0))}, {"a": {0: shuffled(detect(1, 0))}})
        assert timed.rows == ts.leaderboard({0: truth(0)}, {"a": {0: detect(1, 0)}}).rows

    @pytest.mark.parametrize("backend", [None, "polars", "pyarrow"])
    def test_the_frame_holds_the_rows_even_failed_ones(self, backend):
        board = ts.leaderboard(LABELS, {"a": failing_on({1}, SCORES["good"])}, errors="record")
        frame = board.to_frame(backend)
        assert type(frame).__module__.startswith(backend or "pandas")
        for key in board.rows[0]:
            assert_equal(np.asarray(frame[key]).tolist(), [row[key] for row in board.rows])


class TestBaselines:
    def test_they_come_by_default(self):
        assert ts.leaderboard(LABELS, SCORES).detectors == [*SCORES, *BASELINES]
        assert ts.leaderboard(LABELS, SCORES, baseline=False).detectors == [*SCORES]

    @cases("name, scores", {"flat": ("constant", np.ones(400)), "ramp": ("time ramp", range(400))})
    def test_they_score_as_what_they_are(self, name, scores):
        expected = {series: ts.evaluate(LABELS[series], list(scores)) for series in LABELS}
        assert cells(ts.leaderboard(LABELS, SCORES), name) == expected

    def test_random_scores_differ_by_series_and_seed_alone(self):
        def areas(names, seed):
            labels, scores = dict.fromkeys(names, truth(0)), {"a": lambda _: truth(0)}
            board = ts.leaderboard(labels, scores, metrics=["roc_auc"], seed=seed)
            return values(board, "roc_auc")[1]

        many = areas(range(200), seed=0)
        assert many.mean() == close(0.5, 0.015)
        assert len(set(many)) > 150
        assert areas([7], seed=0) == many[7] != areas([7], seed=1)


class TestFairness:
    def test_skipping_a_hard_anomaly_gains_nothing(self):
        labels, honest, skipping = bits("0101000"), digits("2930456"), digits("2930456")
        skipping[3] = nan
        assert ts.roc_auc(labels, skipping) > ts.roc_auc(labels, honest)
        board = ts.leaderboard({0: labels}, {"honest": {0: honest}, "skipping": {0: skipping}})
        summary = by_detector(board)
        expected = summary["honest"] | {"detector": "skipping", "unscored_share": 1 / 7}
        assert_equal(summary["skipping"], expected)
        assert "14.3%" in repr(board)

    def test_scoring_nothing_does_not_earn_the_level_of_chance(self):
        detectors = {"wrong": {0: [3, 1, 2, 0]}, "silent": {0: [nan] * 4}}
        summary = by_detector(ts.leaderboard({0: [0, 1, 0, 0]}, detectors, metrics="roc_auc"))
        assert (summary["wrong"]["roc_auc"], summary["silent"]["roc_auc"]) == (1 / 3, 0)

    @pytest.mark.parametrize("threshold", [1.5, 2.5])
    def test_noise_does_not_beat_the_baselines_by_its_threshold(self, threshold):
        labels = {i: np.arange(2000) // 100 == i % 20 for i in range(40)}
        noise = {"noise": lambda i: np.random.default_rng(i).normal(size=2000)}
        board = ts.leaderboard(labels, noise, metrics="point_adjusted_f1", threshold=threshold)
        assert board.significance("point_adjusted_f1")["beats_baselines"] == []

    @pytest.mark.parametrize("threshold", [-5.0, 0.5])
    def test_nan_ranks_below_every_score(self, threshold):
        scores, is_skipped = detect(1, 0), np.random.default_rng(0).random(400) < 0.3
        scores[::7] = -inf
        by_rank = [name for name in ts.METRICS if name not in ON_A_LINEAR_GRID]
        options = {"metrics": by_rank, "threshold": threshold}
        skipping = {"a": {0: np.where(is_skipped, nan, scores)}}
        expected = ts.evaluate(truth(0), np.where(is_skipped, -99, scores.clip(-50)), **options)
        assert_equal(
            cells(ts.leaderboard({0: truth(0)}, skipping, **options), "a")[0],
            expected | {"n_unscored": is_skipped.sum()},
        )

    def test_nan_does_not_stretch_a_linear_grid(self):
        scores = np.where(np.random.default_rng(0).random(400) < 0.3, nan, detect(1, 0))
        lowest = np.nan_to_num(scores, nan=np.nextafter(np.nanmin(scores), -inf))
        board = ts.leaderboard({0: truth(0)}, {"a": {0: scores}}, metrics=ON_A_LINEAR_GRID)
        expected = ts.evaluate(truth(0), lowest, metrics=ON_A_LINEAR_GRID)
        assert cells(board, "a")[0] == close(expected)

    @pytest.mark.parametrize("threshold", [None, 2.5])
    @pytest.mark.parametrize("series", LABELS)
    def test_failing_never_improves_a_mean_or_a_rank(self, series, threshold):
        def row(load):
            scores = SCORES | {"weak": load}
            board = ts.leaderboard(LABELS, scores, threshold=threshold, errors="record")
            return board, by_detector(board, average="series")["weak"]

        _, honest = row(SCORES["weak"])
        board, failing = row(failing_on({series}, SCORES["weak"]))
        for metric in board.metrics:
            pooled = nan if metric not in ts.evaluate(truth(0), truth(0)) else failing[metric]
            assert_equal(by_detector(board)["weak"][metric], pooled)
            assert failing[metric] <= honest[metric]
            assert failing[f"{metric}_rank"] >= honest[f"{metric}_rank"]
            assert failing[f"{metric}_n_series"] == len(LABELS)

    def test_silence_does_not_drop_a_series_from_mean_precision(self):
        labels = dict.fromkeys("ab", bits("01"))
        scores = {"shy": {"a": [0, 1], "b": [0, 0]}, "wrong": {"a": [0, 1], "b": [1, 0]}}
        board = ts.leaderboard(labels, scores, threshold=1, baseline=False)
        summary = by_detector(board, average="series")
        assert summary["shy"]["pointwise_precision"] == 0.5
        assert summary["shy"]["pointwise_precision_rank"] == 1.75

    def test_a_series_is_left_out_only_where_its_labels_give_no_value(self):
        labels = {"mixed": bits("010"), "normal": bits("000"), "anomalous": bits("111")}
        metrics = ["roc_auc", "best_pointwise_f1"]
        board = ts.leaderboard(labels, {"a": lambda _: [1, 3, 2]}, metrics=metrics)
        assert board.left_out == {metrics[0]: ["normal", "anomalous"], metrics[1]: ["normal"]}


@cases(
    "source, cause",
    {
        "loader raises": (failing_on({2}, SCORES["good"]), "the disk is gone"),
        "missing": ({series: detect(2, series) for series in (0, 1, 3)}, "KeyError"),
        "too short": (lambda series: detect(2, series)[: 399 if series == 2 else 400], "399"),
        "nothing": (lambda series: None if series == 2 else detect(2, series), "None"),
    },
)
class TestOneBadPair:
    def test_it_is_raised_with_both_names(self, source, cause):
        with pytest.raises((TypeError, ValueError), match=f"'good' on series 2.*{cause}") as caught:
            ts.leaderboard(LABELS, SCORES | {"good": source})
        assert caught.value.__cause__

    def test_it_is_recorded_and_the_rest_is_kept(self, source, cause):
        board = ts.leaderboard(LABELS, SCORES | {"good": source}, errors="record")
        (error,) = board.errors
        assert pick(error, "detector", "series") == ("good", 2)
        assert cause in error["error"]
        expected = ts.leaderboard(LABELS, SCORES).rows
        expected[2] = dict.fromkeys(expected[2], nan) | {"detector": "good", "series": 2}
        assert_equal(board.rows, expected)
        assert by_detector(board)["good"]["n_failed"] == 1
        assert "failed" in repr(board)


@cases(
    "arguments, message",
    {
        "no series": ({"labels": {}}, "labels is empty"),
        "no detectors": ({"scores": {}}, "scores is empty"),
        "unnamed series": ({"labels": [0, 1]}, "labels must be a dict"),
        "bad labels": ({"labels": {3: [-1, 1]}}, "series 3.*labels"),
        "a baseline's name": ({"scores": {"constant": detect}}, "'constant'.*rename"),
        "metric": ({"metrics": ["auc"]}, "roc_auc"),
        "window": ({"window": {0: 5}}, "window.*series 1"),
        "threads": ({"threads": 0}, "threads"),
        "executor": ({"executor": 2}, "executor"),
        "errors": ({"errors": "ignore"}, "raise, record"),
    },
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        ts.leaderboard(**{"labels": LABELS, "scores": SCORES} | arguments)
