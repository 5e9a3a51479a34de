"""Boards from frames, merged boards, and parts of boards."""

from functools import partial
from io import StringIO
from math import inf, nan

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_equal

import tsadscore as ts
from tsadscore import Leaderboard
from tsadscore.thresholds import Quantile

from ..conftest import data_folder
from ..support.helpers import cases, close, pick
from .corpus import BASELINES, by_detector, corpus, detect, everything, failing_on, truth, verdict

LABELS, SCORES = corpus(10, {"good": 3, "weak": 0.5})
GOOD, WEAK = ({name: SCORES[name]} for name in SCORES)
METRICS = ["roc_auc", "pointwise_f1"]
LONG = {"detector": list("aabb"), "series": list("xyxy"), "m": [0.1, 0.2, 0.3, nan]}
WIDE = {"file": ["x", "y"], "a": [0.1, 0.2], "b": [0.3, nan]}
every_backend = pytest.mark.parametrize("backend", ["pandas", "polars", "pyarrow"])


def board_of(scores, labels=LABELS, **options):
    return ts.leaderboard(labels, scores, **{"metrics": METRICS, "threshold": 2} | options)


class TestFrames:
    @cases(
        "frame, metric",
        {
            "long": (pl.DataFrame(LONG), None),
            "long with an index": (pd.DataFrame(LONG).set_index(["detector", "series"]), None),
            "wide": (pd.DataFrame(WIDE), "m"),
            "wide with an index": (pd.DataFrame(WIDE).set_index("file"), "m"),
            "wide with a null": (pl.DataFrame(WIDE).fill_nan(None), "m"),
            "wide in pyarrow": (pa.table(WIDE), "m"),
        },
    )
    def test_every_form_gives_the_same_board(self, frame, metric):
        board = Leaderboard.from_frame(frame, metric=metric)
        assert_equal(board.rows, pd.DataFrame(LONG).to_dict("records"))
        assert [row["m"] for row in board.summary()] == close([0.15, 0.15])
        assert pick(board.significance("m"), "beats_baselines", "untested") == ([], ["a", "b"])

    @every_backend
    @cases("metrics", {"defaults": None, "lower is better": ["roc_auc", "false_alarm_rate"]})
    def test_round_trip(self, backend, metrics):
        scores = {"runs": [*SCORES.values()], "one": partial(detect, 1)}
        board = board_of(scores, metrics=metrics, datasets={s: "ab"[s % 2] for s in LABELS})
        back = Leaderboard.from_frame(board.to_frame(backend))
        assert_equal(back.rows, board.rows)
        assert (back.metrics, back.baselines) == (board.metrics, BASELINES)
        for metric in board.metrics:
            keys = metric, f"{metric}_rank", f"{metric}_sd"
            for name, row in by_detector(board, average="series").items():
                assert_equal(pick(by_detector(back)[name], *keys), pick(row, *keys))
            assert back.significance(metric)["p_values"] == board.significance(metric)["p_values"]
            assert sorted(back.significance(metric)["untested"]) == sorted(scores)

    def test_a_series_that_was_left_out_still_is_after_a_round_trip(self):
        board = board_of(SCORES, LABELS | {0: np.zeros(400)}, metrics=None)
        back = Leaderboard.from_frame(board.to_frame())
        assert back.left_out == board.left_out
        means = by_detector(board, average="series")["good"]
        assert pick(by_detector(back)["good"], *board.metrics) == pick(means, *board.metrics)

    def test_a_silent_baseline_and_the_runs_keep_their_places_after_a_round_trip(self):
        scores = {"runs": [*SCORES.values()]}
        board = board_of(scores, metrics="pointwise_precision", threshold=Quantile(0.9))
        back = Leaderboard.from_frame(board.to_frame())
        assert repr(back.rows) == repr(board.rows)
        assert_equal(*(one.summary(average="series")[-1]["mean_rank"] for one in (back, board)))

    def test_a_count_is_not_ranked_after_a_round_trip(self):
        board = board_of(SCORES, metrics=["roc_auc", "n_unscored"])
        assert Leaderboard.from_frame(board.to_frame()).metrics == ["roc_auc"]

    @pytest.mark.parametrize("library", [pd, pl], ids=["pandas", "polars"])
    @cases("columns, metric", {"long": (LONG, None), "wide": (WIDE, "m")})
    def test_an_empty_column_is_ignored(self, library, columns, metric):
        text = pd.DataFrame(columns).to_csv(index=False, lineterminator=",\n")
        board = Leaderboard.from_frame(library.read_csv(StringIO(text)), metric=metric)
        assert_equal(board.rows, pd.DataFrame(LONG).to_dict("records"))

    def test_a_file_read_with_the_wrong_separator_is_refused(self):
        frame = pd.read_csv(StringIO("file;LOF;PCA\na;0,12;0,25\nb;0,4;0,31\n"))
        with pytest.raises(ValueError, match=r"'file;LOF;PCA'.*25.*separator"):
            Leaderboard.from_frame(frame, metric="VUS-PR")

    @every_backend
    @pytest.mark.parametrize("name", [7, ("lof", 20)])
    def test_any_name_goes_into_a_frame(self, backend, name):
        board = board_of({name: lambda _: detect(1, 0)}, {name: truth(0)})
        for column in ("detector", "series"):
            assert str(next(iter(board.to_frame(backend)[column]))) == str(name)

    @cases(
        "columns, metric, message",
        {
            "wide without a metric": (WIDE, None, "metric="),
            "a pair twice": (LONG | {"series": list("xxxy")}, None, "two rows for 'a' on 'x'"),
            "a pair is missing": (LONG | {"series": list("xyxz")}, None, "lacks"),
            "no name": (LONG | {"series": ["x", None, "x", "y"]}, None, "row 1.*series"),
            "two data sets": (LONG | {"dataset": list("ppqq")}, None, "two data sets"),
            "text": (LONG | {"note": list("abcd")}, None, "'note'"),
            "a series twice": (WIDE | {"file": ["x", "x"]}, "m", "twice"),
            "no series": ({"a": [0.1], "b": [0.2]}, "m", "first column"),
            "infinity": (WIDE | {"a": [0.1, -inf]}, "m", "'a'.*-inf in row 1"),
            "percentages": (LONG | {"roc_auc": [71, 80, 65, 90]}, None, "between 0 and 1"),
            "some runs": (LONG | {"run": [0, None, 0, 0]}, None, "only some rows of 'a'"),
            "no figures": ({"file": ["x"]}, "m", "no figures"),
        },
    )
    def test_refusals(self, columns, metric, message):
        with pytest.raises((TypeError, ValueError), match=message):
            Leaderboard.from_frame(pd.DataFrame(columns), metric=metric)


