"""pandas: Series, frames, indexes and periods."""

from __future__ import annotations

from datetime import tzinfo
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from . import backend_named
from .plain import LibraryBackend, RowIndex, Times

if TYPE_CHECKING:
    from ..columns import Array


class PandasIndex:
    """A `RowIndex`."""

    __slots__ = ("native",)

    def __init__(self, native: Any) -> None:
        self.native = native

    def is_default(self) -> bool:
        return _is_default(self.native)

    def is_nested(self) -> bool:
        return bool(self.native.nlevels > 1)

    def equals(self, other: RowIndex) -> bool:
        return self.native is other.native or bool(self.native.equals(other.native))

    def rows_of(self, other: RowIndex) -> Array | None:
        own, theirs = self.native, other.native
        if (len(own), own.nlevels) != (len(theirs), theirs.nlevels):
            return None
        if own.nlevels > 1 and own.names != theirs.names and {*own.names} == {*theirs.names}:
            theirs = theirs.reorder_levels(own.names)
        if not (own.is_unique and theirs.is_unique):
            return None
        rows: Array = own.get_indexer(theirs)
        # An index of intervals also finds keys that merely lie in one.
        return rows if (rows >= 0).all() and own.take(rows).equals(theirs) else None

    def levels(self) -> list[tuple[Any, Any]]:
        index = self.native
        if index.nlevels == 1:
            return [(index.name, index.get_level_values(0))]
        # As categories, text is neither copied for each row nor numbered again.
        return [
            (name, pd.Categorical.from_codes(index.codes[level], index.levels[level]))
            if index.levels[level].dtype.kind == "O" and not BACKEND.times(index.levels[level])
            else (name, index.get_level_values(level))
            for level, name in enumerate(index.names)
        ]

    def take(self, rows: Array) -> RowIndex:
        return PandasIndex(self.native.take(rows))


class Pandas(LibraryBackend):
    name = "pandas"
    keeps_dates = False
    types: tuple[type, ...] = (
        *(pd.Series, pd.DataFrame, pd.Index, pd.api.extensions.ExtensionArray),
        *(pd.Period, pd.offsets.BaseOffset, type(pd.NA), type(pd.NaT)),
    )

    def is_frame(self, values: Any) -> bool:
        return issubclass(type(values), pd.DataFrame)

    def is_bare(self, values: Any) -> bool:
        return type(values) is pd.Series and _is_default(values.index)

    def _columns(self, frame: Any) -> list[Any]:
        return [column for _, column in frame.items()]

    def index(self, values: Any) -> RowIndex | None:
        has_index = issubclass(type(values), (pd.Series, pd.DataFrame))
        return PandasIndex(values.index) if has_index else None

    def to_numpy(self, column: Any) -> Array:
        dtype = getattr(column, "dtype", None)
        if isinstance(dtype, np.dtype):
            return np.asarray(column.values)  # several times quicker than asking the column
        if isinstance(dtype, pd.ArrowDtype):
            return backend_named("pyarrow").to_numpy(_as_arrow(column))
        return np.asarray(column)

    def times(self, column: Any, *, as_ends: bool = False) -> Times | None:
        dtype = getattr(column, "dtype", None)
        if isinstance(dtype, pd.ArrowDtype):
            return backend_named("pyarrow").times(_as_arrow(column))
        if isinstance(dtype, pd.PeriodDtype):
            periods = pd.PeriodIndex(column)
            if not as_ends:
                return Times(periods.to_timestamp().to_numpy(), None)
            periods = periods.where(periods.year < 9999)  # which means "still open"
            following = (periods + 1).to_timestamp().as_unit("ns").to_numpy()
            return Times(following - np.timedelta64(1, "ns"), None)
        if getattr(dtype, "kind", None) != "M":
            return None
        index = column if type(column) is pd.DatetimeIndex else pd.DatetimeIndex(column)
        return Times(index.asi8.view(f"M8[{index.unit}]"), index.tz)

    def scalar_times(self, item: Any, *, as_ends: bool = False) -> Times | None:
        is_period = isinstance(item, pd.Period)
        return self.times(pd.PeriodIndex([item]), as_ends=as_ends) if is_period else None

    def longest_span(self, column: Any) -> int | None:
        if not isinstance(column.dtype, pd.PeriodDtype) or not len(column):
            return None
        periods = pd.PeriodIndex(column)
        return int(((periods + 1).to_timestamp() - periods.to_timestamp()).max().value)

    def is_null(self, item: Any) -> bool:
        return item is pd.NA or item is pd.NaT

    def to_list(self, column: Any) -> list[Any]:
        if isinstance(getattr(column, "dtype", None), pd.StringDtype):
            # Iterating over text that Arrow holds is many times slower.
            return list(column.to_numpy(object))
        return super().to_list(column)

    def key_codes(self, column: Any) -> Array:
        dtype = column.dtype
        if isinstance(dtype, np.dtype) and dtype.kind in "biu":
            return self.to_numpy(column)
        is_coded = isinstance(dtype, pd.CategoricalDtype)
        codes: Array = getattr(column, "array", column).codes if is_coded else column.factorize()[0]
        return codes

    def keys_at(self, column: Any, rows: Array) -> list[Any]:
        if isinstance(column.dtype, pd.StringDtype):
            column = getattr(column, "array", column)  # spares taking from the index too
        return super().keys_at(column, rows)

    def take(self, values: Any, rows: slice | Array) -> Any:
        return values.iloc[rows] if self.index(values) else values[rows]

    def result_index(self, like: Any) -> Any:
        if index := self.index(like):
            return index.native
        return like if isinstance(like, pd.Index) else None

    def make_series(self, values: Array, like: Any) -> Any:
        return pd.Series(values, self.result_index(like), name="anomaly", copy=False)

    def make_frame(self, columns: dict[Any, Any], index: Any = None) -> Any:
        # A column with an index of its own would be aligned by it.
        bare = {key: x.array if isinstance(x, pd.Series) else x for key, x in columns.items()}
        return pd.DataFrame(bare, index, copy=False)

    def make_times(self, stamps: Array, zone: tzinfo | None) -> Any:
        index = pd.DatetimeIndex(stamps)
        return index.tz_localize("UTC").tz_convert(zone) if zone else index


def _is_default(index: Any) -> bool:
    if type(index) is pd.RangeIndex:
        return bool(index.start == 0 and index.step == 1)
    return index.dtype.kind in "iu" and bool(index.equals(pd.RangeIndex(len(index))))


def _as_arrow(column: Any) -> Any:
    return getattr(column, "array", column).__arrow_array__()


BACKEND = Pandas()
