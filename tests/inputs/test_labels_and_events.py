"""`to_events` and `to_labels` against their definitions. Times are seconds after ``START``."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import tsadscore as ts

from .checks import assert_refused, assert_same, one_of, shuffles
from .containers import FRAMES, START, TIMED, Held, plain

PERIOD, SECOND = 10, 10**9
examples = settings(max_examples=60)


def at(seconds):
    return START + np.asarray(seconds, np.int64) * np.timedelta64(SECOND, "ns")


def axes(steps=(PERIOD, PERIOD, 5, 20, 70)):
    """Rising times, with rows that come early and rows that are missing."""
    return st.lists(one_of(steps), min_size=3, max_size=12).map(np.cumsum)


def flags(n):
    return st.lists(st.integers(0, 1), min_size=n, max_size=n).map(np.array)


@st.composite
def spans(draw, low, high, min_size=0):
    """Disjoint closed intervals, most of them short."""
    starts = sorted(draw(st.sets(st.integers(low, high), min_size=min_size, max_size=4)))
    limits = [start - 1 for start in starts[1:]] + [high]
    lengths = one_of([0, 1, 3, 30])
    return [(a, min(a + draw(lengths), b)) for a, b in zip(starts, limits, strict=False)]


def stamped(pairs):
    return [tuple(at(pair)) for pair in pairs]


def row_ends(times):
    """The first second that is no longer each row's."""
    return np.minimum(times + PERIOD, np.r_[times[1:], times[-1] + PERIOD])


def naive_events(labels, times, max_gap=np.inf):
    events, ends = [], row_ends(times)
    for row in np.flatnonzero(labels):
        if not (row and labels[row - 1] and times[row] - times[row - 1] <= max_gap):
            events.append([times[row], None])
        events[-1][1] = ends[row]
    return at(events).astype(np.int64).reshape(-1, 2) - [0, 1]


def naive_labels(pairs, times):
    labels = np.zeros(len(times))
    for start, end in pairs:
        touched = (times <= end) & (start < row_ends(times))
        if not touched.any() and times[0] < start < times[-1]:
            touched[np.searchsorted(times, start)] = True
        labels[touched] = 1
    return labels


def inside(pairs, ticks):
    return np.array([any(start <= tick <= end for start, end in pairs) for tick in ticks], float)


def draw_held(draw, times):
    return Held(draw(one_of(TIMED)), draw(shuffles(len(times))), pd.DatetimeIndex(at(times)))


@examples
@given(st.data(), axes((PERIOD, 5, 9, 12, 20, 70)), one_of([None, 10, 12, 20, 69, 70]))
def test_a_run_is_one_event_unless_max_gap_splits_it(data, times, max_gap):
    labels, held = data.draw(flags(len(times))), draw_held(data.draw, times)
    events = ts.to_events(held(labels), period="10s", max_gap=max_gap and f"{max_gap}s")
    assert_array_equal(events.bounds, naive_events(labels, times, max_gap or np.inf))


@examples
@given(flags(30), st.sets(st.integers(0, 33), min_size=4, max_size=4))
def test_the_usual_step_is_the_period(labels, missing):
    times = np.delete(np.arange(34), list(missing)) * PERIOD
    series = pd.Series(labels, at(times))
    events = ts.to_events(series)
    assert_array_equal(events.bounds, naive_events(labels, times))
    assert_array_equal(ts.to_labels(events, series), labels)


@examples
@given(st.data(), axes())
def test_no_event_on_the_axis_vanishes(data, times):
    pairs, held = data.draw(spans(-20, int(times[-1]) + 30)), draw_held(data.draw, times)
    time = held(np.full(len(times), 0.5))
    result = ts.to_labels(stamped(pairs), time, period="10s")
    assert_array_equal(plain(result), naive_labels(pairs, times)[held.rows])
    instants = ts.to_labels(stamped(pairs), time, as_periods=False)
    assert_array_equal(plain(instants), inside(pairs, times)[held.rows])


@examples
@given(st.integers(1, 20), spans(0, 24))
def test_on_positions_an_end_is_clipped_and_a_late_start_is_refused(n, pairs):
    # Doubled, so that no two events meet and become one.
    pairs, n = [(2 * start, 2 * end) for start, end in pairs], 2 * n
    for time in (n, np.full(n, 0.5), pd.Series(np.full(n, 0.5))):
        if any(start >= n for start, _ in pairs):
            assert_refused(lambda time=time: ts.to_labels(pairs, time))
        else:
            assert_array_equal(ts.to_labels(pairs, time), inside(pairs, range(n)))


@examples
@given(spans(0, 11, min_size=1), one_of([400, 1_700_000_000]), one_of([1, 60]), shuffles(12))
def test_events_are_in_the_units_that_they_fit(pairs, first, step, rows):
    ticks, expected = first + step * np.arange(12), inside(pairs, range(12))
    in_units = [(int(ticks[start]), int(ticks[end])) for start, end in pairs]
    series = pd.Series(0.5, ticks)
    assert_array_equal(ts.to_labels(in_units, series), expected)
    assert_array_equal(ts.to_labels(pairs, series), expected)
    assert_array_equal(ts.to_labels(in_units, pd.Series(ticks)), expected)
    shuffled = ts.to_labels(in_units, series.iloc[rows])
    assert_array_equal(shuffled, expected[rows])
    assert_array_equal(shuffled.index, ticks[rows])