class TestTsbAd:
    @pytest.fixture(scope="class")
    @staticmethod
    def published():
        frame = pd.read_csv(data_folder("tsb-ad") / "uni_mergedTable_VUS-PR.csv")
        return Leaderboard.from_frame(frame.iloc[:, :-7], metric="VUS-PR")

    def test_the_best_mean_and_the_best_rank(self, published):
        rows = published.summary()
        best = max(rows, key=lambda row: row["VUS-PR"])
        assert len(rows) == 32
        assert pick(best, "detector", "VUS-PR") == ("Sub-PCA", close(0.4234, 5e-5))
        assert pick(rows[0], "detector", "VUS-PR_rank") == ("POLY", close(11.951, 5e-4))

    def test_a_new_detector_merges_into_it(self, published):
        labels = {name: truth(number) for number, name in enumerate(published.series)}
        scores = {"new": {name: detect(3, number) for number, name in enumerate(labels)}}
        new = ts.leaderboard(labels, scores, metrics={"VUS-PR": "vus_pr"}, window=4)
        merged = published.merge(new)
        assert merged.detectors == [*published.detectors, "new", *BASELINES]
        assert by_detector(merged)["Sub-PCA"]["VUS-PR"] == close(0.4234, 5e-5)
        result = merged.significance("VUS-PR")
        assert result["beats_baselines"] == ["new"]
        assert set(result["untested"]) == set(published.detectors)


