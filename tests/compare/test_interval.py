"""`interval` and `difference`, beside a plain jackknife."""

import signal
import time
from functools import partial
from math import isnan, nan

import numpy as np
import pytest

import tsadscore as ts
from tsadscore.thresholds import Quantile

from ..support import naive_intervals as naive
from ..support.helpers import bits, cases, close, pick
from .test_running import posix_only, script

OPTIONS = {"threshold": 1.0, "window": 4}
REFUSED = ["best_range_based_f1", "tsb_ad.R-based-F1", "n_unscored"]
ACCEPTED = [name for name in ts.METRICS if name not in REFUSED]
LEVELS = (0.5, 0.95, 0.999)


def series(n_events, seed=0, skills=(2, 1)):
    """Labels, then each detector's scores. Events differ in length and in difficulty."""
    rng = np.random.default_rng([n_events, seed])
    lengths = rng.integers(1, np.resize([30, 9], 2 * n_events + 1))
    runs = np.repeat(np.arange(len(lengths)), lengths)
    labels = runs % 2 == 1
    ease = labels * rng.uniform(0.3, 1.7, len(lengths))[runs]
    return labels, *(rng.normal(size=len(labels)) + skill * ease for skill in skills)


def measure(metric, **options):
    return lambda *pair: ts.evaluate(*pair, metrics={"it": metric}, **OPTIONS | options)["it"]


def assert_as_naive(metric, labels, a, b, level=0.95):
    options = OPTIONS | {"level": level}
    expected = naive.interval(measure(metric), labels, a, level)
    assert ts.interval(labels, a, metric, **options) == close(expected, 1e-8)
    expected = naive.difference(measure(metric), labels, a, b, level)
    assert ts.difference(labels, a, b, metric, **options) == close(expected, 1e-8)


@pytest.mark.parametrize("metric", [*ACCEPTED, ts.metric("best_point_adjusted_f1", k=0.5)], ids=str)
def test_every_metric_follows_the_method_and_has_the_value_of_evaluate(metric):
    labels, a, b = series(23, skills=(1.5, 0.5))
    assert_as_naive(metric, labels, a, b)
    assert ts.interval(labels, a, metric, **OPTIONS)["value"] == measure(metric)(labels, a)


@pytest.mark.parametrize("n_events", [2, 3, 7, 19, 20, 21, 39, 300])
@pytest.mark.parametrize("level", LEVELS)
def test_any_number_of_events(n_events, level):
    assert_as_naive("roc_auc", *series(n_events), level)


@pytest.mark.parametrize("n_events", [2, 8, 40])
@pytest.mark.parametrize("metric", ["pointwise_f1", "point_adjusted_f1", "event_wise_recall"])
def test_a_detector_that_has_earned_nothing(metric, n_events):
    labels, a, b = series(n_events)
    blind = np.where(labels, 0, a)
    for rival in (b, np.zeros(len(labels))):
        assert_as_naive(metric, labels, blind, rival)


def test_float32_scores():
    labels, a, b = series(12)
    assert_as_naive("average_precision", labels, np.float32(a), np.float32(b))


@pytest.mark.parametrize("text", ["10101010101", "1100100011101", "0010110100"])
def test_events_at_the_ends_or_one_row_apart_stay_apart(text):
    labels, seen = bits(text), []
    ts.interval(labels, labels, lambda y, _: seen.append(len(naive.events(y))) or 0.5)
    n_events = len(naive.events(labels))
    assert seen == [n_events] + [n_events - 1] * n_events + [n_events]  # the longest one missed


def test_nan_scores_rank_last():
    labels, a, b = series(12)
    blank, last = (np.where(b > 1, filler, a) for filler in (nan, -99))
    assert ts.interval(labels, blank, "roc_auc") == close(ts.interval(labels, last, "roc_auc"))
    expected = ts.difference(labels, last, b, "roc_auc")
    assert ts.difference(labels, blank, b, "roc_auc") == close(expected)


def test_the_threshold_of_a_rule_is_held_fixed():
    labels, a, _ = series(12)
    expected = naive.interval(measure("pointwise_f1", threshold=Quantile(0.8).fit(a)), labels, a)
    assert ts.interval(labels, a, "pointwise_f1", threshold=Quantile(0.8)) == close(expected, 1e-8)


