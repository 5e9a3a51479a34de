"""Columns that are read at once give what they give item by item."""

from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tsadscore as ts
from tsadscore._inputs.backends import PLAIN, backend_of
from tsadscore._inputs.time import stamps

GAPS = st.sampled_from([None, "", float("nan"), "NaT"])
TEXTS = st.tuples(
    st.sampled_from(["2024"] * 8 + ["1969", "0001", "1677", "1678", "2261", "2262", "9999"]),
    st.sampled_from(["-03-04T", "-10-27 "] * 8 + ["-02-30T"]),
    st.sampled_from(
        ["10:00", "10:00:07", "10:00:07.5", "10:00:07.123456", "10:00:07.123456789"] * 4
        + ["24:00", "23:59:60", "10:00:07.1234567891", "10:00\n2024-03-04T10:00"]
    ),
).map("".join)
ENDINGS = [[""], ["Z"], ["+05:30"], ["+00:00", "+01:00", "-02:00"], ["+01:00", "+01:60"], ["", "Z"]]
ZONES = [None, timezone.utc, timezone(timedelta(hours=-3)), ZoneInfo("Europe/Berlin")]
MOMENTS = st.datetimes(datetime(1900, 1, 1), datetime(2100, 1, 1)) | st.sampled_from(
    [datetime.min, datetime.max, datetime(2024, 10, 27, 2, 30, fold=1)]
)
KINDS = [
    *(st.tuples(TEXTS, st.sampled_from(endings)).map("".join) for endings in ENDINGS),
    *(st.builds(datetime.replace, MOMENTS, tzinfo=st.just(zone)) for zone in ZONES),
]
COLUMNS = st.one_of(st.lists(item, max_size=5) for kind in KINDS for item in (kind, kind | GAPS))


def outcome(read, *arguments, **keywords):
    try:
        ticks, clock = read(*arguments, **keywords)
    except ValueError as error:
        return str(error)
    return ticks.tolist(), clock


@given(COLUMNS, st.booleans())
def test_times_read_at_once_equal_those_read_one_by_one(items, as_ends):
    at_once = outcome(stamps.read_stamps, items, "times", as_ends=as_ends)
    assert at_once == outcome(stamps._read_items, items, "times", as_ends, None)


@pytest.mark.parametrize("collide", [False, True])
@pytest.mark.parametrize("dtype", ["<U2", ">U2", "<U40"])
def test_text_keys_in_an_array_are_told_apart(dtype, collide, monkeypatch):
    if collide:
        monkeypatch.setattr(type(PLAIN), "text_hashes", lambda _, keys: np.zeros(len(keys), int))
    keys = np.array(["ab", "ba", "", "é"] * 2, dtype).repeat(2)[::2]
    areas = ts.roc_auc([0] * 4 + [1] * 4, [1, 1, 1, 1, 2, 0, 1, 2], by=keys)
    assert list(areas.items()) == [("ab", 1), ("ba", 0), ("", 0.5), ("é", 1)]


def test_a_collision_in_the_last_row_of_a_long_polars_column_is_found(monkeypatch):
    keys = pl.Series(["a"] * 300_000 + ["b"])
    zeros = np.zeros(len(keys), int)
    monkeypatch.setattr(type(backend_of(keys)), "text_hashes", lambda *_: zeros)
    assert list(ts.pointwise(zeros, zeros, by=keys)) == ["a", "b"]
