"""``Leaderboard.significance`` against scipy and scikit-posthocs."""

from math import isnan

import numpy as np
import pytest
from scikit_posthocs import posthoc_wilcoxon
from scipy import stats

import tsadscore as ts

from ..support.helpers import cases, close
from .corpus import corpus, failing_on, values

SKILLS = {"fair": 1, "good": 3, "blind": 0, "backwards": -3}


def board_of(labels, scores, metric="roc_auc", **options):
    return ts.leaderboard(labels, scores, metrics=[metric], errors="record", **options)


@cases(
    "metric, n_series, failures",
    {
        "few series": ("average_precision", 9, ()),
        "many series": ("roc_auc", 60, ()),
        "tied values": ("best_point_adjusted_f1", 25, ()),
        "failures count as 0": ("vus_pr", 25, (1, 5, 6)),
    },
)
def test_agrees_with_scipy_and_scikit_posthocs(metric, n_series, failures):
    labels, scores = corpus(n_series, SKILLS)
    scores["good"] = failing_on(failures, scores["good"])
    board = board_of(labels | {99: np.zeros(400)}, scores, metric)
    table, names = np.nan_to_num(values(board, metric)[:, :-1]), board.detectors
    result, friedman = board.significance(metric), stats.friedmanchisquare(*table)

    assert result["n_series"] == n_series
    assert result["friedman_statistic"] == pytest.approx(friedman.statistic)
    assert result["friedman_p"] == pytest.approx(friedman.pvalue, abs=0, rel=1e-9)
    ranks = stats.rankdata(-table, axis=0).mean(1)
    assert result["mean_ranks"] == close(dict(zip(names, ranks, strict=True)))
    p_values = [[result["p_values"][first][second] for second in names] for first in names]
    np.testing.assert_allclose(p_values, posthoc_wilcoxon(table.tolist(), p_adjust="holm"))


@cases(
    "n_series, options, alpha, winners",
    {
        "best first, and not the significantly worse": (20, {}, 0.05, ["good", "fair"]),
        "a stricter level": (20, {}, 1e-9, []),
        "too few series": (4, {}, 0.05, []),
        "no baselines to beat": (20, {"baseline": False}, 0.05, []),
    },
)
def test_who_beats_the_baselines(n_series, options, alpha, winners):
    board = board_of(*corpus(n_series, SKILLS), **options)
    assert board.significance("roc_auc", alpha=alpha)["beats_baselines"] == winners


def test_beating_two_baselines_of_three_is_not_enough():
    late = np.arange(400) >= 350
    scores = {"a": lambda series: np.random.default_rng(series).normal(2 * late)}
    result = board_of(dict.fromkeys(range(20), late), scores).significance("roc_auc")
    assert max(result["p_values"]["a"][name] for name in ("constant", "uniform random")) < 0.001
    assert result["beats_baselines"] == []


def test_identical_detectors_do_not_differ():
    board = board_of(*corpus(8, dict.fromkeys("abc", 1)), baseline=False)
    result = board.significance("roc_auc")
    assert result["p_values"]["a"] == dict.fromkeys("abc", 1.0)
    assert isnan(result["friedman_p"])


@cases(
    "metric, alpha, message",
    {
        "metric not run": ("vus_pr", 0.05, "one of roc_auc"),
        "alpha": ("roc_auc", 5, "alpha"),
        "no anomalies": ("roc_auc", 0.05, "no series"),
    },
)
def test_refusals(metric, alpha, message):
    board = board_of({0: [0, 0]}, {"a": {0: [1, 2]}})
    with pytest.raises(ValueError, match=message):
        board.significance(metric, alpha=alpha)
