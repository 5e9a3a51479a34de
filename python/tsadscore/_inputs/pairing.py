"""Series that belong together, lined up row by row.

A *match* is an array that says, for each row of one series, which row of another belongs to it,
or -1 if none does. The match ``[2, 0, -1]`` pairs row 0 with row 2 and row 1 with row 0, and leaves
row 2 without a partner. A match of None means that the rows already line up.
"""

from __future__ import annotations

import reprlib
from collections.abc import Container, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _core
from .backends import PLAIN, RowIndex, backend_of
from .groups import Grouping
from .series import Column, RowKeys
from .time.axis import Axis, show_tick

if TYPE_CHECKING:
    from .columns import Array


def line_up(
    columns: Sequence[Column], partial: Container[Column] = ()
) -> tuple[list[Any], RowKeys]:
    """The values of all columns in the row order of the first, and the keys of those rows.

    The ``partial`` ones are scores, which may leave out rows at either end of a time axis.
    """
    first = columns[0]
    keyed = [column for column in columns if not column.keys.are_positions()]
    lead = keyed[0] if keyed else first
    lined, axis = [], None
    for column in columns:
        rows = None
        if keyed and column.keys is not lead.keys:
            subject = " and ".join(one.name for one in columns if one in (lead, column))
            rows = _match(lead.keys, column.keys, subject, column in partial)
        if rows is None:
            check_lengths(first.values, column.values, f"{first.name} and {column.name}")
        elif lead is not first:
            raise ValueError(
                f"{subject} hold their rows in different orders, and {first.name} has no keys to "
                f"say which it follows. Give {first.name} an index too, or use .reindex(...)."
            )
        lined.append(column.values if rows is None else _take(column.values, rows))
        if axis is None and column.keys.axis:
            axis = column.keys.axis if rows is None else column.keys.axis.take(rows)
    indexes = [column.keys.index for column in ([lead] if keyed else columns)]
    return lined, RowKeys(axis, next(filter(None, indexes), None))


def check_keys(
    first: Mapping[Any, Any], first_name: str, second: Mapping[Any, Any], second_name: str
) -> None:
    if first.keys() != second.keys():
        raise ValueError(
            f"the keys of {first_name} and {second_name} must match, but only {first_name} has "
            f"{[key for key in first if key not in second][:8]} and only {second_name} has "
            f"{[key for key in second if key not in first][:8]}"
        )


def refuse_repeats(axis: Axis, subject: str) -> None:
    if _core.n_repeats(axis.rows):
        ticks = np.sort(axis.stamps) * axis.unit
        raise ValueError(
            f"{subject} have different time axes, and the timestamp "
            f"{show_tick(ticks[1:][ticks[1:] == ticks[:-1]][0])} is repeated, so its rows cannot "
            "be paired. Drop the duplicates, or use one axis."
        )


def _match(own: RowKeys, theirs: RowKeys, subject: str, may_be_partial: bool) -> Array | None:
    if own.grouping is not None and theirs.grouping is not None:
        return _match_groups(own, own.grouping, theirs, theirs.grouping, subject, may_be_partial)
    if not (own.axis or own.index) or not (theirs.axis or theirs.index):
        return None
    if own.axis and theirs.axis and not (own.are_nested() or theirs.are_nested()):
        is_partial = may_be_partial and theirs.grouping is None
        rows = _match_stamps(own.axis, theirs.axis, subject, is_partial)
        # Equal time columns do not settle it if a stamp repeats: the rows that share it may be
        # in different orders. If both tables also have an index, that decides below.
        if rows is not None or not (own.axis.column and theirs.axis.column):
            return rows
        if not (own.index and theirs.index) or not _core.n_repeats(own.axis.rows):
            return None
    if own.index and theirs.index:
        return _match_indexes(own.index, theirs.index, subject)
    index = own.index or theirs.index
    if index and not index.is_default():
        raise _cannot_pair(
            subject, f"one has a time column, and the other the index {_show(index)}"
        )
    return None


