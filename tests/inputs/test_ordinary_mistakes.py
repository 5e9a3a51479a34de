"""Ordinary inputs that invite a silent wrong answer, a wrong refusal or a misleading message."""

import os
import subprocess
import sys
from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xarray as xr

import tsadscore as ts

from ..support.helpers import cases
from .checks import assert_refused, check_each
from .containers import FRAMES, plain
from .pairings import BOTH_CURES
from .registry import METRICS

Y, S = pd.Series([0, 0, 1, 1]), pd.Series([0.1, 0.2, 0.8, 0.9])
DAYS = pd.date_range("2024-01-01", periods=4)
HOURLY = pd.date_range("2024-03-03", periods=72, freq="h")
STAMPED = ts.Events.from_any([("2024-03-04T10:00", "2024-03-04T11:00")])
EPOCH_SECONDS = 1_700_000_000 + 60 * np.arange(6)
EPOCH_PAIRS = [(1_700_000_060, 1_700_000_180)]
ANY_REFUSAL = (TypeError, ValueError)


def margin(duration):
    """A duration, as `expand_events` reads it."""
    longer = ts.expand_events(STAMPED, after=duration)
    return pd.Timedelta(longer.total_duration - STAMPED.total_duration)


def instant(text):
    return pd.Timestamp(ts.Events.from_any([(text, text)]).bounds[0, 0])


class TestPairing:
    def test_sorted_scores_against_the_default_index_are_refused(self):
        assert_refused(lambda: ts.roc_auc(Y, S.sort_values(ascending=False)), *BOTH_CURES)

    def test_both_cures_work(self):
        scores = S.sort_values(ascending=False)
        assert (ts.roc_auc(Y, scores.reindex(Y.index)), ts.roc_auc(Y, scores.to_numpy())) == (1, 0)

    @cases("keys", {"letters": list("abcd"), "timedeltas": pd.to_timedelta(range(4), "s")})
    def test_sorted_scores_are_paired_by_key(self, keys):
        assert ts.roc_auc(Y.set_axis(keys), S.set_axis(keys).sort_values(ascending=False)) == 1

    def test_sorted_scores_are_paired_by_an_xarray_time_coordinate(self):
        truth, scores = (xr.DataArray(x.to_numpy(), {"time": DAYS}, "time") for x in (Y, S))
        assert ts.roc_auc(truth, scores.sortby(scores, ascending=False)) == 1

    def test_a_grouped_rolling_mean_is_refused(self):
        table = pd.DataFrame({"host": list("ab") * 4, "v": range(8), "label": [0] * 6 + [1] * 2})
        scores = table.groupby("host").v.rolling(3).mean()
        assert_refused(lambda: ts.roc_auc(table.label, scores), *BOTH_CURES)

    @pytest.mark.parametrize("library", FRAMES)
    def test_labels_for_a_table_that_is_newest_first(self, library):
        days = DAYS[2::-1]
        table = FRAMES[library]({"time": days.to_numpy(), "score": np.array([0.9, 0.2, 0.1])})
        labels = ts.to_labels([(days[0], days[0])], table)
        assert plain(labels).tolist() == [1, 0, 0]
        assert ts.roc_auc(labels, table["score"]) == 1

    def test_dates_as_text_that_are_months_apart_are_refused(self):
        march, july = ([f"{day} {month} 2024" for day in range(4, 8)] for month in ("Mar", "Jul"))
        assert_refused(lambda: ts.roc_auc(Y.set_axis(march), S.set_axis(july)))

    def test_scores_that_start_late_leave_rows_unscored(self):
        truth = pd.Series([1, 0, 0, 0, 1, 1], HOURLY[:6])
        result = ts.evaluate(truth, S.set_axis(HOURLY[2:6]), metrics=["roc_auc", "n_unscored"])
        assert result == {"roc_auc": 1, "n_unscored": 2}


