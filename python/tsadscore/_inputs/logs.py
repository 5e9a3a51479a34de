"""Tables and lists of events, as rows that keep their identity."""

from __future__ import annotations

import reprlib
from collections.abc import Hashable, Iterable, Mapping, Sequence, Sized
from datetime import time
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .backends import PLAIN, backend_of
from .options import as_items
from .time.clocks import DAY, MISSING, NANOSECONDS, SECOND, Clock
from .time.epochs import Unit, is_number
from .time.iso import resembles_time
from .time.stamps import is_missing, is_period, is_stamp, read_stamps, stamp_column

if TYPE_CHECKING:
    from .columns import Array

# Which of the caller's columns stands for "start", "end" or a key. None: there is no end.
ColumnNames = Mapping[Any, Hashable | None]
_Table = Mapping[Any, Any]
_TIME_COLUMNS = ("time", "timestamp")


class Log(NamedTuple):
    start: Array
    end: Array  # MISSING where a row has none
    clock: Clock
    columns: _Table
    written: tuple[Any, Any] = (None, None)  # the starts and ends as the caller gave them


def is_event_table(values: Any) -> bool:
    """Whether this frame or dict has the columns ``start`` and ``end``, in any letter case."""
    backend = backend_of(values)
    if isinstance(values, Mapping):
        names = list(values)
    else:
        try:
            names = backend.column_names(values, "") if backend.is_frame(values) else []
        except TypeError:  # a lazy frame, which its reader refuses under the argument's name
            return False
    return {"start", "end"} <= set(map(_fold, names))


def refuse_unnamed_table(series: Mapping[Any, Any], name: str) -> None:
    """Two lists of times in a dict may be two series of instants, or one table's starts and ends.

    Their names cannot tell which. They are no table unless one never comes before the other.
    """
    times = {key: column for key, column in series.items() if _holds_single_times(column, name)}
    if len(times) != 2 or len({*map(len, times.values())}) != 1:
        return
    first, second = (read_stamps(column, f"{name}[{key!r}]")[0] for key, column in times.items())
    is_known = (first != MISSING) & (second != MISSING)
    is_before, is_after = (first < second)[is_known].any(), (first > second)[is_known].any()
    if is_before != is_after:
        start, end = times if is_before else reversed(times)
        raise ValueError(
            f"{name} could be one table of events from {start!r} to {end!r}, or two series of "
            f"instants. For a table, pass Events.from_any({name}, columns={{'start': {start!r}, "
            f"'end': {end!r}}}). For two series, pass each through Events.from_any."
        )


def _holds_single_times(column: Any, name: str) -> bool:
    backend = backend_of(column)
    is_column = isinstance(column, list | tuple | np.ndarray) or backend is not PLAIN
    if not is_column or not isinstance(column, Sized) or backend.is_frame(column):
        return False
    if getattr(column, "ndim", 1) != 1:
        return False
    if stamp_column(column, name):
        return True
    if not len(column) or not backend.may_hold_text(column):
        return False
    (first,) = backend.to_list(backend.take(column, slice(1)))
    return _is_time(first) and not any(map(_is_pair, backend.to_list(column)))


def as_column_names(columns: Any, by: Sequence[Any] = ()) -> ColumnNames:
    """The option ``columns``, checked."""
    if columns is None:
        return {}
    if not isinstance(columns, Mapping):
        raise TypeError(
            f"columns must be a dict such as {{'start': 'created_on'}}, not {reprlib.repr(columns)}"
        )
    roles = ["start", "end", *by]
    for role, own in columns.items():
        if role not in roles:
            raise ValueError(
                f"columns has the key {role!r}, but its keys are {roles} and its values are your "
                "names, as in {'start': 'created_on'}"
            )
        if not isinstance(own, Hashable) or (own is None and role != "end"):
            raise TypeError(f"columns[{role!r}] must name one column, not {reprlib.repr(own)}")
    return columns


