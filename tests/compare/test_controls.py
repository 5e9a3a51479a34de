"""The controls that are made from a detector's own scores, and fairness at a threshold."""

import json
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import tsadscore as ts
from tsadscore.thresholds import Quantile, Validation

from ..support.helpers import cases, close, pick
from .corpus import BASELINES, by_detector, corpus, detect, everything, failing_on, truth, verdict

LABELS, SCORES = corpus(12, {"good": 3, "weak": 0.5})
RATES = ["pointwise_recall", "false_alarm_rate"]


def saved_pairs(board, folder):
    board.save(folder / "board")
    lines = map(json.loads, (folder / "board").read_text().splitlines()[1:])
    return {(line["detector"], line["series"]): line for line in lines}


def one_event(length, share):
    return np.arange(length) * 10 // length == round(10 * share)


def controls_seen(labels, **options):
    """By series, the shift and the donor. A score is ``1000 * (series + 1) + row``."""
    by_length, seen = {len(own): series for series, own in labels.items()}, {}

    def spy(flags, scores):
        if scores.min() >= 1000:
            seen.setdefault(by_length[len(flags)], []).append(np.array(scores))
        return 0.5

    def load(series):
        return 1000.0 * (series + 1) + np.arange(len(labels[series]))

    board = ts.leaderboard(labels, {"a": load}, metrics={"spy": spy}, threads=1, **options)
    return board, {series: arrays[1:] for series, arrays in seen.items()}


APART = {series: one_event(100 + 37 * series, series / 10) for series in range(6)}


