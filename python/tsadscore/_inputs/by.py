"""What ``by=`` says: the names of columns or index levels, or columns of keys themselves."""

from __future__ import annotations

import reprlib
from collections.abc import Mapping, Sequence, Set, Sized
from typing import Any

from .backends import backend_of
from .groups import Grouping
from .options import check_length
from .pairing import line_up
from .series import Column, GroupNames, names_in, read_keys


def read_by(by: Any, arguments: Mapping[str, Any]) -> GroupNames | Column:
    """The names, or a column whose values are the `Grouping`. ``arguments`` may hold the names."""
    if isinstance(by, GroupNames | Column):
        return by
    backend = backend_of(by)
    if backend.is_frame(by):
        return _from_columns(list(backend.columns(by, "by").values()), as_tuples=True)
    if isinstance(by, list | tuple) and by:
        if all(map(_is_column, by)):
            return _from_columns(by, as_tuples=True)
        names = [key for name, values in arguments.items() for key in names_in(values, name)]
        if all(isinstance(item, str) and item in names for item in by):
            return GroupNames(list(by), as_tuples=True)
    if _is_column(by) or isinstance(by, tuple):
        return _from_columns([by], as_tuples=False)
    if isinstance(by, str | int) and not isinstance(by, bool):
        return GroupNames([by], as_tuples=False)
    raise TypeError(
        "by must be a column of keys, a list of such columns, or the name of a column or an index "
        f"level, not {reprlib.repr(by)}"
    )


def names_of(by: GroupNames | Column | None) -> GroupNames | None:
    """The columns of a frame that hold its keys, and so are no series of their own."""
    if not isinstance(by, Column):
        return by
    name = getattr(by.source, "name", None)
    return None if name is None else GroupNames([name], as_tuples=False)


def own_groups(values: Any, name: str, by: Any) -> GroupNames | None:
    """The names of the columns in ``by``, if this other table has columns of those names too."""
    is_list = isinstance(by, list | tuple)
    held, names = names_in(values, name), []
    for column in by if is_list else [by]:
        names.append(getattr(column, "name", None))
        if names[-1] not in held:
            return None
    return GroupNames(names, as_tuples=is_list) if names else None


def refuse_other_keys(by: Column, columns: Sequence[Column]) -> None:
    """A table that has a copy of the column ``by`` must agree with it, row by row."""
    table = next((column for column in columns if column.keys.grouping is not None), None)
    if table is None:
        return
    copy = Column(table.keys.grouping, table.name, table.keys, table.source)
    (_, own, given), _ = line_up([columns[0], copy, by])
    # Other keys under the same name, such as a part of each, were made on purpose.
    if {*own.keys} == {*given.keys} and not own.equals(given):
        raise ValueError(
            f"by and the column {by.source.name!r} of {table.name} give some rows different keys, "
            "so the rows do not line up. Put that column in both tables, and pass "
            f"by={by.source.name!r}."
        )


def group_column(by: GroupNames | Column, columns: Sequence[Column]) -> Column:
    """The column whose values are the `Grouping` of these inputs."""
    if isinstance(by, Column):
        return by
    for column in columns:
        if column.keys.grouping is not None:
            return Column(column.keys.grouping, column.name, column.keys, column.source)
    held = {column.name: names_in(column.source, column.name) for column in columns}
    raise ValueError(
        f"by names {by.names}, but the columns and index levels are {held}. Pass the column "
        "itself, such as by=table['host']."
    )


def _is_column(values: Any) -> bool:
    """A tuple is not one, since it may be a key."""
    if isinstance(values, str | bytes | tuple | Mapping | Set) or not isinstance(values, Sized):
        return False
    return getattr(values, "ndim", 1) != 0


def _from_columns(given: Sequence[Any], *, as_tuples: bool) -> Column:
    if not given:
        raise ValueError("by is a frame without columns")
    columns = []
    for position, column in enumerate(given):
        name = f"by[{position}]" if as_tuples else "by"
        if backend_of(column).is_frame(column) or getattr(column, "ndim", 1) != 1:
            raise TypeError(f"{name} must be one column. For several, pass a list of columns.")
        check_length(column, name)
        columns.append(Column(column, name, read_keys(column, name)[0], column))
    values, keys = line_up(columns)
    return Column(
        Grouping(values, "by", as_tuples=as_tuples), "by", keys, None if as_tuples else given[0]
    )
