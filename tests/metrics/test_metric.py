"""A metric as a value, and that every caller gives it the value of its own function."""

import copy
import pickle
from math import inf, nan

import numpy as np
import pytest
from numpy.testing import assert_equal

import tsadscore as ts
from tsadscore import metric

from ..compare.corpus import detect, truth
from ..support.helpers import bits, cases, close, digits
from ..support.own_functions import OWN, keywords, own_value

THRESHOLD, WINDOW = 0.75, 6
TRUTH, SMOOTH = truth(3), detect(1, 3)
SCORES = {"smooth": SMOOTH, "tied": SMOOTH.round(), "float32": SMOOTH.astype(np.float32)}
GAPPY = np.where(np.arange(len(TRUTH)) % 5 == 1, nan, SMOOTH)
SPREAD = [(name, options) for name in OWN for options in [{}, *OWN[name].spread]]
PAK = metric("best_point_adjusted_f1", k=0.2)


def own_values(scores, spread=SPREAD):
    return {
        f"{name} {options}": own_value(name, TRUTH, scores, THRESHOLD, WINDOW, **options)
        for name, options in spread
    }


def chosen(spread=SPREAD):
    return {f"{name} {options}": metric(name, **options) for name, options in spread}


def by_evaluate(scores, metrics):
    return ts.evaluate(TRUTH, scores, metrics=metrics, threshold=THRESHOLD, window=WINDOW)


def by_leaderboard(scores, metrics):
    options = {"metrics": metrics, "threshold": THRESHOLD, "window": WINDOW, "baseline": False}
    (row,) = ts.leaderboard({0: TRUTH}, {"a": {0: scores}}, **options).rows
    return dict(list(row.items())[2:])


def by_chance(scores, metrics):
    options = {"threshold": THRESHOLD, "window": WINDOW, "n_draws": 1}
    return {key: ts.chance(TRUTH, scores, one, **options)["value"] for key, one in metrics.items()}


every_caller = pytest.mark.parametrize("caller", [by_evaluate, by_leaderboard, by_chance])


class TestOwnFunctions:
    def test_every_name_has_one(self):
        assert sorted(OWN) == sorted(ts.METRICS), "see tests/support/own_functions.py"

    @pytest.mark.parametrize("name", OWN)
    def test_every_option_is_accepted_and_is_in_the_spread(self, name):
        defaults = keywords(name)
        assert {key for options in OWN[name].spread for key in options} == defaults.keys()
        explicit = ts.evaluate(TRUTH, GAPPY, metrics={name: metric(name, **defaults)}, threshold=1)
        assert explicit == ts.evaluate(TRUTH, GAPPY, metrics=name, threshold=1)

    @every_caller
    @pytest.mark.parametrize("kind", SCORES)
    def test_values_are_exactly_theirs(self, caller, kind):
        spread = [one for one in SPREAD if caller is not by_chance or one[0] != "n_unscored"]
        assert caller(SCORES[kind], chosen(spread)) == own_values(SCORES[kind], spread)

    @pytest.mark.parametrize("kind", [*SCORES, "gappy"])
    def test_neither_order_nor_company_changes_a_value(self, kind):
        scores, rng = SCORES.get(kind, GAPPY), np.random.default_rng(0)
        expected, metrics = own_values(scores), chosen()
        for size in [len(metrics)] * 3 + [2, 3, 10] * 20:
            keys = rng.permutation(list(metrics))[:size].tolist()
            for caller in [by_evaluate] if kind == "gappy" else [by_evaluate, by_leaderboard]:
                result = caller(scores, {key: metrics[key] for key in keys})
                assert list(result.items()) == [(key, expected[key]) for key in keys]
        for key, one in metrics.items():
            assert by_evaluate(scores, one) == {str(one): expected[key]}

    @every_caller
    def test_etapr_has_a_best_f1_on_a_grid(self, caller):
        options = {"n_thresholds": 9, "theta_p": 0.3}
        expected = ts.best_threshold(TRUTH, SMOOTH, "etapr", **options)["f1"]
        assert caller(SMOOTH, {"best": metric("best_etapr_f1", **options)}) == {"best": expected}


