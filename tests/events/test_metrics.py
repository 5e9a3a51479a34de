"""``precision``, ``recall``, ``f1_score``, ``iou`` and the delays, on labels and on events."""

from math import nan
from statistics import mean, median

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from numpy.testing import assert_array_equal

import tsadscore as ts
from tsadscore import Events

from ..support import naive, naive_events, strategies
from ..support.helpers import bits, cases, close, pick
from ..support.naive_events import known, share_hit, ticks
from ..support.timed import MINUTE, at, every_container, every_library, periods, series, table

METRICS = [ts.precision, ts.recall, ts.f1_score, ts.iou]
every_function = pytest.mark.parametrize(
    "function", [*METRICS, ts.detection_delays, ts.detection_delay]
)


def figures(truth, pred):
    return tuple(metric(truth, pred) for metric in METRICS)


class TestLabels:
    @every_container
    @cases(
        ("truth", "pred", "expected"),
        {
            "samples are counted": (bits("011110"), bits("000111"), (2 / 3, 1 / 2, 4 / 7, 2 / 5)),
            "a total miss": (bits("0110"), bits("1000"), (0, 0, 0, 0)),
            "no prediction": (bits("0110"), bits("0000"), (nan, 0, 0, 0)),
            "no anomaly": (bits("000"), bits("010"), (0, nan, nan, 0)),
            "nothing at all": (bits("000"), bits("000"), (nan, nan, nan, nan)),
            "unknown is in neither set": ([1, 1, nan], [1, nan, 1], (1 / 2, 1 / 2, 1 / 2, 1 / 3)),
        },
    )
    def test_known_values(self, container, truth, pred, expected):
        assert figures(series(container, truth), series(container, pred)) == close(expected)

    @given(strategies.labels_and_predictions())
    def test_equal_the_definition(self, pair):
        truth, pred = pair
        iou = naive.ratio(naive.count(truth & pred), naive.count(truth | pred))
        expected = *pick(naive.pointwise(truth, pred), "precision", "recall", "f1"), iou
        assert figures(truth, pred) == close(expected)
        rows = (set(np.flatnonzero(labels)) for labels in pair)
        assert_array_equal(ts.detection_delays(truth, pred), naive_events.delays(*rows))

    def test_a_flat_list_of_numbers_is_labels(self):
        assert ts.recall([0, 1, 1], [0, 0, 1]) == 0.5
        with pytest.raises(ValueError, match=r"thresh.*to_events"):
            ts.recall([0, 1, 1], [0, 0, 1], thresh=1)


class TestEvents:
    @given(strategies.ranges(), strategies.ranges(), strategies.shares(), strategies.shares())
    def test_equal_the_definition(self, left, right, recall_thresh, precision_thresh):
        events = Events.from_bounds(left), Events.from_bounds(right)
        truth, pred = ticks(left), ticks(right)
        recall = share_hit(truth, pred, recall_thresh)
        precision = share_hit(pred, truth, precision_thresh)
        f1 = ts.f1_score(*events, recall_thresh, precision_thresh)
        assert ts.recall(*events, recall_thresh) == close(recall)
        assert ts.precision(*events, precision_thresh) == close(precision)
        assert f1 == close(naive.f_beta(precision, recall))
        assert ts.iou(*events) == close(naive.ratio(len(truth & pred), len(truth | pred)))

    @cases(
        ("truth", "pred", "options", "expected"),
        {
            "half is enough by default": ([(0, 99)], [(0, 49)], {}, 1),
            "less is not": ([(0, 99)], [(0, 48)], {}, 0),
            "pieces add up": ([(0, 99)], [(0, 24), (75, 200)], {}, 1),
            "55 of 100 passes 0.55": ([(0, 99)], [(0, 54)], {"thresh": 0.55}, 1),
            "all but one tick": ([(0, 2**62)], [(1, 2**62)], {"thresh": 1.0}, 0),
            "every tick": ([(0, 2**62)], [(0, 2**62)], {"thresh": 1.0}, 1),
            "uncovered never passes": ([(5, 5)], [(6, 6)], {"thresh": 5e-324}, 0),
            "no predictions": ([(5, 5)], [], {}, 0),
            "no events": ([], [(5, 5)], {}, nan),
        },
    )
    def test_coverage(self, truth, pred, options, expected):
        assert ts.recall(truth, pred, **options) == close(expected)
        assert ts.precision(pred, truth, **options) == close(expected)

    @every_container
    def test_one_minute_of_a_six_hour_outage(self, container):
        labels = [series(container, flags) for flags in (np.ones(360), np.arange(360) == 180)]
        events = [ts.to_events(flags) for flags in labels]
        assert ts.recall(*labels) == ts.iou(*labels) == ts.iou(*events) == close(1 / 360)
        assert ts.recall(*events) == 0
        assert ts.recall(*events, thresh=1 / 360) == ts.precision(*events) == 1

    def test_change_points_are_scored_with_a_tolerance(self):
        alarms = periods((61, 62), (419, 420))
        assert ts.recall(periods((60, 420)), alarms) == 0
        changes = ts.expand_events(list(at([60, 420])), before="2min", after="2min")
        assert ts.f1_score(changes, alarms, recall_thresh=0.2) == 1

    @every_library
    def test_a_table_of_starts_and_ends_is_events(self, library):
        truth = table(library, {"start": at([0, 30]), "end": at([10, 40])})
        assert ts.recall(truth, [("2024-03-04T00:02", "2024-03-04T00:09")]) == 0.5

    def test_each_key_has_its_own_kind(self):
        truth, pred = {"a": [(0, 9)], "b": [1, 1, 1, 1]}, {"b": [0, 1, 1, 1], "a": [(2, 9)]}
        assert ts.recall(truth, pred) == {"a": 1, "b": 0.75}


