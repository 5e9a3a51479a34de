"""Saved boards, and checkpoints that outlive whatever stopped their run."""

import json
import multiprocessing
import os
import pickle
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import inf, nan
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_equal

import tsadscore as ts
from tsadscore import Leaderboard
from tsadscore.thresholds import Quantile

from ..support.helpers import bits, cases, close, digits, pick
from .corpus import (
    BASELINES,
    by_detector,
    corpus,
    detect,
    dying_on,
    everything,
    failing_on,
    noting,
    truth,
)

VERSION_1 = Path(__file__).parent / "fixtures" / "version_1.jsonl"
LABELS, SCORES = corpus(6, {"good": 3, "weak": 0.5})
OPTIONS = {"metrics": ["roc_auc", "pointwise_f1"], "threshold": 2, "threads": 1}
ODD_NAMES = [
    7,
    "7",
    0.5,
    ("lof", 20),
    ("a", (1, None)),
    "Ünï 検出 🙂",
    "a\nb\r\u2028",
    "",
    "\ud800",
]
SPAWN = multiprocessing.get_context("spawn")


def run(labels=LABELS, scores=SCORES, **options):
    return ts.leaderboard(labels, scores, **OPTIONS | options)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "board.jsonl"


@pytest.fixture(scope="module")
def whole():
    return everything(run())


def pairs_of(board):
    return {pick(row, "detector", "series") for row in board.rows}


def assert_resumes(path, whole):
    """To the board of an unbroken run, with a line more and two loads for each pair it lacks."""
    lines = [json.loads(line) for line in path.read_bytes().split(b"\n")[1:-1]]
    done = {pick(line, "detector", "series") for line in lines if not line["error"]}
    missing = {(name, series) for name in [*SCORES, *BASELINES] for series in LABELS} - done
    calls, loaded = [], {pair for pair in missing if pair[0] in SCORES}
    assert everything(run(scores=noting(calls, SCORES), checkpoint=path)) == whole
    assert everything(Leaderboard.load(path)) == whole
    assert loaded <= set(calls)
    assert len(calls) == 2 * len(loaded)
    assert path.read_bytes().count(b"\n") == 1 + len(lines) + len(missing)


class TestSaving:
    @pytest.mark.parametrize("threshold", [2, Quantile(0.9)], ids=repr)
    def test_a_loaded_board_is_the_same(self, path, threshold):
        pak = ts.metric("best_point_adjusted_f1", k=0.2)
        board = run(
            LABELS | {0: np.zeros(400)},
            {"runs": [*SCORES.values()], "broken": failing_on({1}, SCORES["good"])},
            metrics={"PA%K": pak, "F": "composite_f1", "FAR": "false_alarm_rate", "f": ts.roc_auc},
            datasets={series: series % 2 for series in LABELS},
            threshold=threshold,
            errors="record",
        )
        board.save(path)
        first, loaded = path.read_bytes(), Leaderboard.load(str(path))
        assert everything(loaded) == everything(board)
        assert loaded.to_markdown(pak) == board.to_markdown(pak)
        loaded.save(path)
        assert path.read_bytes() == first

    @pytest.mark.parametrize("name", ts.METRICS)
    def test_every_metric_is_known_again_by_a_checkpoint(self, path, name):
        again = partial(run, {0: truth(0)}, metrics=[name], baseline=False, checkpoint=path)
        assert_equal(again().rows, again(scores=dict.fromkeys(SCORES, abs)).rows)

    @pytest.mark.parametrize("value", [nan, inf, -inf, 5e-324, 0.1 + 0.2])
    def test_any_value_is_kept_in_strict_json(self, path, value):
        board = run(metrics={"f": lambda *_: value}, threshold=None)
        board.save(path)
        assert_equal(Leaderboard.load(path).rows, board.rows)
        for line in path.read_text().splitlines():
            json.loads(line, parse_constant=pytest.fail)

    def test_odd_names_come_back_as_they_were(self, path):
        labels = {name: truth(number) for number, name in enumerate(ODD_NAMES)}
        scores = {name: lambda series: detect(2, ODD_NAMES.index(series)) for name in ODD_NAMES}
        datasets = {name: name for name in ODD_NAMES}
        board = run(labels, scores, datasets=datasets, checkpoint=path)
        resumed = run(labels, dict.fromkeys(scores, abs), datasets=datasets, checkpoint=path)
        board.save(path)
        assert everything(Leaderboard.load(path)) == everything(resumed) == everything(board)

    def test_an_error_names_the_file_that_was_asked_for(self, tmp_path):
        with pytest.raises(FileNotFoundError, match=r"board\.jsonl"):
            run().save(tmp_path / "missing" / "board.jsonl")

    def test_a_failed_save_leaves_the_old_file_and_no_other(self, path, monkeypatch):
        def full(_):
            raise OSError("no space left")

        path.write_text("old")
        with pytest.raises(TypeError, match="frozenset"):
            run(scores={frozenset(): SCORES["good"]}).save(path)
        monkeypatch.setattr(os, "fsync", full)
        with pytest.raises(OSError, match="no space"):
            run().save(path)
        assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


