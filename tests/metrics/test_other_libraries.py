"""The table of other libraries' metrics in docs/migration.md, against their recorded values.

Each value came from the named version, on the input below, with buffers of 10. Merlion had a row
each second. sktime had the starts of the events as its true points.
"""

import numpy as np
import pytest

import tsadscore as ts

Y = np.zeros(400, int)
Y[np.r_[40:60, 120:126, 200:240, 300:303, 350:362]] = 1
SCORES = np.random.RandomState(0).rand(400) + 0.3 * Y  # NumPy keeps this stream fixed.
SCORES[120:126] *= 0.6  # A missed event.
SCORES[200:203] *= 0.3  # An event that is found on its fourth row.
SCORES[203] = 1.25
SCORES[150:154] = [1.01, 1.04, 1.02, 1.03]  # A false alarm of several rows.
FLAGS = SCORES >= 0.97


def ranges(**options):
    return ts.range_based(Y, FLAGS, cardinality="reciprocal", **options)


def areas(function, variant):
    return function(Y, SCORES, window=10, n_thresholds=250, variant=variant)


def by_event():
    return ts.point_adjusted(Y, FLAGS, weight="event")


def best_adjusted(**options):
    return ts.best_threshold(Y, SCORES, "point_adjusted", **options)["f1"]


def alerts(late):
    starts = np.flatnonzero(np.diff(Y, prepend=0) == 1)
    return ts.score_alerts(starts.tolist(), np.flatnonzero(FLAGS).tolist(), late=late)


