"""``to_events`` and ``to_labels``: from rows to intervals and back."""

from math import nan

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import tsadscore as ts
from tsadscore import Events

from ..support import strategies, timed
from ..support.helpers import bits, cases
from ..support.naive_events import flagged_ticks, row_labels, runs, ticks
from ..support.timed import (
    HOUR,
    MINUTE,
    SECOND,
    at,
    every_container,
    every_library,
    periods,
    series,
)


def instants(*minutes):
    return Events.from_any(list(at(minutes)))


def flagged(minutes, container="polars"):
    return series(container, np.ones(len(minutes)), at(minutes))


@st.composite
def uneven_rows(draw):
    """Sorted ticks with gaps and repeats, a label for each, and a period."""
    stamps = sorted(draw(st.lists(st.integers(0, 60), max_size=20)))
    return stamps, draw(strategies.labels(len(stamps))), draw(st.integers(1, 8))


@every_container
class TestRegularAxis:
    def test_a_flagged_row_stands_for_the_period_it_opens(self, container):
        events = ts.to_events(series(container, bits("01111110"), at(range(8), HOUR)))
        assert events == periods((1, 7), step=HOUR)
        assert events.total_duration == 6 * HOUR

    def test_instants_can_be_asked_for(self, container):
        labels = series(container, bits("0111"))
        assert ts.to_events(labels, as_periods=False) == instants(1, 2, 3)
        assert ts.to_events(labels, as_periods=True) == periods((1, 4))

    def test_unknown_never_invents_an_event(self, container):
        assert ts.to_events(series(container, [nan, 0.5, 1, 2, None, 0])) == periods((2, 4))

    def test_columns_give_a_dict_and_back(self, container):
        columns = {"cpu": bits("0110"), "disk": bits("0000")}
        frame = series(container, columns)
        events = ts.to_events(frame)
        assert events == {"cpu": periods((1, 3)), "disk": Events.empty()}
        for name, labels in columns.items():
            assert_array_equal(timed.values_of(ts.to_labels(events, frame), name), labels)

    @pytest.mark.parametrize("zone", [None, "Asia/Tokyo"])
    def test_the_round_trip_keeps_container_and_zone(self, container, zone):
        labels = series(container, bits("1001101"), zone=zone, unit="ms")
        events = ts.to_events(labels)
        back = ts.to_labels(events, labels)
        assert type(back) is type(labels)
        assert timed.zone_of(back) == timed.zone_of(events.to_frame(), "start") == zone
        assert_array_equal(timed.stamps_of(back), at(range(7)))
        assert_array_equal(timed.values_of(back), bits("1001101").astype(float), strict=True)

    @pytest.mark.parametrize(("as_periods", "expected"), [(None, "01110"), (False, "00110")])
    def test_bounds_between_rows_snap_outwards(self, container, as_periods, expected):
        axis = series(container, np.zeros(5))
        labels = ts.to_labels(periods((90, 181), step=SECOND), axis, as_periods=as_periods)
        assert_array_equal(timed.values_of(labels), bits(expected))