class TestSeveralSeries:
    def test_an_event_does_not_run_from_one_host_into_the_next(self):
        index = pd.MultiIndex.from_product([["a", "b"], DAYS], names=["host", "time"])
        truth = pd.Series([0, 0, 1, 1, 1, 1, 0, 0], index)
        alarms = pd.Series([0, 0, 0, 1, 0, 0, 0, 0], index)
        assert_refused(lambda: ts.point_adjusted(truth, alarms), "by=")
        results = ts.point_adjusted(truth, alarms, by="host")
        assert {host: result["recall"] for host, result in results.items()} == {"a": 1, "b": 0}

    @pytest.mark.parametrize("names", [("cold_start", "back_end"), ("start", "end")], ids="-".join)
    @pytest.mark.parametrize("container", [dict, pd.DataFrame])
    def test_names_do_not_make_series_a_table_of_events(self, names, container):
        truth, scores = (container(dict.fromkeys(names, x.tolist())) for x in (Y, S))
        assert ts.roc_auc(truth, scores) == dict.fromkeys(names, 1)

    @pytest.mark.parametrize("library", FRAMES)
    def test_a_frame_of_one_column_is_one_series_in_a_leaderboard(self, library):
        labels = FRAMES[library]({"s": Y.to_numpy()})
        board = ts.leaderboard(labels, {"d": {"s": S}}, metrics=["roc_auc"], baseline=False)
        assert [row["roc_auc"] for row in board.rows] == [1]


class TestLabels:
    def test_positions_are_not_labels(self):
        assert_refused(lambda: ts.f1_score([120, 340, 560], [125, 400, 900]))

    @pytest.mark.parametrize("container", [list, np.array, pd.Series, np.float32, np.uint8])
    @pytest.mark.parametrize("positions", [[12, 34, 56], [0, 2, 3], [1, 2, 3]], ids=str)
    def test_every_metric_refuses_positions(self, container, positions):
        truths = dict.fromkeys(["labels", "one event"], container(positions))
        held = truths | {"scores": [0.1, 0.2, 0.3], "flags": [0, 1, 1]}
        check_each(METRICS, lambda call: assert_refused(lambda: call(held)))
        assert_refused(lambda: ts.pointwise([0, 1, 1], container(positions)), "y_pred")

    @pytest.mark.parametrize("labels", [[0, 0, 2, 3], [0, 2, 2, 2], [0, 1, 1, 2]], ids=str)
    def test_classes_of_anomaly_are_still_labels(self, labels):
        assert ts.f1_score(labels, np.array(labels) > 0) == 1

    def test_nulls_in_dictionary_encoded_chunks_are_missing(self):
        scores = pa.chunked_array([[0.9, None], [0.1, None]]).dictionary_encode()
        result = ts.evaluate([1, 0, 0, 0], scores, metrics=["roc_auc", "n_unscored"])
        assert result == {"roc_auc": 1, "n_unscored": 2}
        labels = pa.chunked_array([[1, None], [0, None]]).dictionary_encode()
        assert ts.f1_score(labels, [1, 0, 0, 0]) == 1


