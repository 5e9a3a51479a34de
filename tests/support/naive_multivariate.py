"""ESA-ADB's scores, diagnosis and SKAB's score, straight from their definitions."""

from fractions import Fraction
from itertools import groupby, pairwise, permutations
from math import e, floor, log2, nan, pi, tanh

import numpy as np

# Times are whole seconds. Zones and cells then end on halves, and all kinks lie on quarters, so
# the midpoint rule on quarters is exact.
QUARTER = 0.25


def mean(values):
    values = list(values)
    return sum(values) / len(values) if values else nan


def ratio(part, whole):
    return part / whole if whole else 0.0


def with_f(precision, recall, beta):
    f = ratio((1 + beta**2) * precision * recall, beta**2 * precision + recall)
    return precision, recall, f


def named(prefix, figures):
    return dict(zip([f"{prefix}_{x}" for x in ("precision", "recall", "f")], figures, strict=True))


def runs(points):
    """The connected parts of a set of integers."""
    parts = groupby(enumerate(sorted(points)), lambda pair: pair[1] - pair[0])
    return [{point for _, point in part} for _, part in parts]


def covered(rows, *, widen=False):
    """As a set in which 2t is the instant t, and 2t + 1 the open second after it."""
    return {
        point
        for _, _, start, end, _ in rows
        for point in range(2 * start, 2 * end + 1 + (widen and start == end))
    }


def alarmed(prediction, length):
    def value(point):
        return [prediction[0][1], *(flag for time, flag in prediction if 2 * time <= point)][-1]

    return {point for point in range(2 * length + 1) if value(point)}


def seconds(points):
    return sum(point % 2 for point in points)


def esa_adb(rows, predictions, categories, subsystems, length, beta):
    """Of ``(id, channel, start, end, category)`` rows and ``(time, flag)`` lists by channel."""
    chosen = [row for row in rows if row[4] in categories]
    events = [[row for row in chosen if row[0] == key] for key in {row[0] for row in chosen}]
    by_channel = {key: alarmed(own, length) for key, own in predictions.items()}
    on, labelled = set().union(*by_channel.values()), covered(rows)
    alarms = runs(on)

    found = [event for event in events if covered(event) & on]
    n_false = sum(not alarm & labelled for alarm in alarms)
    quiet = 1 - ratio(seconds(on - labelled), length - seconds(labelled))
    precision = quiet * ratio(len(found), len(found) + n_false)
    extra = sum(
        max(0, sum(bool(alarm & part) for alarm in alarms) - 1)
        for event in events
        for part in runs(covered(event))
    )
    timings = [timing(event, events, alarms) for event in found]
    result = named("event", with_f(precision, len(found) / len(events), beta)) | {
        "alarming_precision": ratio(len(found), len(found) + extra),
        "timing": mean(quality for quality, _ in timings),
        "n_early": sum(delay < 0 for _, delay in timings),
        "n_late": sum(delay >= 0 for _, delay in timings),
    }
    for prefix, groups in ("channel", [[x] for x in predictions]), ("subsystem", subsystems):
        each = [with_f(*blame(event, chosen, by_channel, groups), beta) for event in events]
        result |= named(prefix, np.mean(each, axis=0))
    return result | named("affiliation", with_f(*affiliation(rows, events, alarms, length), beta))


def timing(event, events, alarms):
    start = min(row[2] for row in event)
    length = max(row[3] for row in event) - start
    x = min(min(alarm) for alarm in alarms if alarm & covered(event)) // 2 - start
    gaps = [start - min(row[2] for row in other) for other in events]
    lead = min([length, *(gap for gap in gaps if gap > 0)])
    if x == 0 or not -lead < x < length:
        return float(x == 0), x
    return (1 + x / lead) ** e if x < 0 else 1 / (1 + (x / (length - x)) ** e), x


def blame(event, chosen, by_channel, groups):
    during = covered([row for row in event if row[1] in by_channel], widen=True)
    affected = {row[1] for row in event} & by_channel.keys()
    flagged = {key for key, on in by_channel.items() if on & during}
    others = [row for row in chosen if row not in event]
    excused = {
        key
        for key, on in by_channel.items()
        if on & during & covered([row for row in others if row[1] == key], widen=True)
    }
    hit = [bool(flagged & {*group}) for group in groups if affected & {*group}]
    wrong = sum(bool((flagged - excused) & {*group}) for group in groups if not affected & {*group})
    return ratio(sum(hit), sum(hit) + wrong), ratio(sum(hit), len(hit))


