"""Slow, obvious definitions that the library is checked against.

Labels and predictions are bool arrays, scores are float arrays, and truth comes first.
"""

from itertools import groupby, pairwise
from math import inf, isnan, isqrt, nan, sqrt

import numpy as np


def ratio(numerator, denominator):
    return numerator / denominator if denominator else nan


def count(mask):
    return int(np.count_nonzero(mask))


def events(labels):
    """The maximal blocks of ones, as slices."""
    start = 0
    for anomalous, block in groupby(labels.tolist()):
        stop = start + len(list(block))
        if anomalous:
            yield slice(start, stop)
        start = stop


def f_beta(precision, recall, beta=1.0):
    if recall == 0:
        return 0.0
    return (1 + beta**2) * precision * recall / (beta**2 * precision + recall)


# Protocols


def pointwise(truth, pred):
    tp, fp, fn = count(truth & pred), count(~truth & pred), count(truth & ~pred)
    return rates(ratio(tp, tp + fp), ratio(tp, tp + fn)) | {"tp": tp, "fp": fp, "fn": fn}


def adjust(truth, pred, k=0.0, delay=None):
    adjusted = pred.copy()
    for event in events(truth):
        flags = pred[event]
        if delay is not None and not flags[: delay + 1].any():
            adjusted[event] = False
        elif count(flags) / len(flags) > k:
            adjusted[event] = True
    return adjusted


EVENT_WEIGHTS = {
    "event": lambda n: 1,
    "sqrt": isqrt,
    "log": lambda n: max(power for power in range(40) if 3**power <= n + 3),
}


def weighted_events(truth, adjusted, weigh):
    """Events are flagged wholly or not at all, so each can be shortened to its weight."""
    kept = ~truth
    for event in events(truth):
        kept[event][: weigh(event.stop - event.start)] = True
    return truth[kept], adjusted[kept]


def point_adjusted(truth, pred, weight="length", **options):
    rows = truth, adjust(truth, pred, **options)
    if weight != "length":
        rows = weighted_events(*rows, EVENT_WEIGHTS[weight])
    result = pointwise(*rows)
    if pred.any() and result["tp"] == 0:
        result["precision"] = 0.0  # also when every prediction came too late and was cleared
    return result


