"""Other packages' implementations, called with the dtypes they need and with truth first."""

import warnings
from functools import wraps

import numpy as np
import prts
from sklearn.metrics import precision_recall_fscore_support
from tadpak.pak import pak
from tsadmetrics.metrics.spm import PrecisionAtK
from tsadmetrics.metrics.tem import dpm, tmem, tpdm
from tsadmetrics.utils.functions_nabscore import Sweeper
from tsadmetrics.utils.functions_pate import PATE
from TSB_AD.evaluation import basic_metrics, metrics
from TSB_AD.evaluation.affiliation.metrics import pr_from_events
from TSB_AD.utils.slidingWindows import find_length_rank

from . import naive

GRADER = basic_metrics.basic_metricor()


def quiet(oracle):
    """A peer's warnings are not this suite's errors."""

    @wraps(oracle)
    def call(*args, **options):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return oracle(*args, **options)

    return call


# Protocols: each takes integer arrays that hold a 1, and returns the keys that its peer computes.


def scikit_learn(truth, pred):
    rates = precision_recall_fscore_support(truth, pred, average="binary")
    return dict(zip(("precision", "recall", "f1"), rates[:3], strict=True))


def tadpak(truth, pred, k):
    return scikit_learn(truth, pak(pred, truth, 0.5, 100 * k))


def tsadmetrics(metric):
    return lambda truth, pred, **options: {"f1": metric(**options).compute(truth, pred)}


tsadmetrics_point_adjusted = tsadmetrics(tpdm.PointadjustedFScore)
tsadmetrics_composite = tsadmetrics(tpdm.CompositeFScore)
tsadmetrics_segment_wise = tsadmetrics(tpdm.SegmentwiseFScore)
tsadmetrics_etapr = tsadmetrics(tmem.EnhancedTimeseriesAwareFScore)


def tsadmetrics_balanced(truth, pred, width):
    """The peer rounds half a width up."""
    return tsadmetrics(tpdm.BalancedPointadjustedFScore)(truth, pred, w=width // 2 * 2)


def tsadmetrics_delay(truth, pred, delay):
    return {"f1": dpm.DelayThresholdedPointadjustedFScore(k=delay + 1).compute(truth, pred)}


def prts_ranges(truth, pred, alpha=0.0, cardinality="one", bias="flat", precision_bias="flat"):
    return {
        "precision": prts.ts_precision(truth, pred, 0.0, cardinality, precision_bias),
        "recall": prts.ts_recall(truth, pred, alpha, cardinality, bias),
    }


def tsb_ad_affiliation(truth, pred):
    spans = ([(run.start, run.stop) for run in naive.events(series)] for series in (pred, truth))
    result = pr_from_events(*spans, (0, len(truth)))
    return {
        "precision": result["Affiliation_Precision"],
        "recall": result["Affiliation_Recall"],
        "event_precision": result["individual_precision_probabilities"],
        "event_recall": result["individual_recall_probabilities"],
        "precision_distance": result["individual_precision_distances"],
        "recall_distance": result["individual_recall_distances"],
    }


# Benchmark scores


def nab_raw_scores(truth, scores, fp, fn):
    """The raw score at each threshold that NAB's scorer tries."""
    sweeper = Sweeper(0.15, {"tpWeight": 1, "fpWeight": fp, "fnWeight": fn})
    windows = [(event.start, event.stop - 1) for event in naive.events(truth)]
    points = sweeper.calcSweepScore(range(len(truth)), scores, windows, "series")
    return {row.threshold: row.score for row in sweeper.calcScoreByThreshold(points)}


@quiet
def pate(truth, scores, early, late, splits=1, include_zero=True, n_thresholds=None):
    """PATE, or PATE-F1 if the scores are bool."""
    return PATE(
        truth.astype(int),
        scores.astype(float),
        early,
        late,
        num_splits_MaxBuffer=splits,
        include_zero=include_zero,
        drop_intermediate=bool(n_thresholds),
        Big_Data=bool(n_thresholds),
        num_desired_thresholds=n_thresholds,
        binary_scores=scores.dtype == bool,
    )


def precision_at_k(truth, scores):
    return PrecisionAtK().compute(truth.astype(int), scores)


# TSB-AD


@quiet
def vus(truth, scores, window, n_thresholds):
    volume = GRADER.RangeAUC_volume_opt(
        truth.astype(int), scores.astype(float), window, n_thresholds
    )
    return {"roc": volume[-2], "pr": volume[-1]}


@quiet
def get_metrics(truth, scores, pred=None, **options):
    """TSB-AD's table, steered around its slips at the ends and with nothing flagged."""
    truth, scores = truth.astype(int), scores.astype(float)
    pred = None if pred is None else pred.astype(int)
    table = metrics.get_metrics(scores, truth, pred=pred, **options)
    table["Affiliation-F"] = np.nan_to_num(table["Affiliation-F"])
    if truth[0] or truth[-1]:
        padded = (
            np.pad(truth, 1),
            np.pad(scores, 1, constant_values=scores.min()),
            None if pred is None else np.pad(pred, 1),
        )
        table["PA-F1"] = GRADER.metric_PointF1PA(*padded)
        table["Event-based-F1"] = GRADER.metric_EventF1PA(*padded)
    return table


estimate_window = quiet(find_length_rank)
