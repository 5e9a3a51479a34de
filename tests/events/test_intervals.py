"""``Events`` and ``expand_events``: sets of closed intervals."""

import pickle
from datetime import date, datetime, timedelta, timezone
from itertools import permutations
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import tsadscore as ts
from tsadscore import Events
from tsadscore._events.intervals import events_by

from ..support import strategies
from ..support.helpers import cases
from ..support.naive_events import runs, ticks
from ..support.timed import (
    FRAMES,
    HOUR,
    START,
    at,
    every_library,
    periods,
    stamps_of,
    table,
    zone_of,
)

LOWEST, HIGHEST = -(2**63), 2**63 - 1
MIDNIGHT = int(START.astype(np.int64))


class TestIntervalSet:
    @cases(
        ("bounds", "expected"),
        {
            "an instant": ([(5, 5)], [(5, 5)]),
            "touching": ([(0, 4), (5, 9)], [(0, 9)]),
            "one normal tick between": ([(0, 4), (6, 9)], [(0, 4), (6, 9)]),
            "nested": ([(0, 9), (2, 3), (5, 6)], [(0, 9)]),
            "at the top": ([(0, HIGHEST), (HIGHEST, HIGHEST)], [(0, HIGHEST)]),
            "far apart": ([(HIGHEST,) * 2, (-HIGHEST,) * 2], [(-HIGHEST,) * 2, (HIGHEST,) * 2]),
        },
    )
    def test_known_values(self, bounds, expected):
        assert list(Events.from_bounds(bounds)) == expected

    @given(strategies.ranges())
    def test_events_are_the_runs_of_their_ticks(self, pairs):
        events, expected = Events.from_bounds(pairs), runs(ticks(pairs))
        assert list(events) == expected
        assert len(events) == events.n_events == len(expected)
        assert (events.bounds.shape, events.bounds.dtype) == ((len(expected), 2), np.int64)
        assert events.durations.tolist() == [len(ticks([run])) for run in expected]
        assert events.total_duration == len(ticks(pairs))

    @given(strategies.ranges(), strategies.ranges())
    def test_union_and_intersection_are_those_of_the_ticks(self, left, right):
        one, other = Events.from_bounds(left), Events.from_bounds(right)
        assert list(one.union(other)) == runs(ticks(left) | ticks(right))
        assert list(one.intersect(other)) == runs(ticks(left) & ticks(right))

    def test_events_are_values(self):
        one, same = Events.from_bounds([(0, 9)]), Events.from_bounds([(5, 9), (0, 4)])
        assert len({one, same, Events.empty(), Events.from_bounds([])}) == 2
        assert one == same
        assert one != Events.from_bounds([(0, 8)])
        assert one != "events"

    def test_events_cannot_be_changed(self):
        source = np.array([[0, 9]])
        events = Events.from_bounds(source)
        source[0, 1] = 99
        with pytest.raises(ValueError, match="read-only"):
            events.bounds[0, 1] = 99
        with pytest.raises(AttributeError):
            events.bounds = source
        assert list(events) == [(0, 9)]

    def test_repr_is_readable_and_short(self):
        assert "2024-03-04" in repr(Events.from_any([START]))
        assert "1970" not in repr(ts.to_events([0, 1, 1]))
        assert len(repr(ts.to_events([0, 1] * 5_000))) < 500

    def test_a_duration_never_wraps_around(self):
        with pytest.raises(ValueError, match=r"overflow|64|long"):
            _ = Events.from_bounds([(-HIGHEST, HIGHEST)]).durations


