"""The summary as Markdown, HTML, LaTeX and plain text, in which names stay text."""

import re
import shutil
import subprocess
from functools import partial
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt

import tsadscore as ts

from ..conftest import data_folder
from ..support.helpers import cases
from .corpus import BASELINES, HOSTILE_NAMES, corpus, detect, failing_on

METRICS = ["roc_auc", "vus_pr"]
KEYS = {key: key for key in METRICS}


def board_of(skills):
    return ts.leaderboard(*corpus(3, skills), metrics=METRICS)


def study(**options):
    """Two detectors with three runs each, on two data sets. The last series is healthy."""
    labels = corpus(6, {})[0] | {6: np.zeros(400, dtype=bool)}
    runs = {
        name: [partial(detect, skill + run / 10) for run in range(3)]
        for name, skill in [("weak", 1), ("good", 3)]
    }
    datasets = {series: "early" if series < 3 else "late" for series in labels}
    return ts.leaderboard(labels, runs, datasets=datasets, **{"metrics": METRICS} | options)


def markdown_cells(board, *metrics, **options):
    return html_cells(rendered(board.to_markdown(*metrics, **options)))


def note_of(board, **options):
    return page(rendered(board.to_markdown(**options))).find("p").text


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
        "latex": lambda board: latex_cells(board.to_latex(names=KEYS)),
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
    assert latex_cells(board.to_latex(["roc_auc"], digits=1))[1] == expected[1]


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
            ("β-VAE", r"$\beta$-VAE"),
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

    def test_display_names_are_text_too(self):
        names = dict(zip(["good", "early", "roc_auc"], HOSTILE_NAMES[3:], strict=False))
        header, first, *_ = markdown_cells(study(), "roc_auc", by="dataset", names=names)
        assert (first[0], header[1]) == (names["good"], names["early"])
        assert names["roc_auc"] in note_of(study(metrics="roc_auc"), by="dataset", names=names)


class TestOptions:
    def test_data_sets_are_columns_beside_the_overall_figure(self):
        board = study(metrics="roc_auc")
        header, *rows = markdown_cells(board, by="dataset")
        parts = {(row["dataset"], row["detector"]): row for row in board.summary(by="dataset")}
        assert header == ["detector", "early", "late", "all", "mean rank"]
        for cells, row in zip(rows, board.summary(), strict=True):
            own = parts["early", row["detector"]], parts["late", row["detector"]], row
            assert cells[:4] == [row["detector"], *(f"{one['roc_auc']:.3f}" for one in own)]

    def test_several_metrics_group_them(self):
        board = study()
        assert markdown_cells(board, by="dataset")[0][3:5] == ["roc_auc (all)", "vus_pr (early)"]
        assert r"\multicolumn{3}{c}{VUS-PR}" in board.to_latex(by="dataset")

    def test_spreads_are_those_of_the_summary(self):
        board = study()
        mean, sd, low, high = (
            board.summary()[0][f"vus_pr{x}"] for x in ("", "_sd", "_low", "_high")
        )
        rows = markdown_cells(board, spread="sd")
        assert rows[1][2] == f"{mean:.3f} ± {sd:.3f}"
        assert "±" not in rows[-1][2]  # a baseline has one run
        assert markdown_cells(board, spread="ci")[1][2] == f"{mean:.3f} [{low:.3f}, {high:.3f}]"

    def test_latex_shortens_only_built_in_keys(self):
        metrics = {"roc_auc": "roc_auc", "mine": "average_precision", "vus_pr": lambda y, s: 0.5}
        header = latex_cells(study(metrics=metrics).to_latex())[0]
        assert header[1:4] == ["AUC-ROC", "mine", "vus_pr"]

    def test_variants_of_a_metric_keep_distinct_headings(self):
        board = ts.leaderboard(*corpus(2, {"a": 1}), metrics=["vus_pr", "tsb_ad.VUS-PR"])
        assert latex_cells(board.to_latex())[0][1:3] == board.metrics

    @pytest.mark.parametrize("form", ["to_markdown", "to_latex"])
    def test_one_dict_of_names_serves_every_table(self, form):
        write = getattr(study(metrics=["roc_auc", "vus_pr"]), form)
        table = write("roc_auc", names={"roc_auc": "Area", "vus_pr": "Volume"})
        assert ("Area" in table, "Volume" in table) == (True, False)

    def test_a_metric_is_named_by_its_value_too(self):
        pak = ts.metric("best_point_adjusted_f1", k=0.2)
        board = study(metrics=[pak])
        assert "Best PA F1 {(}k=0.2)" in board.to_latex()
        assert markdown_cells(board, names={pak: "PA%K"})[0][1] == "PA%K"

    @pytest.mark.parametrize("form", ["to_markdown", "to_latex"])
    @pytest.mark.parametrize(
        ("options", "message"),
        [
            ({"digits": -1}, "digits must be at least 0"),
            ({"digits": "3"}, "digits must be an integer"),
            ({"by": "series"}, "by must be"),
            ({"by": "dataset"}, "no data sets"),
            ({"spread": "se"}, "spread must be"),
            ({"spread": "sd"}, "over runs, and the board has none"),
            ({"average": "micro"}, "average must be"),
            ({"names": ["a"]}, "names must be a dict"),
            ({"names": {"b": "B"}}, "names has 'b'"),
            ({"names": {"a": 1}}, "must be a string"),
        ],
    )
    def test_bad_ones_are_refused(self, form, options, message):
        with pytest.raises((TypeError, ValueError), match=message):
            getattr(board_of({"a": 1}), form)(**options)