def refuse_unused_names(names: ColumnNames, logs: Sequence[Log], subject: str) -> None:
    """A name that no table has is a slip, which must not pass for a table without that column."""
    if not all(len(log.start) for log in logs):
        return  # a log without rows may have lost its header too
    for role, own in names.items():
        if own is not None and all(find_column(log.columns, own) is None for log in logs):
            found = list(dict.fromkeys(key for log in logs for key in log.columns))
            raise ValueError(
                f"columns[{role!r}] is {own!r}, but the columns of {subject} are {found}"
            )


def read_log(
    values: Any,
    name: str,
    *,
    names: ColumnNames | None = None,
    unit: Unit | None = None,
    needs_end: bool = True,
    by: Sequence[Any] = (),
) -> Log:
    """``names``, ``needs_end`` and ``by`` are for tables. A name that it lacks is skipped."""
    backend = backend_of(values)
    if not backend.is_frame(values):
        if isinstance(values, str | bytes) or not isinstance(values, Iterable):
            raise TypeError(
                f"{name} must be a list of times or (start, end) pairs, or a table with start and "
                f"end columns, not {reprlib.repr(values)}"
            )
        if backend is PLAIN and not isinstance(values, Mapping | np.ndarray):
            values = as_items(values, name)
    table = _as_table(values, name)
    if table is None:
        log = _read_rows(values, name, unit)
    else:
        log = _read_table(table, name, names or {}, unit, needs_end, by)
    refuse_rows(log.start == MISSING, name, "has no start (it is NaT, null or blank)")
    refuse_rows((log.end < log.start) & (log.end != MISSING), name, "ends before it starts")
    return log


def read_span(span: Any, unit: Unit | None = None) -> tuple[tuple[int, int], Clock]:
    """The option ``span``, as its first and last tick."""
    if not isinstance(span, tuple | list) or len(span) != 2:
        raise TypeError(f"span must be a pair (first, last) of times, not {reprlib.repr(span)}")
    log = read_log([tuple(span)], "span", unit=unit)
    refuse_rows(log.end == MISSING, "span", "has no end")
    return (log.start.item(), log.end.item()), log.clock


def require_columns(values: Any, name: str, wanted: Sequence[str]) -> _Table:
    table = _as_table(values, name)
    if table is None:
        raise TypeError(f"{name} must be a table with the columns {wanted}")
    if lacking := [key for key in wanted if find_column(table, key) is None]:
        raise ValueError(f"{name} lacks the columns {lacking}: it has {list(table)}")
    return table


def refuse_rows(is_bad: Array, name: str, problem: str) -> None:
    if is_bad.any():
        raise ValueError(f"row {is_bad.argmax()} of {name} {problem}")


def find_column(table: _Table, *wanted: Any) -> Any:
    """The first of the wanted columns that is there, in any letter case, or None."""
    for key in wanted:
        found = [key] if key in table else [own for own in table if _fold(own) == _fold(key)]
        if len(found) > 1:
            raise ValueError(f"the columns {found} could each be {key!r}: keep one")
        if found:
            return table[found[0]]
    return None


def key_column(log: Log, name: str, by: Any, option: str = "by") -> Any:
    """The column that an option names, with a value for each row."""
    if not isinstance(by, Hashable):
        raise TypeError(f"{option} must name a column of {name}, not {reprlib.repr(by)}")
    column = find_column(log.columns, by)
    if column is None:
        raise ValueError(f"{option}={by!r}, but the columns of {name} are {list(log.columns)}")
    if not _is_column(column) or len(column) != len(log.start):
        raise ValueError(f"the column {by!r} of {name} has another length than its times")
    return column


def other_columns(log: Log) -> dict[Any, Any]:
    """The columns of a table besides those that its times were read from."""
    return {
        key: column
        for key, column in log.columns.items()
        if isinstance(column, Sized)
        and _is_column(column)
        and len(column) == len(log.start)
        and not any(column is times for times in log.written)
    }


def names_time(key: object) -> bool:
    return _fold(key) in _TIME_COLUMNS


def _fold(key: object) -> str:
    return str(key).strip().lower()


def _is_column(values: Any) -> bool:
    return isinstance(values, Iterable) and not isinstance(values, str | bytes | Mapping)