class TestMerge:
    @pytest.mark.parametrize("threshold", [2, Quantile(0.9)], ids=repr)
    def test_it_equals_one_call(self, threshold):
        board = partial(board_of, threshold=threshold, errors="record")
        weak = {"weak": [SCORES["weak"], failing_on({1}, SCORES["weak"])]}
        assert everything(board(GOOD).merge(board(weak))) == everything(board(GOOD | weak))

    @pytest.mark.parametrize("left", [2, Quantile(0.9), Quantile(0.2)], ids=repr)
    @pytest.mark.parametrize("right", [2, Quantile(0.9)], ids=repr)
    def test_a_detector_keeps_its_verdict_beside_another_threshold(self, left, right):
        other = board_of(WEAK, threshold=right)
        merged = board_of(GOOD, threshold=left).merge(other).select(detectors=WEAK)
        assert verdict(merged, "pointwise_f1") == verdict(other, "pointwise_f1")

    def test_the_left_baselines_are_kept(self):
        left = board_of(GOOD, seed=1)
        merged = left.merge(board_of(WEAK, seed=2))
        assert_equal(merged.select(detectors=left.detectors).rows, left.rows)

    def test_a_detector_scored_without_controls_is_untested(self):
        found = verdict(board_of(GOOD, baseline=False).merge(board_of(WEAK)), "roc_auc")
        assert found["untested"] == ["good"]
        assert "good" not in found["beats_baselines"]

    @cases(
        "other, message",
        {
            "series": ({"labels": LABELS | {77: truth(77)}}, r"series.*second has \[77\]"),
            "metrics": ({"metrics": METRICS[1:]}, r"metrics.*first has \['roc_auc'\]"),
            "a key": ({"metrics": dict.fromkeys(METRICS, "pointwise_f1")}, "key 'roc_auc'"),
            "labels": ({"labels": LABELS | {3: truth(4)}}, "labels of the series 3"),
            "a detector": ({"scores": SCORES}, "both.*'good'"),
            "a detector with runs": ({"scores": {"good": [SCORES["weak"]]}}, "both.*'good'"),
        },
    )
    def test_what_differs_is_named(self, other, message):
        with pytest.raises(ValueError, match=message):
            board_of(GOOD).merge(board_of(**{"scores": WEAK} | other))


class TestSelect:
    def test_a_part_equals_a_smaller_call(self):
        part = board_of(SCORES).select(detectors=["good", *BASELINES], metrics="pointwise_f1")
        assert everything(part) == everything(board_of(GOOD, metrics="pointwise_f1"))

    def test_it_makes_boards_fit_each_other(self):
        few = {series: LABELS[series] for series in (7, 2, 4)}
        whole = board_of(GOOD)
        before = everything(whole)
        merged = whole.select(series=few).merge(board_of(WEAK, few))
        assert_equal(merged.summary(), board_of(SCORES, few).summary())
        assert everything(whole) == before

    def test_hidden_baselines_still_decide_the_verdict(self, tmp_path):
        board = board_of(SCORES)
        board.select(detectors=SCORES).save(tmp_path / "part")
        part = Leaderboard.load(tmp_path / "part")
        assert part.detectors == [*SCORES]
        for metric in METRICS:
            assert verdict(part, metric) == verdict(board, metric)

    @pytest.mark.parametrize("role", ["detectors", "series", "metrics"])
    @cases("names, message", {"unknown": (["other"], "'other'"), "none": ([], "empty")})
    def test_refusals(self, role, names, message):
        with pytest.raises(ValueError, match=message):
            board_of(GOOD).select(**{role: names})
