"""The keys, such as services, on which incidents and alerts must agree."""

from __future__ import annotations

import reprlib
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from .._inputs.backends import backend_of
from .._inputs.logs import Log, key_column
from .._inputs.numbering import Numbering
from .._inputs.spelling import refuse_near_misses
from .._inputs.time.stamps import is_missing

if TYPE_CHECKING:
    from .._inputs.columns import Array


class Keys:
    """Numbers each key that it meets. A key has a value for each column that ``by`` names."""

    def __init__(self, by: Any) -> None:
        self.names: list[Hashable] = by if isinstance(by, list) else [] if by is None else [by]
        if by is not None and not self.names:
            raise ValueError("by is empty: name at least one column, or leave it out")
        if not all(isinstance(name, Hashable) for name in self.names):
            raise TypeError(
                f"by must be the name of a column, or a list of names, not {reprlib.repr(by)}"
            )
        self._numbers = Numbering()
        self._seen: list[dict[Any, None]] = [{} for _ in self.names]

    def of_log(self, log: Log, name: str) -> Array:
        """The number of each row's key."""
        if not self.names or not len(log.start):
            return np.zeros(len(log.start), np.int64)
        columns = [key_column(log, name, by) for by in self.names]
        return self.of_columns([backend_of(column).to_list(column) for column in columns], name)

    def of_columns(self, columns: Sequence[Sequence[Any]], name: str) -> Array:
        for by, values, seen in zip(self.names, columns, self._seen, strict=True):
            distinct = _distinct(values, name, by)
            refuse_near_misses(seen, distinct, by)
            seen.update(distinct)
        keys = columns[0] if len(columns) == 1 else zip(*columns, strict=True)
        return self._numbers.of(keys)

    def columns(self, numbers: Array) -> dict[Any, list[Any]]:
        """The keys with these numbers, as a list for each name."""
        if not self.names:
            return {}
        known = list(self._numbers)
        keys = [known[number] for number in numbers.tolist()]
        if len(self.names) == 1:
            return {self.names[0]: keys}
        return {name: [key[place] for key in keys] for place, name in enumerate(self.names)}


def _distinct(values: Sequence[Any], name: str, by: Hashable) -> dict[Any, None]:
    try:
        distinct = dict.fromkeys(values)
    except TypeError as error:
        raise TypeError(f"{by!r} of {name} must hold keys such as text or integers") from error
    if any(map(is_missing, distinct)):
        row = next(row for row, key in enumerate(values) if is_missing(key))
        raise ValueError(f"row {row} of {name} has no {by!r}, so it could match nothing")
    return distinct
