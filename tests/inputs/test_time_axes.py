"""Time axes and several series, for every function of two series."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal, assert_equal

import tsadscore as ts
from tsadscore import telemetry as tel

from ..support.helpers import bits, cases
from ..support.timed import (
    MINUTE,
    at,
    every_container,
    every_library,
    periods,
    series,
    table,
    values_of,
)
from .test_columns import FUNCTIONS, SERIES, call, converted, every_argument

N = len(SERIES["truth"])
STAMPS = at(range(N))
ORDERS = {"reversed": np.arange(N)[::-1], "shuffled": np.random.default_rng(0).permutation(N)}


def on(container, stamps=STAMPS, rows=slice(None), **axis):
    return converted(lambda values: series(container, values[rows], stamps[rows], **axis))


def expected(function, rows=slice(None), plain=SERIES):
    """What plain arrays give, with delays in time and adjusted labels in the caller's order."""
    result = call(function, plain)
    if function in (ts.detection_delays, ts.detection_delay):
        return pytest.approx(result * MINUTE, nan_ok=True)
    return result[rows] if function is tel.point_adjust else result


def assert_result(result, wanted, function):
    if isinstance(wanted, dict | float | np.ndarray):
        assert_equal(result, wanted, function.__name__)
    else:
        assert result == wanted, function.__name__


def assert_as_on_arrays(truth, others, rows=slice(None)):
    for function in FUNCTIONS:
        result = call(function, others | {"truth": truth["truth"]})
        assert_result(result, expected(function, rows), function)


def assert_refused(truth, others, error, message):
    for function in FUNCTIONS:
        with pytest.raises(error, match=message):
            call(function, others | {"truth": truth["truth"]})


@every_container
class TestAxes:
    @pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
    def test_any_unit_zone_and_library_pair_up(self, container, unit):
        others = on("polars", zone="Asia/Tokyo", unit="us")
        assert_as_on_arrays(on(container, zone="UTC", unit=unit), others)

    def test_naive_stamps_are_utc(self, container):
        assert_as_on_arrays(on(container), on(container, zone="UTC"))
        assert_refused(on(container), on(container, zone="Asia/Tokyo"), ValueError, "Asia/Tokyo")

    @pytest.mark.parametrize("rows", ORDERS.values(), ids=list(ORDERS))
    def test_rows_are_put_in_time_order(self, container, rows):
        unsorted = on(container, rows=rows)
        assert_as_on_arrays(unsorted, unsorted, rows)
        for function in set(FUNCTIONS) - {tel.point_adjust}:
            result = call(function, on(container) | {"truth": unsorted["truth"]})
            assert_result(result, expected(function), function)

    def test_an_array_pairs_row_by_row_before_sorting(self, container):
        rows = ORDERS["shuffled"]
        arrays, unsorted = converted(lambda values: values[rows]), on(container, rows=rows)
        assert_as_on_arrays(unsorted, arrays, rows)
        assert_as_on_arrays(arrays, unsorted, rows)
        assert_refused(unsorted, converted(lambda values: values[1:]), ValueError, "must match")

    def test_a_repeated_hour_keeps_its_rows_and_their_order(self, container):
        clock = at([0, 30, 60, 90, 60, 90, 120])
        truth, pred = (series(container, bits(text), clock) for text in ("0001100", "0010100"))
        result = ts.point_adjusted(truth, pred)
        assert (result["tp"], result["fp"], result["fn"]) == (2, 1, 0)
        [delay] = ts.detection_delays(truth, pred)
        assert delay >= 0

    @cases(
        ("minutes", "order"),
        {
            "late rows after a repeated stamp": (
                [0, 1, 2, 3, 6, 7, 8, 9, 3, 4, 5],
                [0, 1, 2, 3, 8, 9, 10, 4, 5, 6, 7],
            ),
            "newest first across a clock change": (
                [120, 90, 60, 90, 60, 30, 0],
                [6, 5, 4, 3, 2, 1, 0],
            ),
        },
    )
    def test_disorder_is_told_from_a_clock_change(self, container, minutes, order):
        [fold] = ts.split_train_test(series(container, np.arange(len(order)), at(minutes)))
        assert [row for part in fold for row in values_of(part, "value")] == order

    def test_a_clock_change_in_a_zone_is_no_irregularity(self, container):
        autumn = np.datetime64("2024-10-27T00:00", "ns") + np.arange(5) * np.timedelta64(30, "m")
        events = ts.to_events(series(container, np.ones(5), autumn, zone="Europe/Berlin"))
        assert events.durations.tolist() == [150 * MINUTE]

    @cases(
        "others",
        {
            "shifted by a nanosecond": (STAMPS + np.timedelta64(1, "ns"),),
            "a row missing inside": (STAMPS, np.arange(N) != 2),
            "one stamp repeated": (np.r_[STAMPS[:1], STAMPS[:-1]],),
        },
    )
    def test_stamps_must_be_the_same(self, container, others):
        assert_refused(on(container), on(container, *others), ValueError, "stamp|must match")

    def test_only_scores_may_start_late(self, container):
        truth, late = on(container)["truth"], on(container, rows=slice(1, None))
        padded = SERIES | {"scores": np.r_[np.nan, SERIES["scores"][1:]]}
        for function in FUNCTIONS:
            if function not in {taker for taker, _ in every_argument("pred")}:
                result = call(function, late | {"truth": truth})
                assert_result(result, expected(function, plain=padded), function)
            else:
                with pytest.raises(ValueError, match=r"\.reindex"):
                    call(function, late | {"truth": truth})

    @pytest.mark.parametrize(("stamp", "message"), [("NaT", "NaT|missing"), ("3000", "3000|2262")])
    def test_stamps_must_exist_and_fit(self, container, stamp, message):
        stamps = STAMPS.astype("datetime64[us]")
        stamps[-1] = stamp
        broken = on(container, stamps, unit="us")
        assert_refused(broken, broken, ValueError, message)

    def test_missing_values_are_normal_or_unscored(self, container):
        truth = series(container, [False, True, None, True])
        assert ts.roc_auc(truth, series(container, [None, 9, 1, None])) == 1


