"""The type size, line breaks and blocks of columns in which a table fits a page.

Lengths are TeX's points, on the page of the class ``article`` in its default font and size.
"""

from __future__ import annotations

from itertools import groupby
from typing import NamedTuple

from .layout import Cell, Column, Table
from .names import words_of, wrapped

_PAGE_HEIGHT = 500  # of 550, which leaves room for a caption
_BOLD = 1.15
# Characters of Computer Modern by their width in ems, rounded up. Others count as 1.05.
_CLASSES = {
    0.28: "il.,:;!'`[]|",
    0.34: " fj-",
    0.40: "Irst()_",
    0.45: "cez",
    0.50: '0123456789ago/$*{}\\"^~?',
    0.56: "JSbdhknpquvxy",
    0.69: "EFLPZ",
    0.75: "ABCHNRTUVXYw",
    0.79: "DGKOQ&+<=>@±",
    0.84: "m#%",
    0.92: "M",
}
_EMS = {char: width for width, chars in _CLASSES.items() for char in chars}


class Setting(NamedTuple):
    size: str  # LaTeX's command, or nothing for the size of the text
    em: float
    line: float
    padding: float  # on each side of a column
    room: float
    wraps: bool = True  # whether headings break wherever that makes a column narrower

    def width(self, words: str) -> float:
        return self.em * sum(_EMS.get(char, 1.05) for char in words)


# Roomiest first. Most leave some of the page's 345, for an indent or a slightly wider font.
_SETTINGS = (
    Setting("", 10, 12, 6, 325, wraps=False),
    Setting(r"\small", 9.25, 11, 4, 325),
    Setting(r"\footnotesize", 8.5, 9.5, 3, 325),
    Setting(r"\scriptsize", 8, 8, 2.5, 335),
)
_TIGHTEST = Setting(r"\scriptsize", 8, 8, 1.5, 344)
_WIDEST_NAME = 110


class Fitted(NamedTuple):
    column: Column
    heading: list[str]  # its title, in lines
    width: float


class Page(NamedTuple):
    setting: Setting
    names: list[list[str]]  # each detector's lines
    blocks: list[list[Fitted]]  # each repeats the names
    is_too_tall: bool


def fit(table: Table) -> Page:
    """The roomiest setting that needs one block, or failing that, one page."""
    pages = [_set(table, setting) for setting in (*_SETTINGS, _TIGHTEST)]
    in_one_block = [page for page in pages if len(page.blocks) == 1]
    candidates = [*in_one_block, *pages[2:]]
    return next((page for page in candidates if not page.is_too_tall), pages[-2])


def group_heading(group: list[Fitted], setting: Setting) -> list[str]:
    """In lines that are no wider than the columns below."""
    room = sum(fitted.width for fitted in group) - 2 * setting.padding
    return wrapped(group[0].column.group, room, setting.width)


def groups_of(block: list[Fitted]) -> list[list[Fitted]]:
    return [list(group) for _, group in groupby(block, lambda fitted: fitted.column.group)]


def _set(table: Table, setting: Setting) -> Page:
    detectors, *others = table.columns
    columns = [_fitted(column, setting) for column in others]
    longest = max(setting.width(name) for name in ["detector", *(c.text for c in detectors.cells)])
    names_width = min(longest, max(_WIDEST_NAME, setting.room - sum(c.width for c in columns)))
    names = [wrapped(cell.text, names_width, setting.width) for cell in detectors.cells]

    room = setting.room - names_width
    blocks = _blocks(columns, room)
    # Even them out, so that the last is not left with a column or two.
    while len(blocks) > 1 and room > 0 and len(evener := _blocks(columns, room)) <= len(blocks):
        blocks, room = evener, room - 4

    n_lines = sum(map(len, names)) + max(len(fitted.heading) for fitted in columns) + 3
    notes_height = 10 * (1 + len(" ".join(table.notes)) // 85)
    height = len(blocks) * n_lines * setting.line + notes_height
    return Page(setting, names, blocks, height > _PAGE_HEIGHT)


def _fitted(column: Column, setting: Setting) -> Fitted:
    def width(cell: Cell) -> float:
        return setting.width(cell.text) * (_BOLD if cell.style == "best" else 1)

    spread = max((setting.width(cell.spread) for cell in column.cells), default=0)
    figures = max(map(width, column.cells), default=0) + spread
    words = words_of(column.title) if setting.wraps else [column.title]
    word = min(max(setting.width(word.rstrip()) for word in words), _WIDEST_NAME)
    heading = wrapped(column.title, max(figures, word), setting.width)
    return Fitted(column, heading, max(figures, *map(setting.width, heading)) + 2 * setting.padding)


def _blocks(columns: list[Fitted], room: float) -> list[list[Fitted]]:
    """A group is split only if no block could hold it."""
    blocks: list[list[Fitted]] = [[]]
    for group in groups_of(columns):
        stays_whole = group[0].column.group and sum(fitted.width for fitted in group) <= room
        for piece in [group] if stays_whole else [[fitted] for fitted in group]:
            if blocks[-1] and sum(fitted.width for fitted in blocks[-1] + piece) > room:
                blocks.append([])
            blocks[-1] += piece
    return blocks
