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

from .compare.corpus import BASELINES, HOSTILE_NAMES, corpus, detect, truth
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
}


def labels_of(ax):
    return ax.get_legend().get_texts() if ax.get_legend() else list(ax.texts)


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
        assert {text.text.rpartition(" (")[0] for text in texts} >= set(HOSTILE_NAMES)

    def test_sixteen_long_ones_fit_without_overlap(self, draw):
        ax = draw(LONG_NAMES)
        ax.figure.canvas.draw()
        boxes = [text.get_window_extent() for text in labels_of(ax)]
        assert len(boxes) > 16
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
        assert len({(to_hex(line.get_color()), line.get_linestyle()) for line in ax.lines}) == 17
        areas = [oracle(truth(0), detect(skill / 5, 0)) for skill in range(16)]
        expected = [LONG_NAMES[index] for index in np.argsort(areas)[::-1]]
        assert [label.partition(" (")[0] for label in legend(ax)[:-1]] == expected


@cases(
    "draw, labels, scores, message",
    {
        "one class": (plot.roc, [0, 0], [1, 2], "both normal and anomalous"),
        "no detectors": (plot.precision_recall, [0, 1], {}, "empty"),
        "no samples": (plot.timeline, [], [], "empty"),
        "no board": (plot.critical_difference, [0, 1], "roc_auc", "leaderboard"),
    },
)
def test_a_refusal_leaves_no_figure_open(draw, labels, scores, message):
    with pytest.raises((TypeError, ValueError), match=message):
        draw(labels, scores)
    assert not pyplot.get_fignums()


@pytest.mark.parametrize("alpha", [0.05, 0.001])
def test_bars_join_the_longest_stretches_of_ranks_that_do_not_differ(alpha):
    board = board_of("abcdefg")
    test = board.significance("roc_auc", alpha=alpha)
    ranks, p_values = test["mean_ranks"], test["p_values"]
    names = sorted([*"abcdefg", *BASELINES], key=ranks.get)
    stretches = [names[first : last + 1] for first, last in combinations(range(10), 2)]
    alike = [s for s in stretches if all(p_values[a][b] >= alpha for a, b in combinations(s, 2))]
    longest = [s for s in alike if not any(set(s) < set(other) for other in alike)]

    ax = plot.critical_difference(board, "roc_auc", alpha=alpha)
    assert len(longest) > 1
    assert legend(ax) == [f"{name} ({ranks[name]:.1f})" for name in names]
    assert [line.get_xdata()[0] for line in ax.lines[:10]] == [ranks[name] for name in names]
    bars = [tuple(line.get_xdata()) for line in ax.lines[10:]]
    assert bars == [(ranks[stretch[0]], ranks[stretch[-1]]) for stretch in longest]
