"""Several series at a threshold: one threshold for each, and one result for all."""

from math import nan, sqrt

import numpy as np
import pandas as pd
import pytest

import tsadscore as ts

from ..support import naive, naive_benchmarks, strategies
from ..support.helpers import bits, cases, close, every_protocol
from ..support.own_functions import PATE, PROTOCOL_SPREADS


def corpus(seed):
    """Series with events, and healthy ones. In each kind, one raises no alarm."""
    series = {f"faulty {i}": strategies.seeded_series(4 * seed + i) for i in range(4)}
    rng = np.random.default_rng(seed)
    series["missed"] = bits("00111000"), np.zeros(8)
    series["noisy"] = np.zeros(40, bool), np.where(rng.random(40) < 0.1, nan, rng.random(40))
    series["quiet"] = np.zeros(25, bool), np.zeros(25)
    series["all anomalous"] = np.ones(9, bool), rng.random(9)
    return tuple({name: pair[side] for name, pair in series.items()} for side in (0, 1))


LABELS, SCORES = corpus(0)
THRESHOLDS = {name: 0.8 - 0.07 * i for i, name in enumerate(sorted(LABELS))}
TABLE = pd.concat(
    [pd.DataFrame({"host": name, "label": LABELS[name], "score": SCORES[name]}) for name in LABELS],
    ignore_index=True,
)


def totals(protocol, truth, pred, **options):
    """The numerator and denominator of precision, and those of recall."""
    report = naive.PROTOCOLS[protocol](truth, pred, **options)
    runs, n_events = list(naive.events(pred)), len(list(naive.events(truth)))
    if protocol in ("pointwise", "point_adjusted", "balanced_point_adjusted"):
        return report["tp"], report["tp"] + report["fp"], report["tp"], report["tp"] + report["fn"]
    if protocol in ("segment_wise", "event_wise"):
        hits = report["n_detected"]
        return hits, hits + sum(not truth[run].any() for run in runs), hits, n_events
    if protocol == "affiliation":  # without events, the whole series is a zone that earns nothing
        alarms = naive.count(~np.isnan(report["event_precision"])) if n_events else int(pred.any())
    else:
        alarms = {
            "composite": naive.count(pred),
            "range_based": len(runs),
            "etapr": sum(sqrt(run.stop - run.start) for run in runs),
        }[protocol]
    precision, recall = np.nan_to_num([report["precision"], report["recall"]])
    return precision * alarms, alarms, recall * n_events, n_events


def false_alarm_rate(pairs):
    return np.concatenate([pred[~truth] for truth, pred in pairs]).mean()


def flagged(labels, scores, threshold):
    thresholds = threshold if isinstance(threshold, dict) else dict.fromkeys(labels, threshold)
    return [(labels[name], scores[name] >= thresholds[name]) for name in labels]