class TestUnevenAxis:
    @every_container
    @cases(
        "minutes",
        {
            "two rows": [0, 1],
            "no common step": [0, 1, 3, 7, 15],
            "only nine common steps": [*range(10), 15],
            "only half of the steps": [*range(6), *range(15, 106, 10), *range(205, 606, 100)],
        },
    )
    def test_without_a_period_rows_are_instants(self, container, minutes):
        labels = flagged(minutes, container)
        with pytest.warns(UserWarning, match="period"):
            assert ts.to_events(labels) == instants(*minutes)
        assert ts.to_events(labels, as_periods=False) == instants(*minutes)
        with pytest.raises(ValueError, match="as_periods"):
            ts.to_events(labels, as_periods=True)
        with pytest.raises(ValueError, match="as_periods"):
            ts.to_labels(Events.empty(), labels, as_periods=True)

    def test_no_warning_when_nothing_is_split(self):
        assert ts.to_events(series("polars", bits("1010"), at([0, 1, 3, 7]))) == instants(0, 3)

    @every_container
    def test_a_dropout_splits_an_event_only_beyond_max_gap(self, container):
        labels = flagged([*range(6), *range(7, 13)], container)
        assert ts.to_events(labels) == ts.to_events(labels, max_gap="2min") == periods((0, 13))
        assert ts.to_events(labels, max_gap="119s") == periods((0, 6), (7, 13))

    @every_container
    def test_jitter_does_not_split_an_event(self, container):
        jitter = np.random.default_rng(0).integers(-50, 51, 1_000).astype("timedelta64[ms]")
        events = ts.to_events(series(container, np.ones(1_000), at(range(1_000)) + jitter))
        assert len(events) == 1
        assert events.total_duration == pytest.approx(1_000 * MINUTE, abs=SECOND)

    @pytest.mark.parametrize(("following", "end"), [(109, 109), (110, 110), (114, 110), (500, 110)])
    def test_an_event_ends_a_period_after_its_last_row_but_before_the_next(self, following, end):
        labels = series("polars", bits("1" * 11 + "0"), at([*range(0, 101, 10), following]))
        assert ts.to_events(labels) == periods((0, end))

    @pytest.mark.parametrize(("last", "expected"), [(114, "10"), (115, "01")])
    def test_a_row_reaches_a_next_row_under_one_and_a_half_periods_away(self, last, expected):
        labels = ts.to_labels(periods((112, 113)), at([*range(0, 101, 10), last]))
        assert_array_equal(labels, bits("0" * 10 + expected))

    def test_a_period_can_be_given(self):
        labels = flagged([0, 5, 11, 30])
        assert ts.to_events(labels, period="5min") == periods((0, 35))
        assert ts.to_events(labels, period="5min", max_gap="6min") == periods((0, 16), (30, 35))

    @given(uneven_rows(), strategies.ranges(), st.integers(1, 12))
    def test_both_directions_equal_the_definition(self, rows, pairs, max_gap):
        stamps, labels, period = rows
        axis = series("pyarrow", labels, np.array(stamps, np.int64).astype("datetime64[ns]"))
        step, gap = np.timedelta64(period, "ns"), np.timedelta64(max_gap, "ns")
        if len(stamps) - len(set(stamps)) > 0.4 * len(stamps):
            with pytest.raises(ValueError, match="by="):
                ts.to_events(axis, period=step)
        else:
            assert list(ts.to_events(axis, period=step)) == runs(flagged_ticks(*rows))
            split = ts.to_events(axis, period=step, max_gap=gap)
            assert list(split) == runs(flagged_ticks(*rows, max_gap))
        marked = ts.to_labels(Events.from_bounds(pairs), axis, period=step)
        assert timed.values_of(marked).tolist() == row_labels(stamps, period, ticks(pairs))

    def test_a_period_past_the_end_of_time_is_an_error(self):
        last_days = np.arange("2262-04-09", "2262-04-12", dtype="datetime64[D]").astype("M8[ns]")
        with pytest.raises(ValueError, match=r"overflow|64|range"):
            ts.to_events(series("polars", bits("001"), last_days))


