"""The table as LaTeX that needs only ``booktabs``."""

from __future__ import annotations

import re
import unicodedata
from typing import TYPE_CHECKING

from .fitting import Fitted, Page, fit, group_heading, groups_of
from .layout import Cell, Column, Options, Style, lay_out
from .notes import DASH

if TYPE_CHECKING:
    from ..board import Leaderboard

_FORMS: dict[Style, str] = {"plain": "{}", "best": r"\textbf{{{}}}", "baseline": r"\textit{{{}}}"}
_TOO_TALL = "% Taller than a page: keep it out of a float, or give each tabular its own."


def _greek(letter: str) -> str:
    name = unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    return f"$\\{name.title() if letter.isupper() else name}$"


_ESCAPES = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    # pdfLaTeX stops at these, and names such as β-VAE have them.
    | {letter: _greek(letter) for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "|": r"\textbar{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "±": r"$\pm$",
        # These would join a line break or their neighbour.
        "[": "{[}",
        "*": "{*}",
        "(": "{(}",
        "`": "{}`{}",
    }
)


def latex(board: Leaderboard, options: Options) -> str:
    """One ``tabular``, or several below one another, and the footnote as a paragraph."""
    table = lay_out(board, options, short=True)
    page = fit(table)
    size, padding = page.setting.size, page.setting.padding
    blocks = ["\n".join(_tabular(page, table.columns[0], block)) for block in page.blocks]
    lines = ["\n\\par\\medskip\\noindent\n".join(blocks)]
    if size:
        opening = rf"\begingroup{size}\setlength{{\tabcolsep}}{{{padding}pt}}\noindent"
        lines = [opening, *lines, r"\par\endgroup"]
    # The stretch makes it ragged, so that no line sticks out, and leaves it centred if it was.
    notes = _escape(" ".join(table.notes))
    lines.append(rf"\par\smallskip{{\footnotesize\rightskip=0pt plus 1fil\noindent {notes}\par}}")
    return "\n".join([_TOO_TALL, *lines] if page.is_too_tall else lines)


def _tabular(page: Page, detectors: Column, block: list[Fitted]) -> list[str]:
    names = [
        _stacked(lines, "l", cell.style)
        for lines, cell in zip(page.names, detectors.cells, strict=True)
    ]
    columns = [[detectors.title, *names]]
    columns += [[_stacked(fitted.heading, "r"), *_figures(fitted.column.cells)] for fitted in block]
    header, *rows = (" & ".join(row) + r" \\" for row in zip(*columns, strict=True))
    return [
        rf"\begin{{tabular}}{{@{{}}l{'r' * len(block)}@{{}}}}",
        r"\toprule",
        *_group_headings(page, block),
        header,
        r"\midrule",
        *rows,
        r"\bottomrule",
        r"\end{tabular}",
    ]


def _group_headings(page: Page, block: list[Fitted]) -> list[str]:
    cells, rules, first = [""], "", 2
    for group in groups_of(block):
        heading = _stacked(group_heading(group, page.setting), "c")
        last = first + len(group) - 1
        edge = "@{}" if last > len(block) else ""
        cells.append(rf"\multicolumn{{{len(group)}}}{{c{edge}}}{{{heading}}}")
        if heading:
            rules += rf"\cmidrule(l){{{first}-{last}}}"
        first = last + 1
    return [" & ".join(cells) + r" \\", rules] if rules else []


def _figures(cells: list[Cell]) -> list[str]:
    spreads = [cell.spread.replace(" ± ", r"\,$\pm$\,") for cell in cells]
    # A figure without a spread stays in line with the others.
    blank = rf"\phantom{{{max(spreads, key=len)}}}" if any(spreads) else ""
    return [
        _FORMS[cell.style].format("--" if cell.text == DASH else _escape(cell.text))
        + (spread or blank)
        for cell, spread in zip(cells, spreads, strict=True)
    ]


def _stacked(lines: list[str], align: str, style: Style = "plain") -> str:
    body = r"\\".join(_FORMS[style].format(_escape(line)) for line in lines)
    if len(lines) == 1:
        return body
    return rf"\begin{{tabular}}[b]{{@{{}}{align}@{{}}}}{body}\end{{tabular}}"


def _escape(words: str) -> str:
    return re.sub(r"([-',])(?=\1)", r"\1{}", words.translate(_ESCAPES))
