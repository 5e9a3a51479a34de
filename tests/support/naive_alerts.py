"""Slow, obvious definitions for alerts. Rows are ``(start, end, key)``, and None is no end."""

from math import inf, isnan, nan
from statistics import mean, median

from .naive import f_beta, ratio
from .naive_events import ticks


def to_alerts(stamps, scores, threshold, hold, period):
    runs = []
    for row, (stamp, score) in enumerate(zip(stamps, scores, strict=True)):
        if score >= threshold:
            if row and scores[row - 1] >= threshold and stamp - stamps[row - 1] <= 5 * period:
                runs[-1].append(stamp)
            else:
                runs.append([stamp])
    held = [[stamp for stamp in run if stamp - run[0] >= hold] for run in runs]
    return [(run[0], run[-1] + period - 1) for run in held if run]


def thresholds(fleet):
    """``fleet`` holds each key's stamps and scores."""
    known = {x for _, scores in fleet.values() for x in scores if not isnan(x)}
    return sorted(known, reverse=True)


def span_of(rows):
    times = [time for start, end, _ in rows for time in (start, end) if time is not None]
    return min(times, default=0), max(times, default=0)


def score_alerts(incidents, alerts, *, early, late, group, span, exclude, weights):
    """The figures, the ``(delay, lead, page)`` of incidents by row, and the pages.

    A row of ``exclude`` whose key is None holds for every key.
    """
    first, last = span

    def planned(key):
        return ticks((start, end) for start, end, own in exclude if own in (None, key))

    def is_seen(start, end, key):
        return start <= last and end >= first and start not in planned(key)

    alerts = sorted((start, inf if end is None else end, key) for start, end, key in alerts)
    closed = [(a, max(a, last) if b is None else b, key) for a, b, key in incidents]
    seen = {row: incident for row, incident in enumerate(closed) if is_seen(*incident)}

    pages = []
    for alert in alerts:
        for page in pages:
            if page[0][2] == alert[2] and alert[0] - page[0][0] <= group:
                page.append(alert)
                break
        else:
            pages.append([alert])
    pages = [page for page in pages if is_seen(page[0][0], max(x[1] for x in page), page[0][2])]

    def catching(page, start, end, key):
        if page[0][2] != key or start - page[0][0] > early + (end - start + 1):
            return []
        return [a for a, b, _ in page if b >= start - early and a <= end + late]

    caught, page_rows = {}, []
    for page in pages:
        out, _, key = page[0]
        hits = {row: starts for row in seen if (starts := catching(page, *seen[row]))}
        news = hits.keys() - caught.keys()
        for row in news:
            start = seen[row][0]
            caught[row] = max(min(hits[row]) - start, 0), max(start - out, 0), (out, key)
        page_rows.append((out, len(page), not hits, bool(hits) and not news))

    def share_in_alarm(key):
        broken = ticks(row[:2] for row in seen.values() if row[2] == key)
        calm = ticks([span]) - planned(key) - broken
        firing = ticks((a, min(b, last)) for a, b, own in alerts if own == key)
        return [len(calm & firing) / len(calm)] if calm else []

    keys = {key for _, _, key in [*seen.values(), *alerts]}
    n_false, n_repeat = (sum(page[place] for page in page_rows) for place in (2, 3))
    precision = ratio(len(pages) - n_repeat - n_false, len(pages) - n_repeat)
    recall = ratio(sum(weights[row] for row in caught), sum(weights[row] for row in seen))
    delays = [delay for delay, _, _ in caught.values()] or [nan]
    figures = {
        "precision": precision,
        "recall": recall,
        "f1": f_beta(precision, recall),
        "n_incidents": len(seen),
        "n_open": sum(incidents[row][1] is None for row in seen),
        "n_caught": len(caught),
        "n_pages": len(pages),
        "n_false_pages": n_false,
        "n_repeat_pages": n_repeat,
        "time_in_alarm": mean([share for key in keys for share in share_in_alarm(key)] or [0]),
        "mean_delay": mean(delays),
        "median_delay": median(delays),
        "max_delay": max(delays),
    }
    return figures, {row: caught.get(row, (nan, nan, None)) for row in seen}, page_rows
