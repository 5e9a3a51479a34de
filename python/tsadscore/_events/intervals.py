"""Events: a set of intervals on positions or on real time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NoReturn, final

import numpy as np

from .. import _core
from .._inputs.backends import PLAIN, Backend, FrameLibrary, frame_backend
from .._inputs.groups import Grouping
from .._inputs.logs import (
    ColumnNames,
    Log,
    as_column_names,
    key_column,
    read_log,
    refuse_rows,
    refuse_unused_names,
)
from .._inputs.time.clocks import INTEGERS, MISSING, Clock
from .._inputs.time.epochs import Unit, as_unit

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


@final
class Events:
    """Sorted, disjoint intervals that include both ends, in samples or UTC nanoseconds.

    Intervals that overlap or touch are one event. The set is immutable, and remembers whether
    it counts positions or time, and in which zone.

    >>> events = Events.from_bounds([(8, 9), (0, 3), (4, 5)])
    >>> events, events.total_duration
    (Events([0..5, 8..9]), 8)
    """

    __slots__ = ("_clock", "_set")
    _clock: Clock
    _set: _core.Events

    def __init__(
        self, events: Any = (), *, columns: ColumnNames | None = None, unit: Unit | None = None
    ) -> None:
        """The same as `from_any`."""
        read = self.from_any(events, columns=columns, unit=unit)
        _fill(self, read._set, read._clock)

    @classmethod
    def from_bounds(cls, bounds: ArrayLike) -> Events:
        """From a ``(k, 2)`` array or list of starts and ends, as integers or times.

        An end that is a date alone covers its day.

        >>> Events.from_bounds(np.array([[10, 19], [15, 30]]))
        Events([10..30])
        """
        shape = np.shape(np.array(bounds, object) if isinstance(bounds, list | tuple) else bounds)
        if shape[1:] != (2,) and shape != (0,):
            raise ValueError(f"bounds must have shape (k, 2), not {shape}")
        return as_events(bounds, "bounds")

    @classmethod
    def from_any(
        cls, events: Any, *, columns: ColumnNames | None = None, unit: Unit | None = None
    ) -> Events:
        """From a list of pairs and single times, or a table with ``start`` and ``end`` columns.

        A time is a datetime, a date, ISO text, or integer nanoseconds. A date covers its day as
        an end, and is otherwise its midnight. A ``Period`` covers its span.

        Parameters
        ----------
        columns
            The table's own names, such as ``{"start": "created_on", "end": "resolved_on"}``.
            With ``{"end": None}`` each row is an instant.
        unit
            ``"s"``, ``"ms"``, ``"us"`` or ``"ns"``: numbers are epoch times in this unit, in UTC.

        Examples
        --------
        >>> Events.from_any([("2024-03-01T10:00", "2024-03-01T16:00"), "2024-03-02"])
        Events([2024-03-01T10:00..2024-03-01T16:00, 2024-03-02])
        >>> Events.from_any([1709546820.781], unit="s")
        Events([2024-03-04T10:07:00.781Z])
        """
        if columns is None and unit is None:
            return as_events(events, "events")
        names = as_column_names(columns)
        log = as_log(events, "events", names=names, unit=as_unit(unit))
        refuse_unused_names(names, [log], "events")
        return _from_log(log, "events")

    @classmethod
    def empty(cls) -> Events:
        """No events, which fit any axis.

        >>> len(Events.empty())
        0
        """
        return cls()

    @property
    def bounds(self) -> NDArray[np.int64]:
        """The start and end of each event, as a read-only ``(k, 2)`` array."""
        flat = self._set.bounds()
        flat.flags.writeable = False
        return flat.reshape(-1, 2)

    @property
    def durations(self) -> NDArray[np.int64]:
        """The ticks in each event: ``end - start + 1``."""
        return self._set.durations()

    @property
    def n_events(self) -> int:
        """The number of events."""
        return len(self._set)

    @property
    def total_duration(self) -> int:
        """The ticks in all events."""
        return self._set.total_duration()

    def union(self, other: Events) -> Events:
        """The time that is in either set.

        >>> Events([(0, 4)]).union(Events([(5, 9)]))
        Events([0..9])
        """
        clock = self._clock_with(other)
        return new_events(self._set.union(other._set), clock)

    def intersect(self, other: Events) -> Events:
        """The time that is in both sets.

        >>> Events([(0, 6)]).intersect(Events([(5, 9)]))
        Events([5..6])
        """
        clock = self._clock_with(other)
        return new_events(self._set.intersection(other._set), clock)

    def to_list(self) -> list[Any]:
        """A ``(start, end)`` pair per event, or a single value for an instant.

        Times are pandas Timestamps, which hold both nanoseconds and a zone. Without pandas they
        are ``datetime64`` in UTC.

        >>> Events([(0, 4), 7]).to_list()
        [(0, 4), 7]
        """
        try:
            backend = frame_backend(None) if self._clock.kind == "stamps" else PLAIN
        except ImportError:
            backend = PLAIN
        column = self._column(self._set.bounds(), backend)
        times = list(column) if self._clock.kind == "stamps" else column.tolist()
        return [a if a == b else (a, b) for a, b in zip(times[::2], times[1::2], strict=True)]

    def to_frame(self, backend: FrameLibrary | None = None) -> Any:
        """A frame of ``start`` and ``end``: by default of the events' own library, else pandas.

        >>> Events([(0, 4)]).to_frame("polars").rows()
        [(0, 4)]
        """
        library = frame_backend(backend, self._clock.backend)
        start, end = (self._column(ticks, library) for ticks in self.bounds.T.copy())
        return library.make_frame({"start": start, "end": end})

    def __len__(self) -> int:
        return len(self._set)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return ((start, end) for start, end in self.bounds.tolist())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Events):
            return NotImplemented
        kinds = {self._clock.kind, other._clock.kind}
        return self._set == other._set and kinds != {"positions", "stamps"}

    def __hash__(self) -> int:
        return hash(self._set)

    def __repr__(self) -> str:
        head = self.bounds[:4]
        if self._clock.kind == "stamps":
            zone: Any = "UTC" if self._clock.zone else "naive"
            head = np.datetime_as_string(head.view("M8[ns]"), "auto", zone)  # type: ignore[assignment]
        shown = [f"{start}" if start == end else f"{start}..{end}" for start, end in head]
        if len(self) > len(head):
            shown.append(f"and {len(self) - len(head)} more")
        return f"Events([{', '.join(shown)}])"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._set.bounds(), *self._clock)

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("Events are immutable")

    __delattr__ = __setattr__

    def _column(self, ticks: NDArray[np.int64], backend: Backend) -> Any:
        if self._clock.kind != "stamps":
            return ticks
        return backend.make_times(ticks.view("M8[ns]"), self._clock.zone)

    def _clock_with(self, other: object) -> Clock:
        if not isinstance(other, Events):
            raise TypeError(
                f"other must be Events, not {type(other).__name__}: use Events.from_any(other)"
            )
        return joint_clock(self, other, "the two sets of events")


def as_events(events: Any, name: str) -> Events:
    if isinstance(events, Events):
        return events
    if type(events) is np.ndarray and events.dtype == np.int64 and events.shape[1:] == (2,):
        ticks = np.require(events, None, ["C", "A"]).ravel()
        if ticks.size and (lowest := int(ticks.min())) != MISSING:
            return new_events(_core.Events(ticks), INTEGERS.reaching(lowest, int(ticks.max())))
    return _from_log(read_log(events, name), name)


def as_log(
    events: Any,
    name: str,
    *,
    names: ColumnNames,
    unit: Unit | None,
    needs_end: bool = True,
    by: Sequence[Any] = (),
) -> Log:
    """As `read_log`, for `Events` too."""
    if isinstance(events, Events):
        if not (unit and events._clock.kind == "integers"):
            start, end = events.bounds.T.copy()
            return Log(start, end, events._clock, {})
        events = events.bounds
    return read_log(events, name, names=names, unit=unit, needs_end=needs_end, by=by)


def events_by(table: Any, name: str, by_names: list[Any]) -> dict[Any, Events]:
    """The events of a table, for each key in the columns ``by_names``."""
    log = as_log(table, name, names={}, unit=None)
    if not len(log.start):
        return {}
    _refuse_open(log, name)
    groups = Grouping([key_column(log, name, by) for by in by_names], name)
    parts = zip(groups.keys, groups.split(log.start), groups.split(log.end), strict=True)
    return {key: _from_ticks(start, end, log.clock) for key, start, end in parts}


def joint_clock(first: Events, second: Events, subject: str) -> Clock:
    """The clock of both sets, if they can be compared. ``subject`` names the two."""
    clock = first._clock.join(second._clock, subject)
    for events in (first, second):
        if clock.length is not None and events._clock.kind == "integers":
            clock.check_positions(events.bounds[:, 0], subject)
    return clock


def _from_log(log: Log, name: str) -> Events:
    _refuse_open(log, name)
    return _from_ticks(log.start, log.end, log.clock)


def _refuse_open(log: Log, name: str) -> None:
    refuse_rows(
        log.end == MISSING,
        name,
        "has no end (it is NaT, null, blank or in the year 9999). Fill it in; score_alerts takes "
        "open incidents.",
    )


def _from_ticks(start: NDArray[np.int64], end: NDArray[np.int64], clock: Clock) -> Events:
    return new_events(_core.Events(np.column_stack([start, end]).ravel()), clock)


def new_events(intervals: _core.Events, clock: Clock) -> Events:
    return _fill(object.__new__(Events), intervals, clock)


def _fill(events: Events, intervals: _core.Events, clock: Clock) -> Events:
    object.__setattr__(events, "_set", intervals)
    object.__setattr__(events, "_clock", clock)
    return events


def _unpickle(bounds: NDArray[np.int64], *clock: Any) -> Events:
    return new_events(_core.Events(np.require(bounds, np.int64, ["C", "A"])), Clock(*clock))