def _as_table(values: Any, name: str) -> _Table | None:
    backend = backend_of(values)
    if backend.is_frame(values):
        table = backend.columns(values, name)
        index = backend.index(values)
        for key, level in index.levels() if index else ():
            if key is not None:
                table.setdefault(key, level)
            if stamp_column(level, name) and find_column(table, "start", *_TIME_COLUMNS) is None:
                table["time"] = level
        return table
    if isinstance(values, np.ndarray) and values.dtype.names:
        return {key: values[key] for key in values.dtype.names}
    if isinstance(values, list) and values and all(isinstance(row, Mapping) for row in values):
        keys = dict.fromkeys(key for row in values for key in row)
        return {key: [row.get(key) for row in values] for key in keys}
    return values if isinstance(values, Mapping) else None


def _read_table(
    table: _Table,
    name: str,
    names: ColumnNames,
    unit: Unit | None,
    needs_end: bool,
    by: Sequence[Any],
) -> Log:
    named = {role: find_column(table, own) for role, own in names.items() if own is not None}
    table = {**table, **{role: column for role, column in named.items() if column is not None}}
    is_endless = "end" in names and names["end"] is None
    needs_end = needs_end and not is_endless
    starts = find_column(table, "start", *(() if needs_end else _TIME_COLUMNS))
    ends = None if is_endless else find_column(table, "end")
    if starts is None or (ends is None and needs_end):
        wanted = "columns 'start' and 'end'" if needs_end else "a column 'start' or 'time'"
        given = f", and columns= names {list(names.values())}" if names else ""
        raise ValueError(
            f"{name} needs {wanted}, but has {list(table)}{given}. Name yours, as in "
            "columns={'start': 'created_on', 'end': 'resolved_on'} on Events.from_any or "
            "score_alerts. For a series of labels, call to_events first."
        )
    for column in (starts,) if ends is None else (starts, ends):
        if not _is_column(column):
            raise TypeError(f"{name} must hold columns, not {reprlib.repr(column)}")
    log = _read_bounds(starts, ends, name, unit)._replace(columns=table)
    if not len(log.start) and any("\r" in str(key).strip() for key in table):
        raise ValueError(
            f"{name} has no rows, and line breaks in its column names, so the whole file was read "
            "as its header. Name the line ending, as in pl.read_csv(path, eol_char='\\r')."
        )
    if ends is None:
        used = [starts, *(find_column(table, key) for key in by)]
        others = {
            key: _known_items(column)
            for key, column in table.items()
            if _is_column(column) and not any(column is own for own in used)
        }
        if find_column(table, "start") is None:
            _refuse_series(others, name, next(key for key in table if table[key] is starts))
        if not is_endless:
            _refuse_unnamed_end(others, log, name)
    return log


def _known_items(column: Any) -> list[Any]:
    """The first values of a column that are not missing: enough to tell what it holds."""
    items = (item for item in backend_of(column).to_list(column) if not is_missing(item))
    return [item for _, item in zip(range(100), items, strict=False)]


def _refuse_series(others: dict[Any, list[Any]], name: str, time_key: Any) -> None:
    """A time beside a measurement is how a series looks, whose every row would be an event."""
    for key, items in others.items():
        if items and all(is_number(item) or _is_bool(item) for item in items):
            raise TypeError(
                f"{name} has times beside the numbers or bools in {key!r}, so it may be a series "
                "of labels or scores. If so, pass to_events(labels) or "
                "to_alerts(scores, threshold). If each row is an event, say so with "
                f"columns={{'start': {time_key!r}}}."
            )


def _is_bool(item: object) -> bool:
    return _fold(item) in ("true", "false")  # CSV readers may leave them as text


def _refuse_unnamed_end(others: dict[Any, list[Any]], log: Log, name: str) -> None:
    """To pass over a second column of times would turn intervals into instants."""
    for key, items in others.items():
        if items and (all(map(_is_time, items)) or _could_end(items, log)):
            raise ValueError(
                f"{name} has no 'end', but its column {key!r} may hold times. If they are the "
                f"ends, pass columns={{'end': {key!r}}} or rename it. If not, drop it or pass "
                "columns={'end': None}."
            )


