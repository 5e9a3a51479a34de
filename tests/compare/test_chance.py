"""``random_guess`` and ``chance``, against worked examples, enumeration and simulation."""

from itertools import product
from math import nan

import numpy as np
import pytest
from scipy import signal, stats

import tsadscore as ts

from ..support.helpers import bits, cases, close, pick
from .corpus import detect, truth


def adjusted(labels, flags):
    """For each row of flags: whether it hits every event, and its point-adjusted F1."""
    events = np.flatnonzero(np.diff(labels, prepend=0, append=0)).reshape(-1, 2)
    hits = np.column_stack([flags[:, start:end].any(1) for start, end in events])
    found = hits @ np.diff(events).ravel()
    return hits.all(1), 2 * found / (labels.sum() + found + flags[:, ~labels].sum(1))


def flagged(guesses, length):
    flags = np.zeros((len(guesses), length), dtype=bool)
    np.put_along_axis(flags, guesses, True, axis=1)
    return flags


class TestRandomGuess:
    @cases(
        "labels, guesses, expected",
        {
            "four events": (
                bits("11100000111110001001"),
                6,
                (0.909090909091, 0.0192375, 0.661870859029),
            ),
            "one event": (
                np.arange(1000) < 100,
                None,
                (0.956937799043, 0.6513215599, 0.6067908604),
            ),
            "no events": (bits("000"), None, (nan, nan, nan)),
            "nothing normal": (bits("11"), 2, (0.8, 1, 1)),
        },
    )
    def test_worked_examples(self, labels, guesses, expected):
        result = ts.random_guess(labels, guesses)
        assert pick(result, "f1", "probability", "expected_f1") == close(expected)

    @pytest.mark.parametrize("guesses", [1, 2, 3, 6])
    @pytest.mark.parametrize("text", ["100000", "011010", "101011", "111110"])
    def test_every_outcome_enumerated(self, text, guesses):
        labels, rate = bits(text), guesses / 6
        draws = np.array(list(product(range(6), repeat=guesses)))
        hits_all, f1 = adjusted(labels, flagged(draws, 6))
        flags = np.array(list(product([False, True], repeat=6)))
        weights = np.where(flags, rate, 1 - rate).prod(1)

        result = ts.random_guess(labels, guesses)
        assert result["probability"] == close(hits_all.mean())
        assert result["expected_f1"] == close(weights @ adjusted(labels, flags)[1])
        assert (f1[hits_all] >= result["f1"]).all()
        assert np.isnan(result["f1"]) == (not hits_all.any())

    @pytest.mark.parametrize("guesses", [10, 40, 150])
    def test_agrees_with_simulation(self, guesses):
        rng, runs = np.random.default_rng(0), 10_000
        labels = np.r_[truth(0), truth(1)]
        hits_all, _ = adjusted(labels, flagged(rng.integers(800, size=(runs, guesses)), 800))
        _, f1 = adjusted(labels, rng.random((runs, 800)) < guesses / 800)
        result = ts.random_guess(labels, guesses)
        assert result["probability"] == close(hits_all.mean(), 4 * stats.sem(hits_all))
        assert result["expected_f1"] == close(f1.mean(), 4 * stats.sem(f1))

    def test_a_tiny_probability_keeps_its_digits(self):
        one_guess_each = np.prod(np.arange(1, 51) / 100_000)
        result = ts.random_guess(np.arange(100_000) % 2_000 == 0, 50)
        assert result["probability"] == pytest.approx(one_guess_each, abs=0, rel=1e-9)

    @pytest.mark.parametrize("guesses", [0, -1, 4, 1.5])
    def test_guesses_must_fit_the_series(self, guesses):
        with pytest.raises((TypeError, ValueError), match="guesses"):
            ts.random_guess([0, 1, 0], guesses)


