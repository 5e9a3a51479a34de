"""What the figures draw, read back from matplotlib's artists."""

from itertools import combinations
from math import inf, nan
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib import dates, pyplot
from matplotlib.colors import to_hex
from sklearn.metrics import average_precision_score, roc_auc_score

import tsadscore as ts
from tsadscore import plot

from .compare.corpus import HOSTILE_NAMES, corpus, detect, truth
from .conftest import data_folder
from .support.helpers import bits, cases, close, digits

LONG_NAMES = [f"Temporal convolutional autoencoder {number}" for number in range(16)]


@pytest.fixture(autouse=True)
def _off_screen():
    pyplot.switch_backend("agg")
    yield
    pyplot.close("all")


def curves(function):
    def draw(names, **options):
        scores = {name: detect(skill / 5, 0) for skill, name in enumerate(names)}
        return function(truth(0), scores, **options)

    return draw


def board_of(names):
    skills = {name: skill / 5 for skill, name in enumerate(names)}
    return ts.leaderboard(*corpus(20, skills), metrics=["roc_auc"])


NAMED = {
    "precision_recall": curves(plot.precision_recall),
    "roc": curves(plot.roc),
    "ranks": lambda names, **options: plot.critical_difference(
        board_of(names), "roc_auc", **options
    ),
    "pairwise": lambda names, **options: plot.pairwise(board_of(names), "roc_auc", **options),
}


def labels_of(ax):
    return ax.get_legend().get_texts() if ax.get_legend() else ax.get_yticklabels()


def legend(ax):
    return [text.get_text() for text in labels_of(ax)]


@cases("draw", NAMED | {"timeline": lambda _, ax: plot.timeline([0, 1], [0, 1], ax=ax)})
def test_given_axes_are_drawn_on_and_returned(draw):
    figure, (ax, other) = pyplot.subplots(2)
    assert draw(["a"], ax=ax) is ax
    assert (ax.has_data(), other.has_data()) == (True, False)
    assert pyplot.get_fignums() == [figure.number]


@cases("draw", NAMED)
class TestNames:
    def test_hostile_ones_stay_text(self, draw, tmp_path):
        with pyplot.rc_context({"svg.fonttype": "none"}):
            draw(HOSTILE_NAMES).figure.savefig(tmp_path / "figure.svg")
        texts = ElementTree.parse(tmp_path / "figure.svg").findall(".//{*}text")
        # A long name is broken into lines.
        drawn = "".join(text.text for text in texts).replace(" ", "")
        assert all(name.replace(" ", "") in drawn for name in HOSTILE_NAMES)

    @cases("names", {"long": LONG_NAMES, "many": [f"Detector {number}" for number in range(32)]})
    def test_they_fit_a_column_without_overlap(self, draw, names):
        ax = draw(names)
        ax.figure.canvas.draw()
        boxes = [text.get_window_extent() for text in [*labels_of(ax), ax.xaxis.label]]
        assert len(boxes) > len(names)
        assert ax.figure.get_figwidth() == 3.3
        assert all(ax.figure.bbox.count_contains(box.corners()) == 4 for box in boxes)
        assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))


