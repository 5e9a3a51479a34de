"""Comparisons by the caller's own metrics, and by one for which lower is better."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from math import nan

import numpy as np
import pytest

import tsadscore as ts

from ..support.helpers import close, pick
from .corpus import BASELINES, by_detector, corpus, detect, failing_on, truth, values

LABELS, SCORES = corpus(12, {"good": 3, "weak": 0.5})
PAK = ts.metric("best_point_adjusted_f1", k=0.2)


def negative_error(labels, scores):
    return -np.mean(np.abs(scores - 3 * labels))


class TestFunctions:
    def test_baselines_get_the_scores_that_named_metrics_get(self):
        board = ts.leaderboard(LABELS, SCORES, metrics={"mine": ts.roc_auc, "theirs": "roc_auc"})
        assert board.detectors == [*SCORES, *BASELINES]
        assert values(board, "mine") == close(values(board, "theirs"))
        assert board.significance("mine") == board.significance("theirs")

    def test_a_process_pool_gives_the_same_rows(self):
        metrics = {"mine": ts.average_precision, "PA%K": PAK, "VUS-PR": "tsb_ad.VUS-PR"}
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            board = ts.leaderboard(LABELS, SCORES, metrics=metrics, executor=pool)
        assert board.rows == ts.leaderboard(LABELS, SCORES, metrics=metrics).rows

    def test_negative_values_are_kept_and_higher_is_better(self):
        board = ts.leaderboard(LABELS, SCORES, metrics={"mine": negative_error}, baseline=False)
        for rank, name in enumerate(SCORES, 1):
            mean = np.mean([negative_error(LABELS[s], SCORES[name](s)) for s in LABELS])
            assert by_detector(board)[name]["mine"] == close(mean)
            assert board.summary()[rank - 1]["detector"] == name

    @pytest.mark.parametrize("series", [0, 5])
    def test_failing_does_not_improve_on_a_negative_value(self, series):
        def row(load):
            options = {"metrics": {"mine": negative_error}, "errors": "record", "baseline": False}
            return by_detector(ts.leaderboard(LABELS, SCORES | {"weak": load}, **options))["weak"]

        honest, failing = row(SCORES["weak"]), row(failing_on({series}, SCORES["weak"]))
        assert np.isnan(failing["mine"])
        assert honest["mine"] < 0
        assert failing["mine_rank"] >= honest["mine_rank"]

    def test_an_exception_names_its_pair_or_is_recorded(self):
        def picky(labels, scores):
            is_bad = np.array_equal(labels, LABELS[2]) and np.array_equal(scores, SCORES["weak"](2))
            return 1 / int(not is_bad)

        with pytest.raises(ValueError, match=r"'weak' on series 2.*ZeroDivisionError"):
            ts.leaderboard(LABELS, SCORES, metrics={"mine": picky})
        board = ts.leaderboard(LABELS, SCORES, metrics={"mine": picky}, errors="record")
        assert [pick(error, "detector", "series") for error in board.errors] == [("weak", 2)]
        assert np.isnan(values(board, "mine")).sum() == 1

    def test_an_exception_on_a_control_names_it(self):
        def picky(labels, scores):
            return 1 / int(np.array_equal(scores, SCORES["good"](0)))

        with pytest.raises(ValueError, match=r"'good' on series 0.*'shifted' control.*ZeroDiv"):
            ts.leaderboard({0: LABELS[0]}, {"good": SCORES["good"]}, metrics={"mine": picky})

    @pytest.mark.parametrize("errors", ["raise", "record"])
    def test_an_exception_on_a_series_that_is_left_out_harms_nothing(self, errors):
        labels = LABELS | {0: np.zeros(400, bool)}
        metrics = {"F1": "pointwise_f1", "peak": lambda y, s: s[y == 1].max()}
        board = ts.leaderboard(labels, SCORES, metrics=metrics, threshold=2, errors=errors)
        alone = ts.leaderboard(labels, SCORES, metrics={"F1": "pointwise_f1"}, threshold=2)
        assert board.errors == []
        assert by_detector(board)["good"]["F1"] == by_detector(alone)["good"]["F1"]

    def test_series_without_anomalies_are_left_out(self):
        labels = LABELS | {0: np.zeros(400, bool)}
        assert ts.leaderboard(labels, SCORES, metrics={"mine": ts.roc_auc}).left_out == {
            "mine": [0]
        }


class TestKeys:
    @pytest.mark.parametrize(("metrics", "key"), [([PAK], str(PAK)), ({"PA%K": PAK}, "PA%K")])
    def test_a_metric_goes_wherever_its_key_does(self, metrics, key):
        board = ts.leaderboard(LABELS, SCORES, metrics=metrics)
        assert board.metrics == [key]
        assert board.significance(PAK) == board.significance(key)
        assert board.to_markdown(PAK) == board.to_markdown([PAK]) == board.to_markdown(key)

    @pytest.mark.parametrize("key", ["detector", "series", "mean_rank", "n_failed", "auc_rank"])
    def test_a_key_cannot_take_the_place_of_another_column(self, key):
        with pytest.raises(ValueError, match=key):
            ts.leaderboard(LABELS, SCORES, metrics={"auc": "roc_auc", key: "vus_pr"})


@pytest.mark.parametrize("key", ["false_alarm_rate", "FAR"])
class TestLowerIsBetter:
    def board(self, key, labels=LABELS, **detectors):
        scores = {"loud": lambda s: detect(1, s) + 1, "calm": lambda s: detect(1, s)} | detectors
        options = {"threshold": 1, "baseline": False, "errors": "record"}
        return ts.leaderboard(labels, scores, metrics={key: "false_alarm_rate"}, **options)

    def test_in_ranks(self, key):
        rows = [
            pick(row, "detector", f"{key}_rank", "mean_rank") for row in self.board(key).summary()
        ]
        assert rows == [("calm", 1, 1), ("loud", 2, 2)]

    @pytest.mark.parametrize(
        ("form", "bold"), [("to_markdown", "**"), ("to_latex", "textbf"), ("_repr_html_", "<b>")]
    )
    def test_in_bold(self, key, form, bold):
        lines = getattr(self.board(key), form)().replace("<tr>", "\n").splitlines()
        assert ["calm" in line for line in lines if bold in line] == [True]

    def test_in_significance(self, key):
        result = self.board(key).significance(key)
        assert list(result["mean_ranks"].items()) == [("calm", 1), ("loud", 2)]
        assert result["p_values"]["calm"]["loud"] == close(2 / 2**12)

    def test_a_loud_detector_does_not_beat_the_baselines(self, key):
        scores, metrics = {"loud": lambda _: np.ones(400)}, {key: "false_alarm_rate"}
        board = ts.leaderboard(LABELS, scores, metrics=metrics, threshold=1)
        assert board.significance(key)["beats_baselines"] == []

    def test_a_failure_counts_as_the_worst_rate(self, key):
        board = self.board(key, broken=failing_on(LABELS, None), blank=lambda _: [nan] * 400)
        for name in ("broken", "blank"):
            assert pick(by_detector(board, average="series")[name], key, f"{key}_rank") == (1, 3.5)
        assert np.isnan(by_detector(board)["broken"][key])

    def test_scoring_nothing_does_not_give_the_best_pooled_rate(self, key):
        board = self.board(key, blank=lambda _: [nan] * 400)
        assert [row["detector"] for row in board.summary()] == ["calm", "loud", "blank"]
        assert "A dash after a series without scores" in board.to_markdown()

    def test_the_footnote_does_not_say_that_a_failure_counts_as_0(self, key):
        assert "counts as 0" not in repr(self.board(key, broken=failing_on(LABELS, None)))

    def test_only_series_without_normal_samples_are_left_out(self, key):
        labels = LABELS | {0: np.zeros(400, bool), 1: np.ones(400, bool)}
        assert self.board(key, labels).left_out == {key: [1]}


def test_by_chance_few_false_alarms_are_rare():
    aligned = ts.chance(truth(0), truth(0), "false_alarm_rate", threshold=1)
    assert aligned["value"] == 0 < aligned["random_p95"] < aligned["random_mean"]
    assert aligned["p_value"] < 0.05
    assert ts.chance(truth(0), ~truth(0), "false_alarm_rate", threshold=1)["p_value"] == 1


def test_the_footnote_names_the_metrics_that_may_skip_unscored_samples():
    metrics = {"fair": "roc_auc", "drop": ts.metric("roc_auc", unscored="drop"), "own": ts.roc_auc}
    scores = {"skipper": {"a": [np.nan, 0.9, 0.1, np.nan]}}
    board = ts.leaderboard({"a": [0, 1, 0, 1]}, scores, metrics=metrics)
    assert "rank last, except for drop, own." in board.to_markdown()
    assert "rank last." in board.to_markdown("fair")


def test_silence_does_not_beat_the_baselines_by_its_false_alarm_rate():
    labels = {series: np.arange(200) % 40 < 10 for series in range(30)}
    silent = dict.fromkeys(labels, np.zeros(200))
    board = ts.leaderboard(labels, {"silent": silent}, metrics="false_alarm_rate", threshold=1)
    assert board.significance("false_alarm_rate")["beats_baselines"] == []
