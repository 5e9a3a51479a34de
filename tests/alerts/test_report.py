"""``score_alerts``: an alert log against an incident log."""

import csv
import io
from datetime import date, datetime, timedelta
from math import nan

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.csv
import pytest
from numpy.testing import assert_array_equal

import tsadscore as ts

from ..support.helpers import cases, close, pick
from ..support.timed import FRAMES, MINUTE, at, every_library, series, stamps_of, table, zone_of

OUTAGE = [("2024-03-04 10:00", "2024-03-04 16:00")]
READERS = {
    "csv": lambda text: list(csv.DictReader(io.StringIO(text))),
    "csv, unread": lambda text: csv.DictReader(io.StringIO(text)),
    "pandas": lambda text: pd.read_csv(io.StringIO(text)),
    "pandas, parsed": lambda text: pd.read_csv(io.StringIO(text), parse_dates=["start"]),
    "pandas records": lambda text: pd.read_csv(io.StringIO(text)).to_dict("records"),
    "polars": lambda text: pl.read_csv(text.encode()),
    "polars, parsed": lambda text: pl.read_csv(text.encode(), try_parse_dates=True),
    "pyarrow": lambda text: pyarrow.csv.read_csv(io.BytesIO(text.encode())),
}


def delays(result):
    """Each incident's delay in minutes."""
    return result["incidents"]["delay"] / np.timedelta64(1, "m")


class TestRules:
    @cases(
        ("alert", "margins", "delay"),
        {
            "any overlap is a catch": ("10:07", {}, 7),
            "at the start": ("10:00", {}, 0),
            "at the end": ("16:00", {}, 360),
            "too early": ("09:55", {}, nan),
            "early is never negative": ("09:55", {"early": "5min"}, 0),
            "too late": ("16:05", {"early": "5min"}, nan),
            "late counts from the start": ("16:05", {"late": timedelta(minutes=5)}, 365),
        },
    )
    def test_one_alert(self, alert, margins, delay):
        result = ts.score_alerts(OUTAGE, [f"2024-03-04 {alert}"], **margins)
        caught = not np.isnan(delay)
        assert_array_equal(delays(result), [delay])
        assert pick(result, "precision", "recall", "f1") == (caught,) * 3
        expected = timedelta(minutes=delay) if caught else close(nan)
        assert pick(result, "median_delay", "max_delay") == (expected, expected)

    def test_a_page_is_measured_from_its_first_alert(self):
        result = ts.score_alerts(OUTAGE, at([592, 596, 602, 603, 1_000]), group="10min")
        assert_array_equal(result["pages"]["start"], at([592, 603, 1_000]))
        assert_array_equal(result["pages"]["n_alerts"], [3, 1, 1])
        assert_array_equal(result["pages"]["false"], [False, False, True])
        assert_array_equal(delays(result), [2])

    def test_empty_logs(self):
        rates = "precision", "recall", "f1"
        assert pick(ts.score_alerts(OUTAGE, []), *rates) == close((nan, 0, 0))
        assert pick(ts.score_alerts([], at([0]), late="1h"), *rates) == close((0, nan, nan))

    def test_positions(self):
        result = ts.score_alerts(ts.to_events([0, 1, 1, 0]), ts.to_events([0, 0, 0, 1]), late=1)
        assert pick(result, "n_caught", "max_delay") == (1, 2)


