"""Logs as people save them give the clean result, or an error that names the cause."""

import io
import re

import pandas as pd
import polars as pl
import pytest

import tsadscore as ts

from ..support.helpers import cases

LOGS = {
    "incidents": "service,start,end,note\n"
    "api,2024-03-14 10:00:00,2024-03-14 11:00:00,slow\n"
    "db,2024-03-15 08:00:00,2024-03-15 09:30:00,full\n"
    "db,2024-03-18 12:00:00,,down\n",
    "alerts": "service,start,end,note\n"
    "api,2024-03-14 09:58:00,2024-03-14 10:30:00,slow\n"
    "api,2024-03-15 13:00:00,2024-03-15 13:10:00,slow\n"
    "db,2024-03-18 12:30:00,,down\n",
}
every_reader = pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv], ids=["pandas", "polars"])
every_log = pytest.mark.parametrize("log", LOGS)


def printed(read, **changed):
    tables = {name: read(io.BytesIO(text.encode())) for name, text in (LOGS | changed).items()}
    return str(ts.score_alerts(**tables, by="service"))


@every_reader
@every_log
@cases(
    ("old", "new"),
    {
        "Windows line ends": ("\n", "\r\n"),
        "a byte-order mark": (r"\A", "\ufeff"),
        "a capitalised header": ("service,start,end", "Service,Start,END"),
        "a padded header": ("service,start,end", "service , start , end"),
        "quoted cells": (r"([^,\n]+)", r'"\1"'),
        "an unnamed last column": ("\n", ",\n"),
        "no seconds": (":00,", ","),
        "a T in each time": (r"(\d) (\d)", r"\1T\2"),
        "padded times": (",2024", ", 2024"),
        "null for no end": (",,", ",null,"),
    },
)
def test_the_same_result(read, log, old, new):
    assert "2 of 3 incidents" in printed(read)
    assert printed(read, **{log: re.sub(old, new, LOGS[log])}) == printed(read)


@every_reader
@every_log
@cases(
    ("old", "new", "cause"),
    {
        "semicolons": (",", ";", "service;start;end"),
        "a title": (r"\A", "March,,,\n", "March"),
        "a total": (r"\Z", "Total,,,3\n", "row 3 of {log} has no start"),
        "the day first": (r"2024-03-(\d\d)", r"\1/03/2024", "14/03/2024"),
        "a key in capitals": ("api", "API", "'API'"),
        "a padded key": ("api", " api", "' api'"),
        "a blank key": ("api", "", "row 0 of {log} has no 'service'"),
    },
)
def test_the_cause_is_named(read, log, old, new, cause):
    with pytest.raises(ValueError, match=cause.format(log=log)):
        printed(read, **{log: re.sub(old, new, LOGS[log])})


@every_log
def test_a_file_that_was_read_as_one_line_is_not_an_empty_log(log):
    changed = {log: LOGS[log].replace("\n", "\r")}
    assert printed(pd.read_csv, **changed) == printed(pd.read_csv)
    with pytest.raises(ValueError, match="eol_char"):
        printed(pl.read_csv, **changed)
