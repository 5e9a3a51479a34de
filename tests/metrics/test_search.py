"""``best_threshold``, ``curve`` and ``point_adjusted_area``."""

from math import inf, nan

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import tsadscore as ts

from ..support import naive, strategies
from ..support.examples import FOUR_EVENTS
from ..support.helpers import (
    assert_same_choice,
    bits,
    cases,
    close,
    every_exact_sweep,
    every_protocol,
    pick,
)

betas = st.sampled_from([1.0, 0.5, 2.0, 0.0])
grids = st.integers(1, 30)


class TestBestThreshold:
    @cases(
        ("truth", "scores", "f1", "threshold"),
        {
            "the highest of equals": ("0110", [0.1, 0.9, 0.5, 0.2], 1.0, 0.9),
            "equal F1 from other counts": ("10001", [5, 4, 3, nan, 1], 2 / 3, 5),
            "infinities": ("0011", [-inf, 0, 1, inf], 1.0, inf),
            "everything must be flagged": ("101", [-inf, 0, 1], 0.8, -inf),
            "NaN is kept and never flagged": ("0101", [nan, 0.9, 0.1, nan], 2 / 3, 0.9),
            "adjustment fills NaN": ("0111", [0.1, nan, 0.9, nan], 1.0, 0.9),
            "no anomaly can be flagged": ("010", [0.1, nan, 0.3], 0.0, 0.3),
            "nothing scored": ("01", [nan, nan], 0.0, nan),
            "no anomalies": ("00", [0.1, 0.2], nan, nan),
            "empty": ("", [], nan, nan),
        },
    )
    def test_known_point_adjusted_values(self, truth, scores, f1, threshold):
        best = ts.best_threshold(bits(truth), scores, "point_adjusted")
        assert pick(best, "f1", "threshold") == close((f1, threshold))

    def test_is_pointwise_f1_by_default(self):
        best = ts.best_threshold(bits("0011"), [-inf, 0, 1, inf])
        assert pick(best, "f1", "f_beta", "threshold") == (1, 1, 1)

    @pytest.mark.parametrize(
        ("n_thresholds", "expected"), [(None, (2 / 11, 9_990)), (200, (2 / 52, 9_949))]
    )
    def test_finds_what_a_grid_misses(self, n_thresholds, expected):
        scores = np.arange(10_000)
        best = ts.best_threshold(
            scores == 9_990, scores, "point_adjusted", n_thresholds=n_thresholds
        )
        assert pick(best, "f1", "threshold") == close(expected)

    @every_exact_sweep
    @given(series=strategies.labels_and_scores(), beta=betas, data=st.data())
    def test_equals_trying_every_score(self, protocol, series, beta, data):
        options = data.draw(strategies.options(protocol))
        assert_same_choice(
            ts.best_threshold(*series, protocol, beta=beta, **options),
            naive.best_threshold(*series, protocol, beta=beta, **options),
        )

    @every_protocol
    @settings(max_examples=50)
    @given(series=strategies.labels_and_scores(finite=True), beta=betas, n=grids, data=st.data())
    def test_a_grid_equals_trying_every_quantile(self, protocol, series, beta, n, data):
        options = data.draw(strategies.options(protocol))
        assert_same_choice(
            ts.best_threshold(*series, protocol, beta=beta, n_thresholds=n, **options),
            naive.best_threshold(*series, protocol, beta=beta, n_thresholds=n, **options),
        )

    @cases(
        ("protocol", "scores"),
        {"all flagged": ("event_wise", [0, 0, 1]), "unscored": ("pointwise", [0, 1, nan])},
    )
    def test_a_grid_that_earns_nothing_gives_one_of_its_own_thresholds(self, protocol, scores):
        best = ts.best_threshold(bits("001"), scores, protocol, n_thresholds=1)
        assert pick(best, "f1", "threshold") == (0, 0)

    def test_a_grid_leaves_out_unscored_samples(self):
        best = ts.best_threshold(bits("000110"), [nan, 1, 2, 3, 4, nan], n_thresholds=3)
        assert pick(best, "f1", "threshold") == (1, 3)

    @every_protocol
    @settings(max_examples=50)
    @given(series=strategies.labels_and_scores(), data=st.data())
    def test_the_threshold_reproduces_its_figures(self, protocol, series, data):
        n = data.draw(st.none() | grids if protocol in naive.EXACT_SWEEPS else grids)
        (truth, scores), options = series, data.draw(strategies.options(protocol))
        best = ts.best_threshold(truth, scores, protocol, n_thresholds=n, **options)
        for same in (scores, scores.astype(np.float64)):
            rescored = getattr(ts, protocol)(truth, same >= best["threshold"], **options)
            np.testing.assert_equal({key: best[key] for key in rescored}, rescored)

    @pytest.mark.parametrize("dtype", strategies.FLOATS)
    @pytest.mark.parametrize("options", [{}, {"k": 1}, {"k": 0.3}, {"k": 0.1, "delay": 3}], ids=str)
    @pytest.mark.parametrize("distribution", strategies.DISTRIBUTIONS)
    def test_long_series_equal_brute_force(self, distribution, options, dtype):
        truth, scores = strategies.long_series(20_011, distribution, dtype=dtype)
        scores[::97] = nan
        thresholds, f1 = naive.point_adjusted_f1s(truth, scores, **options)
        best = ts.best_threshold(truth, scores, "point_adjusted", **options)
        assert best["f1"] == close(f1.max())
        assert best["threshold"] == thresholds[f1 >= f1.max() - 1e-12][-1]

    @pytest.mark.parametrize(
        ("option", "value", "error"),
        [
            ("beta", -1, ValueError),
            ("beta", nan, ValueError),
            ("beta", inf, ValueError),
            ("beta", "2", TypeError),
            ("n_thresholds", 0, ValueError),
            ("n_thresholds", 10**7 + 1, ValueError),
            ("n_thresholds", 10**30, ValueError),
            ("n_thresholds", 2.5, (TypeError, ValueError)),
        ],
    )
    def test_bad_options_are_named(self, option, value, error):
        with pytest.raises(error, match=option):
            ts.best_threshold([0, 1], [0.1, 0.9], **{option: value})

    def test_is_documented_as_an_oracle(self):
        assert "oracle" in ts.best_threshold.__doc__


