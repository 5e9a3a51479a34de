"""One layout of the summary, written as plain text, Markdown, LaTeX or HTML.

``names``     what to call detectors, metrics and data sets, here and in figures
``layout``    the columns and their cells
``notes``     what the footnote says
``writers``   plain text, Markdown and HTML
``fitting``   the type size and the blocks in which a table fits a page
``tex``       LaTeX
"""

from .layout import Options
from .names import printable
from .tex import latex
from .writers import html, markdown, text

__all__ = ["Options", "html", "latex", "markdown", "printable", "text"]
