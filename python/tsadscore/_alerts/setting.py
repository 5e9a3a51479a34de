"""All that alerts are held against: the incidents, the margins and the maintenance windows."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any

import numpy as np

from .._events.intervals import as_log
from .._inputs.backends import backend_of
from .._inputs.columns import as_numbers
from .._inputs.logs import Log, as_column_names, find_column, key_column, refuse_rows
from .._inputs.time.clocks import DAY, MISSING, Clock, midnight_error
from .._inputs.time.durations import Duration, as_duration
from .._inputs.time.epochs import as_unit
from .._inputs.time.stamps import is_stamp, is_unset
from .keys import Keys

if TYPE_CHECKING:
    from .._core import _AlertSetting, _Log
    from .._inputs.columns import Array


class Setting:
    """The checked arguments. ``clock`` is that of all the times that it has met."""

    def __init__(
        self,
        incidents: Any,
        *,
        margins: tuple[Duration, Duration, Duration],
        by: Any,
        exclude: Any,
        weight: Hashable | None,
        columns: Any,
        unit: Any,
    ) -> None:
        self.keys, self.unit, self._margins = Keys(by), as_unit(unit), margins
        self.names = as_column_names(columns, self.keys.names)
        self.incidents = self._read(incidents, "incidents", [weight], may_be_instants=True)
        self.incident_keys = self.keys.of_log(self.incidents, "incidents")
        self._refuse_forgotten_ends()
        self._weights = None if weight is None else _read_weights(self.incidents, weight)
        self.clock = self.incidents.clock
        self.logs = {"incidents": self.incidents}
        self._exclude = self._read_exclude(exclude)

    def meet(self, clock: Clock, name: str) -> None:
        """Refuses other times that cannot be compared with those met so far."""
        self.clock = self.clock.join(clock, f"incidents and {name}")

    def add(self, log: Log, name: str) -> None:
        self.meet(log.clock, name)
        self.logs[name] = log

    def ticks(self, length: Duration, name: str) -> int:
        return as_duration(length, name, self.clock)

    def run(self, kernel: Callable[[_AlertSetting], Any], gist: Callable[[Any], Any]) -> Any:
        """``kernel`` of this setting, unless its ``gist`` turns on whether the ends were dates."""
        for name, log in self.logs.items():
            if log.clock.kind == "integers":
                self.clock.check_positions(log.start, f"{name} and the other times")
        early, late, group = map(self.ticks, self._margins, ("early", "late", "group"))
        rest = self._exclude, self._weights, (early, late, group)
        start, end, keys = self.incidents.start, self.incidents.end, self.incident_keys
        result = kernel(((start, end, keys), *rest))
        if self.incidents.clock.may_be_dates:
            day_ends = np.where(end == MISSING, MISSING, end + (DAY - 1))
            if not np.array_equal(gist(result), gist(kernel(((start, day_ends, keys), *rest)))):
                raise midnight_error("incidents")
        return result

    def _read(self, table: Any, name: str, used: list[Any], *, may_be_instants: bool) -> Log:
        if isinstance(table, tuple) and len(table) == 2 and all(map(is_stamp, table)):
            raise TypeError(f"{name} could be one pair or two instants: put it in a list, [(a, b)]")
        # To say that alerts have no end must not cost the other tables theirs.
        names = {role: own for role, own in self.names.items() if own is not None}
        needs_end = names == self.names or not may_be_instants
        used = [*self.keys.names, *used]
        return as_log(table, name, names=names, unit=self.unit, needs_end=needs_end, by=used)

    def _refuse_forgotten_ends(self) -> None:
        """An incident that stays open by mistake would excuse every later page."""
        log, keys = self.incidents, self.incident_keys
        if not (log.end == MISSING).any():
            return
        latest = np.full(keys.max() + 1, MISSING)
        np.maximum.at(latest, keys, log.start)
        ends = backend_of(log.written[1]).to_list(log.written[1])
        for row in np.flatnonzero((log.end == MISSING) & (log.start < latest[keys])).tolist():
            if is_unset(ends[row], self.unit):
                raise ValueError(
                    f"row {row} of incidents has no end, but a later incident starts after it, so "
                    "the end may be forgotten. Fill it in. An end in the year 9999 means that it "
                    "is still open."
                )

    def _read_exclude(self, exclude: Any) -> _Log:
        if exclude is None:
            nothing: Array = np.empty(0, np.int64)
            return nothing, nothing, nothing
        log = self._read(exclude, "exclude", [], may_be_instants=False)
        refuse_rows(log.end == MISSING, "exclude", "has no end")
        refuse_rows(log.end == log.start, "exclude", "is an instant: give (start, end) pairs")
        if log.clock.may_be_dates:
            raise midnight_error("exclude")
        self.add(log, "exclude")
        if any(find_column(log.columns, name) is not None for name in self.keys.names):
            return log.start, log.end, self.keys.of_log(log, "exclude")
        return log.start, log.end, np.full(len(log.start), MISSING)


def _read_weights(incidents: Log, weight: Hashable) -> list[float]:
    if not len(incidents.start):
        return []
    name = f"the column {weight!r} of incidents"
    weights = as_numbers(key_column(incidents, "incidents", weight, "weight"), name)
    is_bad = ~(np.isfinite(weights) & (weights >= 0))
    refuse_rows(is_bad, "incidents", f"needs a number from 0 up in {weight!r}, to be its weight")
    listed: list[float] = weights.astype(np.float64).tolist()
    return listed