def test_events_that_fit_both_index_and_positions_are_refused_if_it_matters():
    assert_refused(lambda: ts.to_labels([(3, 4)], pd.Series(0.5, range(2, 10))))
    assert ts.to_labels([(1, 2)], pd.Series(0.5, [0, 1, 2, 3, 9])).tolist() == [0, 1, 1, 0, 0]


def test_events_that_fit_neither_index_nor_positions_are_refused():
    assert_refused(lambda: ts.to_labels([(50, 60)], pd.Series(0.5, range(400, 410))))


def test_an_index_of_numbers_gives_events_on_positions():
    events = ts.to_events(pd.Series([0, 1, 1, 0], [400, 410, 420, 430]))
    assert list(events) == [(1, 2)]
    assert ts.recall(events, [(1, 9)]) == 1
    for metric in (ts.recall, ts.precision, ts.f1_score, ts.iou, ts.detection_delay):
        assert_refused(lambda metric=metric: metric(events, [(410, 420)]))
        assert_refused(lambda metric=metric: metric([(410, 420)], events))


def log_of(library, pairs_by_host):
    hosts = [host for host, pairs in pairs_by_host.items() for _ in pairs]
    start, end = at([pair for pairs in pairs_by_host.values() for pair in pairs]).T
    return FRAMES[library]({"host": np.array(hosts), "start": start.copy(), "end": end.copy()})


@st.composite
def fleets(draw):
    """Each host's times, and the order and columns of a shuffled long table."""
    times = {host: draw(axes()) for host in ("web", "db", "api")}
    hosts = np.repeat([*times], [len(own) for own in times.values()])
    rows = draw(shuffles(len(hosts)))
    return times, rows, {"host": hosts[rows], "time": at(np.concatenate([*times.values()]))[rows]}


@examples
@given(st.data(), fleets(), one_of(FRAMES), one_of([None, 20]))
def test_to_events_by_group(data, fleet, library, max_gap):
    times, rows, columns = fleet
    labels = {host: data.draw(flags(len(own))) for host, own in times.items()}
    table = FRAMES[library](columns | {"label": np.concatenate([*labels.values()])[rows]})
    events = ts.to_events(table, by="host", period="10s", max_gap=max_gap and f"{max_gap}s")
    assert list(events) == list(dict.fromkeys(columns["host"]))
    for host, own in times.items():
        assert_array_equal(events[host].bounds, naive_events(labels[host], own, max_gap or np.inf))


@examples
@given(st.data(), fleets(), one_of(FRAMES), one_of(["dict", *FRAMES]))
def test_to_labels_by_group(data, fleet, library, form):
    times, rows, columns = fleet
    pairs = {host: data.draw(spans(0, 200, min_size=1)) for host in ("api", "web")}
    events = (
        {k: stamped(own) for k, own in pairs.items()} if form == "dict" else log_of(form, pairs)
    )
    result = ts.to_labels(events, FRAMES[library](columns), by="host", period="10s")
    expected = [naive_labels(pairs.get(host, []), own) for host, own in times.items()]
    assert_array_equal(plain(result), np.concatenate(expected)[rows])


@pytest.mark.parametrize("library", FRAMES)
def test_an_event_of_an_unknown_group_is_refused(library):
    table = FRAMES[library]({"host": np.array(["web"] * 3), "time": at([0, 10, 20])})
    log = log_of(library, {"web": [(0, 5)], "wbe": [(10, 15)]})
    assert_refused(lambda: ts.to_labels(log, table, by="host"), "wbe")
    assert_refused(lambda: ts.to_labels({"wbe": stamped([(0, 5)])}, table, by="host"), "wbe")


@pytest.mark.parametrize(
    "metric",
    [ts.recall, ts.precision, ts.f1_score, ts.iou, ts.detection_delay, ts.detection_delays],
)
@settings(max_examples=10)
@given(st.data(), one_of(FRAMES), one_of(FRAMES))
def test_event_metrics_by_a_column_of_both_tables(metric, data, first, second):
    true = {host: data.draw(spans(0, 60, min_size=1)) for host in ("web", "db")}
    predicted = {host: data.draw(spans(0, 60, min_size=1)) for host in ("db", "web")}
    expected = {host: metric(stamped(true[host]), stamped(predicted[host])) for host in true}
    assert_same(metric(log_of(first, true), log_of(second, predicted), by="host"), expected)


def test_a_group_without_alarms_is_missed_and_its_false_alarms_count():
    true = log_of("pandas", {"web": [(0, 9)], "db": [(0, 9)]})
    predicted = log_of("pandas", {"web": [(0, 9)], "api": [(0, 9)]})
    assert_same(ts.recall(true, predicted, by="host"), {"web": 1, "db": 0, "api": np.nan})
    assert_same(ts.precision(true, predicted, by="host"), {"web": 1, "db": np.nan, "api": 0})