class TestCurve:
    @every_exact_sweep
    @given(series=strategies.labels_and_scores(), data=st.data())
    def test_equals_scoring_at_every_score(self, protocol, series, data):
        (truth, scores), options = series, data.draw(strategies.options(protocol))
        rows = naive.sweep(truth, scores, naive.distinct(scores), protocol, **options)
        expected = {key: [row[key] for row in rows] for key in ("threshold", "precision", "recall")}
        if protocol == "pointwise":
            normal = naive.count(~truth)
            expected["false_alarm_rate"] = [naive.ratio(row["fp"], normal) for row in rows]

        curve = ts.curve(truth, scores, protocol, **options)
        assert curve.keys() == expected.keys()
        assert_array_equal(curve["threshold"], expected["threshold"])
        for key, values in expected.items():
            assert curve[key].tolist() == close(values), key

    @pytest.mark.parametrize("distribution", strategies.DISTRIBUTIONS)
    def test_long_series_equal_brute_force(self, distribution):
        series = strategies.long_series(20_011, distribution)
        thresholds, f1 = naive.point_adjusted_f1s(*series, k=0.2)
        curve = ts.curve(*series, "point_adjusted", k=0.2)
        precision, recall = curve["precision"][::-1], curve["recall"][::-1]
        assert_array_equal(curve["threshold"][::-1], thresholds)
        np.testing.assert_allclose(2 * precision * recall, f1 * (precision + recall), rtol=1e-12)


