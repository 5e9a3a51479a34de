"""Error bars by their definition. A ``measure`` is a function of labels and scores."""

from itertools import pairwise

import numpy as np
from scipy import special, stats

MOST_BLOCKS = 20
LUCKY_CATCHES = 3


def student(n_blocks):
    return stats.t((n_blocks - 1) / 2)


def padding(n_events):
    """What is added to both ends of [0, 1], so that the logit is finite."""
    return 0.5 / n_events


def kept_share(level, n_events):
    """The least share of all events that are like those seen. It sets the widening."""
    return (1 - level) ** (1 / n_events)


def events(labels):
    return np.flatnonzero(np.diff(labels.astype(int), prepend=0, append=0)).reshape(-1, 2)


def without_each_block(measure, labels, scores):
    bounds = events(labels)
    cuts = [0, *((end + start) // 2 for (_, end), (start, _) in pairwise(bounds)), len(labels)]
    count = min(len(bounds), MOST_BLOCKS)
    borders = [cuts[block * len(bounds) // count] for block in range(count + 1)]
    blocks = [slice(*block) for block in pairwise(borders)]
    return np.array([measure(np.delete(labels, rows), np.delete(scores, rows)) for rows in blocks])


def standard_error(values):
    return np.sqrt((len(values) - 1) * np.var(values))


def with_longest_at(score, count, measure, labels, scores):
    changed = scores.astype(float)
    for start, end in sorted(events(labels), key=lambda event: event[0] - event[1])[:count]:
        changed[start:end] = score
    return measure(labels, changed)


def luck(measure, labels, scores):
    """What a value of 0 would be with the longest events caught, and 0 for any other value."""
    if measure(labels, scores):
        return 0
    return with_longest_at(np.finfo(float).max, LUCKY_CATCHES, measure, labels, scores)


def interval(measure, labels, scores, level=0.95):
    value, n_events = measure(labels, scores), len(events(labels))
    pad, kept = padding(n_events), kept_share(level, n_events)

    def logit(share):
        return special.logit((share + pad) / (1 + 2 * pad))

    logits = logit(without_each_block(measure, labels, scores))
    half = student(len(logits)).ppf((1 + level) / 2) * standard_error(logits)
    reached = value or luck(measure, labels, scores)
    low, high = special.expit(logit(value) + np.array([-half, half])) * (1 + 2 * pad) - pad
    longest_missed = with_longest_at(np.finfo(float).min, 1, measure, labels, scores)
    low, high = min(low, value * kept, longest_missed), max(high, 1 - (1 - reached) * kept)
    return {"value": value, "low": max(low, 0), "high": min(high, 1), "n_events": n_events}


def difference(measure, labels, a, b, level=0.95):
    value = measure(labels, a) - measure(labels, b)
    gaps = without_each_block(measure, labels, a) - without_each_block(measure, labels, b)
    luckiest = max(luck(measure, labels, a), luck(measure, labels, b))
    error = np.hypot(standard_error(gaps), luckiest / LUCKY_CATCHES)
    half = student(len(gaps)).ppf((1 + level) / 2) * error
    low, high = value - half, value + half
    p_value = 2 * student(len(gaps)).sf(abs(value) / error) if error else 0
    if standard_error(gaps) < 1e-9:  # events of an unseen kind could go wholly either way
        n_events = len(events(labels))
        kept = kept_share(level, n_events)
        low, high = min(low, kept * value - (1 - kept)), max(high, kept * value + (1 - kept))
        p_value = max(p_value, (1 + abs(value)) ** -n_events)
    p_value = max(p_value, 2 * 0.5 ** len(gaps))  # no lower than a sign test can go
    if p_value >= 1 - level:
        low, high = min(low, 0), max(high, 0)
    return {"value": value, "low": max(low, -1), "high": min(high, 1), "p_value": p_value}
