"""The time axis of a series."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ... import _core

if TYPE_CHECKING:
    from ..columns import Array
    from .clocks import Clock

# Two series that are stacked repeat half of their stamps. A clock change repeats far fewer.
_MOST_REPEATS = 0.4


class Axis:
    """A stamp per row, in the caller's unit and order.

    ``column`` is the name and content of the time column that it came from, and None for an
    index. ``span`` is how long a row lasts, if the type of the stamps says so.
    """

    __slots__ = (
        "_is_checked",
        "_order",
        "clock",
        "column",
        "name",
        "rows",
        "span",
        "stamps",
        "unit",
    )

    def __init__(
        self,
        stamps: Array,
        unit: int,
        clock: Clock,
        name: str,
        column: tuple[Any, Any] | None = None,
        span: int | None = None,
    ) -> None:
        self.stamps, self.unit, self.name, self.column, self.span = stamps, unit, name, column, span
        ends = (stamps.item(0) * unit, stamps.item(-1) * unit) if stamps.size else ()
        self.clock = clock.reaching(*ends)
        regular = _core.as_regular((stamps, unit))
        # As the kernels take an axis. Knowing that it is regular spares them further passes.
        self.rows: _core._Axis = regular or (stamps, unit)
        self._order: Array | None = None
        self._is_checked = regular is not None

    def with_stamps(self, stamps: Array) -> Axis:
        return Axis(stamps, self.unit, self.clock, self.name, span=self.span)

    def take(self, rows: Array) -> Axis:
        return self.with_stamps(self.stamps[rows])

    def order(self) -> Array | None:
        """The rows in time order, or None if they already are. Refuses a missing stamp."""
        if not self._is_checked:
            self._order, self._is_checked = _core.time_order(self.rows, self.name), True
        return self._order

    def in_order(self) -> _core._Axis:
        """The rows in time order, as the kernels take an axis."""
        order = self.order()
        return self.rows if order is None else (self.stamps[order], self.unit)

    def ticks_in_order(self) -> Array:
        stamps: Array = self.sort(self.stamps)
        return stamps * self.unit

    def sort(self, values: Any) -> Any:
        """An array or labels with an item per row, in time order."""
        order = self.order()
        return values if order is None else values.take(order)

    def unsort(self, values: Array) -> Array:
        order = self.order()
        if order is None:
            return values
        restored = np.empty_like(values)
        restored[order] = values
        return restored

    def is_stacked(self) -> bool:
        """Whether so many stamps repeat that the rows must be those of several series."""
        return _core.n_repeats(self.rows) > _MOST_REPEATS * len(self.stamps)

    def matches(self, other: Axis, subject: str) -> bool:
        """Whether both hold the same instants in the same rows. Their zones must be comparable."""
        self.clock.join(other.clock, subject)
        return _core.same_axis(self.rows, other.rows)


def kernel_axis(axis: Axis | None, length: int) -> _core._Axis:
    """The rows in time order, which without an axis are positions."""
    return axis.in_order() if axis else (0, 1, length)


def strictly_forward(
    axis: Axis | None, columns: Sequence[Any]
) -> tuple[_core._Axis, Sequence[Any]]:
    """As `kernel_axis` and its columns, for kernels that count time and not rows.

    Time order leaves a clock that is set back as it was recorded. Here its rows are sorted too.
    """
    rows = kernel_axis(axis, len(columns[0]))
    if len(rows) == 3 or (rows[0][1:] >= rows[0][:-1]).all():
        return rows, columns
    order = np.argsort(rows[0], kind="stable")
    return (rows[0][order], rows[1]), [column.take(order) for column in columns]


def show_tick(tick: int) -> str:
    return str(np.datetime_as_string(np.datetime64(int(tick), "ns"), unit="auto"))
