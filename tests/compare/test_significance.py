"""``Leaderboard.significance`` against enumeration, SciPy and statsmodels."""

from collections import Counter
from itertools import combinations, product
from math import isnan

import numpy as np
import pandas as pd
import pytest
from scikit_posthocs import posthoc_wilcoxon
from scipy import stats
from statsmodels.stats.multitest import multipletests

import tsadscore as ts

from ..support.helpers import cases, close
from .corpus import corpus, failing_on, values

SKILLS = {"fair": 1, "good": 3, "blind": 0, "backwards": -3}


def board_of(labels, scores, metric="roc_auc", **options):
    return ts.leaderboard(labels, scores, metrics=[metric], errors="record", **options)


def of_table(table):
    """The tests of a table that has a row for each detector."""
    frame = pd.DataFrame(np.transpose(table), [f"s{n}" for n in range(len(table[0]))])
    return ts.Leaderboard.from_frame(frame, metric="m").significance("m")


def wilcoxon(differences):
    return of_table([differences, np.zeros(len(differences))])["p_values"][0][1]


def signed_ranks(differences):
    kept = np.round(differences, 11)[np.abs(differences) > 1e-12]
    return stats.rankdata(np.abs(kept)), kept > 0


def counted(differences):
    """Wilcoxon's exact p-value with ties, which SciPy lacks, in whole numbers."""
    ranks, wins = signed_ranks(differences)
    ways = Counter([0])
    for rank in ranks:
        ways += {total + rank: count for total, count in ways.items()}
    lesser = min(ranks[wins].sum(), ranks[~wins].sum())
    return min(1, 2 * sum(n for total, n in ways.items() if total <= lesser) / 2 ** len(ranks))


class TestWilcoxon:
    @pytest.mark.parametrize("seed", range(30))
    def test_against_every_pattern_of_signs_with_ties_and_zeros(self, seed):
        differences = np.random.default_rng(seed).integers(-3, 5, 1 + seed % 13) / 10
        ranks, wins = signed_ranks(differences)
        sums = np.array([ranks @ signs for signs in product([-1, 1], repeat=len(ranks))])
        expected = np.mean(np.abs(sums) >= abs(ranks[wins].sum() - ranks[~wins].sum()))
        assert wilcoxon(differences) == close(expected) == counted(differences)

    @pytest.mark.parametrize("n_ties", [0, 8, 9, 600])
    def test_ties_between_detectors_change_nothing(self, n_ties):
        assert wilcoxon(np.r_[1:6, np.zeros(n_ties)]) == 0.0625

    def test_rounding_makes_no_win(self):
        assert of_table([[0.1 + 0.2] * 20, [0.3] * 20])["p_values"][0][1] == 1

    @pytest.mark.parametrize("n_series", [10, 51, 200, 500])
    def test_it_is_scipys_exact_test(self, n_series):
        differences = np.random.default_rng(n_series).normal(0.1, size=n_series)
        expected = stats.wilcoxon(differences, method="exact").pvalue
        assert wilcoxon(differences) == pytest.approx(expected, rel=1e-9)

    @pytest.mark.parametrize("digits", [1, 9])
    def test_on_very_many_series_it_is_scipys_approximation(self, digits):
        differences = np.random.default_rng(0).normal(0.1, size=700).round(digits)
        expected = stats.wilcoxon(differences, method="approx", correction=False).pvalue
        assert wilcoxon(differences) == pytest.approx(expected, rel=1e-8)


def test_without_ties_all_pairs_agree_with_scikit_posthocs():
    table = np.random.default_rng(0).normal(np.arange(6)[:, None] / 3, size=(6, 20))
    found = [[of_table(table)["p_values"][a][b] for b in range(6)] for a in range(6)]
    np.testing.assert_allclose(found, posthoc_wilcoxon(table.tolist(), p_adjust="holm"))


@cases(
    "metric, n_series, failures",
    {
        "few series": ("average_precision", 9, ()),
        "many series": ("roc_auc", 60, ()),
        "tied values": ("best_point_adjusted_f1", 25, ()),
        "failures count as 0": ("vus_pr", 25, (1, 5, 6)),
    },
)
def test_agrees_with_scipy_and_statsmodels(metric, n_series, failures):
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
    pairs = list(combinations(range(len(names)), 2))
    expected = multipletests([counted(table[a] - table[b]) for a, b in pairs], method="holm")[1]
    p_values = np.array([[result["p_values"][a][b] for b in names] for a in names])
    np.testing.assert_allclose([p_values[pair] for pair in pairs], expected)
    assert (p_values == p_values.T).all()
    assert (p_values.diagonal() == 1).all()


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


class TestCorrection:
    def test_the_test_is_one_sided(self):
        result = board_of(*corpus(5, {"good": 9})).significance("roc_auc")
        assert result["baseline_p_values"] == {"good": 1 / 32}
        assert result["beats_baselines"] == ["good"]

    def test_holm_runs_over_detectors(self):
        def p_values(skills):
            return board_of(*corpus(12, skills)).significance("roc_auc")["baseline_p_values"]

        alone = [p_values({name: skill})[name] for name, skill in SKILLS.items()]
        expected = dict(zip(SKILLS, multipletests(alone, method="holm")[1], strict=True))
        assert p_values(SKILLS) == close(expected)

    def test_many_detectors_do_not_hide_a_real_win(self):
        skills = {"good": 9} | {name: name / 100 for name in range(20)}
        result = board_of(*corpus(10, skills)).significance("roc_auc")
        assert result["p_values"]["good"]["constant"] > 0.05
        assert result["beats_baselines"] == ["good"]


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