class TestTimeline:
    labels, scores = bits("0110001100"), digits("1821703296")

    @staticmethod
    def drawn(ax):
        """The spans of caught and missed events, and the places of hits and false alarms."""
        spans = [
            [tuple(path.get_extents().intervalx) for path in shade.get_paths()]
            for shade in ax.collections
        ]
        marks = [line.get_xydata() for line in ax.lines[1:3]]
        return *spans, *(points[~np.isnan(points[:, 1]), 0].tolist() for points in marks)

    def test_events_hits_and_false_alarms(self):
        ax = plot.timeline(self.labels, self.scores, threshold=7)
        assert self.drawn(ax) == ([(0.5, 2.5)], [(5.5, 7.5)], [1], [4, 8])
        assert legend(ax) == ["caught event", "missed event", "hit", "false alarm", "threshold 7"]

    def test_the_default_threshold_is_the_best_and_says_so(self):
        assert legend(plot.timeline(self.labels, self.scores))[-1] == "best-F1 threshold 2"

    def test_stamps_are_drawn_in_time_order(self):
        stamps = pd.date_range("2024-03-04", periods=10, freq="h", tz="Asia/Tokyo")
        backwards = [pd.Series(column, stamps)[::-1] for column in (self.labels, self.scores)]
        ax = plot.timeline(*backwards, threshold=7)
        assert self.drawn(ax)[3] == close(dates.date2num(stamps[[4, 8]]).tolist(), 1e-8)
        assert "Asia/Tokyo" in ax.get_xlabel()

    def test_thinning_a_long_series_loses_no_single_sample(self):
        labels, scores = np.zeros((2, 1_000_000))
        labels[[200_001, 500_001]], scores[[200_001, 800_001, 900_001]] = 1, [5, 7, -3]
        ax = plot.timeline(labels, scores, threshold=1)
        heights = ax.lines[0].get_ydata()
        assert len(heights) < 10_000
        assert set(heights) == {-3, 0, 5, 7}
        places = [np.mean(found) for found in self.drawn(ax)]
        assert places == close([200_000, 500_000, 200_000, 800_000], 500)

    @cases(
        "labels, scores",
        {
            "no anomalies": ([0, 0], [1, 2]),
            "one sample": ([1], [1]),
            "nothing scored": ([0, 1], [nan, nan]),
            "infinite scores": ([0, 1, 0], [-inf, inf, 1]),
        },
    )
    def test_odd_series_still_show_their_events(self, labels, scores):
        ax = plot.timeline(labels, scores)
        ax.figure.canvas.draw()
        assert sum(map(len, self.drawn(ax)[:2])) == sum(labels)

    def test_an_infinite_score_is_marked_where_it_can_be_seen(self):
        ax = plot.timeline([0, 1, 0, 0], [0, inf, 1, inf], threshold=2)
        assert [np.isfinite(line.get_ydata()).sum() for line in ax.lines[1:3]] == [1, 1]


@cases(
    "draw, oracle",
    {
        "precision_recall": (plot.precision_recall, average_precision_score),
        "roc": (plot.roc, roc_auc_score),
    },
)
class TestCurves:
    @cases(
        "length, prepare, tolerance",
        {
            "ties": (400, np.round, 1e-12),
            "nan ranks last": (400, lambda scores: np.where(scores < 0.5, nan, scores), 1e-12),
            "thinned": (200_000, np.asarray, 1e-3),
        },
    )
    def test_the_area_drawn_is_the_metric(self, draw, oracle, length, prepare, tolerance):
        labels = np.arange(length) % 10 == 0
        scores = prepare(np.random.default_rng(0).normal(labels))
        ax, expected = draw(labels, scores), oracle(labels, np.nan_to_num(scores, nan=-99))
        x, y = ax.lines[0].get_path().vertices.T
        assert np.diff(x) @ (y[1:] + y[:-1]) / 2 == close(expected, tolerance)
        assert len(x) < 20_000
        assert f"{expected:.3f}" in legend(ax)[0]

    def test_the_chance_level_is_that_of_a_constant(self, draw, oracle):
        ax, level = draw(truth(0), detect(1, 0)), oracle(truth(0), np.zeros(400))
        assert np.mean(ax.lines[-1].get_ydata()) == close(level)
        assert legend(ax)[-1] == f"chance ({level:.3f})"

    def test_each_detector_has_its_own_style_best_first(self, draw, oracle):
        ax = curves(draw)(LONG_NAMES)
        in_grey = {(str(line._unscaled_dash_pattern), line.get_marker()) for line in ax.lines}
        assert len(in_grey) == 17
        areas = [oracle(truth(0), detect(skill / 5, 0)) for skill in range(16)]
        expected = [LONG_NAMES[index] for index in np.argsort(areas)[::-1]]
        assert [label.partition("(")[0].strip() for label in legend(ax)[:-1]] == expected


@cases(
    "draw, labels, scores, message",
    {
        "one class": (plot.roc, [0, 0], [1, 2], "both normal and anomalous"),
        "no detectors": (plot.precision_recall, [0, 1], {}, "empty"),
        "no samples": (plot.timeline, [], [], "empty"),
        "no board": (plot.critical_difference, [0, 1], "roc_auc", "leaderboard"),
        "no board for pairs": (plot.pairwise, [0, 1], "roc_auc", "leaderboard"),
    },
)
def test_a_refusal_leaves_no_figure_open(draw, labels, scores, message):
    with pytest.raises((TypeError, ValueError), match=message):
        draw(labels, scores)
    assert not pyplot.get_fignums()