class TestDefinition:
    def test_one_is_a_rotation_and_one_another_series_stretched(self):
        board, seen = controls_seen(APART)
        assert board.detectors == ["a", *BASELINES]
        for series, (shifted, borrowed) in seen.items():
            rows = np.arange(len(APART[series]))
            assert (shifted - 1000 * (series + 1) == np.roll(rows, -int(shifted[0] % 1000))).all()
            (donor,) = set(borrowed // 1000 - 1)
            centres = (rows + 0.5) * len(APART[donor]) / len(rows)
            assert donor != series
            assert np.abs(borrowed % 1000 + 0.5 - centres).max() <= 0.5 + 1e-9

    def test_they_follow_from_the_seed_and_the_names_not_the_order(self):
        def draws(labels, seed):
            seen = controls_seen(labels, seed=seed)[1]
            return [[seen[series][control][0] for series in APART] for control in (0, 1)]

        shifts, donors = draws(APART, 0)
        assert draws(dict(reversed(APART.items())), 0) == [shifts, donors]
        assert draws(APART, 1)[0] != shifts
        assert draws(APART, 1)[1] != donors

    def test_a_donor_whose_events_coincide_is_skipped(self):
        labels = {series: one_event(100 + 10 * series, 0.5) for series in range(5)}
        board, seen = controls_seen(labels | {5: one_event(200, 0.1)})
        assert [seen[series][1][0] // 1000 - 1 for series in labels] == [5] * 5
        assert board.significance("spy")["shift_only"] == []

    def test_without_baselines_there_are_none(self):
        board, seen = controls_seen(APART, baseline=False)
        assert not any(seen.values())
        assert pick(board.significance("spy"), "untested", "baseline_p_values") == (["a"], {})


class TestVerdict:
    def test_a_shared_outage_hides_no_win_and_is_reported(self):
        scores = {"good": lambda series: np.random.default_rng(series).normal(3 * truth(0))}
        board = ts.leaderboard(dict.fromkeys(range(12), truth(0)), scores, metrics="roc_auc")
        found = pick(board.significance("roc_auc"), "beats_baselines", "shift_only")
        assert found == (["good"], list(range(12)))

    def test_the_p_value_is_the_largest_against_five_rivals(self, tmp_path):
        labels, scores = corpus(14, {"a": 0.3})
        board = ts.leaderboard(labels, scores, metrics="average_precision")
        pairs = saved_pairs(board, tmp_path)

        def p_value(rival):
            own = [pairs["a", series] for series in labels]
            if rival in BASELINES:
                other = [pairs[rival, series]["values"] for series in labels]
            else:
                other = [pair["controls"][rival] for pair in own]
            sides = [pair["values"] for pair in own], other
            columns = ([one["average_precision"] for one in side] for side in sides)
            return stats.wilcoxon(*columns, alternative="greater", method="exact").pvalue

        expected = max(map(p_value, [*BASELINES, "shifted", "borrowed"]))
        assert verdict(board, "average_precision")["baseline_p_values"] == close({"a": expected})

    def test_failing_where_it_is_worst_does_not_help_a_detector(self):
        def p_value(load):
            board = ts.leaderboard(LABELS, {"a": load}, metrics="roc_auc", errors="record")
            return verdict(board, "roc_auc")["baseline_p_values"]["a"]

        def mostly_good(series):
            return detect(-1 if series < 4 else 1, series)

        assert p_value(failing_on(range(4), mostly_good)) >= p_value(mostly_good) > 0.05


class TestAtAThreshold:
    @pytest.mark.parametrize("threshold", [-9, 1.5, 99, {"good": 2, "weak": Quantile(0.9)}])
    def test_rivals_raise_alarms_at_the_detectors_rate(self, threshold, tmp_path):
        board = ts.leaderboard(LABELS, SCORES, metrics=RATES, threshold=threshold)
        pairs = saved_pairs(board, tmp_path)
        for name in SCORES:
            for series, labels in LABELS.items():
                pair, sizes = pairs[name, series], [labels.sum(), (~labels).sum()]
                wanted = np.dot(pick(pair["values"], *RATES), sizes)
                found = {x: np.dot(pick(own, *RATES), sizes) for x, own in pair["controls"].items()}
                expected = dict.fromkeys([*BASELINES, "shifted", "borrowed"], wanted)
                assert found == close(expected | {"constant": 400 * (wanted >= 200)}, 1e-9)

    def test_baselines_have_no_figures_at_a_number(self):
        board = ts.leaderboard(LABELS, SCORES, metrics=["pointwise_f1", "roc_auc"], threshold=2)
        for name in BASELINES:
            row = by_detector(board)[name]
            assert np.isnan(pick(row, "pointwise_f1", "pointwise_f1_rank")).all()
            assert (row["n_failed"], row["roc_auc"] > 0) == (0, True)
        result = board.significance("pointwise_f1")
        assert list(result["mean_ranks"]) == ["good", "weak"]
        assert result["beats_baselines"][0] == "good"

    @pytest.mark.parametrize("rule", [Quantile(0.8), Validation(0.5)], ids=repr)
    def test_baselines_follow_the_same_rule(self, rule):
        ramp = {"mine": lambda _: np.arange(400.0)}
        board = ts.leaderboard(LABELS, ramp, metrics=RATES, threshold=rule)
        expected = [
            ts.evaluate(x, range(400), metrics=RATES, threshold=rule) for x in LABELS.values()
        ]
        for name in ("mine", "time ramp"):
            found = [pick(row, *RATES) for row in board.rows if row["detector"] == name]
            assert found == [pick(one, *RATES) for one in expected]

    def test_thresholds_by_detector_and_by_series(self):
        own = {series: Quantile(0.9) if series % 2 else series / 5 for series in LABELS}
        options = {"metrics": RATES, "threshold": {"good": 2, "weak": own}, "baseline": False}
        for row in ts.leaderboard(LABELS, SCORES, **options).rows:
            name, series = pick(row, "detector", "series")
            threshold = 2 if name == "good" else own[series]
            pair = LABELS[series], SCORES[name](series)
            expected = ts.evaluate(*pair, metrics=RATES, threshold=threshold)
            assert pick(row, *RATES) == pick(expected, *RATES)

    @cases(
        "threshold, message",
        {
            "a detector is missing": ({"good": 1}, "lacks 'weak'"),
            "by series alone": (dict.fromkeys(LABELS, 1), "dict by detector"),
            "a series is missing": ({"good": 1, "weak": {0: 1}}, "'weak' on series 1.*threshold"),
            "other rows": ({"good": 1, "weak": Validation()}, "same rows"),
        },
    )
    def test_refusals(self, threshold, message):
        with pytest.raises(ValueError, match=message):
            ts.leaderboard(LABELS, SCORES, threshold=threshold)


class TestHealthyHosts:
    """Ten faulty hosts and ninety healthy ones. The noisy rule is perfect on the faulty ones."""

    @pytest.fixture(scope="class")
    @staticmethod
    def board():
        labels = {host: truth(host) & (host < 10) for host in range(100)}
        scores = {
            "noisy": lambda host: labels[host] if host < 10 else np.arange(400) % 4 == 0,
            "silent": lambda host: np.zeros(400),
            "careful": lambda host: labels[host] | (np.arange(400) == 399) & (host == 0),
        }
        return ts.leaderboard(labels, scores, metrics="pointwise_f1", threshold=1)

    def test_the_figure_is_pooled_and_the_order_follows_it(self, board):
        hits = sum(truth(host).sum() for host in range(10))
        rows = [pick(row, "detector", "pointwise_f1") for row in board.summary()[:3]]
        assert rows == [
            ("careful", close(2 * hits / (2 * hits + 1))),
            ("noisy", close(2 * hits / (2 * hits + 9_000))),
            ("silent", 0),
        ]

    def test_the_mean_the_ranks_and_the_tests_use_the_faulty_hosts(self, board):
        first = board.summary(average="series")[0]
        assert pick(first, "detector", "pointwise_f1", "pointwise_f1_n_series") == ("noisy", 1, 10)
        assert by_detector(board)["noisy"]["pointwise_f1_rank"] == close(1.45)
        assert board.significance("pointwise_f1")["n_series"] == 10


@cases("wrap", {"array": np.asarray, "pandas": partial(pd.Series, copy=False)})
def test_a_loader_may_reuse_its_buffer(wrap):
    buffer = np.empty(400)

    def refill(name, series):
        buffer[:] = SCORES[name](series)
        return wrap(buffer)

    reusing = {name: partial(refill, name) for name in SCORES}
    board = partial(ts.leaderboard, LABELS, metrics="roc_auc", threads=2)
    assert everything(board(reusing)) == everything(board(SCORES))


def test_chance_says_what_it_assumes_and_points_to_the_controls():
    assert "assum" in ts.chance.__doc__
    assert "leaderboard" in ts.chance.__doc__.lower()