@pytest.mark.parametrize(("seed", "threshold"), [(0, 0.3), (1, 0.6), (2, 0.8), (3, THRESHOLDS)])
class TestSumsByHand:
    @every_protocol
    def test_protocols(self, protocol, seed, threshold):
        pairs, metrics, expected = flagged(*corpus(seed), threshold), {}, {}
        for options in [{}, *PROTOCOL_SPREADS[protocol]]:
            each = [totals(protocol, *pair, **options) for pair in pairs]
            earned, alarms, found, anomalies = np.sum(each, axis=0)
            spared = 1 - false_alarm_rate(pairs) if protocol == "event_wise" else 1
            for rate, value in naive.rates(spared * earned / alarms, found / anomalies).items():
                one = ts.metric(f"{protocol}_{rate}", **options)
                metrics[str(one)], expected[str(one)] = one, value
        for order in (metrics, dict(sorted(metrics.items()))):
            result = ts.evaluate(*corpus(seed), metrics=order, threshold=threshold, pooled=True)
            assert result == close(expected)

    @pytest.mark.parametrize("options", [{}, *PATE], ids=str)
    def test_pate_f1(self, options, seed, threshold):
        pairs, f1s = flagged(*corpus(seed), threshold), []
        alarms = sum(naive.count(pred) for _, pred in pairs)
        for sizes in naive_benchmarks.buffer_sizes(**options):
            each = [naive_benchmarks.pate_credit_and_cost(*pair, *sizes) for pair in pairs]
            credit, cost = np.sum(each, axis=0)
            f1s.append(naive.f_beta(credit / alarms, credit / (credit + cost)))
        metrics = {"f1": ts.metric("pate_f1", **options)}
        result = ts.evaluate(*corpus(seed), metrics=metrics, threshold=threshold, pooled=True)
        assert result == close({"f1": naive.mean(f1s)})

    def test_false_alarms_and_unscored_samples(self, seed, threshold):
        labels, scores = corpus(seed)
        expected = {
            "false_alarm_rate": false_alarm_rate(flagged(labels, scores, threshold)),
            "n_unscored": naive.count(np.isnan(scores["noisy"])),
        }
        result = ts.evaluate(labels, scores, metrics=[*expected], threshold=threshold, pooled=True)
        assert result == close(expected)


class TestPooled:
    at_a_threshold = tuple(
        [f"{name}_{rate}" for name in naive.PROTOCOLS for rate in ("precision", "recall", "f1")]
        + ["pate_f1", "false_alarm_rate", "n_unscored"]
    )

    def test_it_is_not_the_mean_over_series(self):
        labels, scores = {"a": bits("1111"), "b": bits("10")}, {"a": [1, 1, 1, 1], "b": [0, 1]}
        assert ts.evaluate(labels, scores, threshold=1, pooled=True)["pointwise_f1"] == 0.8

    @pytest.mark.parametrize("name", [name for name in LABELS if LABELS[name].any()])
    def test_one_series_keeps_its_values(self, name):
        options = {"metrics": self.at_a_threshold, "threshold": 0.5}
        expected = close(ts.evaluate(LABELS[name], SCORES[name], **options))
        assert ts.evaluate(LABELS[name], SCORES[name], pooled=True, **options) == expected

    def test_the_default_is_the_usual_metrics_at_a_threshold(self):
        usual = [n for n in ts.evaluate([0, 1], [0, 1], threshold=1) if n in self.at_a_threshold]
        expected = ts.evaluate(LABELS, SCORES, metrics=usual, threshold=0.5, pooled=True)
        assert ts.evaluate(LABELS, SCORES, threshold=0.5, pooled=True) == expected

    def test_every_other_metric_is_refused(self):
        for name in sorted(set(ts.METRICS) - set(self.at_a_threshold)):
            with pytest.raises(ValueError, match=f"pooled.*{name}"):
                ts.evaluate(LABELS, SCORES, metrics=["pate_f1", name], threshold=0.5, pooled=True)

    @cases(
        "options, error, words",
        {
            "no threshold": ({"threshold": None}, ValueError, "threshold"),
            "function": ({"metrics": {"mine": np.dot}}, ValueError, "mine.*pooled"),
            "not a flag": ({"pooled": "yes"}, TypeError, "pooled"),
        },
    )
    def test_bad_options_are_named(self, options, error, words):
        with pytest.raises(error, match=words):
            ts.evaluate(LABELS, SCORES, **{"threshold": 0.5, "pooled": True} | options)

    def test_healthy_series_alone_have_false_alarms_and_no_recall(self):
        labels, scores = {"a": [0, 0], "b": [0, 0]}, {"a": [0, 1], "b": [0, 0]}
        result = ts.evaluate(labels, scores, metrics=self.at_a_threshold, threshold=1, pooled=True)
        expected = {name: 0 if name.endswith("precision") else nan for name in result}
        assert result == close(expected | {"false_alarm_rate": 0.25, "n_unscored": 0})

    @pytest.mark.parametrize("threshold", [0.5, THRESHOLDS], ids=["one", "by series"])
    def test_a_long_table_is_pooled_over_its_groups(self, threshold):
        options = {"threshold": threshold, "pooled": True}
        result = ts.evaluate(TABLE.label, TABLE.score, by=TABLE.host, **options)
        assert result == close(ts.evaluate(LABELS, SCORES, **options))

    @pytest.mark.parametrize("container", [dict, pd.DataFrame])
    @pytest.mark.parametrize("by", [None, TABLE.host], ids=["one series", "long table"])
    def test_rival_detectors_get_a_result_each(self, container, by):
        rivals = {"a": TABLE.score, "b": 1 - TABLE.score}
        options = {"threshold": 0.5, "pooled": True, "by": by}
        expected = {name: ts.evaluate(TABLE.label, rivals[name], **options) for name in rivals}
        assert ts.evaluate(TABLE.label, container(rivals), **options) == expected


