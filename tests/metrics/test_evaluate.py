"""``evaluate``, and the invariants that every name in ``METRICS`` must keep.

That containers and dtypes change no metric is checked with the other input rules.
"""

import re
from math import inf, isnan, nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_equal

import tsadscore as ts

from ..support import naive, strategies
from ..support.helpers import bits, close
from ..support.own_functions import ON_A_LINEAR_GRID, OWN, own_value

RATES = ("precision", "recall", "f1")
COUNTS = {"n_unscored"}
DEFAULT_PROTOCOLS = set(naive.EXACT_SWEEPS) - {"segment_wise", "balanced_point_adjusted"}
ALWAYS = {"roc_auc", "average_precision", "vus_roc", "vus_pr", "n_unscored"}

any_series = strategies.two_classes() | strategies.labels_and_scores()
thresholds = st.sampled_from([-inf, -1.0, 0.0, 0.5, 0.75, 1.0, 3.0, inf])


def every_metric(truth, scores, threshold, window=4, metrics=ts.METRICS):
    return ts.evaluate(truth, scores, metrics=metrics, threshold=threshold, window=window)


def one_by_one(truth, scores, threshold, window):
    """Every metric from its own function. A new name fails the comparison until it has one."""
    return {name: own_value(name, truth, scores, threshold, window) for name in OWN}


class TestInvariants:
    @given(any_series, thresholds, strategies.buffers())
    def test_equals_the_single_functions(self, series, threshold, window):
        arguments = (*series, threshold, window)
        assert every_metric(*arguments) == close(one_by_one(*arguments))

    @pytest.mark.parametrize("dtype", strategies.FLOATS)
    @pytest.mark.parametrize("distribution", strategies.DISTRIBUTIONS)
    def test_long_series_equal_the_single_functions(self, distribution, dtype):
        truth, scores = strategies.long_series(20_011, distribution, dtype=dtype)
        scores[::97] = nan
        arguments = (truth, scores, float(np.nanquantile(scores, 0.9)), 30)
        assert every_metric(*arguments) == close(one_by_one(*arguments))

    @given(any_series, thresholds)
    def test_a_value_does_not_depend_on_what_else_is_asked_for(self, series, threshold):
        for name, value in every_metric(*series, threshold).items():
            alone = ts.evaluate(*series, metrics=name, threshold=threshold, window=4)
            assert alone == close({name: value})

    @given(any_series, thresholds, strategies.buffers())
    def test_values_are_within_range(self, series, threshold, window):
        for name, value in every_metric(*series, threshold, window).items():
            assert isnan(value) or 0 <= value <= (len(series[0]) if name in COUNTS else 1), name

    @given(strategies.two_classes(finite=True), st.data())
    def test_values_are_defined_with_both_classes_and_an_alarm(self, series, data):
        values = every_metric(*series, data.draw(st.sampled_from(naive.distinct(series[1]))))
        assert [name for name in ts.METRICS if isnan(values[name])] == []

    @given(any_series, thresholds, st.data())
    def test_a_strictly_increasing_transform_changes_nothing(self, series, threshold, data):
        truth, scores = series
        old = naive.distinct(np.r_[scores, threshold])
        new = st.lists(
            st.floats(allow_nan=False), min_size=len(old), max_size=len(old), unique=True
        )
        transform = dict(zip(old, sorted(data.draw(new), reverse=True), strict=True))
        transformed = [transform.get(score, nan) for score in scores.tolist()]
        by_rank = [name for name in ts.METRICS if name not in ON_A_LINEAR_GRID]
        assert_equal(
            every_metric(truth, transformed, transform[threshold], metrics=by_rank),
            every_metric(truth, scores, threshold, metrics=by_rank),
        )

    @given(strategies.two_classes(), strategies.buffers())
    def test_the_labels_as_scores_are_perfect(self, series, window):
        truth, _ = series
        perfect = {name: 0 if name in COUNTS else 1 for name in ts.METRICS}
        perfect["false_alarm_rate"] = 0
        perfect["tsb_ad.Standard-F1"] = 2 / (2 + 1e-5)  # the benchmark pads its denominator
        assert every_metric(truth, truth, 1, window) == close(perfect)

    def test_empty_series_are_undefined(self):
        undefined = {name: 0 if name in COUNTS else nan for name in ts.METRICS}
        assert every_metric([], [], 0.5) == close(undefined)

    def test_the_result_type_lists_the_default_names(self):
        defaults = ts.evaluate([0, 1], [0, 1]) | ts.evaluate([0, 1], [0, 1], threshold=1)
        # A threshold rule adds the threshold that it chose.
        assert sorted(ts.results.Evaluation.__annotations__) == sorted([*defaults, "threshold"])