def differing_in_diagram(ax):
    """The pairs of names that have no dots in one column."""
    names, columns = dict(zip(ax.get_yticks(), legend(ax), strict=True)), {}
    for line in ax.lines:
        for x, y in line.get_xydata() if line.get_marker() == "o" else []:
            columns.setdefault(x, set()).add(names[y])
    pairs = map(frozenset, combinations(names.values(), 2))
    return {pair for pair in pairs if not any(pair <= column for column in columns.values())}


def differing_in_matrix(ax):
    """The pairs of names whose cells are dark."""
    names, (mesh,) = [label.rpartition(" (")[0] for label in legend(ax)], ax.collections
    ax.figure.canvas.draw()
    red, *_, opacity = mesh.get_facecolor().T.reshape(4, len(names), len(names))
    is_dark = (red < 0.5) & (opacity > 0)
    assert (is_dark == is_dark.T).all()
    return {frozenset((names[row], names[column])) for row, column in np.argwhere(is_dark)}


def differing_in_test(board, metric, alpha):
    p_values = board.significance(metric)["p_values"]
    return {frozenset((a, b)) for a, b in combinations(p_values, 2) if p_values[a][b] < alpha}


@cases(
    "draw, read",
    {
        "ranks": (plot.critical_difference, differing_in_diagram),
        "pairwise": (plot.pairwise, differing_in_matrix),
    },
)
class TestSignificance:
    def test_all_pairs_of_tsb_ad_are_as_the_test_says(self, draw, read):
        frame = pd.read_csv(data_folder("tsb-ad") / "uni_mergedTable_VUS-PR.csv")
        board = ts.Leaderboard.from_frame(frame.iloc[:, :-7], metric="VUS-PR")
        expected = differing_in_test(board, "VUS-PR", 0.05)
        assert len(board.detectors) == 32
        assert 0 < len(expected) < 496
        assert read(draw(board, "VUS-PR")) == expected

    @pytest.mark.parametrize("alpha", [0.05, 0.001])
    @pytest.mark.parametrize("n_detectors", [1, 2, 3, 5, 12, 19, 32])
    def test_so_are_those_of_generated_boards(self, draw, read, n_detectors, alpha):
        # Steady detectors differ from close neighbours, and erratic ones not even from far ones.
        rng = np.random.default_rng(n_detectors)
        means, noise = rng.random(n_detectors), rng.choice([0.01, 0.2, 1], n_detectors)
        frame = pd.DataFrame(rng.normal(means, noise, (40, n_detectors))).add_prefix("d")
        board = ts.Leaderboard.from_frame(frame.rename(index=str), metric="skill")
        assert read(draw(board, "skill", alpha=alpha)) == differing_in_test(board, "skill", alpha)

    def test_it_names_the_test_alpha_and_display_names(self, draw, read):
        board = board_of("ab")
        ax = draw(board, "roc_auc", alpha=0.01, names={"b": "Ours"})
        assert all(words in ax.get_xlabel() for words in ("AUC-ROC", "Wilcoxon", "Holm", "= 0.01"))
        assert any(label.startswith("Ours") for label in legend(ax))
        with pytest.raises(ValueError, match="names has 'c'"):
            draw(board, "roc_auc", names={"c": "Theirs"})


def test_the_diagram_marks_each_mean_rank():
    board = board_of("abc")
    ax = plot.critical_difference(board, "roc_auc")
    marks = [line.get_xdata()[0] for line in ax.lines if line.get_marker() == "D"]
    assert dict(zip(legend(ax), marks, strict=True)) == board.significance("roc_auc")["mean_ranks"]


def test_a_detector_keeps_its_colour_in_every_figure():
    def colour(ax):
        lines = [line for line in ax.lines if ax.get_legend() or line.get_marker() == "D"]
        names = [label.partition(" (")[0] for label in legend(ax)]
        return to_hex(lines[names.index("b")].get_color())

    assert len({colour(draw(names)) for draw in NAMED.values() for names in ("bc", "adb")}) == 1