class TestTables:
    @pytest.mark.parametrize("reader", READERS)
    @cases(
        ("text", "alerts", "expected", "n_open"),
        {
            "unsorted, overlapping and open, with extra columns": (
                "id,start,end,note\n"
                "A,2024-03-05T08:00:00Z,,still down\n"
                "B,2024-03-04T10:00:00Z,2024-03-04T16:00:00Z,\n"
                "C,2024-03-04T12:00:00Z,2024-03-04T13:00:00Z,inside B\n"
                "D,2024-03-01T00:00:00Z,2024-03-01T01:00:00Z,missed\n",
                ["2024-03-04T12:30:00Z", "2024-03-06T08:00:00Z"],
                [1_440, 150, 30, nan],
                1,
            ),
            "offsets that change with the season": (
                "start,end\n"
                "2024-03-04T10:00:00+01:00,2024-03-04T11:00:00+01:00\n"
                "2024-07-04T10:00:00+02:00,2024-07-04T11:00:00+02:00\n",
                ["2024-03-04T09:07:00Z", "2024-07-04T04:09:00-04:00"],
                [7, 9],
                0,
            ),
            "an end that is a date covers that day": (
                "start,end\n2024-03-04,2024-03-04\n2024-03-06,2024-03-07\n",
                ["2024-03-04 23:59", "2024-03-08 00:00"],
                [1_439, nan],
                0,
            ),
            "an end at midnight does not": (
                "start,end\n2024-03-03 23:00:00,2024-03-04 00:00:00\n",
                ["2024-03-04 00:01"],
                [nan],
                0,
            ),
            "all still open": ("start,end\n2024-03-04 10:00:00,\n", ["2024-03-04 10:07"], [7], 1),
            "only a header": ("start,end\n", ["2024-03-04 10:07"], [], 0),
        },
    )
    def test_incidents_from_csv(self, reader, text, alerts, expected, n_open):
        result = ts.score_alerts(READERS[reader](text), alerts)
        assert_array_equal(delays(result), expected)
        assert pick(result, "n_incidents", "n_open") == (len(expected), n_open)

    @pytest.mark.parametrize("reader", ["csv", "pandas", "polars", "pyarrow"])
    def test_ambiguous_dates_are_refused(self, reader):
        incidents = READERS[reader]("start,end\n03/04/2024,05/04/2024\n")
        with pytest.raises(ValueError, match="03/04/2024") as raised:
            ts.score_alerts(incidents, [])
        for word in ("incidents", "month", "ISO"):
            assert word in str(raised.value)

    @pytest.mark.parametrize("day", [date(2024, 3, 4), np.datetime64("2024-03-04")], ids=type)
    def test_dates_as_objects(self, day):
        assert_array_equal(delays(ts.score_alerts([(day, day)], at([1_439]))), [1_439])

    @pytest.mark.parametrize(
        "end",
        [
            None,
            nan,
            pd.NaT,
            pd.NA,
            np.datetime64("NaT", "s"),
            "",
            "NaT",
            "null",
            "9999-12-31",
            date.max,
            datetime.max,
        ],
    )
    def test_a_missing_end_is_still_open(self, end):
        result = ts.score_alerts([(datetime(2024, 3, 4), end)], ["2200-01-01"], late="1h")
        assert pick(result, "n_open", "n_caught") == (1, 1)

    @every_library
    def test_a_column_that_ends_in_the_year_9999_is_still_open(self, library):
        ends = np.array(["9999-12-31"], "datetime64[us]")
        incidents = table(library, {"start": at([600]), "end": ends}, unit="us")
        assert pick(ts.score_alerts(incidents, ["2200-01-01"]), "n_open", "n_caught") == (1, 1)

    def test_pandas_midnights_are_refused_only_where_they_leave_a_doubt(self):
        incidents = pd.DataFrame({"start": at([0]), "end": at([1_440])})
        assert_array_equal(delays(ts.score_alerts(incidents, at([7]))), [7])
        with pytest.raises(ValueError, match="midnights"):
            ts.score_alerts(incidents, at([1_447]))
        dated = incidents.assign(end=incidents["end"].dt.date)
        assert_array_equal(delays(ts.score_alerts(dated, at([1_447]))), [1_447])

    def test_a_daily_period_covers_its_day(self):
        days = pd.PeriodIndex(["2024-03-04"], freq="D")
        result = ts.score_alerts(pd.DataFrame({"start": days, "end": days}), at([1_439, 1_440]))
        assert_array_equal(result["pages"]["false"], [False, True])

    @cases(
        "convert",
        {
            "array": np.array,
            "list": list,
            "text": lambda stamps: stamps.astype(str),
            "pairs": lambda stamps: list(zip(stamps, stamps, strict=True)),
            "Events": lambda stamps: ts.Events.from_any(list(stamps)),
            "pandas index": pd.DatetimeIndex,
            "pandas column": pd.Series,
            "polars column": pl.Series,
            "pyarrow column": pa.array,
            "starts alone": lambda stamps: pl.DataFrame({"start": stamps, "host": ["a", "b"]}),
            "time": lambda stamps: pa.table({"time": stamps}),
            "timestamp": lambda stamps: pd.DataFrame({"Timestamp": stamps, "host": ["a", "b"]}),
        },
    )
    def test_alerts(self, convert):
        result = ts.score_alerts(OUTAGE, convert(at([607, 5])))
        assert pick(result, "n_pages", "n_false_pages", "max_delay") == (2, 1, timedelta(minutes=7))

    @every_library
    @pytest.mark.parametrize("zone", [None, "Asia/Tokyo"])
    def test_the_result_goes_straight_into_a_frame(self, library, zone):
        ends = np.array([at(40), "NaT"], "datetime64[ns]")
        incidents = {"start": at([30, 0]), "end": ends, "service": ["db", "web"]}
        alerts = {"start": at([37, 5]), "service": ["db", "db"]}
        logs = (table(library, log, zone=zone) for log in (incidents, alerts))
        result = ts.score_alerts(*logs, by="service")
        build = pa.table if library == "pyarrow" else FRAMES[library]
        found, pages = build(result["incidents"]), build(result["pages"])
        shared = {"start", "end", "service"}
        assert set(result["incidents"]) == {"row", "caught", "delay", "lead", "page", *shared}
        assert set(result["pages"]) == {"n_alerts", "false", "repeat", *shared}
        assert len(build(result["groups"])) == 2
        assert list(result["incidents"]["service"]) == ["db", "web"]
        assert_array_equal(delays(result), [7, nan])
        assert_array_equal(stamps_of(found, "end"), ends)
        assert_array_equal(stamps_of(pages, "start"), at([5, 37]))
        assert zone_of(found, "start") == zone_of(pages, "start") == zone