@pytest.mark.parametrize("name", ["roc_auc", "average_precision", "precision_at_k"])
class TestUnscored:
    def expected(self, name):
        function, is_scored = getattr(ts, name), ~np.isnan(GAPPY)
        dropped = function(TRUTH[is_scored], GAPPY[is_scored])
        last = function(TRUTH, np.where(is_scored, GAPPY, -99))
        assert dropped != last
        return {"drop": dropped, "last": last}

    @every_caller
    def test_the_option_overrules_the_caller(self, name, caller):
        metrics = {way: metric(name, unscored=way) for way in ("drop", "last")}
        assert caller(GAPPY, metrics) == close(self.expected(name))

    @every_caller
    def test_only_comparisons_put_them_last_by_default(self, name, caller):
        default = self.expected(name)["drop" if caller is by_evaluate else "last"]
        assert caller(GAPPY, {name: metric(name)}) == close({name: default})

    def test_last_is_below_minus_infinity(self, name):
        last = metric(name, unscored="last")
        assert ts.evaluate(bits("01"), [nan, -inf], metrics={"last": last}) == {"last": 1}


class TestValue:
    @cases(
        "one, text",
        {
            "plain": (metric("roc_auc"), "roc_auc"),
            "number": (PAK, "best_point_adjusted_f1(k=0.2)"),
            "default": (metric("point_adjusted_f1", k=0, delay=None), "point_adjusted_f1"),
            "two": (metric("pate", late=2, early=1), "pate(early=1, late=2)"),
        },
    )
    def test_its_text_is_its_key(self, one, text):
        assert str(one) == text
        assert list(ts.evaluate(TRUTH, SMOOTH, metrics=[one], threshold=0)) == [text]

    def test_its_parts(self):
        assert isinstance(PAK, ts.Metric)
        assert (PAK.name, PAK.options) == ("best_point_adjusted_f1", {"k": 0.2})
        assert repr(PAK) == "metric('best_point_adjusted_f1', k=0.2)"

    def test_every_copy_is_equal(self):
        for one in chosen().values():
            rebuilt = eval(repr(one)), ts.Metric(one.name, **one.options)
            for twin in (*rebuilt, pickle.loads(pickle.dumps(one)), copy.deepcopy(one)):
                assert (twin, hash(twin), str(twin)) == (one, hash(one), str(one))

    def test_different_metrics_are_unequal_and_have_different_keys(self):
        metrics = [*chosen().values(), metric(PAK.name, k=np.nextafter(0.2, 1))]
        assert len(set(metrics)) == len(set(map(str, metrics))) == len(metrics)
        assert str(PAK) != PAK

    @pytest.mark.parametrize(("k", "same"), [(1.0, 1), (0.5, np.float32(0.5)), (0, -0.0)])
    def test_the_type_of_a_number_does_not_matter(self, k, same):
        first, second = (metric(PAK.name, k=value, delay=np.int8(2)) for value in (k, same))
        assert (first, hash(first), str(first)) == (second, hash(second), str(second))

    def test_it_is_immutable(self):
        PAK.options["k"] = 0.5
        assert PAK.options == {"k": 0.2}
        for attribute in ("name", "options", "k"):
            with pytest.raises(AttributeError):
                setattr(PAK, attribute, 1)

    @pytest.mark.parametrize(
        ("name", "options", "error", "words"),
        [
            ("roc_auk", {}, ValueError, "roc_auk.*roc_auc"),
            (5, {}, TypeError, "name"),
            (PAK.name, {"k": 20}, ValueError, "k.*20"),
            (PAK.name, {"k": nan}, ValueError, "k"),
            (PAK.name, {"k": "0.2"}, TypeError, "k"),
            (PAK.name, {"kk": 0.2}, (TypeError, ValueError), "kk"),
            (PAK.name, {"delay": -1}, ValueError, "delay.*-1"),
            (PAK.name, {"delay": 1.5}, (TypeError, ValueError), "delay"),
            (PAK.name, {"beta": -1}, ValueError, "beta"),
            (PAK.name, {"n_thresholds": 0}, ValueError, "n_thresholds"),
            (PAK.name, {"k": 0.2, "weight": "log"}, ValueError, "weight"),
            ("pointwise_f1", {"beta": 2}, (TypeError, ValueError), "beta"),
            ("best_etapr_f1", {}, ValueError, "n_thresholds"),
            ("range_based_f1", {"bias": "left"}, ValueError, "bias.*front"),
            ("roc_auc", {"max_fpr": 0}, ValueError, "max_fpr"),
            ("roc_auc", {"unscored": "first"}, ValueError, "unscored.*last"),
            ("roc_auc", {"sample_weight": [1, 2]}, (TypeError, ValueError), "sample_weight"),
            ("precision_at_k", {"k": 0}, ValueError, "k"),
            ("vus_pr", {"window": 100_001}, ValueError, "window.*100001"),
            ("pate", {"splits": 0}, ValueError, "splits"),
            ("tsb_ad.VUS-PR", {"thre": 1}, ValueError, "thre"),
            ("tsb_ad.AUC-PR", {"slidingWindow": 5}, TypeError, "no option 'slidingWindow'"),
            ("tsb_ad.PA-F1", {"thre": 9}, TypeError, "no option 'thre'"),
            ("false_alarm_rate", {"k": 1}, (TypeError, ValueError), "k"),
        ],
    )
    def test_bad_options_are_named_at_once(self, name, options, error, words):
        with pytest.raises(error, match=words):
            metric(name, **options)


