"""Stamps, epoch times and durations as people write them, with pandas as the oracle."""

from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tsadscore as ts
from tsadscore import Events

FORMATS = ["%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S", "%Y/%m/%d %H:%M:%S", "%Y%m%dT%H%M%S"]


def tick(stamp, **options):
    return Events([stamp], **options).bounds[0, 0]


def duration(value):
    return ts.expand_events([0], after=value).bounds[0, 1]


class TestStamps:
    @given(
        st.lists(st.datetimes(datetime(1700, 1, 1), datetime(2250, 1, 1)), min_size=1, max_size=3),
        st.sampled_from(FORMATS),
        st.just("") | st.from_regex(r"\.[0-9]{1,12}", fullmatch=True),
        st.sampled_from(["", "Z", "+01:00", "-0330", "+09", " +05:45"]),
    )
    def test_text_is_read_as_pandas_reads_it(self, moments, form, fraction, zone):
        texts = [f"{moment:{form}}{fraction}{zone}" for moment in moments]
        assert Events(texts) == Events([pd.Timestamp(text).value for text in texts])

    @pytest.mark.parametrize(
        ("text", "same"),
        [
            ("2024-03-04 24:00", "2024-03-05"),
            ("2024-03-04T24:00:00.000", "2024-03-05"),
            ("2016-12-31T23:59:60Z", "2017-01-01"),
            ("2024-03-04 10:00:00 GMT", "2024-03-04 10:00"),
            ("2024-03-04 10:00:00 UTC", "2024-03-04 10:00"),
            ("2024-03-04 10:00:00 +0000 UTC", "2024-03-04 10:00"),
            ("2024.3.4 9:05", "2024-03-04 09:05"),
            ("2024-03-04t10", "2024-03-04 10:00"),
            (" 2024-03-04 10:00:00,5 ", "2024-03-04 10:00:00.5"),
        ],
    )
    def test_rarer_spellings(self, text, same):
        assert tick(text) == pd.Timestamp(same).value

    @pytest.mark.parametrize(
        "time", ["10:00+01:99", "24:01", "24:00:00.5", "10305", "930", "10:3005", "10:00:61"]
    )
    def test_impossible_times_are_refused(self, time):
        with pytest.raises(ValueError, match="the text"):
            tick(f"2024-03-04T{time}")

    @pytest.mark.parametrize(
        ("text", "choice"),
        [("28/12/2015", "True"), ("12/28/15 9:00", "False"), ("03.04.2024", "...")],
    )
    def test_the_order_of_day_and_month_is_the_callers(self, text, choice):
        with pytest.raises(ValueError, match=f"dayfirst={choice}") as raised:
            tick(text)
        assert ("ambiguous" in str(raised.value)) == (choice == "...")

    @pytest.mark.parametrize("serial", [45355.42, "45355.42"])
    def test_a_serial_date_is_recognised(self, serial):
        with pytest.raises((TypeError, ValueError), match=r"45355\.42.*unit=.*spreadsheet.*1899"):
            tick(serial)

    @pytest.mark.parametrize("encode", [lambda x: x, lambda x: x.dictionary_encode()])
    @pytest.mark.parametrize(
        "end", [datetime(2024, 3, 5, 1), date(2024, 3, 5), "2024-03-05", 1_709_600_400 * 10**9 + 1]
    )
    def test_the_nulls_of_an_arrow_column_stay_missing(self, end, encode):
        ends = encode(pa.chunked_array([[end, None], [None, end]]))
        found = ts.score_alerts(pa.table({"start": ["2024-03-04"] * 4, "end": ends}), [])
        assert np.isnat(found["incidents"]["end"]).tolist() == [False, True, True, False]

    @pytest.mark.parametrize("end", [np.datetime64("9999-12-31"), pd.Period("9999-12-31", "D")])
    def test_the_year_9999_is_open_in_any_type(self, end):
        assert ts.score_alerts([("2024-03-04", end)], [])["n_open"] == 1


class TestEpochs:
    @given(st.integers(0, 4 * 10**12), st.sampled_from([float, np.float64, str, Decimal]))
    def test_fractions_are_read_as_written(self, milliseconds, kind):
        written = f"{milliseconds // 1000}.{milliseconds % 1000:03}"
        assert tick(kind(written), unit="s") == milliseconds * 10**6

    @pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
    @pytest.mark.parametrize("convert", [list, np.array, pd.Series, pa.array])
    def test_whole_numbers_are_read_as_pandas_reads_them(self, unit, convert):
        numbers = [-5, 1_709_546_820]
        assert Events(convert(numbers), unit=unit) == Events(pd.to_datetime(numbers, unit=unit))

    @pytest.mark.parametrize("number", [1_709_546_820_781, 1e300, float("inf")])
    def test_a_time_out_of_range_is_refused(self, number):
        with pytest.raises(ValueError, match="outside the range"):
            tick(number, unit="s")


class TestDurations:
    @given(st.integers(0, 10**17), st.sampled_from([str, pd.Timedelta.isoformat]))
    def test_what_pandas_writes_is_read(self, nanoseconds, write):
        assert duration(write(pd.Timedelta(nanoseconds))) == nanoseconds

    @given(st.timedeltas(pd.Timedelta(0), pd.Timedelta(days=999)))
    def test_what_python_writes_is_read(self, span):
        assert duration(str(span)) == pd.Timedelta(span).value

    @pytest.mark.parametrize(
        ("value", "minutes"),
        [
            *[("h", 60), ("0", 0), ("1H", 60), ("1h 30 min", 90), ("1.5d", 2_160)],
            *[("PT5M", 5), ("P1.5D", 2_160), ("P0Y0M0DT0H5M0S", 5), ("P1W", 10_080)],
            *[("00:05:00", 5), ("100:05:00", 6_005), ("1 00:05:00", 1_445)],
            (pd.offsets.Minute(5), 5),
        ],
        ids=str,
    )
    def test_rarer_spellings(self, value, minutes):
        assert duration(value) == pd.Timedelta(minutes=minutes).value

    @pytest.mark.parametrize(
        "value", ["P1M", "P1Y", "P", "PT", "1M", "MS", "00:05", "1 5min", "", pd.offsets.MonthEnd()]
    )
    def test_refusals(self, value):
        with pytest.raises(ValueError, match=r"after must be a (fixed )?duration"):
            duration(value)