class TestReading:
    @cases(
        "stamp",
        {
            "datetime": datetime(2024, 3, 4),
            "datetime with an offset": datetime(2024, 3, 4, 2, tzinfo=timezone(timedelta(hours=2))),
            "datetime in a zone": datetime(2024, 3, 4, 9, tzinfo=ZoneInfo("Asia/Tokyo")),
            "date": date(2024, 3, 4),
            "datetime64 in days": np.datetime64("2024-03-04"),
            "datetime64 in nanoseconds": START,
            "Timestamp": pd.Timestamp("2024-03-04").as_unit("s"),
            "Timestamp in a zone": pd.Timestamp("2024-03-03 19:00", tz="America/New_York"),
            "text": "2024-03-04T00:00:00",
            "text with a space": "2024-03-04 00:00",
            "text with Z": "2024-03-04T00:00:00.000Z",
            "text with an offset": "2024-03-04T05:30:00+05:30",
            "text with a compact offset": "2024-03-03T16:00:00-0800",
            "text of a date": "2024-03-04",
            "text with slashes": "2024/03/04",
        },
    )
    def test_stamps(self, stamp):
        assert list(Events.from_any([stamp])) == [(MIDNIGHT, MIDNIGHT)]
        assert Events.from_any([(stamp, stamp)]).bounds[0, 0] == MIDNIGHT

    @pytest.mark.parametrize(
        "stamp", ["2024-03-04T00:00:00.000000001", pd.Timestamp(MIDNIGHT + 1), MIDNIGHT + 1]
    )
    def test_nanoseconds_are_kept(self, stamp):
        assert list(Events.from_any([stamp])) == [(MIDNIGHT + 1, MIDNIGHT + 1)]

    def test_pairs_and_instants_mix(self):
        assert list(Events.from_any([20, (0, 5), [7, 8]])) == [(0, 5), (7, 8), (20, 20)]

    @cases(
        "convert",
        {
            "dict of columns": dict,
            "list of dicts": lambda columns: pd.DataFrame(columns).to_dict("records"),
            "pairs in an array": lambda columns: np.c_[columns["Start"], columns["END"]],
        }
        | {name: lambda columns, name=name: table(name, columns, unit="ms") for name in FRAMES},
    )
    def test_tables(self, convert):
        columns = {"id": [7, 8, 9], "Start": at([30, 0, 5]), "END": at([40, 10, 20])}
        expected = at([(0, 20), (30, 40)]).astype(np.int64)
        assert_array_equal(Events.from_any(convert(columns)).bounds, expected)

    @cases(
        ("events", "error", "message"),
        {
            "backwards": ([(9, 3)], ValueError, "before"),
            "three entries": ([(1, 2, 3)], (TypeError, ValueError), "pair"),
            "fractions": ([(0.5, 2.5)], (TypeError, ValueError), r"0\.5|float"),
            "beyond 64 bits": ([(0, 2**63)], ValueError, "64|range"),
            "the year 3000": ([datetime(3000, 1, 1)], ValueError, "3000"),
            "the year 3000 as text": (["3000-01-01"], ValueError, "3000"),
            "the year 3000 as datetime64": ([np.datetime64("3000-01-01")], ValueError, "3000"),
            "NaT": ([np.datetime64("NaT", "ns")], ValueError, "NaT|missing"),
            "no end": ([(START, pd.NaT)], ValueError, "NaT|missing|open"),
            "no such day": (["2023-02-29"], ValueError, "2023-02-29"),
            "day or month first": (["03/04/2024"], ValueError, "03/04/2024"),
            "other columns": (pd.DataFrame({"from": [1], "to": [2]}), ValueError, "start"),
            "nothing": (None, TypeError, "None"),
        },
    )
    def test_refusals(self, events, error, message):
        with pytest.raises(error, match=message):
            Events.from_any(events)

    @cases(
        "bounds",
        {
            "flat": [1, 2, 3, 4],
            "three columns": [(1, 2, 3)],
            "fractions": np.array([[0.5, 2.5]]),
            "beyond 64 bits": np.uint64([[2**63, 2**63 + 1]]),
        },
    )
    def test_bounds_must_be_pairs_of_integers(self, bounds):
        with pytest.raises((TypeError, ValueError), match="bounds"):
            Events.from_bounds(bounds)