class TestColumns:
    @pytest.mark.parametrize("reader", sorted(READERS.keys() - {"pandas, parsed"}))
    @pytest.mark.parametrize("values", [("0", "0"), ("0.1", "0.9"), ("false", "true")])
    def test_times_beside_numbers_may_be_a_series(self, reader, values):
        text = "timestamp,x\n2024-03-04 10:07:00,{}\n2024-03-04 10:08:00,{}\n".format(*values)
        with pytest.raises(TypeError, match=r"'x'.*to_events.*columns="):
            ts.score_alerts(OUTAGE, READERS[reader](text))
        named = ts.score_alerts(OUTAGE, READERS[reader](text), columns={"start": "timestamp"})
        assert named["n_pages"] == 2

    def test_a_key_may_be_a_number(self):
        incidents = {"start": at([600]), "end": at([660]), "host": [7]}
        result = ts.score_alerts(incidents, {"time": at([607]), "host": [7]}, by="host")
        assert result["n_caught"] == 1

    @pytest.mark.parametrize(
        "typed", ["API", " api", "api.", "\N{FULLWIDTH LATIN SMALL LETTER A}pi"]
    )
    def test_two_spellings_of_a_key_are_refused(self, typed):
        incidents = {"start": at([0, 5]), "end": at([1, 6]), "job": ["api", typed]}
        with pytest.raises(ValueError, match=f"{typed!r}.*'api'"):
            ts.score_alerts(incidents, {"start": at([5]), "job": ["api"]}, by="job")
        assert ts.score_alerts(incidents, incidents, by="job")["recall"] == 1

    def test_a_table_with_a_start_is_a_log(self):
        alerts = {"start": at([607, 5]), "alert_acked": [False, True], "severity": [1, 3]}
        others = {"host": ["10.0.12.1", "10.1.12.13"], "note": ["at 10:07", "may be disk"]}
        assert ts.score_alerts(OUTAGE, alerts | others)["n_pages"] == 2

    @cases(
        "ends",
        {
            "stamps": at([607, 608]),
            "text": [None, "2024-03-04 10:08"],
            "day first": ["04/03/2024 10:07", ""],
            "a named month": ["4 Mar 2024 10:07", "Mar 4, 2024"],
            "times of day": ["10:07", "10:08"],
            "epoch seconds": [1_709_546_820, 0],
        },
    )
    def test_a_second_column_of_times_must_be_explained(self, ends):
        alerts = {"start": at([590, 591]), "resolved_at": ends}
        with pytest.raises(ValueError, match=r"columns=.'end': 'resolved_at'"):
            ts.score_alerts(OUTAGE, alerts)
        assert ts.score_alerts(OUTAGE, alerts, columns={"end": None})["n_caught"] == 0

    def test_a_second_column_of_positions_must_be_explained(self):
        alerts = {"start": [90], "end_idx": [110]}
        with pytest.raises(ValueError, match="end_idx"):
            ts.score_alerts([(100, 200)], alerts)
        assert ts.score_alerts([(100, 200)], alerts, columns={"end": "end_idx"})["n_caught"] == 1

    def test_a_name_is_skipped_in_the_table_that_lacks_it(self):
        incidents = {"opened": at([600]), "closed": at([660]), "service": ["db"]}
        alerts = {"start": at([590]), "end": at([607]), "job": ["db"]}
        names = {"start": "opened", "end": "closed", "service": "job"}
        assert ts.score_alerts(incidents, alerts, by="service", columns=names)["n_caught"] == 1
        assert ts.score_alerts(incidents, [], by="service", columns=names)["n_caught"] == 0

    def test_no_end_leaves_the_incidents_theirs(self):
        def caught(**ends):
            incidents = {"start": at([600]), **ends}
            return ts.score_alerts(incidents, at([607]), columns={"end": None})["n_caught"]

        assert (caught(end=at([660])), caught()) == (1, 0)
        with pytest.raises(ValueError, match="closed"):
            caught(closed=at([660]))

    @pytest.mark.parametrize("reader", sorted(READERS.keys() - {"pandas, parsed"}))
    def test_epoch_times(self, reader):
        incidents = READERS[reader]("start,end\n1709546400,1709568000\n1709600000,\n")
        alerts = READERS[reader]("timestamp\n1709546820.781\n")
        result = ts.score_alerts(incidents, alerts, unit="s", late="5min")
        assert pick(result, "n_open", "max_delay") == (1, timedelta(minutes=7, milliseconds=781))

    def test_a_weekly_period_covers_its_week(self):
        week = pd.Period("2024-03-04", "W")
        for incidents in ([(week, week)], pd.DataFrame({"start": [week], "end": [week]})):
            assert ts.score_alerts(incidents, ["2024-03-10 23:59"])["n_caught"] == 1


