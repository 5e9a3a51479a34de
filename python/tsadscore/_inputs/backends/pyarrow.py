"""pyarrow: arrays, chunked arrays, tables and record batches."""

from __future__ import annotations

from datetime import tzinfo
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from ..time.zones import zone_named
from .plain import LibraryBackend, Times

if TYPE_CHECKING:
    from ..columns import Array

_FRAMES = (pa.Table, pa.RecordBatch)
# Arrow has few kernels for views, so they are cast to these and back.
_IN_PLACE_OF_VIEWS = {"string_view": pa.large_string(), "binary_view": pa.large_binary()}


class Arrow(LibraryBackend):
    name = "pyarrow"
    types = (pa.Array, pa.ChunkedArray, *_FRAMES)

    def is_frame(self, values: Any) -> bool:
        return isinstance(values, _FRAMES)

    def column_names(self, frame: Any, name: str) -> list[Any]:
        return list(frame.column_names)

    def to_numpy(self, column: Any) -> Array:
        if self.is_frame(column):
            return np.asarray(column)
        array: Array = _decoded(column).to_numpy(zero_copy_only=False)
        return array

    def to_list(self, column: Any) -> list[Any]:
        try:
            return list(column.to_pylist())
        except OverflowError as error:  # such as a time that Python has no object for
            raise ValueError(f"a column holds an item that is out of range: {error}") from None

    def holds_floats(self, column: Any) -> bool:
        return bool(pa.types.is_floating(_value_type(column)))

    def may_hold_text(self, column: Any) -> bool:
        return not pa.types.is_primitive(_value_type(column))

    def times(self, column: Any, *, as_ends: bool = False) -> Times | None:
        if self.is_frame(column):
            return None
        kind = _value_type(column)
        if pa.types.is_date(kind):
            return Times(self.to_numpy(column).astype("M8[D]"), None)
        if pa.types.is_timestamp(kind):
            return Times(self.to_numpy(column), zone_named(kind.tz))
        return None

    def key_codes(self, column: Any) -> Array:
        if pa.types.is_nested(column.type):
            return super().key_codes(column)
        if pa.types.is_integer(column.type) and not column.null_count:
            return self.to_numpy(column)
        coded = _without_views(_decoded(column)).dictionary_encode(null_encoding="encode")
        if isinstance(coded, pa.ChunkedArray):
            coded = coded.combine_chunks()
        return self.to_numpy(coded.indices)

    def take(self, values: Any, rows: slice | Array) -> Any:
        if isinstance(rows, slice):
            return values[rows]
        if self.is_frame(values):
            columns = [self.take(column, rows) for column in values.columns]
            return type(values).from_arrays(columns, schema=values.schema)
        plain = _without_views(values)
        return values.take(rows) if plain is values else plain.take(rows).cast(values.type)

    def make_series(self, values: Array, like: Any) -> Any:
        return pa.chunked_array([values]) if isinstance(like, pa.ChunkedArray) else pa.array(values)

    def make_frame(self, columns: dict[Any, Any], index: Any = None) -> Any:
        return pa.table({str(key): column for key, column in columns.items()})

    def make_times(self, stamps: Array, zone: tzinfo | None) -> Any:
        return pa.array(stamps).cast(pa.timestamp(np.datetime_data(stamps.dtype)[0], zone))


def _value_type(column: Any) -> Any:
    kind = column.type
    return kind.value_type if isinstance(kind, pa.DictionaryType) else kind


def _decoded(column: Any) -> Any:
    """NumPy would get arbitrary values in place of the nulls of a chunked dictionary."""
    kind = column.type
    return column.cast(kind.value_type) if isinstance(kind, pa.DictionaryType) else column


def _without_views(column: Any) -> Any:
    substitute = _IN_PLACE_OF_VIEWS.get(str(column.type))
    return column if substitute is None else column.cast(substitute)


BACKEND = Arrow()