def peak(labels, scores):
    return float(np.max(scores[np.asarray(labels, bool)], initial=0) - 5)


def board_of_version_1():
    """The call that wrote the fixture. That file must never be written again."""
    labels = {"a": bits("0110"), "b": bits("0001"), ("c", 7): bits("0000")}

    def scores(*texts):
        return dict(zip(labels, map(digits, texts), strict=False))

    return ts.leaderboard(
        labels,
        {
            "kNN": [scores("1982", "1239", "1111"), scores("6931", "1274", "1711")],
            7: scores("9182"),
        },
        metrics={"AUC": "roc_auc", "F1": "pointwise_f1", "peak": peak},
        datasets=dict(zip(labels, ["NAB", "SMD", "SMD"], strict=True)),
        threshold=5,
        errors="record",
    )


class TestVersion1:
    def test_its_rows(self):
        board = Leaderboard.load(VERSION_1)
        assert (board.detectors, board.datasets) == (["kNN", 7, *BASELINES], ["NAB", "SMD"])
        assert board.left_out == {key: [("c", 7)] for key in ("AUC", "F1", "peak")}
        assert [pick(x, "detector", "series") for x in board.errors] == [(7, "b"), (7, ("c", 7))]
        rows = [row for row in board.rows[:8] if row["series"] in ("a", "b")]
        assert_equal(
            [pick(row, "detector", "run", "dataset", "AUC", "F1", "peak") for row in rows],
            [
                ("kNN", 0, "NAB", 1, 1, 4),
                ("kNN", 0, "SMD", 1, 1, 4),
                ("kNN", 1, "NAB", 3 / 4, 1 / 2, 4),
                ("kNN", 1, "SMD", 2 / 3, 0, -1),
                (7, None, "NAB", 1 / 4, 1 / 2, 3),
                (7, None, "SMD", nan, nan, nan),
            ],
        )

    def test_its_figures_and_its_verdict(self):
        board = Leaderboard.load(VERSION_1)
        rows, keys = by_detector(board), ("AUC", "F1", "peak", "n_failed")
        # The second run has 1 hit, 2 misses and 3 false alarms, one on the healthy series.
        assert pick(rows["kNN"], *keys) == close((41 / 48, (1 + 2 / 7) / 2, 11 / 4, 0))
        assert pick(rows[7], *keys) == close((1 / 8, nan, nan, 2))
        result = board.significance("AUC")
        assert pick(result, "n_series", "beats_baselines", "untested") == (2, [], [])
        assert result["baseline_p_values"] == {"kNN": 1, 7: 1}

    def test_the_same_call_still_gives_the_same_board(self):
        assert everything(Leaderboard.load(VERSION_1)) == everything(board_of_version_1())


def replacing(old, new):
    return lambda data: data.replace(old, new, 1)


def changing_line_3(change):
    def edit(data):
        lines = data.splitlines(keepends=True)
        return b"".join([*lines[:2], *change(lines[2]), *lines[3:]])

    return edit