class TestDelays:
    @given(strategies.ranges(), strategies.ranges())
    def test_equal_the_definition(self, left, right):
        events = Events.from_bounds(left), Events.from_bounds(right)
        delays = naive_events.delays(ticks(left), ticks(right))
        assert_array_equal(ts.detection_delays(*events), np.array(delays, float), strict=True)
        for statistic in (mean, median, max):
            delay = ts.detection_delay(*events, statistic=statistic.__name__)
            assert delay == close(statistic(known(delays) or [nan]))

    @every_container
    def test_early_is_zero_and_missed_is_left_out(self, container):
        truth = series(container, bits("01101111011011"))
        pred = series(container, bits("11000001000001"))
        assert_array_equal(ts.detection_delays(truth, pred) / MINUTE, [0, 3, nan, 1])
        assert ts.detection_delay(truth, pred) == pytest.approx(4 / 3 * MINUTE)

    @every_container
    def test_a_run_of_rows_is_one_event_on_any_axis(self, container):
        stamps = at([0, 5, 10, 16, 20])
        pair = (series(container, bits(text), stamps) for text in ("01110", "00010"))
        assert ts.detection_delays(*pair).tolist() == [11 * MINUTE]

    def test_a_delay_is_exact_although_stamps_do_not_fit_a_float(self):
        assert ts.detection_delay([(2**62, 2**62 + 9)], [(2**62 + 1, 2**62 + 1)]) == 1


class TestRefusals:
    @every_function
    def test_labels_against_events(self, function):
        for pair in [([0, 1], [(0, 1)]), (periods((0, 1)), series("polars", [0, 1]))]:
            with pytest.raises(TypeError, match="to_events"):
                function(*pair)

    @every_function
    def test_an_array_of_bounds(self, function):
        with pytest.raises(ValueError, match=r"Events\.from_bounds"):
            function(np.array([[10, 20]]), np.array([[100, 200]]))

    @pytest.mark.parametrize("inputs", [[0, 1], [(0, 1)]], ids=["labels", "events"])
    @pytest.mark.parametrize("value", [0, -0.5, 1.5, nan, "half", None])
    @pytest.mark.parametrize(
        ("function", "option"),
        [
            (ts.recall, "thresh"),
            (ts.precision, "thresh"),
            (ts.f1_score, "recall_thresh"),
            (ts.f1_score, "precision_thresh"),
            (ts.detection_delay, "statistic"),
        ],
    )
    def test_a_bad_option_is_named(self, function, option, value, inputs):
        with pytest.raises((TypeError, ValueError), match=option):
            function(inputs, inputs, **{option: value})


@pytest.mark.parametrize("wrap", [dict, pd.DataFrame, pl.DataFrame, pa.table])
class TestEventTables:
    def test_start_and_end_make_one_table(self, wrap):
        truth = wrap({"Start": [0, 20], "End": [9, 29]})
        assert ts.recall(truth, wrap({"start": [0], "end": [9]})) == 0.5
        assert_array_equal(ts.to_labels(truth, 22), bits("1" * 10 + "0" * 10 + "11"))

    @pytest.mark.parametrize("names", [("start_idx", "end_idx"), ("start", "end_time")])
    def test_other_names_need_the_columns_option(self, wrap, names):
        events = wrap(dict(zip(names, ([0, 20], [9, 29]), strict=True)))
        with pytest.raises(ValueError, match="looks like positions"):
            ts.recall(events, events)
        named = Events.from_any(events, columns=dict(zip(("start", "end"), names, strict=True)))
        assert list(named) == [(0, 9), (20, 29)]


@pytest.mark.parametrize("wrap", [np.array, pd.Series, pd.DatetimeIndex, pl.Series, pa.array])
def test_a_column_of_stamps_is_events(wrap):
    assert ts.precision(periods((0, 10)), wrap(at([5, 30]))) == 0.5