class TestSpans:
    DAY = (MIDNIGHT, MIDNIGHT + 24 * HOUR - 1)

    @cases(
        "events",
        {
            "text": [("2024-03-04", "2024-03-04")],
            "dates": [(date(2024, 3, 4), date(2024, 3, 4))],
            "datetime64": [(np.datetime64("2024-03-04"),) * 2],
            "an array": np.array([["2024-03-04", "2024-03-04"]], "M8[D]"),
            "periods": [(pd.Period("2024-03-04", "D"),) * 2],
        }
        | {
            name: build({"start": [date(2024, 3, 4)], "end": [date(2024, 3, 4)]})
            for name, build in {**FRAMES, "pyarrow": pa.table}.items()
        },
    )
    def test_a_date_as_an_end_covers_its_day(self, events):
        assert list(Events.from_any(events)) == list(Events.from_bounds(events)) == [self.DAY]
        assert ts.to_labels(events, at(range(0, 48 * 60, 60))).sum() == 24

    def test_a_month_as_an_end_covers_it(self):
        month = np.datetime64("2024-02")
        assert Events([(month, month)]) == Events([("2024-02-01", "2024-02-29")])

    @pytest.mark.parametrize("frequency", ["min", "h", "D", "W", "M", "Q", "Y"])
    @cases(
        "convert",
        {
            "alone": lambda period: [period],
            "a pair": lambda period: [(period, period)],
            "beside a pair": lambda period: [period, (START, START)],
            "beside a date": lambda period: [period, date(2024, 3, 4)],
            "an index": lambda period: pd.PeriodIndex([period]),
            "objects": lambda period: pd.Series([period], dtype=object),
            "a table": lambda period: pd.DataFrame({"start": [period], "end": [period]}),
        },
    )
    def test_a_period_covers_its_span(self, convert, frequency):
        period = pd.Period("2024-03-04", frequency)
        span = period.start_time.value, (period + 1).start_time.value - 1
        assert list(Events.from_any(convert(period))) == [span]


class TestOptions:
    TABLE = (("Created_On", at([0])), ("resolved_on", at([10])), ("end", at([99])))
    NAMES = (("start", "created_on"), ("end", "resolved_on"))

    @every_library
    @pytest.mark.parametrize("build", [Events, Events.from_any])
    def test_columns(self, library, build):
        rows = table(library, dict(self.TABLE))
        assert build(rows, columns=dict(self.NAMES)) == Events([tuple(at([0, 10]))])
        assert build(rows, columns={"start": "created_on", "end": None}) == Events([START])

    def test_a_unit_gives_times_in_utc(self):
        events = Events(Events([(1_709_510_400, 1_709_510_460)]), unit="s")
        assert events.to_list() == [tuple(pd.DatetimeIndex(at([0, 1]), tz="UTC"))]

    @cases(
        ("options", "error", "message"),
        {
            "no names": ({}, ValueError, "columns="),
            "a slip": ({"columns": {"start": "created_on", "end": "solved"}}, ValueError, "solved"),
            "backwards": ({"columns": {"created_on": "start"}}, ValueError, "key 'created_on'"),
            "a list": ({"columns": ["created_on", "end"]}, TypeError, "dict"),
            "no start": ({"columns": {"start": None}}, TypeError, "start"),
            "no such unit": ({"unit": "D"}, ValueError, "unit"),
        },
    )
    def test_refusals(self, options, error, message):
        with pytest.raises(error, match=message):
            Events.from_any(dict(self.TABLE), **options)

    def test_columns_are_not_ignored_for_pairs(self):
        with pytest.raises(ValueError, match="created_on"):
            Events.from_any([(0, 5)], columns=dict(self.NAMES))


class TestLength:
    @pytest.mark.parametrize("compare", [Events.union, Events.intersect, ts.iou, ts.score_alerts])
    def test_bare_events_must_start_within_the_series(self, compare):
        found = pickle.loads(pickle.dumps(ts.to_events([0, 1, 1])))
        compare(found, Events([(2, 9)]))
        for pair in permutations([found, Events([0, (3, 9)])]):
            with pytest.raises(ValueError, match="3 rows"):
                compare(*pair)

    def test_series_of_different_lengths_combine(self):
        short, long = ts.to_events([0, 1]), ts.to_events([0, 1, 0, 0])
        assert short == long == Events([1])
        assert hash(short) == hash(long)
        assert list(short.union(ts.to_events([0, 0, 0, 1]))) == [(1, 1), (3, 3)]
        assert list(short.union(long).union(Events([3]))) == [(1, 1), (3, 3)]


