"""Slow, obvious definitions of range-AUC, VUS and TSB-AD's table."""

from math import nan, sqrt

import numpy as np

from . import naive

VARIANTS = ("tsb_ad", "original", "timeeval")
UNDEFINED = {"roc": nan, "pr": nan}


def soft_labels(truth, width, variant):
    half, events = width // 2, list(naive.events(truth))
    after = half - (variant == "original")
    soft = truth.astype(float)
    for i in np.flatnonzero(~truth):
        near = [e.start - i for e in events if 0 < e.start - i <= half]
        near += [i - e.stop + 1 for e in events if 0 < i - e.stop + 1 <= after]
        if near and variant == "timeeval":
            soft[i] = 1 - (1 - sqrt(0.5)) * min(near) / half
        elif near:
            soft[i] = min(1, sum(sqrt(1 - distance / width) for distance in near))
    return soft


def zones(truth, soft, half, variant):
    if variant == "original":
        return list(naive.events(soft > 0))
    found = []
    for event in naive.events(truth):
        start, stop = max(event.start - half, 0), event.stop + half + (variant == "timeeval")
        if variant == "tsb_ad" and found and start < found[-1].stop:
            start = found.pop().start
        found.append(slice(start, stop))
    return found


def rank_grid(scores, n_thresholds):
    ranked = np.sort(scores[~np.isnan(scores)])[::-1]
    return ranked[np.linspace(0, len(ranked) - 1, n_thresholds).astype(int)].tolist()


def range_auc(truth, scores, *, window, n_thresholds=None, variant="tsb_ad"):
    if truth.all() or not truth.any() or np.isnan(scores).all():
        return UNDEFINED
    thresholds = rank_grid(scores, n_thresholds) if n_thresholds else naive.distinct(scores)
    flags = np.array([naive.flag(scores, threshold) for threshold in thresholds])
    soft = soft_labels(truth, window, variant)
    credit = flags * soft
    found = [credit[:, zone].any(axis=1) for zone in zones(truth, soft, window // 2, variant)]

    tp, flagged = credit.sum(axis=1), flags.sum(axis=1)
    buffer = credit[:, ~truth].sum(axis=1) if variant == "tsb_ad" else soft[~truth].sum()
    positives = truth.sum() + buffer / 2
    tpr = np.r_[0, np.minimum(tp / positives, 1) * np.mean(found, axis=0), 1]
    fpr = np.r_[0, (flagged - tp) / (len(truth) - positives), 1]
    precision = np.r_[1, tp / flagged]
    heights = precision[1:] if variant == "tsb_ad" else (precision[1:] + precision[:-1]) / 2
    return {"roc": np.diff(fpr) @ (tpr[1:] + tpr[:-1]) / 2, "pr": np.diff(tpr[:-1]) @ heights}


def vus(truth, scores, *, window, **options):
    areas = [range_auc(truth, scores, window=width, **options) for width in range(window + 1)]
    return {key: np.mean([area[key] for area in areas]) for key in UNDEFINED}


def get_metrics(truth, scores, pred=None, *, window, n_thresholds):
    """The nine values in order, given an anomaly and a finite score."""

    def best(protocol, predictions, epsilon=0.0, **options):
        rows = [protocol(truth, flags, **options) for flags in predictions]
        rates = [(row["precision"], row["recall"]) for row in rows if row["recall"]]
        return max((2 * p * r / (p + r + epsilon) for p, r in rates), default=0.0)

    finite = scores[np.isfinite(scores)]
    grid = np.unique(scores > np.linspace(finite.min(), finite.max(), 100)[:, None], axis=0)
    exact = [scores >= threshold for threshold in naive.distinct(scores)]
    if pred is not None:
        grid = exact = [pred]
    volume = vus(truth, scores, window=window, n_thresholds=n_thresholds)
    return [
        naive.average_precision(truth, scores),
        naive.roc_auc(truth, scores),
        volume["pr"],
        volume["roc"],
        best(naive.pointwise, exact, 1e-5 if pred is None else 0.0),
        best(naive.point_adjusted, grid),
        best(naive.composite, grid, 1e-15),
        best(naive.range_based, grid, alpha=0.2, cardinality="reciprocal"),
        best(naive.affiliation, grid, 1e-15),
    ]
