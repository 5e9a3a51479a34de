"""The table as plain text, Markdown and HTML."""

from __future__ import annotations

import re
import shutil
import textwrap
from collections.abc import Callable
from html import escape
from typing import TYPE_CHECKING

from .layout import Options, Style, Table, lay_out

if TYPE_CHECKING:
    from ..board import Leaderboard


def text(board: Leaderboard) -> str:
    """Columns that do not fit the terminal go on in another block."""
    table, room = lay_out(board, Options()), shutil.get_terminal_size().columns
    names, *columns = zip(*_rows(table, str, {}), strict=True)
    start = [name.ljust(max(map(len, names))) for name in names]
    blocks = [start]
    for column in columns:
        cells = ["  " + cell.rjust(max(map(len, column))) for cell in column]
        if blocks[-1] != start and len(blocks[-1][0] + cells[0]) > room:
            blocks.append(start)
        blocks[-1] = [line + cell for line, cell in zip(blocks[-1], cells, strict=True)]
    notes = [textwrap.fill(note, room, break_long_words=False) for note in table.notes]
    return "\n\n".join(map("\n".join, [*blocks, notes]))


def markdown(board: Leaderboard, options: Options) -> str:
    table = lay_out(board, options)
    header, *rows = _rows(table, _escape_markdown, {"best": "**{}**", "baseline": "*{}*"})
    rule = [":--", *["--:"] * (len(header) - 1)]
    lines = [f"| {' | '.join(row)} |" for row in (header, rule, *rows)]
    return "\n".join([*lines, "", _escape_markdown(" ".join(table.notes))])


def html(board: Leaderboard) -> str:
    table = lay_out(board, Options())
    header, *rows = _rows(table, _escape_html, {"best": "<b>{}</b>", "baseline": "<i>{}</i>"})

    def line(tag: str, cells: tuple[str, ...]) -> str:
        return "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    # The classes keep notebooks from reading a name between dollar signs as mathematics.
    literal = 'class="tex2jax_ignore mathjax_ignore"'
    return (
        f"<table {literal}><thead>{line('th', header)}</thead><tbody>{body}</tbody></table>"
        f"<p {literal}>{_escape_html(' '.join(table.notes))}</p>"
    )


def _escape_markdown(words: str) -> str:
    # Also what would start a link or an emoji. Numbers and punctuation are left alone.
    special = r"[\\`*_\[\]|~$#!@]|:(?! )|(?<=www)\."
    return _escape_html(re.sub(special, r"\\\g<0>", words, flags=re.IGNORECASE))


def _escape_html(words: str) -> str:
    return escape(words, quote=False)


def _rows(
    table: Table, escaped: Callable[[str], str], forms: dict[Style, str]
) -> list[tuple[str, ...]]:
    """The header, which is one line in these formats, and then each detector's cells."""
    columns = (
        [
            escaped(f"{group} ({title})" if group else title),
            *(forms.get(c.style, "{}").format(escaped(c.text)) + c.spread for c in cells),
        ]
        for title, cells, group in table.columns
    )
    return list(zip(*columns, strict=True))
