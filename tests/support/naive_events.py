"""Slow, obvious definitions for events, as sets of ticks, and for ensembles."""

from itertools import pairwise
from math import inf, isnan, nan
from statistics import mean, median

from .naive import ratio


def ticks(pairs):
    return {tick for first, last in pairs for tick in range(first, last + 1)}


def runs(covered):
    """The maximal runs in a set of ticks, as inclusive pairs."""
    firsts = sorted(tick for tick in covered if tick - 1 not in covered)
    lasts = sorted(tick for tick in covered if tick + 1 not in covered)
    return list(zip(firsts, lasts, strict=True))


def share_hit(scored, other, thresh):
    events = [ticks([run]) for run in runs(scored)]
    return ratio(sum(len(event & other) / len(event) >= thresh for event in events), len(events))


def delays(truth, pred):
    return [min(ticks([run]) & pred, default=nan) - run[0] for run in runs(truth)]


def row_spans(stamps, period):
    """The first and last tick that each row of a sorted axis stands for."""

    def span(stamp):
        step = min((later - stamp for later in stamps if later > stamp), default=period)
        return stamp, stamp + (step if step < 1.5 * period else period) - 1

    return [span(stamp) for stamp in stamps]


def flagged_ticks(stamps, labels, period, max_gap=inf):
    """The ticks that the runs of flagged rows on a sorted axis stand for."""
    rows = list(zip(stamps, labels, strict=True))
    own = [
        (stamp, min([stamp + period, *(later for later in stamps if later > stamp)]) - 1)
        for stamp, label in rows
        if label
    ]
    between = [
        (stamp, later)
        for (stamp, label), (later, next_label) in pairwise(rows)
        if label and next_label and later - stamp <= max_gap
    ]
    return ticks(own + between)


def row_labels(stamps, period, covered):
    """Whether each row of a sorted axis meets an event, or follows a gap that holds a whole one."""
    spans = row_spans(stamps, period)
    after_gaps = {
        later
        for (_, gap_opens), (later, _) in pairwise(spans)
        if any(gap_opens < first and last < later for first, last in runs(covered))
    }
    return [bool(ticks([span]) & covered) or span[0] in after_gaps for span in spans]


# Ensembles


def known(values):
    return [value for value in values if not isnan(value)]


def vote(row, threshold):
    votes = [value != 0 for value in known(row)]
    return float(sum(votes) / len(votes) >= threshold) if votes else nan


def normalized(column, how):
    seen = known(column)
    if how == "none" or not seen:
        return column
    if how == "robust":
        centre = median(seen)
        spread = 1.482602218505602 * median(abs(value - centre) for value in seen)
        return [(value - centre) / (spread or 1) for value in column]

    def rank(value):
        places = [place for place, other in enumerate(sorted(seen)) if other == value]
        return mean(places) / (len(seen) - 1) if len(seen) > 1 else 0.5

    return [nan if isnan(value) else rank(value) for value in column]


def combined_scores(columns, how, normalize):
    reduce = {"mean": mean, "max": max, "median": median}[how]
    rows = zip(*(normalized(column, normalize) for column in columns), strict=True)
    return [reduce(known(row) or [nan]) for row in rows]
