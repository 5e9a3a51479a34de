"""The input rules, which every function that takes labels or scores must share."""

import inspect
import tracemalloc
from array import array
from functools import partial
from math import inf, nan

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal, assert_equal

import tsadscore as ts
from tsadscore import telemetry as tel

from ..support import strategies
from ..support.helpers import bits, cases


def every_metric(y_true, scores):
    return ts.evaluate(y_true, scores, metrics=ts.METRICS, threshold=1, window=6)


def get_metrics_without_pred(score, labels):
    return ts.tsb_ad.get_metrics(score, labels)


# A function joins every test below by being listed here: its argument names say what it takes.
FUNCTIONS = [
    ts.roc_auc,
    ts.average_precision,
    ts.pointwise,
    ts.point_adjusted,
    ts.balanced_point_adjusted,
    ts.point_adjusted_area,
    ts.composite,
    ts.segment_wise,
    ts.event_wise,
    ts.range_based,
    ts.affiliation,
    ts.etapr,
    ts.pate,
    ts.pate_f1,
    ts.precision_at_k,
    ts.best_threshold,
    ts.curve,
    ts.vus,
    ts.range_auc,
    ts.evaluate,
    every_metric,
    ts.tsb_ad.get_metrics,
    get_metrics_without_pred,
    ts.precision,
    ts.recall,
    ts.f1_score,
    ts.iou,
    ts.detection_delays,
    ts.detection_delay,
    tel.point_adjust,
    tel.prf,
    tel.point_adjusted_f1,
    tel.best_point_adjusted_f1,
    tel.pr_auc,
    tel.false_alarm_rate_at_recall,
]
READERS = [*FUNCTIONS, ts.nab_score]  # it reads a series alike, but pools several into one result
ROLES = (
    dict.fromkeys(["y_true", "truth", "labels"], "truth")
    | dict.fromkeys(["y_pred", "pred"], "pred")
    | dict.fromkeys(["scores", "score"], "scores")
)

TRUTH, SCORES = strategies.long_series(203, "eight levels", share=0.4)
SCORES = 8 * SCORES + 2 * TRUTH  # small whole numbers, which every dtype holds
SERIES = {"truth": TRUTH, "pred": SCORES % 7 == 2, "scores": SCORES}
GAPS = np.arange(len(TRUTH)) % 5 == 1


def arguments(function):
    return [name for name in inspect.signature(function).parameters if name in ROLES]


def call(function, series=SERIES, **replaced):
    return function(**{name: series[ROLES[name]] for name in arguments(function)} | replaced)


def every_argument(*roles):
    """Each function, with the name of each of its arguments that has one of these roles."""
    return [(f, name) for f in READERS for name in arguments(f) if ROLES[name] in roles]


def assert_same_results(series, expected):
    for function in READERS:
        assert_equal(call(function, series), call(function, expected), function.__name__)


def assert_refused(value, roles, error, *words):
    """Wherever ``value`` is passed, the error names that argument and holds ``words``."""
    for function, name in every_argument(*roles):
        if value is None and inspect.signature(function).parameters[name].default is None:
            continue
        length = len(value) if hasattr(value, "__len__") else 2
        with pytest.raises(error, match=rf"\b{name}\b") as raised:
            call(function, dict.fromkeys(SERIES, np.zeros(length)), **{name: value})
        for word in words:
            assert word.format(name=name) in str(raised.value), function.__name__


def converted(convert, series=SERIES):
    return {role: convert(values) for role, values in series.items()}


LABELS = ("truth", "pred")
every_function = pytest.mark.parametrize("function", READERS)


class Tensor:
    """Offers nothing but the array protocol."""

    def __init__(self, values):
        self.values = values

    def __array__(self, dtype=None, copy=None):
        return np.asarray(self.values, dtype)


def packed_field(values):
    records = np.zeros(len(values), [("pad", "u1"), ("value", "f8")])
    records["value"] = values
    return records["value"]


def unaligned(values):
    return np.frombuffer(b"\0" + values.astype(float).tobytes(), float, offset=1)


def read_only(values):
    return np.frombuffer(values.tobytes(), values.dtype)


def with_none(values):
    return [None if gap else value for gap, value in zip(GAPS, values.tolist(), strict=True)]