class TestFootnote:
    def test_it_says_what_is_pooled(self):
        board = study(metrics=["roc_auc", "pointwise_f1"], threshold=2)
        pooled = "pointwise_f1 are pooled over all 7 series; ranks and tests use the 6 with anom"
        assert pooled in note_of(board)
        assert "Means of roc_auc over 6 series" in note_of(board)
        assert "pooled" not in note_of(board, average="series")

    def test_baselines_have_a_dash_at_a_numeric_threshold(self):
        board = study(metrics="false_alarm_rate", threshold=2)
        assert [row[1] for row in markdown_cells(board, spread="ci")[3:]] == ["-"] * 3
        lowest = min(row["false_alarm_rate"] for row in board.summary()[:2])
        assert re.findall(r"\*\*(.*?)\*\*", board.to_markdown()) == [f"{lowest:.3f}"]
        assert "numeric threshold" in note_of(board)

    @cases(
        "metrics, reason",
        {
            "pooled": ("pointwise_f1", "no counts to pool"),
            "function": ({"own": lambda y, s: s[y].mean()}, "no known worst value"),
        },
    )
    def test_a_failure_may_leave_a_dash(self, metrics, reason):
        labels, scores = corpus(3, {"sound": 1, "broken": 3})
        scores["broken"] = failing_on({1}, scores["broken"])
        board = ts.leaderboard(labels, scores, metrics=metrics, threshold=2, errors="record")
        assert "| broken | - |" in board.to_markdown()
        assert "broken & -- &" in board.to_latex()
        assert reason in note_of(board)

    def test_it_counts_unfinished_series(self, tmp_path):
        path = tmp_path / "run.jsonl"
        ts.leaderboard(*corpus(3, {"a": 1}), metrics=METRICS, checkpoint=path)
        path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
        assert "Unfinished: 1 series" in note_of(ts.Leaderboard.load(path))


def crowd(**options):
    skills = {f"Detector {number}": number / 10 for number in range(31)}
    return ts.leaderboard(*corpus(2, skills | {"AnomalyTransformer": 4}), **options)


def tsb_ad():
    frame = pd.read_csv(data_folder("tsb-ad") / "uni_mergedTable_VUS-PR.csv").iloc[:, :-7]
    datasets = {name: name.split("_")[1] for name in frame.file}
    return ts.Leaderboard.from_frame(frame, metric="VUS-PR", datasets=datasets)


LONG = {"good": "W" * 90, "early": "a_long_name " * 9, "vus_pr": "Volume under the surface " * 5}


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is absent")
@cases(
    "write, fits_a_float",
    {
        "10 metrics": (lambda: crowd().to_latex(), True),
        "22 metrics": (lambda: study(metrics=None, threshold=2).to_latex(), True),
        "22 metrics of 32 detectors": (lambda: crowd(threshold=2).to_latex(), False),
        "23 data sets": (lambda: tsb_ad().to_latex(by="dataset"), False),
        "deviations": (lambda: study().to_latex(by="dataset", spread="sd"), True),
        "intervals": (lambda: study(metrics=None).to_latex(spread="ci"), True),
        "long names": (lambda: study().to_latex(by="dataset", names=LONG), True),
        "odd names": (lambda: board_of(dict.fromkeys([*HOSTILE_NAMES, "β"], 1)).to_latex(), True),
    },
)
def test_latex_compiles_and_fits_the_page(tmp_path, write, fits_a_float):
    table = write()
    assert table.startswith("% Taller than a page") != fits_a_float
    body = f"\\begin{{table}}\\centering\n{table}\n\\end{{table}}" if fits_a_float else table
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "paper.tex").write_text(f"{preamble}\n{body}\n\\end{{document}}", encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "paper.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout
    assert not re.findall("Overfull.*|Float too large.*", run.stdout)