RECORDED = {
    "TimeEval 1.5.0": {
        "RocAUC": (0.691048415186, lambda: ts.roc_auc(Y, SCORES)),
        "AveragePrecision": (0.46155823959, lambda: ts.average_precision(Y, SCORES)),
        "Precision": (0.625, lambda: ts.pointwise(Y, FLAGS)["precision"]),
        "Recall": (0.246913580247, lambda: ts.pointwise(Y, FLAGS)["recall"]),
        "F1Score": (0.353982300885, lambda: ts.pointwise(Y, FLAGS)["f1"]),
        "RangePrecision": (0.666666666667, lambda: ranges()["precision"]),
        "RangeRecall": (0.166666666667, lambda: ranges()["recall"]),
        "RangeFScore": (0.56038647343, lambda: ranges(alpha=0.5)["f1"]),
        "RangeRocAUC": (0.712507193818, lambda: areas(ts.range_auc, "timeeval")["roc"]),
        "RangeRocAUC, compatible": (0.710308396135, lambda: areas(ts.range_auc, "original")["roc"]),
        "RangePrAUC": (0.479070982076, lambda: areas(ts.range_auc, "timeeval")["pr"]),
        "RangePrAUC, compatible": (0.476739701966, lambda: areas(ts.range_auc, "original")["pr"]),
        "RangeRocVUS": (0.701060754968, lambda: areas(ts.vus, "timeeval")["roc"]),
        "RangeRocVUS, compatible": (0.703362240411, lambda: areas(ts.vus, "original")["roc"]),
        "RangePrVUS": (0.456066524445, lambda: areas(ts.vus, "timeeval")["pr"]),
        "RangePrVUS, compatible": (0.456287766828, lambda: areas(ts.vus, "original")["pr"]),
    },
    "aeon 1.6.0": {
        "range_roc_auc_score": (0.710308396135, lambda: areas(ts.range_auc, "original")["roc"]),
        "range_pr_auc_score": (0.476739701966, lambda: areas(ts.range_auc, "original")["pr"]),
        "range_roc_vus_score": (0.703362240411, lambda: areas(ts.vus, "original")["roc"]),
        "range_pr_vus_score": (0.456287766828, lambda: areas(ts.vus, "original")["pr"]),
        "roc_auc_score": (0.691048415186, lambda: ts.roc_auc(Y, SCORES)),
        "f_score_at_k_points": (0.345679012346, lambda: ts.precision_at_k(Y, SCORES)),
        "range_precision": (0.666666666667, lambda: ranges()["precision"]),
        "range_recall": (0.166666666667, lambda: ranges()["recall"]),
        "range_f_score": (0.56038647343, lambda: ranges(alpha=0.5)["f1"]),
    },
    "Darts 0.48.1": {
        "AUC_ROC": (0.691048415186, lambda: ts.roc_auc(Y, SCORES)),
        "AUC_PR": (0.46155823959, lambda: ts.average_precision(Y, SCORES)),
        "precision": (0.625, lambda: ts.pointwise(Y, FLAGS)["precision"]),
        "recall": (0.246913580247, lambda: ts.pointwise(Y, FLAGS)["recall"]),
        "f1": (0.353982300885, lambda: ts.pointwise(Y, FLAGS)["f1"]),
    },
    "Orion 0.7.1": {
        "point_precision": (0.625, lambda: ts.pointwise(Y, FLAGS)["precision"]),
        "contextual_precision": (0.625, lambda: ts.pointwise(Y, FLAGS)["precision"]),
        "contextual_precision, unweighted": (
            0.333333333333,
            lambda: ts.segment_wise(Y, FLAGS)["precision"],
        ),
        "point_recall": (0.246913580247, lambda: ts.pointwise(Y, FLAGS)["recall"]),
        "contextual_recall": (0.246913580247, lambda: ts.pointwise(Y, FLAGS)["recall"]),
        "contextual_recall, unweighted": (0.8, lambda: ts.segment_wise(Y, FLAGS)["recall"]),
        "point_f1_score": (0.353982300885, lambda: ts.pointwise(Y, FLAGS)["f1"]),
        "contextual_f1_score": (0.353982300885, lambda: ts.pointwise(Y, FLAGS)["f1"]),
        "contextual_f1_score, unweighted": (
            0.470588235294,
            lambda: ts.segment_wise(Y, FLAGS)["f1"],
        ),
    },
    "Merlion 2.0.4": {
        "PointwisePrecision": (0.625, lambda: ts.pointwise(Y, FLAGS)["precision"]),
        "PointAdjustedPrecision": (
            0.862068965517,
            lambda: ts.point_adjusted(Y, FLAGS)["precision"],
        ),
        "Precision": (0.25, lambda: by_event()["precision"]),
        "PointwiseRecall": (0.246913580247, lambda: ts.pointwise(Y, FLAGS)["recall"]),
        "PointAdjustedRecall": (0.925925925926, lambda: ts.point_adjusted(Y, FLAGS)["recall"]),
        "Recall": (0.8, lambda: by_event()["recall"]),
        "PointwiseF1": (0.353982300885, lambda: ts.pointwise(Y, FLAGS)["f1"]),
        "PointAdjustedF1": (0.892857142857, lambda: ts.point_adjusted(Y, FLAGS)["f1"]),
        "F1": (0.380952380952, lambda: by_event()["f1"]),
        "F2": (0.555555555556, lambda: ts.f_beta(by_event()["precision"], by_event()["recall"], 2)),
        "F5": (0.737588652482, lambda: ts.f_beta(by_event()["precision"], by_event()["recall"], 5)),
        "MeanTimeToDetect": (2.0, lambda: int(ts.detection_delay(Y, FLAGS))),
    },
    "EasyTSAD 0.3.0.2": {
        "PointRoc": (0.691048415186, lambda: ts.roc_auc(Y, SCORES)),
        "PointPrc": (0.46155823959, lambda: ts.average_precision(Y, SCORES)),
        "PointF1": (0.422360248447, lambda: ts.best_threshold(Y, SCORES)["f1"]),
        "PointF1PA()": (0.961538461538, lambda: best_adjusted()),
        "PointKthF1PA(3)": (0.503597122302, lambda: best_adjusted(delay=2)),
        "EventKthF1PA(3)": (0.333333333333, lambda: best_adjusted(delay=2, weight="log")),
        "EventF1PA('log')": (0.888888888889, lambda: best_adjusted(weight="log")),
        "EventF1PA('sqrt')": (0.933333333333, lambda: best_adjusted(weight="sqrt")),
        "EventF1PA('squeeze')": (0.888888888889, lambda: best_adjusted(weight="event")),
        "EventF1PA('raw')": (0.961538461538, lambda: best_adjusted(weight="length")),
    },
    "sktime 1.3.0": {
        "EventTPR(max_offset=5)": (0.8, lambda: alerts(late=5)["recall"]),
        "MeanDetectionOffset(max_offset=5)": (2.5, lambda: alerts(late=5)["mean_delay"]),
    },
}


@pytest.mark.parametrize(
    ("library", "name"), [(library, name) for library, rows in RECORDED.items() for name in rows]
)
def test_our_call_gives_the_value_of_the_other_library(library, name):
    theirs, ours = RECORDED[library][name]
    assert ours() == pytest.approx(theirs, abs=1e-9)