class TestContainers:
    @pytest.mark.parametrize(
        "dtype", [*"bhilqBHILQefdg", ">i2", ">i4", ">i8", ">u8", ">f4", ">f8", "O"]
    )
    def test_dtypes(self, dtype):
        assert_same_results(converted(lambda values: values.astype(dtype)), SERIES)

    def test_bool_scores(self):
        flags = SERIES["pred"]
        assert_same_results(SERIES | {"scores": flags}, SERIES | {"scores": flags.astype(float)})

    @cases(
        "convert",
        {
            "list": np.ndarray.tolist,
            "list of NumPy scalars": list,
            "tuple": lambda v: tuple(v.tolist()),
            "array.array": lambda v: array("d", v.tolist()),
            "array protocol": Tensor,
            "column": lambda v: v[:, None],
            "column of a table": lambda v: np.stack([v, v[::-1]], axis=1)[:, :1],
            "reversed": lambda v: v[::-1].copy()[::-1],
            "every other": lambda v: v.repeat(2)[::2],
            "packed field": packed_field,
            "unaligned": unaligned,
            "read-only": read_only,
            "masked, nothing hidden": np.ma.array,
            "pandas": pd.Series,
            "pandas, index descending": lambda v: pd.Series(v, index=range(len(v), 0, -1)),
            "pandas index": pd.Index,
            "pandas nullable": lambda v: pd.Series(v).convert_dtypes(),
            "pandas frame": lambda v: pd.DataFrame({"value": v}),
            "polars": pl.Series,
            "polars frame": lambda v: pl.DataFrame({"value": v}),
            "pyarrow": pa.array,
            "pyarrow slice": lambda v: pa.array(np.r_[v[:3], v])[3:],
            "pyarrow chunks": lambda v: pa.chunked_array([v[:70], v[70:]]),
        },
    )
    def test_containers(self, convert):
        series = converted(convert)
        assert_same_results(series, SERIES)
        assert_same_results(series | {"truth": TRUTH}, SERIES)

    def test_memory_maps(self, tmp_path):
        for role, values in SERIES.items():
            np.save(tmp_path / role, values)
        mapped = {role: np.load(tmp_path / f"{role}.npy", mmap_mode="r") for role in SERIES}
        assert_same_results(mapped, SERIES)

    @cases(
        "convert",
        {
            "list": with_none,
            "objects": lambda v: np.array(with_none(v)),
            "masked": lambda v: np.ma.array(v, mask=GAPS),
            "masked integers": lambda v: np.ma.array(
                np.where(GAPS, -999, v).astype(int), mask=GAPS
            ),
            "masked column": lambda v: np.ma.array(v, mask=GAPS)[:, None],
            "pandas array": lambda v: pd.array(with_none(v)),
            "pandas nullable": lambda v: pd.Series(pd.array(with_none(v))),
            "pandas Int8": lambda v: pd.Series(with_none(v.astype(int)), dtype="Int8"),
            "pandas objects": lambda v: pd.Series(pd.array(with_none(v))).astype(object),
            "pandas on arrow": lambda v: pd.Series(
                pd.arrays.ArrowExtensionArray(pa.array(v, mask=GAPS))
            ),
            "pandas frame": lambda v: pd.DataFrame({"value": pd.array(with_none(v))}),
            "polars": lambda v: pl.Series(with_none(v)),
            "polars Int8": lambda v: pl.Series(with_none(v)).cast(pl.Int8),
            "pyarrow": lambda v: pa.array(v, mask=GAPS),
            "pyarrow chunks": lambda v: pa.chunked_array([pa.array(v, mask=GAPS)]),
        },
    )
    def test_a_missing_label_is_normal_and_a_missing_score_is_unscored(self, convert):
        expected = {role: SERIES[role] & ~GAPS for role in LABELS}
        assert_same_results(converted(convert), expected | {"scores": np.where(GAPS, nan, SCORES)})

    @pytest.mark.parametrize(
        "empty", [[], (), pd.Series([]), pl.Series([]), pa.array([]), np.empty((0, 1))], ids=type
    )
    def test_empty_containers(self, empty):
        assert_same_results(dict.fromkeys(SERIES, empty), dict.fromkeys(SERIES, np.empty(0)))

    @cases(
        "text",
        {
            "list": ["0", "1"],
            "mixed list": [0, "1"],
            "with a gap": [None, "1"],
            "string": "01",
            "unicode": np.array(["0", "1"]),
            "bytes": np.array([b"0", b"1"]),
            "objects": np.array(["0", "1"], object),
            "pandas": pd.Series(["0", "1"]),
            "pandas categories": pd.Series(["0", "1"], dtype="category"),
            "polars": pl.Series(["0", "1"]),
            "pyarrow": pa.array(["0", "1"]),
        },
    )
    def test_text_is_refused(self, text):
        assert_refused(text, SERIES, TypeError)

    @cases(
        "value",
        {
            "None": None,
            "scalar": 1.0,
            "set": {0, 1},
            "generator": (label for label in [0, 1]),
            "ragged": [[0], [0, 1]],
            "complex": np.array([0, 1j]),
            "dates": np.array([0, 1], "datetime64[ns]"),
            "durations": np.array([0, 1], "timedelta64[ns]"),
            "records": np.zeros(2, "f8,f8"),
        },
    )
    def test_what_is_not_a_series_of_numbers_is_refused(self, value):
        assert_refused(value, SERIES, (TypeError, ValueError))


