"""What every backend does, as it is done for lists and NumPy arrays."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import tzinfo
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

import numpy as np

from ..._core import Groups
from ..numbering import Numbering

if TYPE_CHECKING:
    from ..columns import Array

FrameLibrary = Literal["pandas", "polars", "pyarrow"]
_HASH_BASE = np.uint64(0x9E3779B97F4A7C15)


class Times(NamedTuple):
    """A column of a time type. Dates have the unit ``D``."""

    values: Array  # datetime64: in UTC if there is a zone, with NaT for nulls
    zone: tzinfo | None


class RowIndex(Protocol):
    """The keys that a container holds for its rows."""

    native: Any

    def is_default(self) -> bool:
        """Whether the keys are 0, 1, 2, …, which says nothing about the rows."""

    def is_nested(self) -> bool:
        """Whether it is a ``MultiIndex``."""

    def equals(self, other: RowIndex) -> bool: ...

    def rows_of(self, other: RowIndex) -> Array | None:
        """The row here of each key of ``other``, if both hold the same keys once each."""

    def levels(self) -> list[tuple[Any, Any]]:
        """The name and the column of each level."""

    def take(self, rows: Array) -> RowIndex: ...


class Backend:
    """Reads the containers of one library, and builds results in them."""

    name: FrameLibrary | None = None  # the library of the frames that it builds
    types: tuple[type, ...] = ()
    keeps_dates = True  # False if it parses a date alone as a time at midnight

    def is_frame(self, values: Any) -> bool:
        return False

    def is_bare(self, values: Any) -> bool:
        """Whether this is one series that says nothing of its rows but their positions."""
        return type(values) in (np.ndarray, list) or not isinstance(values, Mapping)

    def column_names(self, frame: Any, name: str) -> list[Any]:
        return list(frame.columns)

    def columns(self, frame: Any, name: str) -> dict[Any, Any]:
        """The columns of a frame by name, each in this library's type."""
        names = self.column_names(frame, name)
        if len(set(names)) < len(names):
            raise ValueError(f"{name} has two columns of the same name, among {names}")
        return dict(zip(names, self._columns(frame), strict=True))

    def _columns(self, frame: Any) -> list[Any]:
        return list(frame.columns)

    def index(self, values: Any) -> RowIndex | None:
        return None

    def to_numpy(self, column: Any) -> Array:
        """An array of any shape and type, with NaN or ``None`` wherever a value is missing."""
        if type(column) is np.ndarray:
            return column
        array = np.asarray(column)
        if isinstance(column, np.ndarray) and array.dtype.kind in "biufO":
            is_masked = np.ma.getmask(column)
            return np.where(is_masked, np.nan, array) if is_masked.any() else array
        return array

    def to_list(self, column: Any) -> list[Any]:
        """The items of a column, as its own library gives them to Python."""
        return list(column.tolist() if _is_text_array(column) else column)

    def holds_floats(self, column: Any) -> bool:
        """Whether the column's own type is a float, whatever NumPy makes of it."""
        return getattr(getattr(column, "dtype", None), "kind", None) == "f"

    def may_hold_text(self, column: Any) -> bool:
        """False if the column's type rules out text and objects."""
        return getattr(getattr(column, "dtype", None), "kind", "O") not in "biufcmM"

    def times(self, column: Any, *, as_ends: bool = False) -> Times | None:
        """A column of a time type. With ``as_ends``, a period gives its last nanosecond."""
        if not isinstance(column, np.ndarray) or column.dtype.kind != "M":
            return None
        if type(column) is not np.ndarray:
            column = np.ma.filled(column, np.datetime64("NaT", "s"))
        return Times(column, None)

    def scalar_times(self, item: Any, *, as_ends: bool = False) -> Times | None:
        """As `times`, for one item that only this library can read."""
        return None

    def longest_span(self, column: Any) -> int | None:
        """For a column of periods, the nanoseconds of the longest."""
        return None

    def is_null(self, item: Any) -> bool:
        if isinstance(item, float | np.floating | np.datetime64 | np.timedelta64):
            return bool(item != item)
        return item is None or (isinstance(item, np.ndarray) and item is np.ma.masked)

    def groups(self, column: Any) -> Groups:
        """The rows of a column of keys, numbered by key."""
        # Hashing text, and checking that no two keys collided, beats encoding or sorting it.
        if (hashes := self.text_hashes(column)) is not None:
            groups = Groups(hashes)
            if self.is_constant_within(groups, column):
                return groups
        codes = self.key_codes(column)
        return Groups(np.require(codes, codes.dtype.newbyteorder("="), ["C", "A"]))

    def text_hashes(self, column: Any) -> Array | None:
        """An integer per row that is equal where the text is, if there is a quick way to one."""
        if not _is_text_array(column):
            return None
        letters = np.ascontiguousarray(column).view(np.uint32).reshape(-1, column.itemsize // 4)
        powers = np.full(letters.shape[1], _HASH_BASE).cumprod()
        hashes: Array = np.einsum("ij,j->i", letters, powers)
        return hashes

    def is_constant_within(self, groups: Groups, text: Any) -> bool:
        """For a column that has `text_hashes`."""
        return bool((text[groups.first_rows()].take(groups.numbers()) == text).all())

    def key_codes(self, column: Any) -> Array:
        """An integer per row, equal where the keys are. Missing keys have codes too."""
        if type(column) is np.ndarray and column.dtype.kind in "biu":
            return column
        if type(column) is np.ndarray and column.dtype.kind != "O":
            return np.unique(column, return_inverse=True)[1]
        keys = column.tolist() if isinstance(column, np.ndarray) else self.to_list(column)
        return Numbering().of(keys)

    def keys_at(self, column: Any, rows: Array) -> list[Any]:
        """Some items of a column of keys, as plain Python values where those exist."""
        if not isinstance(column, np.ndarray):
            items = column if type(column) is list else self.to_list(column)
            return [items[row] for row in rows.tolist()]
        return list(column[rows] if column.dtype.kind in "mM" else column[rows].tolist())

    def take(self, values: Any, rows: slice | Array) -> Any:
        """Some rows of a column or frame, in the same kind of container."""
        return values[rows]

    def result_index(self, like: Any) -> Any:
        """The index that a result on the rows of the container ``like`` carries, if any."""
        return None

    def make_series(self, values: Array, like: Any) -> Any:
        """A column named ``anomaly``, on the rows of the container ``like``."""
        return values

    def make_frame(self, columns: dict[Any, Any], index: Any = None) -> Any:
        return columns

    def make_times(self, stamps: Array, zone: tzinfo | None) -> Any:
        """``datetime64`` in UTC, as this library's column of times in ``zone``."""
        return stamps


def _is_text_array(column: Any) -> bool:
    is_flat = type(column) is np.ndarray and column.ndim == 1
    return is_flat and column.dtype.kind == "U" and column.itemsize > 0


class LibraryBackend(Backend):
    """A library whose columns can give some of their rows without a copy of the rest."""

    def is_bare(self, values: Any) -> bool:
        return not self.is_frame(values)

    def keys_at(self, column: Any, rows: Array) -> list[Any]:
        return self.to_list(self.take(column, rows))