@cases(
    "damage, message",
    {
        "a later version": (replacing(b'"version": 1', b'"version": 2'), "version 2.*[Uu]pgrade"),
        "a table": (lambda _: b"detector,series\na,b\n", "not a saved leaderboard"),
        "text without a line end": (lambda _: b"notes", "not a saved leaderboard"),
        "other JSON": (lambda _: b'{"version": 1}\n', "not a saved leaderboard"),
        "a pickle": (lambda _: pickle.dumps([1]), "not a saved leaderboard"),
        "cut in the first line": (lambda data: data[:90], "first line is damaged"),
        "cut in the last line": (lambda data: data[:-9], "29 of 30 pairs"),
        "cut after a line": (lambda data: data[: data.index(b"\n") + 1], "0 of 30 pairs"),
        "a lost line": (changing_line_3(lambda line: []), "29 of 30 pairs"),
        "half a line": (changing_line_3(lambda line: [line[:50]]), "line 3"),
        "zeros": (changing_line_3(lambda line: [bytes(99), b"\n"]), "line 3"),
        "not UTF-8": (changing_line_3(lambda line: [b"\xff", line]), "line 3"),
        "an unknown series": (replacing(b'"series": 1,', b'"series": 77,'), "line 3.*77"),
        "an unknown detector": (replacing(b'"detector": "good"', b'"detector": "goof"'), "damaged"),
        "an unknown run": (replacing(b'"run": null', b'"run": 4'), "line 2.*run 4"),
        "an unknown metric": (replacing(b'"name": "roc_auc"', b'"name": "rock"'), "line 1.*rock"),
        "a lost field": (replacing(b'"values"', b'"valves"'), "line 2.*values"),
    },
)
@cases("read", {"load": Leaderboard.load, "checkpoint": lambda path: run(checkpoint=path)})
def test_a_bad_file_is_refused_and_left_untouched(path, damage, message, read):
    run().save(path)
    path.write_bytes(data := damage(path.read_bytes()))
    with pytest.raises(ValueError, match=rf"board\.jsonl.*{message}"):
        read(path)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [data]


def run_until_killed(path):
    run(scores=SCORES | {"weak": partial(dying_after_some_pairs, path)}, checkpoint=path)


def dying_after_some_pairs(path, series):
    return dying_on(series if path.read_bytes().count(b"\n") > 3 else None, SCORES["weak"], series)