class TestDictsAndFunctions:
    def test_the_keys_are_the_results_in_their_order(self):
        metrics = {"PA%K": PAK, "mine": np.dot, "roc_auc": "tsb_ad.VUS-PR", "again": PAK}
        pak = ts.best_threshold(TRUTH, SMOOTH, "point_adjusted", k=0.2)["f1"]
        values = [pak, TRUTH @ SMOOTH, ts.tsb_ad.get_metrics(SMOOTH, TRUTH)["VUS-PR"], pak]
        result = ts.evaluate(TRUTH, SMOOTH, metrics=metrics)
        assert (list(result), list(result.values())) == (list(metrics), close(values))

    @pytest.mark.parametrize("caller", [by_evaluate, by_leaderboard])
    @pytest.mark.parametrize("value", [0.5, None, True, {"k": 0.2}, ["roc_auc"]], ids=repr)
    def test_a_value_of_another_kind_is_refused(self, caller, value):
        with pytest.raises(TypeError, match=r"metrics\['roc_auc'\]"):
            caller(SMOOTH, {"roc_auc": value})

    def test_keys_are_text(self):
        with pytest.raises(TypeError, match="keys of metrics"):
            by_evaluate(SMOOTH, {1: "roc_auc"})

    @every_caller
    def test_a_function_gets_labels_and_scores_with_their_gaps(self, caller):
        seen = []
        result = caller(GAPPY, {"mine": lambda *series: seen.append(series) or np.float32(-2.5)})
        assert_equal(seen[0], (TRUTH, GAPPY))
        assert (result, type(result["mine"])) == ({"mine": -2.5}, float)

    @every_caller
    def test_a_function_that_overwrites_its_arguments_harms_nothing(self, caller):
        def overwrite(labels, scores):
            labels[:], scores[:] = 0, 0
            return 0

        scores = SMOOTH.copy()
        result = caller(scores, {"first": overwrite, "mine": ts.roc_auc, "theirs": "roc_auc"})
        assert result["mine"] == result["theirs"] == ts.roc_auc(truth(3), SMOOTH)
        assert_equal((TRUTH, scores), (truth(3), SMOOTH))

    @every_caller
    @pytest.mark.parametrize("result", [None, "0.5", {"f1": 0.5}, np.ones(2)], ids=repr)
    def test_a_function_must_give_a_number(self, caller, result):
        with pytest.raises(TypeError, match="the result of"):
            caller(SMOOTH, {"mine": lambda labels, scores: result})

    @pytest.mark.parametrize("caller", [by_evaluate, by_chance])
    def test_its_exception_comes_through(self, caller):
        with pytest.raises(ZeroDivisionError):
            caller(SMOOTH, {"mine": lambda labels, scores: 1 / 0})

    def test_it_is_called_for_each_series(self):
        scores = {"a": digits("12"), "b": digits("34")}
        result = ts.evaluate({"a": [0, 1], "b": [1, 0]}, scores, metrics={"dot": np.dot})
        assert result == {"a": {"dot": 2}, "b": {"dot": 3}}

    def test_chance_draws_the_same_for_a_function_as_for_its_name(self):
        weak = detect(0.2, 3)
        assert ts.chance(TRUTH, weak, ts.roc_auc) == ts.chance(TRUTH, weak, "roc_auc")

    def test_chance_keeps_negative_values(self):
        weak = detect(0.2, 3)
        plain = ts.chance(TRUTH, weak, "roc_auc")
        lowered = ts.chance(TRUTH, weak, lambda *series: ts.roc_auc(*series) - 5)
        assert lowered == close({key: x - 5 * (key != "p_value") for key, x in plain.items()})