def affiliation(rows, events, alarms, length):
    parts = [(min(part) // 2, max(part) // 2) for part in runs(covered(rows))]
    borders = [0, *((a[1] + b[0]) / 2 for a, b in pairwise(parts)), length]
    spans = [(min(alarm) // 2, (max(alarm) + 1) // 2) for alarm in alarms]
    unselected = [row for row in rows if not any(row in event for event in events)]
    kept = {
        (start, end): zone_rates(start, end, low, high, spans)
        for (start, end), (low, high) in zip(parts, pairwise(borders), strict=True)
        if not any(start <= row[2] <= end for row in unselected)
    }
    by_event = [
        [rates for row in event for (a, b), rates in kept.items() if a <= row[2] <= b]
        for event in events
    ]
    means = [np.mean(rates, axis=0) for rates in by_event if rates]
    return mean(x[0] for x in means), mean(x[1] for x in means)


def zone_rates(start, end, low, high, alarms):
    pieces = [(max(a, low), min(b, high)) for a, b in alarms if max(a, low) < min(b, high)]
    if not pieces:
        return 0.5, 0.0

    def samples(a, b):
        return np.arange(a + QUARTER / 2, b, QUARTER).tolist() or [a]

    def precision(x):
        d = max(start - x, x - end, 0)
        return 1 - bool(d) * (end - start + d + min(d, start - low, high - end)) / (high - low)

    def recall(y):
        d = min(max(a - y, y - b, 0) for a, b in pieces)
        return 1 - (min(d, y - low) + min(d, high - y)) / (high - low)

    times = [x for piece in pieces for x in samples(*piece)]
    return mean(map(precision, times)), mean(map(recall, samples(start, end)))


def diagnosis(causes, scores, share, variant, detected):
    """Ties are settled by trying every order of the channels."""
    anomalous = np.flatnonzero(causes.any(axis=1)).tolist()
    figures, weights = [], []
    for event in [{row} for row in anomalous] if variant == "row" else runs(anomalous):
        rows = [row for row in event if detected is None or detected[row]]
        if not rows:
            continue
        truth = causes[list(event)].any(axis=0)
        values = scores[rows].max(axis=0) if variant == "ips" else scores[rows].sum(axis=0)
        g, n = int(truth.sum()), len(truth)
        k = min(n, max(1, (round if variant == "row" else floor)(Fraction(str(share)) * g)))
        orders = [sorted(order, key=lambda x: -values[x])[:k] for order in permutations(range(n))]
        found = truth[orders].mean(axis=0)
        gains = [1 / log2(rank + 2) for rank in range(k)]
        figures.append([found.sum() / g, found @ gains / sum(gains[:g]), k / n])
        weights.append(len(rows) if variant == "ips" else 1)
    means = np.average(figures, axis=0, weights=weights) if figures else [nan] * 3
    return dict(zip(("hit_rate", "ndcg", "chance"), means, strict=True))


def change_point_score(corpus, width, placement, false_cost, miss_cost):
    """Of ``(change points, flags)`` pairs of times."""
    lead = {"after": 0, "around": width / 2, "before": width}[placement]
    raw, delays, n_missed, n_false = 0, [], 0, 0
    for points, flags in corpus:
        windows = [[point - lead, point - lead + width] for point in points]
        for earlier, later in pairwise(windows):
            later[0] = max(later[0], earlier[1])
        n_false += sum(not any(a <= flag <= b for a, b in windows) for flag in flags)
        for a, b in windows:
            t = min((flag for flag in flags if a <= flag <= b), default=None)
            if t is None:
                n_missed += 1
                continue
            u = -pi / 2 + pi * min(999, floor(1000 * ((t - a) / (b - a)))) / 999
            raw += (1 - false_cost) / 2 - (1 + false_cost) / 2 * tanh(u) / tanh(pi / 2)
            delays.append({"after": t - a, "around": t - (a + b) / 2, "before": b - t}[placement])
    raw -= false_cost * n_false + miss_cost * n_missed
    k = len(delays) + n_missed
    score = 100 * (raw + k * miss_cost) / (k + k * miss_cost) if k else nan
    return {"score": score, "n_missed": n_missed, "n_false": n_false, "mean_delay": mean(delays)}