class TestShapes:
    @every_function
    @pytest.mark.parametrize("lengths", [(5, 1), (1, 5), (64, 65), (0, 3)], ids=str)
    def test_lengths_must_match(self, function, lengths):
        with pytest.raises(ValueError, match="must match") as raised:
            function(*map(np.ones, lengths))
        for word in (*arguments(function)[:2], *(f"({n},)" for n in lengths)):
            assert word in str(raised.value)

    @pytest.mark.parametrize("shape", [(6, 2), (1, 6), (6, 2, 2)], ids=str)
    def test_a_table_is_refused_with_its_own_shape(self, shape):
        assert_refused(np.ones(shape), SERIES, ValueError, str(shape), "{name} must be one series")

    @every_function
    def test_bounds_are_never_read_as_labels(self, function):
        with pytest.raises(ValueError, match=r"\(1, 2\)"):
            function(np.array([[10, 20]]), np.array([[100, 200]]))


class TestLabels:
    @cases(
        ("labels", "expected"),
        {
            "classes": ([0, 1, 2, 7], "0111"),
            "NaN": ([0, nan, 1, -nan], "0010"),
            "pandas NA": (pd.array([False, pd.NA, True]), "001"),
            "a fractional marker": ([0, 0.5, 1, 0.5, nan], "00100"),
            "a marker in float32": (np.float32([0.1, 1, 0.1]), "010"),
            "a marker above one": ([0, 1.5, 1], "011"),
            "minus zero": ([-0.0, 1.0], "01"),
            "huge": ([0, 1e300, inf], "011"),
            "bool bytes other than one": (np.uint8([0, 2, 255]).view(bool), "011"),
            "uint8 with the top bit": (np.uint8([0, 128, 255]), "011"),
            "int16 with an empty low byte": (np.int16([0, 256]), "01"),
            "int32 with an empty low half": (np.int32([0, 2**16]), "01"),
            "int64 with an empty low half": (np.int64([0, 2**32, 2**62]), "011"),
            "uint64 with the top bit": (np.uint64([0, 2**63]), "01"),
        },
    )
    def test_one_or_more_is_anomalous(self, labels, expected):
        many = np.tile(np.arange(len(labels)), 70)  # enough to fill vectors, not only the tail
        labels = labels[many] if hasattr(labels, "dtype") else np.array(labels)[many]
        scores = {"scores": many % 3}
        assert_same_results(
            dict.fromkeys(LABELS, labels) | scores,
            dict.fromkeys(LABELS, bits(expected)[many]) | scores,
        )

    def test_minus_one_is_refused_with_the_cure(self):
        assert_refused([1, -1, 1], LABELS, ValueError, "{name} == -1")

    @pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "i8", "f2", "f4", "f8"])
    @pytest.mark.parametrize("position", [0, 63, 64, 4_100, 4_998])
    def test_a_negative_is_found_anywhere(self, dtype, position):
        labels = np.zeros(4_999, dtype)
        labels[position] = -3
        assert_refused(labels, LABELS, ValueError, "-3")

    @pytest.mark.parametrize("negative", [-0.5, -inf])
    def test_a_negative_is_no_marker(self, negative):
        assert_refused([0, negative], LABELS, ValueError, str(negative))

    @pytest.mark.parametrize("dtype", strategies.FLOATS)
    @pytest.mark.parametrize("second", [0.75, 1.5])
    @pytest.mark.parametrize("positions", [(0, 1), (3, 67), (5, 4_500), (4_998, 0)], ids=str)
    def test_two_fractions_are_found_anywhere(self, dtype, second, positions):
        labels = np.zeros(4_999, dtype)
        labels[list(positions)] = 0.25, second
        assert_refused(labels, LABELS, ValueError, "0.25", str(second))

    @pytest.mark.parametrize("function", [f for f, _ in every_argument("scores")])
    def test_swapped_arguments_are_recognised(self, function):
        first, second = (SERIES[ROLES[name]] for name in arguments(function)[:2])
        with pytest.raises(ValueError, match="swap"):
            function(*(v if v is TRUTH else v / 10 for v in (second, first)))

    def test_window_flags_are_labels(self):
        expand = partial(tel.windows_to_points, n_points=4, window_size=1, step=1)
        assert_array_equal(expand([nan, 0.5, 2, None]), bits("0010"))
        with pytest.raises(ValueError, match="window_flags == -1"):
            expand([1, -1])


