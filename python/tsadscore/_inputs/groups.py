"""The rows of a long table, by key."""

from __future__ import annotations

import reprlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from .._core import Groups, Labels
from .backends import backend_of, is_null

if TYPE_CHECKING:
    from .columns import Array


class Grouping:
    """Which group each row is in. ``keys`` are in order of first appearance.

    They are tuples if there are several columns, or if ``as_tuples`` asks for that.
    """

    def __init__(self, columns: Sequence[Any], name: str, *, as_tuples: bool = False) -> None:
        self._length = len(columns[0])
        self._groups = numbered(columns[0], name)
        for column in columns[1:]:
            more = numbered(column, name)
            self._groups = Groups(self._groups.numbers() * len(more) + more.numbers())
        first_rows = self._groups.first_rows()
        parts = [backend_of(column).keys_at(column, first_rows) for column in columns]
        for part in parts:
            _refuse_missing(part, first_rows, name)
        self.keys: list[Any] = (
            list(zip(*parts, strict=True)) if as_tuples or len(parts) > 1 else parts[0]
        )

    def __len__(self) -> int:
        """The number of rows."""
        return self._length

    def numbers(self) -> Array:
        """For each row, the place of its key in ``keys``."""
        return self._groups.numbers()

    def split(self, values: Array | Labels) -> list[Any]:
        """Each group's part of an array or of labels, with its rows in their order."""
        if isinstance(values, Labels):
            return self._groups.split_labels(values)
        return self._groups.split(values)

    def rows(self) -> dict[Any, Array]:
        return dict(zip(self.keys, self.split(np.arange(len(self), dtype=np.int64)), strict=True))

    def take(self, rows: Array) -> Grouping:
        taken = Grouping([self._groups.numbers()[rows]], "by")
        taken.keys = [self.keys[number] for number in taken.keys]
        return taken

    def equals(self, other: Grouping) -> bool:
        if self.keys != other.keys:
            return False
        return np.array_equal(self._groups.numbers(), other._groups.numbers())

    def varies_within(self, column: Any) -> bool:
        """Whether some group holds two different values of ``column``."""
        codes = backend_of(column).key_codes(column)
        return bool((codes != codes[self._groups.first_rows()][self._groups.numbers()]).any())


def numbered(column: Any, name: str) -> Groups:
    try:
        return backend_of(column).groups(column)
    except MemoryError:
        raise
    except Exception as error:  # each library has its own kinds
        raise TypeError(f"{name} must hold keys such as text or integers: {error}") from error


def _refuse_missing(keys: list[Any], rows: Array, name: str) -> None:
    if {*map(type, keys)} <= {int, str}:
        return
    for key, row in zip(keys, rows.tolist(), strict=True):
        if is_null(key):
            raise ValueError(
                f"row {row} of {name} is missing ({reprlib.repr(key)}), so that row is in no "
                "group. Drop it, or give it a key."
            )
