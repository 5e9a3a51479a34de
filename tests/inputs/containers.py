"""The ways in which people hold a column of values, with and without row keys."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import xarray as xr

START = np.datetime64("2024-03-04T10:00", "ns")
MINUTE = 60 * 10**9


def arrow(values):
    """NaN becomes null."""
    return pa.array(values, from_pandas=True)


def chunked(array):
    return pa.chunked_array([array[:2], array[2:2], array[2:]])


def as_type(dtype):
    """Labels in that type. Scores hold NaN, so they take the narrowest float."""
    return lambda x: x.astype("float32" if x.dtype.kind == "f" else dtype)


FRAMES = {
    "pandas": pd.DataFrame,
    "polars": pl.DataFrame,
    "pyarrow": lambda columns: pa.table({k: chunked(arrow(x)) for k, x in columns.items()}),
}
BARE = {
    "array": np.array,
    "list": lambda x: x.tolist(),
    "tuple": lambda x: tuple(x.tolist()),
    **{dtype: as_type(dtype) for dtype in ("bool", "uint8", "int16", ">i4", "float32")},
    "strided": lambda x: x[::-1].repeat(2)[::-2],
    "one column": lambda x: x[:, None],
    "masked": lambda x: np.ma.masked_array(np.nan_to_num(x, nan=9), np.isnan(x)),
    "pandas array": pd.array,
    "polars": lambda x: pl.Series(x, nan_to_null=True),
    "polars frame": lambda x: pl.DataFrame({"value": x}),
    "arrow": arrow,
    "arrow chunks": lambda x: chunked(arrow(x)),
    "arrow dictionary": lambda x: chunked(arrow(x).dictionary_encode()),
    "arrow table": lambda x: pa.table({"value": x}),
    "xarray": xr.DataArray,
}
PANDAS = {
    "Series": pd.Series,
    "nullable Series": lambda x, keys: pd.Series(pd.array(x), keys),
    "arrow Series": lambda x, keys: pd.Series(pd.arrays.ArrowExtensionArray(arrow(x)), keys),
    "frame": lambda x, keys: pd.DataFrame({"value": x}, keys),
}
INDEXED = PANDAS | {"DataArray": lambda x, keys: xr.DataArray(x, {"row": keys.to_numpy()}, "row")}
TIMED = INDEXED | {
    "UTC Series": lambda x, keys: pd.Series(x, keys.tz_localize("UTC").as_unit("s")),
    "ISO Series": lambda x, keys: pd.Series(x, keys.strftime("%Y-%m-%dT%H:%M:%S")),
    **{
        f"{library} time column": lambda x, keys, frame=frame: frame(
            {"time": keys.to_numpy("datetime64[us]"), "value": x}
        )
        for library, frame in FRAMES.items()
    },
}
KEY_COLUMNS = {
    "array": np.array,
    "list": lambda x: x.tolist(),
    "objects": lambda x: x.astype(object),
    "Series": pd.Series,
    "categorical": lambda x: pd.Series(x, dtype="category"),
    "Index": pd.Index,
    "polars": pl.Series,
    "arrow chunks": lambda x: chunked(pa.array(x)),
    "arrow dictionaries": lambda x: pa.chunked_array(
        [pa.array(part).dictionary_encode() for part in (x[:2], x[2:])]
    ),
    "xarray": xr.DataArray,
}


def minutes(offsets):
    return pd.DatetimeIndex(START + np.asarray(offsets, np.int64) * np.timedelta64(MINUTE, "ns"))


def keys_of(kind, n):
    """Unique keys. Only times rise, so that sorting by any other key changes a result."""
    scrambled = np.roll(np.arange(n), n // 2)
    return {
        "default": lambda: pd.RangeIndex(n),
        "permuted": lambda: pd.Index(scrambled),
        "shifted": lambda: pd.RangeIndex(1, n + 1),
        "numbers": lambda: pd.Index(400 + 7 * scrambled),
        "letters": lambda: pd.Index([f"row {chr(97 + k % 26)}{k // 26}" for k in scrambled]),
        "timedeltas": lambda: pd.to_timedelta(np.arange(n), "s"),
        "time": lambda: minutes(range(n)),
        "multi": lambda: pd.MultiIndex.from_arrays([np.arange(n) % 2, minutes(np.arange(n) // 2)]),
    }[kind]()


@dataclass
class Held:
    """The ``rows`` of a series, in that order, each with its key, in a named container."""

    container: str
    rows: list
    keys: pd.Index | None = None

    def __call__(self, values):
        if self.keys is None:
            return BARE[self.container](values[self.rows])
        return TIMED[self.container](values[self.rows], self.keys[self.rows])

    @property
    def is_timed(self):
        return isinstance(self.keys, pd.DatetimeIndex)


def plain(result):
    """The values of a result that has one per row, whatever its container."""
    if isinstance(result, pd.DataFrame | pl.DataFrame | pa.Table):
        names = result.column_names if isinstance(result, pa.Table) else result.columns
        [name] = {*names} - {"time", "host"}
        result = result[name]
    if isinstance(result, pa.Array | pa.ChunkedArray):
        result = result.to_pylist()
    if isinstance(result, pd.Series | pd.api.extensions.ExtensionArray):
        result = result.to_numpy(float, na_value=np.nan)
    return np.ma.filled(np.ma.asarray(result).astype(float), np.nan).ravel()