class TestChance:
    labels, scores = truth(0), detect(0.4, 0)

    @cases(
        "metric, options",
        {
            "ranking": ("average_precision", {}),
            "window": ("vus_pr", {"window": 10}),
            "best threshold": ("best_point_adjusted_f1", {}),
            "threshold": ("point_adjusted_f1", {"threshold": 1.5}),
        },
    )
    def test_agrees_with_simulation_and_with_every_shift(self, metric, options):
        def value(scores):
            return ts.evaluate(self.labels, scores, metrics=[metric], **options)[metric]

        # Resampled scores have no order in time, and raise alarms at the detector's rate.
        uniform = np.random.default_rng(0).random((2_000, 400))
        random = [value(row) for row in np.interp(uniform * 399, range(400), np.sort(self.scores))]
        shifted = np.array([value(np.roll(self.scores, shift)) for shift in range(400)])

        result = ts.chance(self.labels, self.scores, metric, n_draws=4_000, **options)
        assert result["value"] == shifted[0]
        assert result["random_mean"] == close(np.mean(random), 5 * stats.sem(random))
        assert np.quantile(random, 0.93) <= result["random_p95"] <= np.quantile(random, 0.97)
        assert result["p_value"] == close(np.mean(shifted >= shifted[0]), 0.03)

    def tenths_of_p_values(self, metric):
        """How many of 300 detectors of autocorrelated noise fall in each tenth."""
        noise = np.random.default_rng(0).normal(size=(300, 600))
        p_values = [
            ts.chance(self.labels, scores, metric, window=10, n_draws=39, seed=seed)["p_value"]
            for seed, scores in enumerate(signal.lfilter([1], [1, -0.95], noise)[:, 200:])
        ]
        return np.histogram(np.subtract(p_values, 1e-9), bins=10, range=(0, 1))[0]

    @pytest.mark.parametrize("metric", ["roc_auc", "average_precision", "vus_pr"])
    def test_p_values_are_uniform_for_autocorrelated_noise(self, metric):
        assert stats.chisquare(self.tenths_of_p_values(metric)).pvalue > 0.01

    @pytest.mark.parametrize("metric", ["best_affiliation_f1", "best_point_adjusted_f1"])
    def test_where_shifts_tie_p_values_err_on_the_large_side(self, metric):
        shares = self.tenths_of_p_values(metric).cumsum() / 300
        assert (shares <= np.linspace(0.1, 1, 10) + 0.07).all()

    def test_p_values_span_from_one_in_all_draws_to_one(self):
        labels = truth(0, 100_000)
        assert ts.chance(labels, labels, "roc_auc", n_draws=9)["p_value"] == 0.1
        assert ts.chance(labels, np.ones(100_000), "roc_auc", n_draws=9)["p_value"] == 1

    def test_the_seed_decides_the_draws(self):
        first, again, other = (
            ts.chance(self.labels, self.scores, "roc_auc", seed=seed) for seed in (1, 1, 2)
        )
        assert first == again != other

    @cases("metric, threshold", {"ranking": ("vus_pr", None), "flags": ("composite_f1", 0.5)})
    def test_nan_ranks_last(self, metric, threshold):
        def result(filler):
            scores = np.where(np.arange(400) % 3, self.scores, filler)
            return ts.chance(self.labels, scores, metric, threshold=threshold)

        assert result(nan) == result(-99)

    def test_undefined_without_anomalies(self):
        expected = dict.fromkeys(["value", "random_mean", "random_p95", "p_value"], nan)
        assert ts.chance([0, 0], [1, 2], "roc_auc") == close(expected)

    @cases(
        "metric, options, message",
        {
            "unknown metric": ("auc", {}, "roc_auc"),
            "a count": ("n_unscored", {}, "metric"),
            "several metrics": (["roc_auc"], {}, "one name"),
            "no threshold": ("pointwise_f1", {}, "threshold"),
            "no draws": ("roc_auc", {"n_draws": 0}, "n_draws"),
            "endless draws": ("roc_auc", {"n_draws": 10**12}, "n_draws"),
            "negative seed": ("roc_auc", {"seed": -1}, "seed"),
        },
    )
    def test_refusals(self, metric, options, message):
        with pytest.raises((TypeError, ValueError), match=message):
            ts.chance(self.labels, self.scores, metric, **options)