def balanced_point_adjusted(truth, pred, width=None):
    reach = (width or count(truth) // max(len(list(events(truth))), 1)) // 2
    adjusted = adjust(truth, pred)
    for t in np.flatnonzero(pred & ~truth).tolist():
        adjusted[max(t - reach, 0) : t + reach + 1] = True
    return pointwise(truth, adjusted)


def rates(precision, recall):
    return {"precision": precision, "recall": recall, "f1": f_beta(precision, recall)}


def mean(values):
    return ratio(sum(values), len(values))


def by_event(truth, pred, precision):
    """Recall over events, with the precision that follows from the number detected."""
    hits = [bool(pred[event].any()) for event in events(truth)]
    counts = {"n_events": len(hits), "n_detected": sum(hits)}
    return rates(precision(sum(hits)), mean(hits)) | counts


def composite(truth, pred):
    points = pointwise(truth, pred)
    return points | by_event(truth, pred, lambda _: points["precision"])


def segment_wise(truth, pred, discount=1.0):
    strays = sum(not truth[run].any() for run in events(pred))
    return by_event(truth, pred, lambda hits: ratio(hits, hits + strays) * discount)


def event_wise(truth, pred):
    return segment_wise(truth, pred, 1 - count(pred & ~truth) / max(count(~truth), 1))


BIASES = {
    "flat": lambda i: np.ones(len(i)),
    "front": lambda i: i[::-1],
    "back": lambda i: i,
    "middle": lambda i: np.minimum(i, i[::-1]),
}


def range_based(truth, pred, alpha=0.0, cardinality="one", bias="flat", precision_bias="flat"):
    def reward(covered, bias, alpha):
        pieces = len(list(events(covered)))
        weights = BIASES[bias](np.arange(1, len(covered) + 1))
        overlap = weights[covered].sum() / weights.sum()
        divisor = max(pieces, 1) if cardinality == "reciprocal" else 1
        return alpha * (pieces > 0) + (1 - alpha) * overlap / divisor

    return rates(
        mean([reward(truth[run], precision_bias, 0) for run in events(pred)]),
        mean([reward(pred[event], bias, alpha) for event in events(truth)]),
    )


def affiliation(truth, pred):
    """By the midpoint rule, which is exact: every integrand is linear on quarters of a sample."""
    instants, flagged = (np.arange(4 * len(truth)) + 0.5) / 4, pred.repeat(4)

    def zone(event, low, high):
        def share_outside(left, right):
            return (np.maximum(left - low, 0) + np.maximum(high - right, 0)) / (high - low)

        x = instants[flagged & (low < instants) & (instants < high)]
        y = instants[4 * event.start : 4 * event.stop]
        if not x.size:
            return nan, 0.0, nan, inf
        to_event = np.maximum(np.maximum(event.start - x, x - event.stop), 0)
        to_alarm = np.maximum(abs(y[:, None] - x).min(axis=1) - 1 / 8, 0)
        precision = share_outside(event.start - to_event, event.stop + to_event)
        precision[to_event == 0] = 1
        recall = share_outside(y - to_alarm, y + to_alarm)
        return precision.mean(), recall.mean(), to_event.mean(), to_alarm.mean()

    spans = list(events(truth))
    borders = [0, *((a.stop + b.start) / 2 for a, b in pairwise(spans)), len(truth)]
    columns = np.reshape(list(map(zone, spans, borders, borders[1:])), (-1, 4)).T
    precisions, recalls = columns[:2].tolist()
    keys = ("event_precision", "event_recall", "precision_distance", "recall_distance")
    overall = rates(mean([p for p in precisions if not isnan(p)]), mean(recalls))
    return overall | dict(zip(keys, columns, strict=True))


def etapr(truth, pred, theta_p=0.5, theta_r=0.1):
    def prune(own, other, theta):
        kept = own.copy()
        for span in events(own):
            portion = other[span].mean()
            kept[span] = portion > 0 and portion >= theta
        return kept

    def credit(span, own, other):
        return own[span.start] * (1 + other[span].mean()) / 2

    detected, correct, size = truth, pred, inf
    while size > (size := count(detected) + count(correct)):
        detected, correct = prune(detected, correct, theta_r), prune(correct, detected, theta_p)
    runs = [(sqrt(run.stop - run.start), credit(run, correct, detected)) for run in events(pred)]
    return rates(
        ratio(sum(weight * earned for weight, earned in runs), sum(weight for weight, _ in runs)),
        mean([credit(event, detected, correct) for event in events(truth)]),
    )


PROTOCOLS = {
    protocol.__name__: protocol
    for protocol in (
        pointwise,
        point_adjusted,
        balanced_point_adjusted,
        composite,
        segment_wise,
        event_wise,
        range_based,
        affiliation,
        etapr,
    )
}
EXACT_SWEEPS = [name for name in PROTOCOLS if name != "etapr"]


# Thresholds


def distinct(scores):
    """Every distinct score, highest first."""
    return sorted({score for score in scores.tolist() if not isnan(score)}, reverse=True)


def quantile_grid(scores, n):
    """The distinct values of ``n`` evenly spaced quantiles, highest first."""
    observed = scores[~np.isnan(scores)].astype(np.float64)
    return distinct(np.quantile(observed, np.linspace(0, 1, n))) if observed.size else []


def flag(scores, threshold):
    return scores.astype(np.float64) >= threshold


def lowest_flagged(scores, threshold):
    return min(scores[flag(scores, threshold)].tolist(), default=nan)


def score_at(truth, scores, threshold, protocol="pointwise", **options):
    return PROTOCOLS[protocol](truth, flag(scores, threshold), **options) | {"threshold": threshold}


def sweep(truth, scores, thresholds, protocol="pointwise", **options):
    return [score_at(truth, scores, threshold, protocol, **options) for threshold in thresholds]


def winners(rows, key):
    """The rows that are equally good, in their order."""
    best = max(row[key] for row in rows)
    return [row for row in rows if row[key] >= best - 1e-12]


def best_threshold(truth, scores, protocol="pointwise", *, beta=1.0, n_thresholds=None, **options):
    thresholds = distinct(scores)
    if n_thresholds:
        thresholds = [lowest_flagged(scores, t) for t in quantile_grid(scores, n_thresholds)]
    searchable = truth.any() and thresholds
    rows = sweep(truth, scores, thresholds if searchable else [nan], protocol, **options)
    for row in rows:
        row["f_beta"] = f_beta(row["precision"], row["recall"], beta)
    return winners(rows, "f_beta")[0] if searchable else rows[0]


def point_adjusted_f1s(truth, scores, k=0.0, delay=None):
    """Every distinct score, ascending, and the F1 at each: brute force fit for long series."""
    thresholds = np.unique(scores[~np.isnan(scores)])

    def flagged(values):
        values = np.sort(values[~np.isnan(values)])
        return len(values) - np.searchsorted(values, thresholds)

    tp = np.zeros(len(thresholds))
    for event in events(truth):
        hits, length = flagged(scores[event]), len(scores[event])
        in_time = delay is None or flagged(scores[event][: delay + 1]) > 0
        tp += in_time * np.where(hits / length > k, length, hits)
    return thresholds, 2 * tp / (tp + flagged(scores[~truth]) + count(truth))


# Ranking


def scored(truth, scores):
    keep = ~np.isnan(scores)
    return truth[keep], scores[keep]


def roc_auc(truth, scores):
    """The share of (anomalous, normal) pairs in the right order; a tie counts half."""
    truth, scores = scored(truth, scores)
    anomalous, normal = scores[truth, None], scores[None, ~truth]
    wins = count(anomalous > normal) + count(anomalous == normal) / 2
    return ratio(wins, anomalous.size * normal.size)


def average_precision(truth, scores):
    """The mean precision of the thresholds set at each anomalous sample's score."""
    truth, scores = scored(truth, scores)
    if truth.all() or not truth.any():
        return nan
    return float(np.mean([truth[scores >= score].mean() for score in scores[truth]]))


def false_alarm_rate_at_recall(truth, scores, target):
    truth, scores = scored(truth, scores)
    if truth.all() or not truth.any():
        return {"threshold": inf, "recall": 0.0, "false_alarm_rate": 1.0, "precision": 0.0}
    row = next(row for row in sweep(truth, scores, distinct(scores)) if row["recall"] >= target)
    rate = row["fp"] / count(~truth)
    return {key: row[key] for key in ("threshold", "recall", "precision")} | {
        "false_alarm_rate": rate
    }


# Windows


def point_scores(window_scores, n_points, window_size, step):
    def known(scores):
        return [score for score in scores if not isnan(score)]

    windows = window_scores.tolist()
    uncovered = min(known(windows), default=nan) if windows else 0.0
    points = []
    for t in range(n_points):
        covering = [s for i, s in enumerate(windows) if i * step <= t < i * step + window_size]
        points.append(max(known(covering), default=nan) if covering else uncovered)
    return np.array(points)
