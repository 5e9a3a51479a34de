"""The summary as columns of cells, whatever they are then written in."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ...._inputs.options import as_count
from .names import Names
from .notes import DASH, Row, footnote

if TYPE_CHECKING:
    from ..board import Leaderboard

Style = Literal["plain", "best", "baseline"]
_MOST_DIGITS = 17  # a float has no more


class Options(NamedTuple):
    """The keywords of `Leaderboard.to_markdown`, as the user gave them."""

    metrics: list[str] | None = None  # their keys
    digits: int = 3
    by: Any = None
    spread: Any = None
    average: Any = "pooled"
    names: Any = None


class Cell(NamedTuple):
    text: str
    style: Style = "plain"
    spread: str = ""  # follows the text, and takes no style


class Column(NamedTuple):
    title: str
    cells: list[Cell]
    group: str = ""  # a heading that it shares with its neighbours


class Table(NamedTuple):
    columns: list[Column]  # the first has the detectors
    notes: list[str]


def lay_out(board: Leaderboard, options: Options, *, short: bool = False) -> Table:
    """With ``short``, built-in metrics go by their conventional names."""
    options = _checked(board, options)
    names = Names(board, options.names, short=short)
    if options.metrics is not None:
        board = board.select(metrics=options.metrics)
    summary = board.summary(average=options.average)
    order = [row["detector"] for row in summary]
    parts = _by_dataset(board, options, order)

    detectors = [
        Cell(names.of(name), "baseline" if name in board.baselines else "plain") for name in order
    ]
    columns = [Column("detector", detectors)]
    for key in board.metrics:
        title, is_lower = names.of_metric(key), board._records.metrics[key].lower_is_better
        group = title if parts and len(board.metrics) > 1 else ""
        for dataset, rows in parts.items():
            columns.append(Column(names.of(dataset), _figures(rows, key, is_lower, options), group))
        overall = _figures(summary, key, is_lower, options)
        columns.append(Column("all" if parts else title, overall, group))

    def add(title: str, key: str, form: str) -> None:
        columns.append(Column(title, [Cell(_number(row[key], form)) for row in summary]))

    add("mean rank", "mean_rank", ".1f")
    if any(row["unscored_share"] > 0 for row in summary):
        add("unscored", "unscored_share", ".1%")
    if any(row["n_failed"] for row in summary):
        add("failed", "n_failed", "d")
    pools = options.average == "pooled"
    return Table(columns, footnote(board, names, summary, [*parts.values()], pools, options.spread))


def _checked(board: Leaderboard, options: Options) -> Options:
    """`Leaderboard.summary` checks ``by`` and ``average``."""
    spread = options.spread
    if spread is not None and not (isinstance(spread, str) and spread in ("sd", "ci")):
        raise ValueError(f"spread must be 'sd', 'ci' or None, not {reprlib.repr(spread)}")
    if spread == "sd" and not board._records.has_runs():
        raise ValueError(
            "spread='sd' is over runs, and the board has none: give a detector a list of runs, "
            "or use spread='ci' for an interval over series"
        )
    return options._replace(digits=as_count(options.digits, "digits", most=_MOST_DIGITS))


def _by_dataset(
    board: Leaderboard, options: Options, order: list[Hashable]
) -> dict[Hashable, list[Row]]:
    """Each data set's rows, in the order of the overall ones."""
    if options.by is None:
        return {}
    summary = board.summary(by=options.by, average=options.average)
    rows = {(row["dataset"], row["detector"]): row for row in summary}
    return {dataset: [rows[dataset, name] for name in order] for dataset in board.datasets}


def _figures(rows: list[Row], key: str, lower_is_better: bool, options: Options) -> list[Cell]:
    known = [row[key] for row in rows if not math.isnan(row[key])]
    best, form = (min if lower_is_better else max)(known, default=None), f".{options.digits}f"
    return [
        Cell(
            _number(row[key], form),
            "best" if row[key] == best else "plain",
            _spread(row, key, options.spread, form),
        )
        for row in rows
    ]


def _spread(row: Row, key: str, spread: str | None, form: str) -> str:
    if spread == "sd" and not math.isnan(row[f"{key}_sd"]):
        return f" ± {row[f'{key}_sd']:{form}}"
    if spread == "ci" and not math.isnan(row[f"{key}_low"]):
        return f" [{row[f'{key}_low']:{form}}, {row[f'{key}_high']:{form}}]"
    return ""


def _number(value: float, form: str) -> str:
    return DASH if math.isnan(value) else format(value, form)