@every_library
def test_a_table_is_split_by_its_keys(library):
    columns = {"start": [7, 0, 1], "end": [8, 2, 4], "host": ["b", "a", "b"], "disk": [1, 1, 2]}
    rows = (pa.table if library == "pyarrow" else FRAMES[library])(columns)
    by_host = events_by(rows, "events", ["host"])
    assert list(by_host.items()) == [("b", Events([(1, 4), (7, 8)])), ("a", Events([(0, 2)]))]
    assert list(events_by(rows, "events", ["host", "disk"])) == [("b", 1), ("a", 1), ("b", 2)]


class TestAxis:
    COLUMNS = (("start", at([0, 30])), ("end", at([10, 30])))

    def zoned(self, library="pandas"):
        return Events.from_any(table(library, dict(self.COLUMNS), zone="Asia/Tokyo"))

    @every_library
    def test_a_frame_comes_back_in_its_library_and_zone(self, library):
        frame = self.zoned(library).to_frame()
        assert type(frame) is FRAMES[library]
        for name, stamps in self.COLUMNS:
            assert_array_equal(stamps_of(frame, name), stamps)
            assert zone_of(frame, name) == "Asia/Tokyo"

    @every_library
    @pytest.mark.parametrize("events", [periods((0, 5)), ts.to_events([0, 1]), Events.empty()])
    def test_any_library_can_be_asked_for(self, library, events):
        frame = events.to_frame(backend=library)
        assert type(frame) is FRAMES[library]
        assert Events.from_any(frame) == events

    def test_positions_come_back_as_integers(self):
        events = ts.to_events([1, 1, 0, 1])
        assert events.to_list() == [(0, 1), 3]
        assert events.to_frame().to_dict("list") == {"start": [0, 3], "end": [1, 3]}

    @cases(
        "change",
        {
            "nothing": lambda events: events,
            "pickle": lambda events: pickle.loads(pickle.dumps(events)),
            "from_any": Events.from_any,
            "expansion": ts.expand_events,
            "union": lambda events: Events.empty().union(events),
            "intersection": lambda events: Events.from_bounds([(0, HIGHEST)]).intersect(events),
        },
    )
    def test_the_zone_survives(self, change):
        (start, end), instant = change(self.zoned()).to_list()
        shown = [stamp.isoformat() for stamp in (start, end, instant)]
        assert shown == [f"2024-03-04T09:{minute:02}:00+09:00" for minute in (0, 10, 30)]

    @pytest.mark.parametrize("combine", [Events.union, Events.intersect, ts.iou, ts.recall])
    def test_axes_must_fit(self, combine):
        with pytest.raises(TypeError, match="position"):
            combine(ts.to_events([0, 1]), self.zoned())
        with pytest.raises(ValueError, match="Asia/Tokyo"):
            combine(Events.from_any([START]), self.zoned())