class TestPointAdjustedArea:
    def test_worked_example(self):
        assert ts.point_adjusted_area(*map(bits, FOUR_EVENTS)) == close(0.695833, 5e-7)

    @given(strategies.labels_and_scores())
    def test_equals_trapezoids_over_the_best_f1s(self, series):
        f1 = [naive.best_threshold(*series, "point_adjusted", k=i / 10)["f1"] for i in range(11)]
        assert ts.point_adjusted_area(*series) == close((sum(f1) - (f1[0] + f1[-1]) / 2) / 10)


def assert_sweeps_equal_rescoring(truth, scores, protocol, **options):
    """Brute force with the protocol's own function, which is fast enough for long series."""
    thresholds = naive.distinct(scores)
    rows = [
        getattr(ts, protocol)(truth, scores >= threshold, **options) | {"threshold": threshold}
        for threshold in thresholds
    ]
    curve = ts.curve(truth, scores, protocol, **options)
    assert_array_equal(curve["threshold"], thresholds)
    for key in ("precision", "recall"):
        np.testing.assert_allclose(curve[key], [row[key] for row in rows], rtol=0, atol=1e-12)
    best = naive.winners(rows, "f1")[0]
    assert_same_choice(
        ts.best_threshold(truth, scores, protocol, **options), best | {"f_beta": best["f1"]}
    )


def tied_series(n, distribution="uniform", share=0.2):
    """With events at both ends and NaN; above 500 distinct scores, neighbours in rank tie."""
    truth, scores = strategies.long_series(n, distribution, share=share)
    levels, ranks = np.unique(scores, return_inverse=True)
    scores = levels[ranks - ranks % (len(levels) // 500 + 1)]
    truth[:3], truth[-3:], scores[::97] = True, True, nan
    return truth, scores


class TestLongSweeps:
    @every_exact_sweep
    @pytest.mark.parametrize(("n", "share"), [(499, 0.5), (9_001, 0.02)])
    @pytest.mark.parametrize("distribution", strategies.DISTRIBUTIONS)
    def test_every_protocol(self, protocol, distribution, n, share):
        assert_sweeps_equal_rescoring(*tied_series(n, distribution, share), protocol)

    @pytest.mark.parametrize("cardinality", ["one", "reciprocal"])
    @pytest.mark.parametrize("bias", naive.BIASES)
    @pytest.mark.parametrize("precision_bias", naive.BIASES)
    def test_every_weighting_of_ranges(self, cardinality, bias, precision_bias):
        options = {"cardinality": cardinality, "bias": bias, "precision_bias": precision_bias}
        assert_sweeps_equal_rescoring(*tied_series(1_201), "range_based", alpha=0.2, **options)

    @every_exact_sweep
    @pytest.mark.parametrize("detector", ["numenta", "skyline", "knncad"])
    def test_nab(self, nab_sample, protocol, detector):
        assert_sweeps_equal_rescoring(*nab_sample[detector], protocol)


@pytest.mark.parametrize("search", [ts.best_threshold, ts.curve])
class TestChoiceOfProtocol:
    def test_etapr_has_no_exact_sweep(self, search):
        with pytest.raises(ValueError, match="n_thresholds"):
            search([0, 1], [0.1, 0.9], "etapr")

    def test_an_unknown_name_lists_the_valid_ones(self, search):
        with pytest.raises(ValueError, match="pointwize") as error:
            search([0, 1], [0.1, 0.9], "pointwize")
        assert all(name in str(error.value) for name in naive.PROTOCOLS)

    @pytest.mark.parametrize(
        ("protocol", "option"),
        [
            *((name, "dely") for name in naive.PROTOCOLS),
            ("pointwise", "delay"),
            ("range_based", "k"),
        ],
    )
    def test_a_foreign_option_is_refused(self, search, protocol, option):
        with pytest.raises((TypeError, ValueError), match=option):
            search([0, 1], [0.1, 0.9], protocol, **{option: 1})
