"""``to_json`` writes every result as standard JSON, and loses nothing."""

import json
from datetime import timedelta
from math import inf, nan
from uuid import UUID

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import tsadscore as ts

from ..inputs.registry import AGGREGATORS
from ..robustness.arguments import PUBLIC, call, sound_arguments
from ..support.helpers import cases
from ..support.timed import at, every_container, series


def read(result):
    return json.loads(ts.to_json(result), parse_constant=pytest.fail)


@pytest.mark.parametrize("name", [name for name in PUBLIC if ".plot." not in name])
def test_the_result_of_every_public_function(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    function = PUBLIC[name]
    result = call(function, sound_arguments(function))
    if isinstance(result, (ts.thresholds.Rule, *AGGREGATORS)):  # these only give results
        with pytest.raises(TypeError, match=type(result).__name__):
            read(result)
    elif isinstance(result, dict):
        assert len(read(result)) == len(result)
    else:
        read(result)


@cases(
    ("result", "expected"),
    {
        "odd floats": (np.array([nan, inf, -inf, 0.1]), [None, "Infinity", "-Infinity", 0.1]),
        "a long array": (np.arange(5_000), [*range(5_000)]),
        "a large integer": (np.int64(2**62 + 1), 2**62 + 1),
        "lengths": ([timedelta(minutes=7), timedelta(0)], ["PT420S", "PT0S"]),
        "short lengths": (np.array([-1, "NaT"], "m8[ns]"), ["-PT0.000000001S", None]),
        "nanoseconds": (at([1], step=1), ["2024-03-04T00:00:00.000000001"]),
        "keys": ({1: 0, ("a", 2): 0}, {"1": 0, '["a", 2]': 0}),
        "an id": (UUID(int=0), "00000000-0000-0000-0000-000000000000"),
        "events": (ts.Events([(1, 2)]), {"start": [1], "end": [2]}),
        "pandas": (pd.DataFrame({"a": [1, None]}, dtype="Int64"), {"a": [1, None]}),
        "polars": (pl.DataFrame({"a": [1, None]}), {"a": [1, None]}),
        "pyarrow": (pa.table({"a": [1, None]}), {"a": [1, None]}),
    },
)
def test_values(result, expected):
    assert read(result) == expected


@every_container
def test_a_zoned_alert_log_can_be_scored_from_its_json(container):
    alerts = ts.to_alerts(series(container, [0, 9, 9, 0], zone="Asia/Tokyo"), 5)
    expected = {"start": ["2024-03-04T00:01:00Z"], "end": ["2024-03-04T00:02:59.999999999Z"]}
    assert read(alerts) == expected
    assert ts.score_alerts(alerts, expected)["f1"] == 1


def test_keys_that_would_collide_are_refused():
    with pytest.raises(ValueError, match="'1'"):
        ts.to_json({1: 0, "1": 0})


def test_long_arrays_are_written_as_in_one_piece():
    plain = {"a": [{"b": list(range(250_001))}, [], None], "c": {}}
    assert ts.to_json(plain) == json.dumps(plain)
