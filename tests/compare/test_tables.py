"""The summary as Markdown, HTML, LaTeX and plain text, in which names stay text."""

import re
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

import tsadscore as ts

from ..support.helpers import cases
from .corpus import BASELINES, HOSTILE_NAMES, corpus

METRICS = ["roc_auc", "vus_pr"]


def board_of(skills):
    return ts.leaderboard(*corpus(3, skills), metrics=METRICS)


def rendered(markdown):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)


def page(html):
    return ElementTree.fromstring(f"<div>{html}</div>")


def html_cells(html):
    return [["".join(cell.itertext()) for cell in row] for row in page(html).iter("tr")]


def latex_cells(latex):
    lines = [line for line in latex.splitlines() if " & " in line]
    plain = [re.sub(r"\\text(?:bf|it){(.*?)}", r"\1", line).replace(r"\_", "_") for line in lines]
    return [line.removesuffix(r" \\").split(" & ") for line in plain]


def text_cells(text):
    return [re.split("  +", line) for line in text.partition("\n\n")[0].splitlines()]


as_html = cases(
    "to_html",
    {
        "markdown": lambda board: rendered(board.to_markdown()),
        "notebook": lambda board: board._repr_html_(),
    },
)


@cases(
    "read",
    {
        "markdown": lambda board: html_cells(rendered(board.to_markdown())),
        "notebook": lambda board: html_cells(board._repr_html_()),
        "latex": lambda board: latex_cells(board.to_latex()),
        "terminal": lambda board: text_cells(repr(board)),
    },
)
def test_every_form_shows_the_summary_best_first(monkeypatch, read):
    monkeypatch.setenv("COLUMNS", "80")
    board = board_of({"weak": 0.5, "good": 3})
    header, *rows = read(board)
    assert header == ["detector", *METRICS, "mean rank"]
    assert rows[0][0] == "good"
    assert rows == [
        [row["detector"], *(f"{row[name]:.3f}" for name in METRICS), f"{row['mean_rank']:.1f}"]
        for row in board.summary()
    ]


@as_html
def test_the_best_is_bold_and_baselines_are_in_italics(to_html):
    board = board_of({"weak": 0.5, "good": 3})
    elements = list(page(to_html(board)).iter())
    best = [f"{board.summary()[0][name]:.3f}" for name in METRICS]
    assert [element.text for element in elements if element.tag in ("b", "strong")] == best
    assert {element.text for element in elements if element.tag in ("i", "em")} == {*BASELINES}


def test_metrics_and_digits_can_be_chosen():
    board = board_of({"perfect": 100})
    expected = [["detector", "roc_auc", "mean rank"], ["perfect", "1.0", "1.0"]]
    assert html_cells(rendered(board.to_markdown(["roc_auc"], digits=1)))[:2] == expected
    assert latex_cells(board.to_latex(["roc_auc"], digits=1))[:2] == expected


def test_a_wide_table_wraps_to_the_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    board = ts.leaderboard(*corpus(3, {"a": 1}))
    assert max(map(len, repr(board).splitlines())) <= 60
    assert set(board.metrics) <= set(repr(board).split())


class TestHostileNames:
    @as_html
    @pytest.mark.parametrize("name", HOSTILE_NAMES)
    def test_they_render_as_themselves(self, to_html, name):
        cell = page(to_html(board_of({name: 3}))).find(".//td")
        assert (cell.text, list(cell)) == (name, [])

    @pytest.mark.parametrize(
        ("name", "escaped"),
        [
            ("a_b 5% $x$ & #1", r"a\_b 5\% \$x\$ \& \#1"),
            ("<script>|", r"\textless{}script\textgreater{}\textbar{}"),
            (r"\input{x}", r"\textbackslash{}input\{x\}"),
            ("~^", r"\textasciitilde{}\textasciicircum{}"),
            ("[1] a--b", "{[}1] a-{}-b"),
            ("*a", "{*}a"),
        ],
    )
    def test_latex_escapes_them(self, name, escaped):
        assert f"\\midrule\n{escaped} & " in board_of({name: 3}).to_latex()

    @pytest.mark.parametrize("name", HOSTILE_NAMES)
    def test_the_terminal_shows_them_unchanged(self, name):
        assert text_cells(repr(board_of({name: 3})))[1][0] == name

    @pytest.mark.parametrize("form", ["__repr__", "_repr_html_", "to_markdown", "to_latex"])
    def test_control_characters_become_spaces(self, form):
        assert "a b c d" in getattr(board_of({"a\nb\x1bc\rd": 3}), form)()