@every_library
class TestFrames:
    def test_the_time_column_is_found_by_its_type(self, library):
        frame = table(library, {"time": bits("0110"), "when": at(range(4))})
        assert ts.to_events(frame) == periods((1, 3))

    def test_two_time_columns_are_refused(self, library):
        frame = table(library, {"sent": at([0, 1]), "seen": at([1, 2]), "value": [0, 1]})
        with pytest.raises((TypeError, ValueError), match=r"sent.*seen"):
            ts.roc_auc(frame, [1, 2])

    def test_dates_are_an_axis(self, library):
        days = pa.table({"day": at(range(3), 1_440 * MINUTE).astype("M8[D]"), "value": [0, 1, 1]})
        frame = {
            "pandas": days.to_pandas(types_mapper=pd.ArrowDtype),
            "polars": pl.from_arrow(days),
            "pyarrow": days,
        }[library]
        assert ts.to_events(frame) == periods((1, 3), step=1_440 * MINUTE)


@cases(
    "write",
    {
        "ISO text": lambda days: days.astype("M8[s]").astype(str).tolist(),
        "ISO dates": lambda days: days.astype(str).tolist(),
        "date objects": lambda days: days.tolist(),
    },
)
@every_container
def test_written_stamps_are_an_axis(container, write):
    day = 1_440 * MINUTE
    columns = {"time": write(at([2, 0, 3, 1], day).astype("M8[D]")), "value": [1, 0, 0, 1]}
    if container == "pandas index":
        labels = pd.Series(columns["value"], columns["time"])
    else:
        labels = {"pandas": pd.DataFrame, "polars": pl.DataFrame, "pyarrow": pa.table}[container](
            columns
        )
    assert ts.to_events(labels) == periods((1, 3), step=day)
    assert ts.recall(labels, series("polars", [0, 1, 1, 0], at(range(4), day))) == 1


def test_a_copy_of_the_index_is_no_second_series():
    frame = series("pandas", bits("0110")).set_index("time", drop=False)
    assert ts.to_events(frame) == periods((1, 3))


class TestSeveralSeries:
    OTHER = converted(lambda values: np.roll(values, 7) if values is SERIES["truth"] else values)

    def keyed(self, wrap):
        """Two series for each role, whose keys come in the opposite order in the truth."""
        both = {role: {"a": SERIES[role], "b": self.OTHER[role]} for role in SERIES}
        return converted(wrap, both | {"truth": dict(reversed(both["truth"].items()))})

    @pytest.mark.parametrize("wrap", [dict, pd.DataFrame, pl.DataFrame, pa.table])
    def test_each_key_gets_its_own_result(self, wrap):
        for function in FUNCTIONS:
            wanted = {"a": call(function), "b": call(function, self.OTHER)}
            assert_equal(call(function, self.keyed(wrap)), wanted, function.__name__)

    @every_container
    def test_columns_share_the_time_axis(self, container):
        rows = ORDERS["shuffled"]
        frames = self.keyed(
            lambda both: series(container, {k: v[rows] for k, v in both.items()}, STAMPS[rows])
        )
        for function in FUNCTIONS:
            result = call(function, frames)
            assert set(result) == {"a", "b"}
            assert_result(result["b"], expected(function, rows, self.OTHER), function)

    def test_options_reach_every_series(self):
        truth, pred = {1: bits("111"), 2: bits("11")}, {1: bits("100"), 2: bits("10")}
        results = ts.point_adjusted(truth, pred, k=0.4)
        assert_array_equal([results[key]["tp"] for key in (1, 2)], [1, 2])

    @pytest.mark.parametrize("wrap", [dict, pd.DataFrame, pl.DataFrame, pa.table])
    def test_keys_must_match(self, wrap):
        others = converted(lambda values: wrap({"a": values, "stray": values}))
        assert_refused(self.keyed(wrap), others, ValueError, "stray")

    def test_several_against_one_is_refused(self):
        assert_refused(self.keyed(dict), SERIES, TypeError, "dict|several")

    def test_an_error_names_the_series(self):
        good = converted(lambda values: {"cpu": values, "disk": values})
        bad = {"truth": {"cpu": SERIES["truth"], "disk": -np.ones(N)}}
        assert_refused(bad, good, ValueError, "disk")