class TestChoiceOfMetrics:
    series = strategies.long_series(1_127)

    @pytest.mark.parametrize(
        ("options", "names"),
        [
            ({}, {f"best_{name}_f1" for name in DEFAULT_PROTOCOLS}),
            ({"threshold": 0}, {f"{name}_{r}" for name in DEFAULT_PROTOCOLS for r in RATES}),
        ],
        ids=["best", "at a threshold"],
    )
    def test_defaults(self, options, names):
        everything = every_metric(*self.series, threshold=0, window=100)
        expected = {name: everything[name] for name in ALWAYS | names}
        assert ts.evaluate(*self.series, **options) == close(expected)

    @pytest.mark.parametrize("container", [list, tuple, iter])
    def test_names_come_back_in_the_order_given(self, container):
        names = ["n_unscored", "vus_pr", "best_composite_f1", "roc_auc"]
        assert list(ts.evaluate(*self.series, metrics=container(names))) == names

    @pytest.mark.parametrize(
        ("typed", "meant"),
        [
            ("vus_rock", "vus_roc"),
            ("auc_roc", "roc_auc"),
            ("VUS-PR", "vus_pr"),
            ("PA-F1", "tsb_ad.PA-F1"),
            ("best_point_adjust_f1", "best_point_adjusted_f1"),
        ],
    )
    def test_an_unknown_name_suggests_the_nearest_ones(self, typed, meant):
        with pytest.raises(ValueError, match=typed) as error:
            ts.evaluate(*self.series, metrics=["pate", typed])
        suggested = set(re.findall(r"\w[\w.-]*\w", str(error.value))) & set(ts.METRICS)
        assert meant in suggested
        assert len(suggested) <= 5

    @pytest.mark.parametrize(
        ("options", "error", "words"),
        [
            ({"metrics": []}, ValueError, "metrics"),
            ({"metrics": 5}, TypeError, "metrics"),
            ({"metrics": [ts.roc_auc]}, (TypeError, ValueError), "metrics"),
            ({"metrics": ["composite_f1"]}, ValueError, "threshold.*composite_f1"),
            ({"threshold": nan}, ValueError, "threshold"),
            ({"threshold": "0.5"}, TypeError, "threshold"),
            ({"window": -1}, ValueError, "window.*-1"),
            ({"window": 100_001}, ValueError, "window.*100001"),
        ],
    )
    def test_bad_options_are_named(self, options, error, words):
        with pytest.raises(error, match=words):
            ts.evaluate(*self.series, **options)


def test_unscored_samples_are_counted_left_out_of_rankings_and_never_flagged():
    expected = {
        "n_unscored": 2,
        "roc_auc": 1,
        "best_point_adjusted_f1": 2 / 3,
        "pointwise_recall": 0.5,
    }
    values = ts.evaluate(bits("0101"), [nan, 0.9, 0.1, nan], metrics=[*expected], threshold=-inf)
    assert values == close(expected)


@pytest.mark.parametrize(("dtype", "recall"), [(np.float32, 1), (np.float64, 0)])
def test_the_threshold_is_rounded_to_the_scores_dtype(dtype, recall):
    scores = np.float32([0.1, 0.7]).astype(dtype)  # as a float32, 0.7 rounds down
    assert ts.evaluate([0, 1], scores, threshold=0.7)["pointwise_recall"] == recall