class TestScores:
    @cases(
        "scores",
        {
            "int64": np.array([2**53, 2**53 + 1]),
            "negative": np.array([-(2**53) - 1, -(2**53)]),
            "lowest int64": np.array([-(2**63), 0]),
            "uint64": np.uint64([2**64 - 2, 2**64 - 1]),
            "list": [2**70, 2**70 + 1],
            "beyond float64": [0, 10**400],
            "list with a float": [0.5, 2**53, 2**53 + 1],
            "list with a gap": [None, 2**53, 2**53 + 1],
            "masked": np.ma.array([0, 2**53, 2**53 + 1], mask=[1, 0, 0]),
            "pandas with a gap": pd.Series([None, 2**53, 2**53 + 1], dtype="Int64"),
            "polars with a gap": pl.Series([None, 2**53, 2**53 + 1]),
            "pyarrow with a gap": pa.array([None, 2**53, 2**53 + 1]),
            "pandas frame with a gap": pd.DataFrame({"s": pd.array([None, 2**53, 2**53 + 1])}),
            "polars frame with a gap": pl.DataFrame({"s": [None, 2**53, 2**53 + 1]}),
            "pyarrow table with a gap": pa.table({"s": [None, 2**53, 2**53 + 1]}),
        },
    )
    def test_integers_that_float64_would_merge_are_refused(self, scores):
        assert_refused(scores, ["scores"], ValueError)

    @pytest.mark.parametrize("top", [2**24 + 1, 2**31 - 1, 2**53, -(2**53) + 1])
    def test_other_integers_rank_exactly(self, top):
        assert ts.roc_auc([0, 1], np.array([top - 1, top])) == 1

    def test_a_column_that_numpy_cannot_hold_is_refused_by_name(self):
        wide = pl.Series([0, 2**100], dtype=pl.Int128)
        assert_refused(wide, ["scores"], (TypeError, ValueError))

    @pytest.mark.skipif(np.finfo(np.longdouble).nmant <= 52, reason="long double is float64 here")
    def test_long_doubles_that_float64_would_merge_are_refused(self):
        assert_refused(np.nextafter(np.longdouble(1), [1, 2]), ["scores"], ValueError)
        apart = np.array([1, 2], np.longdouble) / 10
        assert (apart >= ts.best_threshold([0, 1], apart)["threshold"]).tolist() == [False, True]

    def test_window_scores_are_scores(self):
        masked = np.ma.array([1, 9, 3], mask=[0, 1, 0])
        assert_array_equal(
            tel.windows_to_point_scores(masked, 3, window_size=1, step=1), [1, nan, 3]
        )


@every_function
class TestMemory:
    @pytest.mark.parametrize("dtype", strategies.FLOATS)
    def test_inputs_are_not_modified(self, function, dtype):
        series = converted(lambda values: np.where(GAPS, nan, values).astype(dtype))
        for values in series.values():
            values[values == 0] = -0.0
        before = converted(np.ndarray.tobytes, series)
        call(function, series)
        call(function, converted(lambda v: np.ma.array(v, mask=np.roll(GAPS, 1)), series))
        assert converted(np.ndarray.tobytes, series) == before

    @pytest.mark.parametrize(
        ("labels", "scores"),
        [
            ("?", "f8"),
            ("i1", "f4"),
            ("u1", "f8"),
            ("i4", "f4"),
            ("i8", "f8"),
            ("f4", "f4"),
            ("f8", "f8"),
        ],
    )
    def test_contiguous_inputs_are_not_copied(self, function, labels, scores):
        series = {
            role: read_only(np.tile(values, 2_000).astype(scores if role == "scores" else labels))
            for role, values in SERIES.items()
        }
        tracemalloc.start()
        try:
            result = call(function, series)
            kept, peak = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
        byte_per_sample = len(series["truth"])
        parts = result.values() if type(result) is dict else [result]
        returned = sum(getattr(part, "nbytes", 0) for part in parts)
        assert peak - min(kept, returned) < byte_per_sample / 4


@pytest.mark.parametrize(
    "function", [f for f in READERS if f not in (ts.curve, ts.detection_delays, tel.point_adjust)]
)
def test_results_are_plain_python_numbers(function):
    result = call(function, converted(np.float32))
    for key, value in result.items() if type(result) is dict else [("", result)]:
        if function is not ts.affiliation or key in ("precision", "recall", "f1"):
            is_count = key in ("tp", "fp", "fn") or key.startswith("n_")
            assert type(value) is (int if is_count else float), key