class TestEvents:
    def test_a_missing_sample_does_not_split_an_event(self):
        stamps = HOURLY[0] + pd.to_timedelta([*range(12), 13, 14], "s")
        events = ts.to_events(pd.Series([0] * 10 + [1] * 4, stamps))
        assert list(events) == [(stamps[10].value, stamps[10].value + 5 * 10**9 - 1)]

    def test_an_incident_in_a_gap_of_the_data_is_missed(self):
        stamps = HOURLY[:20].append(HOURLY[30:50])
        truth = ts.to_labels([(HOURLY[3], HOURLY[4]), (HOURLY[24], HOURLY[25])], stamps)
        assert np.flatnonzero(truth).tolist() == [3, 4, 20]
        assert ts.event_wise(truth, np.arange(40) == 3)["recall"] == 0.5

    def test_an_event_past_the_length_is_refused(self):
        assert_refused(lambda: ts.to_labels([(7, 9)], 5), "(7, 9)", "positions")

    @pytest.mark.parametrize("library", FRAMES)
    def test_epoch_pairs_against_an_integer_column_are_refused_with_a_cure(self, library):
        table = FRAMES[library]({"timestamp": EPOCH_SECONDS, "value": np.full(6, 0.5)})
        assert_refused(lambda: ts.to_labels(EPOCH_PAIRS, table), "column")
        ticks = np.asarray(table["timestamp"])
        assert ts.to_labels(EPOCH_PAIRS, ticks).tolist() == [0, 1, 1, 1, 0, 0]

    def test_epoch_pairs_against_an_index_of_epoch_seconds(self):
        labels = ts.to_labels(EPOCH_PAIRS, pd.Series(0.5, EPOCH_SECONDS))
        assert labels.tolist() == [0, 1, 1, 1, 0, 0]

    @pytest.mark.parametrize(
        "day",
        ["2024-03-04", date(2024, 3, 4), np.datetime64("2024-03-04"), pd.Period("2024-03-04")],
        ids=repr,
    )
    def test_a_date_as_an_end_covers_its_day(self, day):
        assert np.flatnonzero(ts.to_labels([(day, day)], HOURLY)).tolist() == [*range(24, 48)]
        assert ts.Events.from_any([(day, day)]).total_duration == pd.Timedelta(days=1).value
        assert ts.precision([(day, day)], STAMPED) == 1
        assert ts.score_alerts([(day, day)], ["2024-03-04T23:59"])["n_caught"] == 1

    @pytest.mark.parametrize("as_table", [False, True])
    def test_a_weekly_period_covers_its_week(self, as_table):
        week = pd.Period("2024-03-04", "W")
        log = pd.DataFrame({"start": [week], "end": [week]}) if as_table else [(week, week)]
        assert ts.score_alerts(log, ["2024-03-07T12:00"])["n_caught"] == 1
        assert ts.score_alerts(log, ["2024-03-03T23:59", "2024-03-11T00:00"])["n_caught"] == 0
        assert ts.Events.from_any(log).total_duration == pd.Timedelta(days=7).value

    @pytest.mark.parametrize(
        "metric",
        [ts.score_alerts, ts.recall, ts.precision, ts.f1_score, ts.iou, ts.detection_delay],
    )
    def test_small_integers_against_stamps_are_refused(self, metric):
        assert_refused(lambda: metric(STAMPED, [(5, 9)]), "1970")
        assert_refused(lambda: metric([(5, 9)], STAMPED), "1970")

    def test_nanoseconds_against_stamps_are_read(self):
        assert ts.recall(STAMPED, list(STAMPED)) == 1

    def test_labels_for_an_xarray_time_coordinate(self):
        series = xr.DataArray(S.to_numpy(), {"time": DAYS}, "time")
        for time in (series, series["time"]):
            assert plain(ts.to_labels([(DAYS[1], DAYS[2])], time)).tolist() == [0, 1, 1, 0]

    def test_an_unsorted_arrow_table_with_a_string_view_column(self):
        hosts = pa.array(list("abcd"), pa.string_view())
        table = pa.table({"time": DAYS[[2, 0, 3, 1]], "host": hosts, "value": S})
        assert plain(ts.to_labels([(DAYS[2], DAYS[2])], table)).tolist() == [1, 0, 0, 0]
        [(train, test)] = ts.split_train_test(table, train_ratio=0.5)
        assert (train["host"].to_pylist(), test["host"].to_pylist()) == (["b", "d"], ["a", "c"])

    def test_columns_names_the_start_and_the_end(self):
        log = pd.DataFrame(
            {"created_on": ["2024-03-04T10:00"], "resolved_on": ["2024-03-04T11:00"]}
        )
        columns = {"start": "created_on", "end": "resolved_on"}
        assert ts.Events.from_any(log, columns=columns) == STAMPED
        assert ts.score_alerts(log, ["2024-03-04T10:30"], columns=columns)["n_caught"] == 1

    @pytest.mark.parametrize(("unit", "per_second"), [("s", 1), ("ms", 10**3), ("us", 10**6)])
    def test_unit_makes_numbers_epoch_times(self, unit, per_second):
        pair = (1_700_000_000 * per_second, 1_700_000_000.5 * per_second)
        expected = ts.Events.from_any([("2023-11-14T22:13:20Z", "2023-11-14T22:13:20.5Z")])
        assert list(ts.Events.from_any([pair], unit=unit)) == list(expected)
        assert ts.score_alerts([pair], ["2023-11-14T22:13:20.2Z"], unit=unit)["n_caught"] == 1