def _match_indexes(own: RowIndex, theirs: RowIndex, subject: str) -> Array | None:
    if own.equals(theirs):
        return None
    rows = theirs.rows_of(own)
    if own.is_default() or theirs.is_default():
        # One index is 0, 1, 2, … If the other holds the same numbers in another order, pairing by
        # key and by position differ and either may be meant, so that is refused.
        if rows is None and not (own.is_nested() or theirs.is_nested()):
            return None
    elif rows is not None:
        return rows
    raise _cannot_pair(subject, f"their indexes are {_show(own)} and {_show(theirs)}")


def _match_stamps(own: Axis, theirs: Axis, subject: str, may_be_partial: bool) -> Array | None:
    if own.matches(theirs, subject):
        return None
    ticks, their_ticks = own.ticks_in_order(), theirs.ticks_in_order()
    starts = np.flatnonzero(np.isin(ticks, their_ticks[:1]))
    stretch = slice(None)
    if may_be_partial and len(starts):
        stretch = slice(starts[0], starts[0] + len(their_ticks))
    if not np.array_equal(ticks[stretch], their_ticks):
        raise ValueError(
            f"{subject} must match in their timestamps, but "
            f"{_difference(ticks[stretch], their_ticks)}. Put them on one time axis first, with "
            ".reindex(...) or a join."
        )
    if len(starts) > 1 or own.order() is not None or theirs.order() is not None:
        refuse_repeats(own, subject)
    rows = np.full(len(ticks), -1)
    rows[stretch] = theirs.sort(np.arange(len(their_ticks)))
    return own.unsort(rows)


def _match_groups(
    own: RowKeys,
    own_groups: Grouping,
    theirs: RowKeys,
    their_groups: Grouping,
    subject: str,
    may_be_partial: bool,
) -> Array | None:
    """Two long tables that each say which group a row is in, matched group by group."""
    if own_groups.equals(their_groups) and _are_identical(own, theirs, subject):
        return None
    is_timed = own.axis and theirs.axis
    if (
        own.index
        and theirs.index
        and own.index.is_default() != theirs.index.is_default()
        and not is_timed
    ):
        _match_indexes(own.index, theirs.index, subject)  # refuses rows that may have been sorted
    own_rows, their_rows = own_groups.rows(), their_groups.rows()
    check_keys(own_rows, "the first", their_rows, f"the second of {subject}")
    rows = np.empty(len(own_groups), np.int64)
    for key, group in own_rows.items():
        other, about = their_rows[key], f"group {key!r} of {subject}"
        inner = _match(own.of_group(group), theirs.of_group(other), about, may_be_partial)
        if inner is None:
            check_lengths(group, other, about)
        rows[group] = other if inner is None else np.where(inner < 0, -1, other[inner])
    return rows


def _are_identical(own: RowKeys, theirs: RowKeys, subject: str) -> bool:
    if own.axis and theirs.axis:
        return own.axis.matches(theirs.axis, subject)
    if own.index and theirs.index:
        return own.index.equals(theirs.index)
    return own.index is theirs.index


def _take(values: Any, rows: Array) -> Any:
    if isinstance(values, _core.Labels | Grouping):
        return values.take(rows)
    if backend_of(values) is not PLAIN:
        return backend_of(values).take(values, rows)
    taken = values[rows]
    if len(values) < len(rows):
        taken[rows < 0] = np.nan
    return taken


def check_lengths(first: Any, second: Any, subject: str) -> None:
    if len(first) != len(second):
        raise ValueError(
            f"{subject} must match as two series of one length, but have shapes ({len(first)},) "
            f"and ({len(second)},). Nothing is broadcast or truncated. If rows were dropped, "
            ".reindex(...) puts them back. If one holds a score per window, use from_windows."
        )


def _cannot_pair(subject: str, reason: str) -> ValueError:
    return ValueError(
        f"{subject} must match in their rows, but {reason}. Use .to_numpy() on both to pair them "
        "by position, or .reindex(...) to pair them by key."
    )


def _show(index: RowIndex) -> str:
    return f"{reprlib.repr(index.native[:4].tolist())[:-1]}, …] of {len(index.native)} rows"


def _difference(first: Array, second: Array) -> str:
    shared = min(len(first), len(second))
    differ = first[:shared] != second[:shared]
    if differ.any():
        row = differ.argmax()
        return f"one goes on to {show_tick(first[row])} and the other to {show_tick(second[row])}"
    return f"only one has {show_tick(max(first, second, key=len)[shared])}"
