"""Real detectors on real data, against scikit-learn, brute force and published figures."""

from math import nan

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

import tsadscore as ts
from tsadscore import telemetry as tel

from ..support import naive
from ..support.helpers import close, pick


def pairs(nab, *, anomalous):
    return [
        (f"{detector} on {name}", truth, scores)
        for detector, series in nab.items()
        for name, (truth, scores) in series.items()
        if truth.any() == anomalous
    ]


def best_f1(truth, scores):
    return ts.best_threshold(truth, scores, "point_adjusted")["f1"]


def test_nab_is_complete(nab):
    assert len(pairs(nab, anomalous=True)) == 16 * 52
    assert len(pairs(nab, anomalous=False)) == 16 * 6


@pytest.mark.parametrize(
    ("metric", "oracle"),
    [(ts.roc_auc, roc_auc_score), (ts.average_precision, average_precision_score)],
)
def test_nab_ranking_equals_scikit_learn(nab, metric, oracle):
    for name, truth, scores in pairs(nab, anomalous=True):
        assert metric(truth, scores) == close(oracle(truth, scores)), name


def test_nab_best_point_adjusted_f1_equals_brute_force(nab):
    for name, truth, scores in pairs(nab, anomalous=True):
        thresholds, f1 = naive.point_adjusted_f1s(truth == 1, scores)
        best = thresholds[f1 >= f1.max() - 1e-12]
        highest = ts.best_threshold(truth, scores, "point_adjusted")
        lowest = tel.best_point_adjusted_f1(scores, truth)
        assert (highest["f1"], lowest["f1"]) == close((f1.max(), f1.max())), name
        assert (highest["threshold"], lowest["threshold"]) == (best[-1], best[0]), name


@pytest.mark.parametrize("metric", [ts.roc_auc, ts.average_precision, best_f1])
def test_nab_series_without_anomalies_are_undefined(nab, metric):
    for name, truth, scores in pairs(nab, anomalous=False):
        assert metric(truth, scores) == close(nan), name


@pytest.mark.parametrize(
    ("detector", "metric", "mean"),
    [
        ("ARTime", best_f1, 0.9279),
        ("numenta", best_f1, 0.9424),
        ("random", best_f1, 0.9618),
        ("numenta", ts.average_precision, 0.1881),
    ],
)
def test_nab_means(nab, detector, metric, mean):
    assert np.nanmean([metric(*pair) for pair in nab[detector].values()]) == close(mean, 5e-5)


def nab_score(series, profile, threshold=None):
    return ts.nab_score(*zip(*series.values(), strict=True), profile, threshold)["score"]


def test_nab_scoreboard_follows_from_its_thresholds(nab, nab_scoreboard):
    assert len(nab_scoreboard) == 45
    for (detector, profile), (threshold, score) in nab_scoreboard.items():
        assert nab_score(nab[detector], profile, threshold) == close(score, 1e-9), detector


def test_the_search_matches_the_nab_scoreboard_or_beats_it(nab, nab_scoreboard):
    gains = {
        (detector, profile): nab_score(nab[detector], profile) - score
        for (detector, profile), (_, score) in nab_scoreboard.items()
    }
    assert min(gains.values()) > -1e-9
    assert sum(gain > 1e-9 for gain in gains.values()) == 9
    assert gains["htmjava", "reward_low_FP_rate"] == close(58.795579 - 53.256950, 1e-6)


def rescore(channel):
    predicted = channel["stored"]["tp_sequences"] + channel["stored"]["fp_sequences"]
    return tel.evaluate_sequences(predicted, channel["truth"])


def test_telemanom_channels_give_their_stored_results(telemanom):
    assert len(telemanom) == 82
    for channel in telemanom:
        assert rescore(channel) == channel["stored"]


@pytest.mark.parametrize(
    ("spacecraft", "counts", "rates"),
    [
        ({"SMAP"}, (59, 10, 10), (0.855, 0.855, 0.855)),
        ({"MSL"}, (25, 1, 11), (0.962, 0.694, 0.893)),
        ({"SMAP", "MSL"}, (84, 11, 21), (0.884, 0.800, 0.866)),
    ],
)
def test_telemanom_pooled(telemanom, spacecraft, counts, rates):
    pooled = tel.sequence_prf([rescore(c) for c in telemanom if c["spacecraft"] in spacecraft])
    assert pick(pooled, "true_positives", "false_positives", "false_negatives") == counts
    assert pick(pooled, "precision", "recall", "f_half") == close(rates, 5e-4)