class TestResuming:
    def test_from_a_cut_at_every_kind_of_byte(self, path, whole):
        run(checkpoint=path)
        data = path.read_bytes()
        start = data.index(b"\n") + 1
        middle = data.index(b"\n", len(data) // 2) + 1
        firsts = {data.index(byte, middle) + 1 for byte in set(data[middle:]) & {*b'{}[]":,. 1e'}}
        for size in {0, start, start + 1, middle - 1, middle, len(data) - 1, len(data), *firsts}:
            path.write_bytes(data[:size])
            assert_resumes(path, whole)

    def test_after_the_process_is_killed(self, path, whole):
        process = SPAWN.Process(target=run_until_killed, args=[path])
        process.start()
        process.join(60)
        assert process.exitcode < 0
        so_far = Leaderboard.load(path)
        assert 0 < len(so_far.rows) < 30
        assert so_far.unfinished
        assert_resumes(path, whole)

    @pytest.mark.parametrize("errors", ["raise", "record"])
    def test_after_a_worker_dies(self, path, whole, errors):
        scores = SCORES | {"weak": partial(dying_after_some_pairs, path)}
        with ProcessPoolExecutor(1, SPAWN) as pool, pytest.raises(ts.UnfinishedError) as caught:
            run(scores=scores, executor=pool, errors=errors, checkpoint=path)
        board = pickle.loads(pickle.dumps(caught.value)).board
        assert 0 < len(board.rows) < 30
        assert board.errors == []
        assert pairs_of(board) == pairs_of(Leaderboard.load(path))
        finished = [series for series in LABELS if series not in board.unfinished]
        assert_equal(board.summary(), run().select(series=finished).summary())
        assert_resumes(path, whole)

    def test_a_checkpoint_without_pairs_says_so(self, path):
        run(checkpoint=path)
        path.write_bytes(path.read_bytes().splitlines(keepends=True)[0])
        assert "no series is finished" in Leaderboard.load(path).to_markdown()
        with pytest.raises(ValueError, match="no series is finished"):
            Leaderboard.load(path).significance("roc_auc")

    def test_after_a_loader_failed(self, path, whole):
        scores = SCORES | {"good": failing_on({2}, SCORES["good"])}
        assert len(run(scores=scores, errors="record", checkpoint=path).errors) == 1
        assert everything(run(checkpoint=path)) == whole

    def test_only_a_failed_pair_is_tried_again(self, path, whole):
        run(scores=SCORES | {"good": failing_on(LABELS, None)}, errors="record", checkpoint=path)
        assert_resumes(path, whole)

    def test_after_labels_failed_to_load(self, path, whole):
        assert run(LABELS | {2: None}, errors="record", checkpoint=path).errors
        assert everything(run(checkpoint=path)) == whole

    @pytest.mark.parametrize("series", LABELS)
    def test_labels_may_fail_in_any_call(self, path, whole, series):
        broken = partial(run, LABELS | {series: None}, errors="record")
        for _ in range(2):
            assert everything(broken(checkpoint=path)) == everything(broken())
            assert everything(run(checkpoint=path)) == whole
            assert everything(Leaderboard.load(path)) == whole

    def test_with_one_more_run_but_not_with_runs_in_place_of_none(self, path):
        runs = [*SCORES.values()]
        run(scores={"a": runs[:1]}, checkpoint=path)
        run(scores={"a": runs, "b": runs[0]}, checkpoint=path)
        expected = run(scores={"a": runs, "b": runs[0]})
        assert everything(Leaderboard.load(path)) == everything(expected)
        with pytest.raises(ValueError, match="no list of runs for 'b'"):
            run(scores={"b": runs}, checkpoint=path)

    @cases(
        "make",
        {
            "code": lambda k: [lambda y, s: s.max(), lambda y, s: s.min()][k],
            "a constant": lambda k: [lambda y, s: s[5], lambda y, s: s[6]][k],
            "a closure": lambda k: lambda y, s: s[k],
            "a default": lambda k: lambda y, s, row=k: s[row],
            "a partial": lambda k: partial(lambda y, s, row: s[row], row=k),
            "a global": lambda k: eval("lambda y, s: sum(x * K for x in s)", {"K": k}),
        },
    )
    def test_a_changed_function_is_refused(self, path, make):
        again = partial(run, threshold=None, checkpoint=path)
        first = again(metrics={"f": make(0)})
        assert again(scores=dict.fromkeys(SCORES, abs), metrics={"f": make(0)}).rows == first.rows
        with pytest.raises(ValueError, match="another function for 'f'"):
            again(metrics={"f": make(1)})

    def test_with_one_more_detector(self, path, whole):
        run(scores={"good": SCORES["good"]}, checkpoint=path)
        calls = []
        assert everything(run(scores=noting(calls, SCORES), checkpoint=path)) == whole
        assert {name for name, _ in calls} == {"weak"}

    @cases(
        "options, message",
        {
            "metrics": ({"metrics": ["pointwise_f1"]}, "other metrics"),
            "a key": ({"metrics": dict.fromkeys(OPTIONS["metrics"], "pointwise_f1")}, "metrics"),
            "threshold": ({"threshold": 2.5}, "threshold 2"),
            "rule": ({"threshold": Quantile(0.9)}, "threshold"),
            "window": ({"window": 5}, "window"),
            "seed": ({"seed": 1}, "seed=0"),
            "baseline": ({"baseline": False}, "baseline=True"),
            "labels": ({"labels": LABELS | {3: np.roll(LABELS[3], 1)}}, "labels.* 3"),
            "series": ({"labels": LABELS | {9: truth(9)}}, "series.* 9"),
        },
    )
    def test_another_call_is_refused(self, path, options, message):
        run(checkpoint=path)
        path.write_bytes(data := path.read_bytes()[:-5])
        with pytest.raises(ValueError, match=f"checkpoint .* call with .*{message}"):
            run(checkpoint=path, **options)
        assert path.read_bytes() == data
