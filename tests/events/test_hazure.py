"""The same results as ``hazure``, on the inputs where no difference is intended.

The deliberate differences are tested with their topics, against the right value.
"""

import inspect
from math import isnan, nan

import numpy as np
import pytest
from hazure import ensemble, evaluation
from hazure import events as intervals
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import tsadscore as ts

from ..support import strategies
from ..support.helpers import close
from ..support.timed import as_pandas, at, every_container, series, stamps_of, values_of, zone_of

PEERS = {
    intervals: "to_events to_labels expand_events",
    evaluation: "precision recall f1_score iou detection_delays detection_delay "
    "average_precision roc_auc split_train_test",
    ensemble: "VoteAggregator ScoreAggregator",
}
ADDED_OPTIONS = {"to_events": "period max_gap by", "to_labels": "period by"} | {
    name: "by" for name in PEERS[evaluation].split() if name != "split_train_test"
}
RANKING_OPTIONS = {"sample_weight": None, "unscored": "drop"}
ADDED_DEFAULTS = {
    "average_precision": RANKING_OPTIONS,
    "roc_auc": RANKING_OPTIONS | {"max_fpr": None},
}
few = settings(max_examples=25)
# hazure multiplies by the threshold, which equals dividing only for exact binary fractions.
thresholds = st.integers(1, 8).map(lambda eighths: eighths / 8)


@st.composite
def regular(draw, container, *kinds):
    """One series of each kind, on a shared axis with a constant step and rows in any order."""
    n, step = draw(st.integers(3, 20)), draw(st.sampled_from([1, 7, 10**9, 3_600 * 10**9]))
    stamps = at(draw(st.permutations(range(n))), step)
    zone = draw(st.sampled_from([None, "UTC", "Asia/Tokyo"]))
    return [series(container, draw(kind(n)), stamps, zone=zone) for kind in kinds]


def verdicts(n):
    return st.lists(st.sampled_from([0.0, 1.0, 1.0, 2.0, 0.5, nan]), min_size=n, max_size=n)


def scores(n):
    return st.lists(strategies.tied_scores(), min_size=n, max_size=n)


def assert_same_series(ours, theirs, name="anomaly", rows_of=None):
    """hazure sorts by time, where ours keeps the row order of ``rows_of``."""
    rows = slice(None) if rows_of is None else stamps_of(rows_of).argsort().argsort()
    assert type(ours) is type(theirs)
    assert list(as_pandas(ours)) == list(as_pandas(theirs))
    assert zone_of(ours) == zone_of(theirs)
    assert_array_equal(stamps_of(ours), stamps_of(theirs)[rows])
    assert_allclose(values_of(ours, name), values_of(theirs, name)[rows], atol=1e-9)


def assert_same_metrics(ours, theirs, thresh=0.5, precision_thresh=0.5):
    options = {"precision": [thresh], "recall": [thresh], "iou": [], "detection_delays": []}
    for name, extra in options.items():
        expected = getattr(evaluation, name)(*theirs, *extra)
        assert getattr(ts, name)(*ours, *extra) == close(expected), name
    for statistic in ("mean", "median", "max"):
        expected = evaluation.detection_delay(*theirs, statistic=statistic)
        assert_allclose(ts.detection_delay(*ours, statistic=statistic), expected, rtol=1e-12)
    f1 = evaluation.f1_score(*theirs, thresh, precision_thresh)
    total_miss = isnan(f1) and not isnan(evaluation.recall(*theirs))
    assert ts.f1_score(*ours, thresh, precision_thresh) == close(0 if total_miss else f1)


@pytest.mark.parametrize(
    ("peer", "name"), [(peer, name) for peer, names in PEERS.items() for name in names.split()]
)
def test_signatures(peer, name):
    def parameters(module):
        found = inspect.signature(getattr(module, name)).parameters.values()
        return [(p.name, p.kind, p.default) for p in found]

    defaults = dict.fromkeys(ADDED_OPTIONS.get(name, "").split()) | ADDED_DEFAULTS.get(name, {})
    added = [(option, inspect.Parameter.KEYWORD_ONLY, value) for option, value in defaults.items()]
    assert [p for p in parameters(ts) if p not in added] == parameters(peer)


@given(strategies.ranges(), strategies.ranges(), thresholds)
def test_events(left, right, thresh):
    ours = ts.Events.from_any(left), ts.Events.from_any(right)
    theirs = intervals.Events.from_any(left), intervals.Events.from_any(right)
    assert list(ours[0].union(ours[1])) == list(theirs[0].union(theirs[1]))
    assert list(ours[0].intersect(ours[1])) == list(theirs[0].intersect(theirs[1]))
    widened = (module.expand_events(left, before=1, after=3) for module in (ts, intervals))
    assert list(next(widened)) == list(next(widened))
    assert_same_metrics(ours, theirs, thresh, 0.25)


@every_container
@few
@given(data=st.data())
def test_metrics_on_series(container, data):
    truth, pred, ranked = data.draw(regular(container, verdicts, verdicts, scores))
    assert_same_metrics((truth, pred), (truth, pred))
    assert ts.roc_auc(truth, ranked) == close(evaluation.roc_auc(truth, ranked))
    assert ts.average_precision(truth, ranked) == close(evaluation.average_precision(truth, ranked))


@every_container
@few
@given(data=st.data(), as_periods=st.sampled_from([None, True, False]), shift=st.integers(0, 9))
def test_conversion(container, data, as_periods, shift):
    [labels] = data.draw(regular(container, verdicts))
    ours, theirs = (module.to_events(labels, as_periods=as_periods) for module in (ts, intervals))
    assert list(ours) == list(theirs)
    moved = [(start + shift, end + 2 * shift) for start, end in ours]
    assert_same_series(
        *(m.to_labels(moved, labels, as_periods=as_periods) for m in (ts, intervals)),
        rows_of=labels,
    )


@every_container
@few
@given(st.integers(2, 60), st.integers(1, 4), st.integers(1, 5), st.integers(1, 19))
def test_splits(container, n, mode, n_splits, twentieths):
    arguments = series(container, np.arange(n, dtype=float)), mode, n_splits, twentieths / 20
    try:
        expected = evaluation.split_train_test(*arguments)
    except ValueError:
        with pytest.raises(ValueError, match="empty"):
            ts.split_train_test(*arguments)
        return
    for ours, theirs in zip(ts.split_train_test(*arguments), expected, strict=True):
        assert_same_series(ours[0], theirs[0], "value")
        assert_same_series(ours[1], theirs[1], "value")


@every_container
@few
@given(data=st.data(), threshold=st.floats(0, 1), options=strategies.score_options())
def test_aggregators_on_overlapping_axes(container, data, threshold, options):
    def detector():
        minutes = data.draw(st.lists(st.integers(0, 15), min_size=1, unique=True))
        return series(container, np.abs(data.draw(scores(len(minutes)))), at(minutes))

    inputs = [detector() for _ in range(data.draw(st.integers(2, 4)))]
    is_joined = len({frozenset(stamps_of(detected)) for detected in inputs}) > 1
    for kind, arguments in {"Or": (), "And": (), "Vote": [threshold], "Score": options}.items():
        both = (getattr(module, f"{kind}Aggregator")(*arguments) for module in (ts, ensemble))
        results = (aggregator.aggregate(*inputs) for aggregator in both)
        assert_same_series(*results, rows_of=None if is_joined else inputs[0])
