"""Series on a time axis in each dataframe library, and the way back to plain values."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import tsadscore as ts

START = np.datetime64("2024-03-04T00:00", "ns")
SECOND, MINUTE, HOUR = 10**9, 60 * 10**9, 3_600 * 10**9
FRAMES = {"pandas": pd.DataFrame, "polars": pl.DataFrame, "pyarrow": pa.Table}

every_library = pytest.mark.parametrize("library", FRAMES)
every_container = pytest.mark.parametrize("container", ["pandas index", *FRAMES])


def at(offsets, step=MINUTE):
    """The stamps that lie ``offsets`` steps after ``START``."""
    return START + (np.asarray(offsets, np.int64) * step).astype("timedelta64[ns]")


def periods(*spans, step=MINUTE):
    """Events that last from each first offset until just before the second."""
    return ts.Events.from_bounds(at(spans, step).astype(np.int64).reshape(-1, 2) - [0, 1])


def table(library, columns, *, zone=None, unit="ns"):
    """A frame of ``columns``, whose stamps are UTC and are shown in ``zone``."""

    def column(values):
        if np.asarray(values).dtype.kind != "M":
            return pa.array(values)
        return pa.array(values).cast(pa.timestamp(unit, zone))

    arrow = pa.table({name: column(values) for name, values in columns.items()})
    convert = {"pandas": pa.Table.to_pandas, "polars": pl.from_arrow, "pyarrow": pa.table}
    return convert[library](arrow)


def series(container, values, stamps=None, **axis):
    """``values``, or a dict of them, on ``stamps``: by default one a minute."""
    columns = values if isinstance(values, dict) else {"value": values}
    if stamps is None:
        stamps = at(range(len(next(iter(columns.values())))))
    if container != "pandas index":
        return table(container, {"time": stamps} | columns, **axis)
    frame = table("pandas", {"time": stamps} | columns, **axis).set_index("time")
    return frame if isinstance(values, dict) else frame["value"]


def as_pandas(result):
    """Any frame or timed series as a pandas frame, with its stamps in a column."""
    if isinstance(result, pl.DataFrame | pa.Table):
        return result.to_pandas()
    return result.reset_index() if isinstance(result.index, pd.DatetimeIndex) else result


def stamps_of(result, name="time"):
    return as_pandas(result)[name].to_numpy("datetime64[ns]")


def zone_of(result, name="time"):
    zone = as_pandas(result)[name].dt.tz
    return zone and str(zone)


def values_of(result, name="anomaly"):
    return as_pandas(result)[name].to_numpy()
