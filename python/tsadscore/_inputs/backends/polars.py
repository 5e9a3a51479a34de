"""polars: Series and frames."""

from __future__ import annotations

from datetime import timedelta, tzinfo
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from ..._core import Groups
from ..time.zones import zone_named
from .plain import LibraryBackend, Times

if TYPE_CHECKING:
    from ..columns import Array

# NumPy has no such integers, and some versions of polars panic when asked for them.
_TOO_WIDE = tuple(getattr(pl, name) for name in ("Int128", "UInt128") if hasattr(pl, name))
_BATCH = 2**18  # rows whose keys stay in the cache while they are compared


class Polars(LibraryBackend):
    name = "polars"
    types = (pl.Series, pl.DataFrame, pl.LazyFrame)

    def is_frame(self, values: Any) -> bool:
        return not issubclass(type(values), pl.Series)

    def column_names(self, frame: Any, name: str) -> list[Any]:
        if isinstance(frame, pl.LazyFrame):
            raise TypeError(f"{name} is a lazy frame: pass {name}.collect()")
        return list(frame.columns)

    def _columns(self, frame: Any) -> list[Any]:
        return list(frame.get_columns())

    def to_numpy(self, column: Any) -> Array:
        if type(_dtype(column)) in _TOO_WIDE:
            return np.array(column.to_list(), object)
        array: Array = column.to_numpy()
        return array

    def to_list(self, column: Any) -> list[Any]:
        return list(column.to_list() if isinstance(column, pl.Series) else column)

    def holds_floats(self, column: Any) -> bool:
        return bool(column.dtype.is_float())

    def may_hold_text(self, column: Any) -> bool:
        return _dtype(column) in (pl.String, pl.Categorical, pl.Enum, pl.Object)

    def times(self, column: Any, *, as_ends: bool = False) -> Times | None:
        dtype = _dtype(column)
        if not isinstance(dtype, pl.Date | pl.Datetime):
            return None
        return Times(column.to_numpy(), zone_named(getattr(dtype, "time_zone", None)))

    def text_hashes(self, column: Any) -> Array | None:
        return self.to_numpy(column.hash()) if column.dtype == pl.String else None

    def is_constant_within(self, groups: Groups, text: Any) -> bool:
        keys, numbers = text.gather(groups.first_rows()), groups.numbers()
        batches = (slice(start, start + _BATCH) for start in range(0, len(text), _BATCH))
        return all(keys.gather(numbers[rows]).eq_missing(text[rows]).all() for rows in batches)

    def key_codes(self, column: Any) -> Array:
        if column.dtype == pl.Object:
            return super().key_codes(column)
        codes = (column.cast(pl.Categorical) if column.dtype == pl.String else column).to_physical()
        if not codes.dtype.is_integer() or type(codes.dtype) in _TOO_WIDE or codes.null_count():
            codes = codes.rank("dense").fill_null(0)
        return self.to_numpy(codes)

    def make_series(self, values: Array, like: Any) -> Any:
        return pl.Series("anomaly", values)

    def make_frame(self, columns: dict[Any, Any], index: Any = None) -> Any:
        named = {str(key): column for key, column in columns.items()}
        if "" in named:  # the quicker way below would rename that column
            return pl.DataFrame(named)
        return pl.DataFrame([pl.Series(*column) for column in named.items()])

    def make_times(self, stamps: Array, zone: tzinfo | None) -> Any:
        column = pl.Series(stamps.astype("M8[ns]") if stamps.dtype == "M8[s]" else stamps)
        return column.dt.convert_time_zone(_zone_name(zone)) if zone else column


def _dtype(values: Any) -> Any:
    return getattr(values, "dtype", None)


def _zone_name(zone: tzinfo) -> str:
    """polars knows named zones only, which leaves UTC for offsets such as +05:30."""
    if name := getattr(zone, "key", None) or getattr(zone, "zone", None):
        return str(name)
    hours, rest = divmod(zone.utcoffset(None) or timedelta(0), timedelta(hours=1))
    return f"Etc/GMT{-hours:+d}" if hours and not rest and -12 <= hours <= 14 else "UTC"


BACKEND = Polars()