class TestExpansion:
    @given(strategies.ranges(), st.integers(0, 6), st.integers(0, 6))
    def test_every_tick_is_widened(self, pairs, before, after):
        widened = ticks((tick - before, tick + after) for tick in ticks(pairs))
        events = ts.expand_events(Events.from_bounds(pairs), before=before, after=after)
        assert list(events) == runs(widened)

    @pytest.mark.parametrize(
        "margin",
        [
            *("90min", "1.5h", "1h30min", "5400s"),
            *(timedelta(minutes=90), np.timedelta64(90, "m"), pd.Timedelta("90min")),
            *(3 * HOUR // 2, np.int64(3 * HOUR // 2)),
        ],
        ids=repr,
    )
    def test_margins(self, margin):
        events = Events.from_any(periods((0, 10)).bounds.astype("datetime64[ns]"))
        assert ts.expand_events(events, before=margin) == periods((-90, 10))
        assert ts.expand_events(events, after=margin) == periods((0, 100))

    def test_lists_and_dicts(self):
        widened = ts.expand_events({"a": [(5, 6)], "b": Events.empty()}, before=1)
        assert widened == {"a": Events.from_bounds([(4, 6)]), "b": Events.empty()}

    @pytest.mark.parametrize("side", ["before", "after"])
    @pytest.mark.parametrize(
        "margin",
        [
            *(-1, "-1h", timedelta(hours=-1), 2**64, timedelta.max),
            *(np.timedelta64(1, "M"), np.timedelta64("NaT", "s"), "soon", "5", 1.5, True, None),
        ],
        ids=repr,
    )
    def test_a_bad_margin_is_named(self, side, margin):
        with pytest.raises((TypeError, ValueError), match=side):
            ts.expand_events([START], **{side: margin})

    @pytest.mark.parametrize(("tick", "side"), [(HIGHEST - 1, "after"), (LOWEST + 1, "before")])
    def test_overflow_is_an_error(self, tick, side):
        with pytest.raises(ValueError, match=r"overflow|64|range"):
            ts.expand_events(Events.from_bounds([(tick, tick)]), **{side: 2})

    def test_positions_cannot_be_widened_by_time(self):
        with pytest.raises(TypeError, match="after"):
            ts.expand_events(ts.to_events([0, 1]), after="1h")


@cases(
    "labels",
    {
        "list": [0, 1, 1, 0],
        "array": np.array([0, 1, 1, 0]),
        "timed series": pd.Series([0, 1], at([0, 1])),
    },
)
def test_labels_are_not_events(labels):
    with pytest.raises(TypeError, match="to_events"):
        Events.from_any(labels)


@pytest.mark.parametrize(
    "epoch", [5, 45_355, *(MIDNIGHT // 1000**power for power in (1, 2, 3))], ids=str
)
@cases(
    "mix",
    {
        "from_any": lambda epoch: Events.from_any([epoch]).union(Events.from_any([START])),
        "from_bounds": lambda epoch: Events.from_bounds([(epoch, epoch)]).union(
            Events.from_any([START])
        ),
        "from_bounds, an array": lambda epoch: Events.from_bounds(np.full((1, 2), epoch)).union(
            Events.from_any([START])
        ),
        "from_bounds, unsorted": lambda epoch: Events.from_bounds(
            np.array([[0, 5], [epoch, epoch], [7, 8]])
        ).union(Events.from_any([START])),
        "a metric": lambda epoch: ts.recall(Events.from_any([START]), [(epoch, epoch)]),
        "to_labels": lambda epoch: ts.to_labels([(epoch, epoch)], at(range(3))),
        "score_alerts": lambda epoch: ts.score_alerts([START], [epoch]),
        "one list": lambda epoch: Events.from_any([START, epoch]),
        "one pair": lambda epoch: Events.from_any([(epoch, START)]),
    },
)
def test_small_integers_do_not_mix_with_stamps(mix, epoch):
    with pytest.raises(ValueError, match=r"1970.*unit="):
        mix(epoch)


def test_integers_that_can_be_nanoseconds_mix_with_stamps():
    assert ts.recall(Events.from_any([START]), [(MIDNIGHT, MIDNIGHT)]) == 1
    assert ts.recall(Events.from_any([np.datetime64(7, "ns")]), [(5, 9)]) == 1
    assert ts.recall(Events.from_any([START]), Events.empty()) == 0
    assert ts.score_alerts([(MIDNIGHT, MIDNIGHT)], [MIDNIGHT + 1], late="1s")["n_caught"] == 1


def test_expansion_takes_a_unit_against_any_bare_integers():
    assert list(ts.expand_events([(5, 9)], after="1us")) == [(5, 1_009)]


def test_nat_viewed_as_an_integer_is_still_missing():
    with pytest.raises(ValueError, match="no start"):
        Events.from_bounds(np.array([["NaT", "2024"]], "M8[ns]").view(np.int64))