@cases(
    ("changes", "error", "message"),
    {
        "bare early": ({"early": 300}, (TypeError, ValueError), "early"),
        "bare late": ({"late": 5 * MINUTE}, (TypeError, ValueError), "late"),
        "bare group": ({"group": 300}, (TypeError, ValueError), "group"),
        "negative margin": ({"late": timedelta(minutes=-5)}, ValueError, "late"),
        "epoch seconds": ({"alerts": [1_709_546_820]}, (TypeError, ValueError), "alerts"),
        "labels": ({"alerts": series("pandas index", [0, 1, 0])}, TypeError, "to_events"),
        "a table of labels": (
            {"alerts": series("polars", {"is_anomaly": [0, 1, 0]})},
            TypeError,
            "to_events",
        ),
        "an array of labels": ({"alerts": np.array([0, 1, 0])}, TypeError, "to_events"),
        "an end by another name": (
            {"alerts": {"start": at([0]), "end_time": at([607])}},
            ValueError,
            "columns=.*end_time",
        ),
        "a unit against bare integers": (
            {"incidents": [(100, 200)], "alerts": [250], "late": "5min"},
            ValueError,
            "late.*unit",
        ),
        "a name that neither table has": ({"columns": {"end": "closed"}}, ValueError, "closed"),
        "a pair outside a list": ({"incidents": OUTAGE[0]}, TypeError, "in a list"),
        "positions": ({"alerts": ts.to_events([0, 1])}, TypeError, "position"),
        "naive against a zone": (
            {"alerts": pd.DatetimeIndex(at([0]), tz="Asia/Tokyo")},
            ValueError,
            "Asia/Tokyo",
        ),
        "no such column": ({"by": "service"}, ValueError, "service"),
        "no end column": ({"incidents": pl.DataFrame({"start": at([0])})}, ValueError, "end"),
        "no start": ({"incidents": [(None, "2024-03-04")]}, ValueError, "incidents"),
        "backwards": ({"incidents": [OUTAGE[0][::-1]]}, ValueError, "before"),
    },
)
def test_refusals(changes, error, message):
    with pytest.raises(error, match=message):
        ts.score_alerts(**{"incidents": OUTAGE, "alerts": at([607])} | changes)