class TestThresholdsBySeries:
    @pytest.mark.parametrize("container", [dict, pd.Series])
    @pytest.mark.parametrize("is_long", [False, True], ids=["dicts", "long table"])
    @pytest.mark.parametrize(
        ("function", "options"),
        [(ts.evaluate, {}), (ts.chance, {"metric": "composite_f1", "n_draws": 5})],
        ids=["evaluate", "chance"],
    )
    def test_each_series_is_flagged_at_its_own(self, function, options, is_long, container):
        series, by = (
            ((TABLE.label, TABLE.score), TABLE.host) if is_long else ((LABELS, SCORES), None)
        )
        result = function(*series, threshold=container(THRESHOLDS), by=by, **options)
        assert result.keys() == LABELS.keys()
        for name, threshold in THRESHOLDS.items():
            alone = function(LABELS[name], SCORES[name], threshold=threshold, **options)
            assert result[name] == close(alone, 0)

    @pytest.mark.parametrize("keys", [["host"], ["host", "site"]], ids=str)
    def test_they_may_come_from_groupby(self, keys):
        table = TABLE.assign(site=TABLE.index % 2)
        by = table[keys[0]] if len(keys) == 1 else [table[key] for key in keys]
        medians = table.groupby(keys).score.median()
        result = ts.evaluate(table.label, table.score, threshold=medians, by=by)
        for key, rows in table.groupby(by):
            assert result[key] == close(ts.evaluate(rows.label, rows.score, threshold=medians[key]))

    @pytest.mark.parametrize("pooled", [False, True])
    @cases(
        "threshold, error, words",
        {
            "missing": ({n: 0.5 for n in LABELS if n != "noisy"}, ValueError, "noisy.*threshold"),
            "NaN": (THRESHOLDS | {"noisy": nan}, ValueError, r"threshold\['noisy'\]"),
            "text": (THRESHOLDS | {"noisy": "0.5"}, TypeError, r"threshold\['noisy'\]"),
        },
    )
    def test_a_bad_entry_is_named(self, threshold, error, words, pooled):
        with pytest.raises(error, match=words):
            ts.evaluate(LABELS, SCORES, threshold=threshold, pooled=pooled)

    def test_one_series_needs_a_number(self):
        with pytest.raises(TypeError, match=r"threshold.*one series"):
            ts.evaluate([0, 1], [0, 1], threshold={"a": 0.5})

    def test_rival_detectors_may_have_one_each_pooled_or_not(self):
        rivals, thresholds = {"a": [1, 2, 3], "b": [10, 30, 20]}, {"a": 2, "b": 30}
        options = {"metrics": "pointwise_precision", "threshold": thresholds}
        expected = {"a": {"pointwise_precision": 0.5}, "b": {"pointwise_precision": 1}}
        assert ts.evaluate([0, 1, 0], rivals, **options) == expected
        assert ts.evaluate([0, 1, 0], rivals, pooled=True, **options) == expected