class TestOtherAxes:
    @given(st.integers(0, 140).flatmap(strategies.labels))
    def test_arrays_have_positions(self, labels):
        events = ts.to_events(labels)
        assert list(events) == runs(set(np.flatnonzero(labels)))
        assert_array_equal(ts.to_labels(events, len(labels)), labels.astype(float), strict=True)

    def test_dicts_of_arrays(self):
        events = ts.to_events({"a": [0, 1, 1], "b": [1, 0, 0]})
        labels = ts.to_labels(events, np.arange(3))
        assert {key: row.tolist() for key, row in labels.items()} == {
            "a": [0, 1, 1],
            "b": [1, 0, 0],
        }

    def test_integers_are_ticks(self):
        assert ts.to_labels([(15, 20)], np.array([0, 10, 20, 30])).tolist() == [0, 1, 1, 0]

    def test_events_outside_the_axis_are_clipped(self):
        assert ts.to_labels([(-5, 0), (3, 99)], 4).tolist() == [1, 0, 0, 1]

    @pytest.mark.parametrize("convert", [np.array, list, pd.DatetimeIndex, pl.Series, pa.array])
    def test_stamps_alone_are_an_axis(self, convert):
        labels = ts.to_labels(periods((1, 3)), convert(at(range(4))), backend="polars")
        assert labels["anomaly"].to_list() == [0, 1, 1, 0]

    def test_labels_are_in_the_callers_order(self):
        stamps = at([3, 1, 0, 2])
        assert ts.to_labels(periods((2, 4)), stamps).tolist() == [1, 0, 0, 1]
        labels = ts.to_labels(periods((2, 4)), pd.DatetimeIndex(stamps))
        assert_array_equal(labels.index, stamps)
        assert labels.tolist() == [1, 0, 0, 1]

    @every_library
    def test_any_library_can_be_asked_for(self, library):
        axis = series("polars", np.zeros(3), zone="Asia/Tokyo")
        labels = ts.to_labels(periods((1, 2)), axis, backend=library)
        assert type(labels).__module__.startswith(library)
        assert timed.zone_of(labels) == "Asia/Tokyo"
        assert_array_equal(timed.values_of(labels), bits("010"))


@cases(
    ("call", "error", "message"),
    {
        "period of zero": (lambda: ts.to_events(flagged([0]), period="0s"), ValueError, "period"),
        "time for positions": (lambda: ts.to_events([1], period="5min"), TypeError, "period"),
        "negative labels": (lambda: ts.to_events([1, -1]), ValueError, "labels == -1"),
        "stamps on positions": (lambda: ts.to_labels(instants(0), 5), TypeError, "position"),
        "positions on stamps": (
            lambda: ts.to_labels(ts.to_events([1]), at(range(3))),
            TypeError,
            "position",
        ),
        "negative length": (lambda: ts.to_labels([(0, 1)], -1), ValueError, "time"),
        "absurd length": (lambda: ts.to_labels([(0, 1)], 10**15), ValueError, "time"),
        "unknown library": (
            lambda: ts.to_labels([(0, 1)], at(range(3)), backend="excel"),
            ValueError,
            "backend.*polars",
        ),
    },
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_bare_period_on_stamps_is_refused():
    labels = series("pandas index", bits("0110"))
    with pytest.raises(ValueError, match="300s"):
        ts.to_events(labels, period=300)
    with pytest.raises(ValueError, match="300s"):
        ts.to_labels(periods((1, 3)), labels, period=300)


@pytest.mark.parametrize("wrap", [np.array, pd.Series])
@pytest.mark.parametrize("dtype", [int, float])
def test_rising_whole_numbers_are_ticks(wrap, dtype):
    time = wrap([100, 110, 120, 130], dtype=dtype)
    assert_array_equal(ts.to_labels([(110, 125)], time), bits("0110"))
    # Events on positions count rows, whatever the rows hold.
    assert_array_equal(ts.to_labels(ts.to_events(bits("0011")), time), bits("0011"))


def test_a_time_column_without_a_name_keeps_it():
    frame = pl.DataFrame({"": np.arange(3).astype("M8[ms]"), "value": [0, 1, 0]})
    assert ts.to_labels(ts.to_events(frame), frame).columns == ["", "anomaly"]


def test_parsed_dates_are_refused_only_if_it_matters_whether_they_cover_their_day():
    day = pd.to_datetime(["2024-03-04"])
    incidents = pd.DataFrame({"start": day, "end": day})
    hours = pd.date_range("2024-03-03", periods=72, freq="h")
    with pytest.raises(ValueError, match=r"end\.dt\.date"):
        ts.to_labels(incidents, hours)
    assert ts.to_labels(incidents.assign(end=incidents.end.dt.date), hours).sum() == 24
    assert ts.to_labels(incidents, hours[::24]).tolist() == [0, 1, 0]


def test_an_index_of_fractions_names_both_cures():
    with pytest.raises(ValueError, match=r"len\(time\).*datetimes"):
        ts.to_labels([(1, 2)], pd.Series(0.5, [0, 0.5, 1, 1.5, 2]))