def _is_time(item: Any) -> bool:
    if isinstance(item, str):
        return resembles_time(item)
    return isinstance(item, time) or is_stamp(item)


def _could_end(items: list[Any], log: Log) -> bool:
    """Whether these are numbers, most of which come no sooner than the first start in some unit."""
    if not len(log.start) or not all(map(is_number, items)):
        return False
    first = int(log.start.min()) / (SECOND if log.clock.kind == "stamps" else 1)
    return 2 * sum((x if isinstance(x, int) else float(x)) >= first for x in items) >= len(items)


def _read_rows(rows: Any, name: str, unit: Unit | None) -> Log:
    """From pairs, single times, or a list that mixes them."""
    backend = backend_of(rows)
    index = backend.index(rows)
    if index and stamp_column(index.native, name) and rows.dtype.kind in "biuf":
        raise _is_labels(name)
    if isinstance(rows, np.ndarray) and rows.ndim != 1:
        if rows.shape[1:] != (2,):
            raise ValueError(f"{name} must have shape (k,) or (k, 2), not {rows.shape}")
        log = _read_bounds(rows[:, 0], rows[:, 1], name, unit)
    elif isinstance(rows, list) and any(map(_is_pair, rows)):
        log = _read_pairs(rows, name, unit)
    else:
        log = _read_bounds(rows, None, name, unit)
    scale = NANOSECONDS[unit or "ns"]
    if len(log.start) > 2 and (log.start == log.end).all() and np.isin(log.start, (0, scale)).all():
        raise _is_labels(name)
    return log


def _is_pair(row: object) -> bool:
    return isinstance(row, tuple | list | np.ndarray)


def _read_pairs(rows: list[Any], name: str, unit: Unit | None) -> Log:
    starts, ends, instants = [], [], []
    for position, row in enumerate(rows):
        if not _is_pair(row):
            if is_period(row):
                row = (row, row)
            else:
                row = (row, None)
                instants.append(position)
        elif getattr(row, "ndim", 1) != 1 or len(row) != 2:
            raise ValueError(
                f"row {position} of {name} must be a (start, end) pair, not {reprlib.repr(row)}"
            )
        starts.append(row[0])
        ends.append(row[1])
    log = _read_bounds(starts, ends, name, unit)
    log.end[instants] = log.start[instants]
    return log


def _read_bounds(starts: Any, ends: Any, name: str, unit: Unit | None) -> Log:
    if ends is None:
        start, clock = read_stamps(starts, name, unit=unit)
        return Log(start, _own_ends(starts, start, name), clock, {}, (starts, None))
    start, clock = read_stamps(starts, f"the starts of {name}", unit=unit)
    end, end_clock = read_stamps(ends, f"the ends of {name}", as_ends=True, unit=unit)
    if len(start) != len(end):
        raise ValueError(f"{name} has {len(start)} starts, but {len(end)} ends")
    clock = clock.join(end_clock, f"the starts and ends of {name}")
    # A library that turns dates into midnights leaves no trace of which was written.
    is_lossy = not (clock.zone or backend_of(ends).keeps_dates) and stamp_column(ends, name)
    if is_lossy and not (start % DAY).any() and not (end[end != MISSING] % DAY).any():
        clock = clock._replace(may_be_dates=True)
    return Log(start, end, clock, {}, (starts, ends))


def _own_ends(times: Any, start: Array, name: str) -> Array:
    """Where single times end: a period at the end of its span, and all else at once."""
    backend = backend_of(times)
    items = backend.to_list(times) if backend.may_hold_text(times) else []
    examples = dict(zip(map(type, items), items, strict=True))
    kinds = {kind for kind, item in examples.items() if is_period(item)}
    if not kinds:
        return start
    last, _ = read_stamps(times, name, as_ends=True)
    return np.where([type(item) in kinds for item in items], last, start)


def _is_labels(name: str) -> TypeError:
    return TypeError(f"{name} is a series of labels, not of events: pass to_events({name})")