class TestOptions:
    @pytest.mark.parametrize("number", [300, 3_600_000, 3_600 * 10**9])
    def test_a_bare_number_is_no_duration_on_stamps(self, number):
        labels = Y.set_axis(HOURLY[:4])
        assert_refused(lambda: ts.to_events(labels, period=number), "period")
        assert_refused(lambda: ts.to_events(labels, max_gap=number), "max_gap")
        assert_refused(lambda: ts.to_labels(STAMPED, HOURLY, period=number), "period")
        assert_refused(lambda: ts.score_alerts(STAMPED, STAMPED, late=number), "late")
        assert margin(number) == pd.Timedelta(number, "ns")

    @pytest.mark.parametrize(
        ("metric", "option"),
        [
            (ts.recall, "thresh"),
            (ts.precision, "thresh"),
            (ts.f1_score, "recall_thresh"),
            (ts.f1_score, "precision_thresh"),
        ],
    )
    def test_thresh_is_not_ignored_on_labels(self, metric, option):
        assert_refused(lambda: metric(Y, Y, **{option: 0.1}), option)
        assert_refused(lambda: metric(Y.to_numpy(), Y.to_numpy(), **{option: 0.1}), option)
        assert metric(Y, Y, **{option: 0.5}) == 1

    def test_k_is_capped_at_the_length(self):
        assert ts.precision_at_k(Y, S, 10) == ts.precision_at_k(Y, S, 4) == 0.5


class TestTimeAsText:
    def test_days_before_a_clock_time_are_not_hours(self):
        try:
            duration = margin("1 00:05:00")
        except ValueError:
            return
        assert duration == pd.Timedelta(days=1, minutes=5)

    @pytest.mark.parametrize(("text", "expected"), [("P1.5D", "36h"), ("P0Y0M0DT0H5M0S", "5min")])
    def test_iso_durations(self, text, expected):
        assert margin(text) == pd.Timedelta(expected)

    def test_a_leap_second(self):
        last, midnight = pd.Timestamp("2016-12-31T23:59:59"), pd.Timestamp("2017-01-01")
        assert last <= instant("2016-12-31T23:59:60Z") <= midnight

    def test_more_than_nine_digits_of_a_second(self):
        expected = pd.Timestamp("2024-03-04T10:00:00.123456789")
        assert instant("2024-03-04T10:00:00.123456789123") == expected

    @pytest.mark.parametrize("text", ["2024-03-04T24:00:00.5", "2024-03-04T10305"])
    def test_malformed_times_are_refused(self, text):
        assert_refused(lambda: instant(text), text)

    def test_a_zoned_polars_column_without_a_zone_database(self, tmp_path):
        stamps = pl.Series(HOURLY[:4].to_numpy()).dt.replace_time_zone("Europe/Paris")
        pl.DataFrame({"time": stamps, "label": Y.to_numpy()}).write_ipc(tmp_path / "table")
        program = """if True:
            import sys
            sys.modules["tzdata"] = None
            import polars, tsadscore
            table = polars.read_ipc(sys.argv[1])
            try:
                print(tsadscore.recall(table, table))
            except ValueError as error:
                print(error)
        """
        child = subprocess.run(
            [sys.executable, "-c", program, tmp_path / "table"],
            env=os.environ | {"PYTHONTZPATH": ""},
            capture_output=True,
            text=True,
        )
        assert child.stdout.strip() == "1.0" or "tzdata" in child.stdout, child


class TestMessages:
    def test_equal_shapes_are_not_told_to_match(self):
        truth, scores = np.eye(4, 3), np.ones((4, 3))
        message = assert_refused(lambda: ts.roc_auc(truth, scores), "frame", "column")
        assert "must match" not in message

    @pytest.mark.parametrize("metric", [ts.roc_auc, ts.evaluate, ts.point_adjusted, ts.recall])
    @pytest.mark.parametrize("library", FRAMES)
    def test_an_incident_table_as_the_truth_is_sent_to_to_labels(self, metric, library):
        log = FRAMES[library]({"start": DAYS[:2].to_numpy(), "end": DAYS[2:].to_numpy()})
        other = Y.set_axis(DAYS)
        message = assert_refused(lambda: metric(log, other), "to_labels", error=ANY_REFUSAL)
        assert metric is ts.recall or "from_bounds" not in message  # only it takes events too

    def test_a_serial_date_is_not_told_to_be_whole(self):
        log = pd.DataFrame({"start": [45355.25], "end": [45355.75]})
        message = assert_refused(lambda: ts.Events.from_any(log), "date", error=ANY_REFUSAL)
        assert "must be a whole number" not in message

    def test_a_day_first_date_is_not_called_ambiguous(self):
        assert "ambiguous" not in assert_refused(lambda: instant("28/12/2015"), "dayfirst")