class TestInterval:
    @pytest.mark.parametrize("n_events", [2, 10, 100])
    def test_catching_all_events_or_none_leaves_room_for_the_next(self, n_events):
        (labels,), kept = series(n_events, skills=()), naive.kept_share(0.95, n_events)
        on = partial(ts.interval, labels, labels, "event_wise_recall")
        assert pick(on(threshold=1), "value", "low", "high") == close((1, kept, 1))
        missed = max(1 - naive.LUCKY_CATCHES / n_events, 0)
        assert pick(on(threshold=2), "value", "low", "high") == close((0, 0, 1 - missed * kept))

    def test_without_a_catch_point_adjusted_precision_could_be_anything(self):
        (labels,) = series(40, skills=())
        result = ts.interval(labels, ~labels, "point_adjusted_precision", threshold=1)
        assert pick(result, "value", "low", "high") == (0, 0, 1)

    def test_a_higher_level_holds_a_lower_one(self):
        for seed in range(30):
            labels, a, _ = series(2 + seed, seed)
            results = [ts.interval(labels, a, "average_precision", level=x) for x in LEVELS]
            lows, highs = ([result[end] for result in results] for end in ("low", "high"))
            ends = [0, *lows[::-1], results[0]["value"], *highs, 1]
            assert ends == sorted(ends)

    def test_more_rows_of_the_same_events_are_no_more_evidence(self):
        labels, a, _ = series(8)
        short, long = (ts.interval(labels.repeat(n), a.repeat(n), "roc_auc") for n in (2, 200))
        assert long == close(short)

    def test_alarms_in_one_block_only_still_give_an_interval(self):
        labels = bits("0100" * 8)
        result = ts.interval(labels, np.arange(32) == 1, "pointwise_precision", threshold=1)
        assert 0 <= result["low"] < 0.5 < result["high"] == result["value"] == 1


class TestFewerThanTwoEvents:
    SCORES = (0.1, 0.9, 0.3, 0.4)

    def test_one_event_rules_nothing_out(self):
        result = ts.interval(bits("0110"), self.SCORES, "roc_auc")
        assert result == {"value": 0.75, "low": 0, "high": 1, "n_events": 1}
        result = ts.difference(bits("0110"), self.SCORES, np.zeros(4), "roc_auc")
        assert result == {"value": 0.25, "low": -1, "high": 1, "p_value": 1}

    @pytest.mark.parametrize("n", [0, 4])
    def test_no_event_has_no_value(self, n):
        labels, scores = np.zeros(n), self.SCORES[:n]
        result = ts.interval(labels, scores, "roc_auc")
        assert result == close({"value": nan, "low": 0, "high": 1, "n_events": 0})
        result = ts.difference(labels, scores, scores, "roc_auc")
        assert result == close({"value": nan, "low": -1, "high": 1, "p_value": nan})


def contests():
    """Rivals that are equal, unequal, the same, and the best against the worst."""
    for n_events in (2, 3, 5, 6, 7, 12, 40):
        labels, good, weak, twin = series(n_events, skills=(3, 1, 1))
        for a, b in [(good, weak), (weak, twin), (weak, weak), (labels, ~labels), (labels, weak)]:
            for metric in ("roc_auc", "event_wise_recall"):
                yield partial(ts.difference, labels, metric=metric, threshold=1), a, b


