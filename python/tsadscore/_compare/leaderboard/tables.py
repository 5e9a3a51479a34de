"""One layout of the summary, written as plain text, Markdown, LaTeX or HTML."""

from __future__ import annotations

import math
import re
import shutil
from collections.abc import Callable, Container, Hashable, Iterable
from typing import Any, Literal, NamedTuple

Style = Literal["plain", "best", "baseline"]


class Table(NamedTuple):
    rows: list[list[tuple[str, Style]]]  # the first is the header
    notes: list[str]


class Options(NamedTuple):
    digits: int = 3
    by: Any = None
    spread: Any = None
    average: Any = "pooled"
    names: Any = None


def _table(board: Any, options: Options) -> Table:
    infos = board._records.metrics
    return lay_out(
        board.summary(average=options.average),
        {key: len(x) for key, x in board.left_out.items()},
        {k for k in infos if infos[k].lower_is_better},
        {k for k in infos if infos[k].may_skip_unscored},
        board.baselines,
        options.digits,
    )


def mean_rank(row: dict[str, Any], metrics: Iterable[str]) -> float:
    """Of a row of the summary, over those of ``metrics`` that some series has."""
    ranks = [row[f"{metric}_rank"] for metric in metrics if row[f"{metric}_n_series"]]
    return sum(ranks) / len(ranks) if ranks else math.nan


def lay_out(
    summary: list[dict[str, Any]],
    left_out: dict[str, int],
    lower_is_better: Container[str],
    may_skip_unscored: Container[str],
    baselines: list[Hashable],
    digits: int,
) -> Table:
    """``left_out`` has the metrics to show, each with the number of series not in its mean."""

    def column(title: str, cell: Callable[[dict[str, Any]], tuple[str, Style]]) -> None:
        columns.append([(title, "plain"), *map(cell, summary)])

    def mean(metric: str) -> Callable[[dict[str, Any]], tuple[str, Style]]:
        known = [row[metric] for row in summary if not math.isnan(row[metric])]
        best = (min if metric in lower_is_better else max)(known, default=math.nan)
        return lambda row: (f"{row[metric]:.{digits}f}", "best" if row[metric] == best else "plain")

    columns: list[list[tuple[str, Style]]] = []
    styles: dict[Hashable, Style] = dict.fromkeys(baselines, "baseline")
    column(
        "detector", lambda row: (printable(row["detector"]), styles.get(row["detector"], "plain"))
    )
    for metric in left_out:
        column(metric, mean(metric))
    column("mean rank", lambda row: (f"{mean_rank(row, left_out):.1f}", "plain"))

    notes = []
    for count in sorted(set(left_out.values())):
        metrics = [metric for metric in left_out if left_out[metric] == count]
        subject = "Means" if len(metrics) == len(left_out) else f"Means of {', '.join(metrics)}"
        ending = f"; {count} left out, where the labels give no value." if count else "."
        notes.append(f"{subject} over {summary[0][f'{metrics[0]}_n_series']} series{ending}")
    if any(row["unscored_share"] > 0 for row in summary):
        column("unscored", lambda row: (f"{row['unscored_share']:.1%}", "plain"))
        exempt = ", ".join(metric for metric in left_out if metric in may_skip_unscored)
        notes.append(f"Unscored samples rank last{exempt and f', except for {exempt}'}.")
    if any(row["n_failed"] for row in summary):
        column("failed", lambda row: (str(row["n_failed"]), "plain"))
        notes.append("Unless it is left out, a failed series gets the worst value and ranks last.")
    return Table([list(row) for row in zip(*columns, strict=True)], notes)


def printable(name: object) -> str:
    """A name on one line, without the control characters that a terminal would obey."""
    return "".join(char if char.isprintable() else " " for char in str(name))


def text(board: Any) -> str:
    """Columns that do not fit the terminal go on in another block."""
    table = _table(board, Options())
    names, *columns = zip(*([cell for cell, _ in row] for row in table.rows), strict=True)
    start = [name.ljust(max(map(len, names))) for name in names]
    blocks = [start]
    for column in columns:
        cells = ["  " + cell.rjust(max(map(len, column))) for cell in column]
        if blocks[-1] != start and len(blocks[-1][0] + cells[0]) > shutil.get_terminal_size()[0]:
            blocks.append(start)
        blocks[-1] = [line + cell for line, cell in zip(blocks[-1], cells, strict=True)]
    return "\n\n".join(map("\n".join, [*blocks, table.notes]))


def markdown(board: Any, options: Options) -> str:
    table = _table(board, options)

    def escape(words: str) -> str:
        # Also what would start a link or an emoji. Numbers are left alone.
        marked = re.sub(r"[\\`*_\[\]|~$#!:@]|(?<=www)\.", r"\\\g<0>", words, flags=re.IGNORECASE)
        return _escape_html(marked)

    header, *rows = _styled(table, escape, {"best": "**{}**", "baseline": "*{}*"})
    rule = [":--", *["--:"] * (len(header) - 1)]
    lines = [f"| {' | '.join(row)} |" for row in (header, rule, *rows)]
    return "\n".join([*lines, "", escape(" ".join(table.notes))])


_LATEX = {char: f"\\{char}" for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    # These would join a line break or their neighbour.
    "[": "{[}",
    "*": "{*}",
    "(": "{(}",
    "`": "{}`{}",
}


def latex(board: Any, options: Options) -> str:
    table = _table(board, options)

    def escape(words: str) -> str:
        return re.sub("-(?=-)", "-{}", words.translate(str.maketrans(_LATEX)))

    styled = _styled(table, escape, {"best": r"\textbf{{{}}}", "baseline": r"\textit{{{}}}"})
    header, *rows = (" & ".join(row) + r" \\" for row in styled)
    width = len(styled[0])
    notes = [rf"\multicolumn{{{width}}}{{l}}{{\footnotesize {escape(n)}}} \\" for n in table.notes]
    opening = rf"\begin{{tabular}}{{l{'r' * (width - 1)}}}"
    lines = [opening, r"\toprule", header, r"\midrule", *rows, r"\bottomrule", *notes]
    return "\n".join([*lines, r"\end{tabular}"])


def html(board: Any) -> str:
    table = _table(board, Options())
    header, *rows = _styled(table, _escape_html, {"best": "<b>{}</b>", "baseline": "<i>{}</i>"})

    def line(tag: str, cells: list[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    # The classes keep notebooks from reading a name between dollar signs as mathematics.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><thead>{line("th", header)}</thead>'
        f"<tbody>{body}</tbody></table><p>{_escape_html(' '.join(table.notes))}</p>"
    )


def _escape_html(words: str) -> str:
    from html import escape

    return escape(words, quote=False)


def _styled(table: Table, escape: Callable[[str], str], forms: dict[Style, str]) -> list[list[str]]:
    return [
        [forms.get(style, "{}").format(escape(cell)) for cell, style in row] for row in table.rows
    ]
