"""Slow, obvious definitions of NAB, PATE and the metrics of the highest scores."""

from itertools import pairwise, product
from math import ceil, exp, floor, inf, nan

import numpy as np

from .naive import count, distinct, events, f_beta, flag, mean, ratio, scored, winners

# What a false alarm and a miss cost.
PROFILES = {"standard": (0.11, 1), "reward_low_FP_rate": (0.22, 1), "reward_low_FN_rate": (0.11, 2)}


def sigmoid(x):
    return -1 if x > 3 else 2 / (1 + exp(5 * x)) - 1


def nab_at(corpus, threshold, profile="standard", probation=0.15):
    (fp, fn), raw, n_windows = PROFILES[profile], 0, 0
    for truth, scores in corpus:
        first = min(floor(probation * len(truth)), ceil(probation * 5_000))
        alarms = [t for t in np.flatnonzero(flag(scores, threshold)).tolist() if t >= first]
        windows = [(event.start, event.stop) for event in events(truth)]
        for a, b in windows:
            if b > first:
                rewards = (sigmoid((t - b) / (b - a)) / sigmoid(-1) for t in alarms if a <= t < b)
                raw, n_windows = raw + next(rewards, -fn), n_windows + 1
        for t in alarms:
            if not truth[t]:
                since = [(t - b + 1) / max(b - a - 1, 1) for a, b in windows if b <= t]
                raw += fp * sigmoid(since[-1] if since else inf)
    score = 100 * ratio(raw + fn * n_windows, (1 + fn) * n_windows)
    return {"score": score, "raw": raw, "threshold": threshold}


def nab_best(corpus, **options):
    thresholds = distinct(np.concatenate([[inf], *(scores for _, scores in corpus)]))
    return winners([nab_at(corpus, threshold, **options) for threshold in thresholds], "raw")[0]


def pate_credit_and_cost(truth, pred, early, late):
    spans, credit, cost, closes = list(events(truth)), 0, 0, -1
    for event, following in pairwise([*spans, slice(len(truth), None)]):
        a, b, hits = event.start, event.stop, pred[event]
        centre, length = (a + b - 1) / 2, b - a
        opens, closes = max(a - early, closes + 1), min(b - 1 + late, following.start - 1)
        credit += sum((closes - t) / (closes - centre) for t in range(b, closes + 1) if pred[t])
        if not hits.any():
            cost += length
            continue
        credit += sum((t - opens) / (centre - opens) for t in range(opens, a) if pred[t])
        credit += count(hits)
        r = count(hits[next(events(hits))])
        for i in np.flatnonzero(~hits).tolist():
            cost += 1 if i <= r else 1 - (r + 1) * (2 * i - r) / (length * (length - 1))
    return credit, cost


def pate_rates(truth, pred, early, late):
    credit, cost = pate_credit_and_cost(truth, pred, early, late)
    return ratio(credit, count(pred)), ratio(credit, credit + cost)


def buffer_sizes(early=100, late=100, splits=1, include_zero=True):
    steps = range(0 if include_zero else 1, splits + 1)
    return [(i * early // splits, j * late // splits) for i, j in product(steps, steps)]


def pate_f1(truth, pred, **buffers):
    return mean([f_beta(*pate_rates(truth, pred, *sizes)) for sizes in buffer_sizes(**buffers)])


def pate(truth, scores, **buffers):
    def area(sizes):
        kept = [(1, 0)]
        for threshold in distinct(scores):
            precision, recall = pate_rates(truth, flag(scores, threshold), *sizes)
            if recall >= kept[-1][1] - 1e-12:
                kept.append((precision, recall))
        return sum((r1 - r0) * (p0 + p1) / 2 for (p0, r0), (p1, r1) in pairwise(kept))

    return mean([area(sizes) for sizes in buffer_sizes(**buffers)]) if truth.any() else nan


def ucr_score(event, scores, tolerance, start):
    margin = max(event.stop - event.start, tolerance)
    highest = max(distinct(scores[start:]), default=nan)
    peaks = [t for t in range(start, len(scores)) if scores[t] == highest]
    return mean([event.start - margin < t < event.stop - 1 + margin for t in peaks])


def precision_at_k(truth, scores, k=None):
    """Over all orders of a tie, each of its ranks is anomalous as often as its samples are."""
    truth, scores = scored(truth, scores)
    top = np.sort(scores)[::-1][: k or count(truth)]
    return mean([truth[scores == score].mean() for score in top])