class TestDifference:
    def test_swapping_the_detectors_flips_the_sign(self):
        for compare, a, b in contests():
            value, low, high, p_value = pick(compare(a, b), "value", "low", "high", "p_value")
            flipped = {"value": -value, "low": -high, "high": -low, "p_value": p_value}
            assert compare(b, a) == close(flipped)

    @pytest.mark.parametrize("level", LEVELS)
    def test_the_p_value_is_small_just_when_the_interval_leaves_zero_out(self, level):
        for compare, a, b in contests():
            result = compare(a, b, level=level)
            assert -1 <= result["low"] <= result["value"] <= result["high"] <= 1
            assert (result["p_value"] < 1 - level) != (result["low"] <= 0 <= result["high"])
            assert 0 < result["p_value"] == compare(a, b)["p_value"] <= 1

    def test_the_same_scores_may_still_differ_on_the_next_event(self):
        labels, a, _ = series(10)
        room = 1 - naive.kept_share(0.95, 10)
        expected = {"value": 0, "low": -room, "high": room, "p_value": 1}
        assert ts.difference(labels, a, a, "roc_auc") == close(expected)

    @pytest.mark.parametrize("n_events", range(2, 9))
    def test_six_events_are_the_fewest_that_tell_detectors_apart(self, n_events):
        (labels,) = series(n_events, skills=())
        result = ts.difference(labels, labels, ~labels, "roc_auc")
        assert (result["p_value"] < 0.05) == (n_events >= 6)

    def test_each_detector_may_have_its_own_threshold(self):
        labels, a, b = series(10)
        expected = ts.difference(labels, a, b, "composite_f1", threshold=1)
        assert ts.difference(labels, a, 4 * b, "composite_f1", threshold=(1, 4)) == expected

    @cases(
        "options",
        {"three": {"threshold": (1, 2, 3)}, "one array": {"calibration": np.zeros(2)}},
    )
    def test_pairs_must_be_pairs(self, options):
        with pytest.raises(TypeError, match="pair"):
            ts.difference(*series(3), "pointwise_f1", **{"threshold": Quantile(0.5)} | options)

    def test_several_series(self):
        hosts = {"web": series(7), "db": series(9)}
        expected = {key: ts.difference(*inputs, "roc_auc") for key, inputs in hosts.items()}
        by_host = [{key: inputs[i] for key, inputs in hosts.items()} for i in range(3)]
        assert ts.difference(*by_host, "roc_auc") == expected


@cases(
    "call",
    {
        "interval": partial(ts.interval, *series(9)[:2]),
        "difference": partial(ts.difference, *series(9)),
    },
)
class TestBoth:
    def test_a_function_gives_what_its_name_does(self, call):
        assert call(ts.roc_auc) == close(call("roc_auc"))

    def test_a_function_that_has_no_value(self, call):
        result = call(lambda labels, scores: nan)
        assert isnan(result["value"])
        assert result["high"] == 1

    @pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
    def test_what_a_function_raises_comes_through(self, call, error):
        def fail_on_a_part(labels, scores):
            if len(naive.events(labels)) < 9:
                raise error
            return 0.5

        with pytest.raises(error):
            call(fail_on_a_part)

    @cases(
        "metric, words",
        {
            "does not settle": ("best_range_based_f1", "Use range_based_f1"),
            "nor with options": (ts.metric("best_range_based_f1", alpha=0.5), "settle"),
            "nor in TSB-AD": ("tsb_ad.R-based-F1", "settle"),
            "a count": ("n_unscored", "n_unscored"),
            "unknown": ("auc_rock", "auc_rock"),
            "no threshold": ("pointwise_f1", "threshold"),
            "above 1": (lambda labels, scores: 1.5, "between 0 and 1"),
            "below 0": (lambda labels, scores: -0.1, "between 0 and 1"),
        },
    )
    def test_refused_metrics(self, call, metric, words):
        with pytest.raises(ValueError, match=words):
            call(metric)

    @pytest.mark.parametrize("level", [0, 1, 95, -0.5, nan])
    def test_refused_levels(self, call, level):
        with pytest.raises(ValueError, match="level"):
            call("roc_auc", level=level)

    @pytest.mark.parametrize("level", [5e-324, 1 - 2**-53])
    def test_extreme_levels(self, call, level):
        result = call("roc_auc", level=level)
        assert result["low"] <= result["value"] <= result["high"]


@posix_only
@pytest.mark.parametrize("call", ["interval(labels, scores", "difference(labels, scores, scores"])
def test_ctrl_c_waits_for_one_scoring_not_for_all(call):
    body = f"""
import time
labels, scores = np.tile(labels, 5), np.random.default_rng(0).random(1_000_000)
metric, start = "best_affiliation_f1", time.perf_counter()
ts.evaluate(labels, scores, metrics=metric)
print(time.perf_counter() - start)
try:
    ts.{call}, metric)
except KeyboardInterrupt:
    print("stopped")
"""
    with script(body) as process:
        one_scoring = float(process.stdout.readline())
        time.sleep(one_scoring / 2)
        process.send_signal(signal.SIGINT)
        sent = time.perf_counter()
        assert process.stdout.readline() == "stopped\n"
        assert time.perf_counter() - sent < 10 * one_scoring
