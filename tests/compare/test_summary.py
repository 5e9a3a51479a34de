"""Runs, data sets, intervals and long tables."""

from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_equal
from scipy import stats

import tsadscore as ts
from tsadscore.thresholds import Quantile

from ..support.helpers import cases, close, pick
from .corpus import by_detector, corpus, detect, everything, failing_on, truth, values

LABELS, SCORES = corpus(8, {"good": 2, "weak": 0.5})
RUNS = [partial(detect, skill) for skill in (0.8, 1, 1.7)]
OPTIONS = {"metrics": ["vus_pr", "composite_f1"], "threshold": 1, "window": 5}
DATASETS = {series: "odd" if series % 2 else "even" for series in LABELS}


def figure(board, name, metric, **options):
    return pick(by_detector(board, **options)[name], metric, f"{metric}_low", f"{metric}_high")


def students(sample):
    interval = stats.t.interval(0.95, len(sample) - 1, np.mean(sample), stats.sem(sample))
    return close((np.mean(sample), *interval), 1e-9)


class TestIntervals:
    def test_that_of_a_mean_is_students(self):
        board = ts.leaderboard(LABELS, SCORES, metrics="roc_auc")
        assert figure(board, "weak", "roc_auc") == students(values(board, "roc_auc")[1])

    @pytest.mark.parametrize("metric", ["pointwise_f1", "composite_f1", "false_alarm_rate"])
    @pytest.mark.parametrize("runs", [RUNS[:1], RUNS], ids=len)
    def test_each_run_is_pooled_then_averaged_with_a_jackknife(self, metric, runs):
        labels = LABELS | {0: np.zeros(400, bool)}
        options = {"metrics": metric, "threshold": 1.5}

        def pooled(run, without=None):
            kept = {series: own for series, own in labels.items() if series != without}
            return ts.evaluate(kept, {s: run(s) for s in kept}, pooled=True, **options)[metric]

        by_run = [pooled(run) for run in runs]
        others = [np.mean([pooled(run, series) for run in runs]) for series in labels]
        margin = stats.t.ppf(0.975, 7) * np.sqrt(7 * np.var(others))
        board = ts.leaderboard(labels, {"a": runs}, **options)
        expected = np.mean(by_run) + margin * np.array([0, -1, 1])
        assert figure(board, "a", metric) == close(tuple(expected), 1e-9)
        deviation = np.std(by_run, ddof=1) if runs[1:] else np.nan
        assert by_detector(board)["a"][f"{metric}_sd"] == close(deviation)

    def test_one_series_has_none(self):
        board = ts.leaderboard({0: truth(0)}, SCORES, metrics="roc_auc")
        assert np.isnan(figure(board, "good", "roc_auc")).tolist() == [False, True, True]


class TestRuns:
    def test_a_series_has_their_mean(self):
        board = ts.leaderboard(LABELS, {"a": RUNS, "b": SCORES["weak"]}, metrics="roc_auc")
        table = np.array([[ts.roc_auc(LABELS[s], run(s)) for s in LABELS] for run in RUNS])
        assert board.rows[8] == {"detector": "a", "run": 1, "series": 0, "roc_auc": table[1, 0]}
        assert figure(board, "a", "roc_auc") == students(table.mean(0))
        assert by_detector(board)["a"]["roc_auc_sd"] == close(table.mean(1).std(ddof=1))

    @cases("metric, threshold", {"area": ("roc_auc", None), "threshold": ("pointwise_f1", 1)})
    def test_seeds_never_inflate_a_test(self, metric, threshold):
        board = partial(ts.leaderboard, LABELS, metrics=metric, threshold=threshold)
        once, often = board(SCORES), board({name: [load] * 8 for name, load in SCORES.items()})
        assert_equal(often.significance(metric), once.significance(metric))
        assert figure(often, "weak", metric) == close(figure(once, "weak", metric))

    def test_a_failed_run_is_named_and_counts_as_0(self):
        scores = {"a": [RUNS[0], failing_on({2}, RUNS[0])]}
        with pytest.raises(ValueError, match=r"'a' \(run 1\) on series 2"):
            ts.leaderboard(LABELS, scores)
        board = ts.leaderboard(LABELS, scores, metrics="roc_auc", errors="record")
        assert [pick(error, "run", "series") for error in board.errors] == [(1, 2)]
        areas = [ts.roc_auc(LABELS[s], RUNS[0](s)) / (1 + (s == 2)) for s in LABELS]
        assert figure(board, "a", "roc_auc") == students(areas)

    def test_each_has_its_own_calibration(self):
        options = {"metrics": "pointwise_f1", "threshold": Quantile(0.9)}
        board = ts.leaderboard(LABELS, {"a": RUNS}, calibration={"a": RUNS[::-1]}, **options)
        expected = ts.evaluate(LABELS[1], RUNS[0](1), calibration=RUNS[2](1), **options)
        assert board.rows[1]["pointwise_f1"] == expected["pointwise_f1"]


class TestDatasets:
    def test_each_is_summarised_as_if_alone(self):
        board = partial(ts.leaderboard, scores={"a": RUNS, "b": SCORES["weak"]}, threshold=1)
        whole, expected = board(LABELS, datasets=DATASETS), []
        for dataset in ("even", "odd"):
            alone = board({s: own for s, own in LABELS.items() if DATASETS[s] == dataset})
            expected += [{"dataset": dataset} | row for row in alone.summary()]
        assert_equal(whole.summary(by="dataset"), expected)
        assert_equal(whole.summary(), board(LABELS).summary())
        assert all(row["dataset"] == DATASETS[row["series"]] for row in whole.rows)

    def test_refusals(self):
        with pytest.raises(ValueError, match=r"datasets.*series 1"):
            ts.leaderboard(LABELS, SCORES, datasets={0: "a"})
        with pytest.raises(ValueError, match="datasets="):
            ts.leaderboard(LABELS, SCORES, metrics="roc_auc").summary(by="dataset")


@pytest.mark.parametrize("library", [pd, pl], ids=["pandas", "polars"])
class TestLongTables:
    @pytest.fixture
    def frame(self, library):
        """The hosts' rows take turns."""
        columns = {"host": lambda series: np.full(400, series), "label": truth} | SCORES
        return library.DataFrame(
            {key: np.column_stack([*map(load, LABELS)]).ravel() for key, load in columns.items()}
        )

    def test_they_equal_dicts(self, frame):
        board = ts.leaderboard(frame["label"], frame[[*SCORES]], by=frame["host"], **OPTIONS)
        assert everything(board) == everything(ts.leaderboard(LABELS, SCORES, **OPTIONS))

    def test_a_list_of_columns_is_runs(self, frame):
        runs = {"a": [frame[name] for name in SCORES]}
        board = ts.leaderboard(frame["label"], runs, by=frame["host"], **OPTIONS)
        expected = ts.leaderboard(LABELS, {"a": [*SCORES.values()]}, **OPTIONS)
        assert everything(board) == everything(expected)

    def test_without_by_the_error_points_to_it(self, frame):
        with pytest.raises(TypeError, match="by="):
            ts.leaderboard(frame["label"], frame[[*SCORES]])
