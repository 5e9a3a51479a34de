"""Arguments for every public function: sound ones by parameter name, and arbitrary ones."""

import inspect
from collections import deque
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import xarray as xr
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import tsadscore
from tsadscore import Events, esa_adb, plot, telemetry, thresholds, tsb_ad

from ..support.own_functions import OWN, keywords

LABELS = np.array([0, 1, 1, 0, 0, 0, 1, 0])
SCORES = np.array([0.1, 0.9, 0.3, 0.3, np.nan, 0.6, np.inf, -1.0])
HOURS = pd.date_range("2024-05-01", periods=8, freq="h", tz="Europe/Paris")
LOG = {"start": list(HOURS[[1, 5]]), "end": list(HOURS[[2, 7]]), "host": ["a", "b"]}
ESA_LABELS = {"ID": [1, 2], "Channel": ["a", "b"], "StartTime": LOG["start"], "EndTime": LOG["end"]}
HOSTS = list("aabbabab")
BOARD = {"labels": {"a": LABELS, "b": LABELS[::-1]}, "scores": {"d": {"a": SCORES, "b": LABELS}}}
RULES = [
    *(thresholds.Quantile(0.5), thresholds.Sigma(), thresholds.Validation(0.5)),
    thresholds.PeaksOverThreshold(level=0),
]
INSTANCES = {
    **{type(rule): rule for rule in RULES},
    Events: Events([(1, 2), 6]),
    tsadscore.Metric: tsadscore.metric("best_point_adjusted_f1", k=0.2),
    tsadscore.Leaderboard: tsadscore.leaderboard(**BOARD, metrics="roc_auc"),
} | {kind: kind() for name, kind in inspect.getmembers(tsadscore) if name.endswith("Aggregator")}
ON_INCIDENTS_AND_SCORES = (tsadscore.alert_curve, tsadscore.choose_alert_rule, plot.alert_tradeoff)
NEVER_CALLED = (thresholds.Rule, tsadscore.UnfinishedError)
SAVED_BOARD = Path(__file__).parents[1] / "compare" / "fixtures" / "version_1.jsonl"
FIGURES = {
    "detector": list("ddddeeee"),
    "series": [0, 1, 2, 3] * 2,
    "roc_auc": np.linspace(0, 1, 8),
}


def public_callables(module):
    for name in module.__all__:
        if callable(value := getattr(module, name)) and value not in NEVER_CALLED:
            if value is not tsadscore.Leaderboard:  # only `leaderboard` and its methods make one
                yield f"{module.__name__}.{name}", value
            for method in dir(value) if inspect.isclass(value) else ():
                if method[0] != "_" and callable(bound := getattr(INSTANCES[value], method)):
                    yield f"{module.__name__}.{name}.{method}", bound


PUBLIC = dict(
    pair
    for module in (tsadscore, esa_adb, telemetry, thresholds, tsb_ad, plot)
    for pair in public_callables(module)
)

_SOUND = {
    "y_true truth labels y_pred pred window_flags": LABELS,
    "scores scores_a scores_b score values window_scores data time": SCORES,
    "events bounds predicted true_sequences": [(1, 2), (6, 6)],
    "incidents alerts": LOG,
    "other": Events([(2, 9)]),
    "rows": [{"true_positives": 1, "false_positives": 2, "false_negatives": 0}],
    "precision recall q threshold": 0.5,
    "result": {"f1": np.nan, "delays": SCORES},
    "metric name": "roc_auc",
    "board": INSTANCES[tsadscore.Leaderboard],
    "frame": pd.DataFrame(FIGURES),
    "path": "board.jsonl",  # every path here is relative, so call from a temporary folder
    "n_points": 20,
    "window window_size step": 2,
    "causes": np.column_stack([LABELS, LABELS[::-1]]),
}
SOUND = {name: value for names, value in _SOUND.items() for name in names.split()}
PROTOCOL_OPTIONS = {
    "point_adjusted": ["k", "delay", "weight"],
    "balanced_point_adjusted": ["width"],
    "range_based": ["alpha", "cardinality", "bias", "precision_bias"],
    "etapr": ["theta_p", "theta_r"],
} | {name: [] for name in ("pointwise", "composite", "segment_wise", "event_wise", "affiliation")}


def sound_arguments(function):
    """A `KeyError` here means that a new function needs an entry in `SOUND`."""
    if function is tsadscore.leaderboard:
        return dict(BOARD)
    if function == tsadscore.Leaderboard.load:
        return {"path": SAVED_BOARD}
    if function == INSTANCES[tsadscore.Leaderboard].merge:
        other = {"e": BOARD["scores"]["d"]}
        return {"other": tsadscore.leaderboard(BOARD["labels"], other, metrics="roc_auc")}
    if function in ON_INCIDENTS_AND_SCORES:
        budget = {"max_false_pages_per_day": 24} if function is tsadscore.choose_alert_rule else {}
        return {"incidents": LOG, "scores": pd.Series(SCORES, HOURS), **budget}
    if function is esa_adb.score:
        flags = {"a": pd.Series(LABELS, HOURS), "b": pd.Series(LABELS[::-1], HOURS)}
        return {"labels": ESA_LABELS, "predictions": flags}
    if function is tsadscore.diagnosis:
        return {"causes": SOUND["causes"], "scores": np.column_stack([SCORES, SCORES[::-1]])}
    if function is tsadscore.ucr_score:
        return {"y_true": np.arange(8) == 1, "scores": SCORES}
    if isinstance(rule := getattr(function, "__self__", None), thresholds.PeaksOverThreshold):
        return {"scores": np.arange(12.0)}
    if isinstance(rule, thresholds.Validation):
        return {"scores": SCORES, "y_true": LABELS}
    arguments = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.VAR_POSITIONAL:
            arguments |= {"*first": LABELS, "*second": LABELS[::-1]}
        elif parameter.default is parameter.empty and parameter.kind is not parameter.VAR_KEYWORD:
            is_positional = parameter.kind is parameter.POSITIONAL_ONLY
            arguments["*" * is_positional + name] = SOUND[name]
    return arguments


def call(function, arguments):
    positional = [value for name, value in arguments.items() if name[0] == "*"]
    return function(*positional, **{name: x for name, x in arguments.items() if name[0] != "*"})


# No size lies between these two groups, where a call is valid but needs gigabytes.
INTEGERS = [-1, 0, 1, 2, 3, 7, 8, 9, 100]
INTEGERS += [2**31, 2**32, 2**53 + 1, 2**62, 2**63 - 1, 2**63, -(2**63)]
FLOATS = [-0.0, 5e-324, 0.5, 1 - 2**-53, 1.0, 1e19, 1.7e308, -1.7e308, np.inf, -np.inf, np.nan]
WORDS = [
    *("max", "median", "robust", "none", "front", "middle", "back", "reciprocal", "original"),
    *("timeeval", "opt_mem", "record", "host", "start", "pandas", "polars", "pyarrow"),
    *("reward_low_FP_rate", "1h", "1ns", "15000w", "2024-05-01", "9999-12-31T24:00"),
    *("end", "time", "value", "s", "ns", "mean", "last", "centre", "drop", "event", "sqrt", "log"),
]
TIMES = [
    *(date.min, date(2024, 5, 1), datetime.max, datetime.min.replace(tzinfo=timezone.max)),
    *(timedelta.max, timedelta(hours=1), HOURS[0], pd.Timestamp.min, pd.Timestamp.max, pd.NaT),
    *(pd.Timedelta.max, pd.Period("2024-05"), pd.offsets.MonthEnd(), pd.offsets.Hour(2**40)),
    *(np.datetime64(count, unit) for count in (1, 2**62) for unit in ("Y", "D", "7s", "as")),
    *(np.timedelta64(count, unit) for count in (1, 2**62) for unit in ("M", "W", "ns", "as")),
]
ODDITIES = [
    *(None, True, ..., object(), int, len, 1j, b"1", "", "\0", "\ud800", 10**400, pd.NA),
    *(Decimal("NaN"), Decimal("1e999"), Fraction(1, 3), Fraction(10**400), np.ma.masked),
    *(np.float16(2), np.uint64(2**64 - 1), np.finfo(np.longdouble).max, np.array(1), np.True_),
    *(pa.scalar(1), pa.schema([]), pl.col("a"), pl.Int8, pl.LazyFrame({"a": [1]}), pd.Int8Dtype()),
    *(pd.DataFrame(), pl.DataFrame(), pa.table({}), pd.Interval(1, 2), pd.Series([1]).rolling(1)),
    *(range(8), range(2**64), {1}, memoryview(b"01"), slice(1), Events(), Events(LOG)),
    *(Events([(1 - 2**63, 2**63 - 1)]), np.zeros((0, 2)), np.zeros((8, 0)), np.zeros(8, "i4,f4")),
    *(xr.DataArray(1), xr.Dataset(), xr.Variable("time", LABELS), xr.DataArray(np.eye(8))),
]
scalars = st.one_of(
    *map(st.sampled_from, (INTEGERS, FLOATS, TIMES, ODDITIES, WORDS, tsadscore.METRICS))
)
numbers = st.sampled_from(INTEGERS + FLOATS)

# Containers in which ``by="host"`` finds its groups.
LONG_TABLES = [
    lambda x: pd.Series(x, pd.Index(HOSTS[: len(x)], name="host")),
    lambda x: pd.Series(x, pd.MultiIndex.from_arrays([HOSTS, HOURS], names=["host", "time"])),
    lambda x: pd.Series(LABELS, pd.MultiIndex.from_arrays([x, HOURS], names=["host", "time"])),
    lambda x: pd.DataFrame({"host": HOSTS, "value": x}, HOURS),
    lambda x: pl.DataFrame({"host": HOSTS, "time": HOURS, "value": x}),
    lambda x: pa.table({"host": x, "time": HOURS, "value": LABELS}),
    lambda x: xr.DataArray(x, {"host": ("row", HOSTS)}, "row"),
]
CONTAINERS = [
    *LONG_TABLES,
    xr.DataArray,
    lambda x: xr.DataArray(x, {"time": HOURS[: len(x)][::-1]}, "time"),
    lambda x: xr.DataArray(x, {"time": HOURS[: len(x)].tz_localize(None)}, "time"),
    lambda x: xr.DataArray(LABELS[: len(x)], {"time": x}, "time"),
    lambda x: xr.DataArray([x, x], {"host": ["a", "b"]}, ["host", "time"]),
    lambda x: xr.DataArray([x], dims=["host", "time"]).stack(row=["host", "time"]),
    lambda x: xr.Dataset({"a": ("time", x), "b": ("time", x)}),
    *(list, tuple, iter, deque, np.array, pd.Series, pd.Index, pd.array, pd.Categorical),
    *(pd.DataFrame, pl.Series, pl.DataFrame, pa.array, pd.MultiIndex.from_tuples, Events),
    lambda x: np.array(x, object),
    lambda x: np.array(x, np.longdouble)[::-1],
    lambda x: np.ma.masked_array(x, np.arange(len(x)) % 2),
    lambda x: pa.chunked_array([x[:1], x[1:]]),
    lambda x: pa.array(x).dictionary_encode(),
    lambda x: pa.table({"time": HOURS[: len(x)], "value": x}),
    lambda x: pl.DataFrame({"time": x, "value": LABELS[: len(x)]}),
    lambda x: pd.Series(x, HOURS[: len(x)][::-1]),
    lambda x: pd.Series(LABELS[: len(x)], x),
    lambda x: pd.Series(pa.array(x), dtype=pd.ArrowDtype(pa.array(x).type)),
    lambda x: pd.DataFrame({"a": x, "b": x}),
    lambda x: pd.DataFrame({"start": x, "end": x, "host": x}),
    lambda x: pl.DataFrame({"time": x, "value": x, "host": HOSTS[: len(x)]}),
    lambda x: {"start": x, "end": x[::-1]},
    lambda x: {"a": x, "b": x},
    lambda x: list(pairwise(x)),
    lambda x: [x],
]


def contain(container, items):
    kinds = {type(item) for item in items if isinstance(item, np.generic)}
    if np.datetime64 in kinds and len(kinds) > 1:  # pyarrow crashes on such a list
        return items
    try:
        held = container(items)
        if isinstance(held, pl.DataFrame | pl.Series):
            repr(held)
    except (Exception, pl.exceptions.PanicException):  # its library cannot hold or print these
        return items
    return held


contents = st.one_of(
    st.sampled_from([LABELS.tolist(), SCORES.tolist(), list(HOURS), [0] * 8, [1] * 8, []]),
    st.lists(numbers, min_size=8, max_size=8),
    st.lists(st.integers(0, 1), min_size=8, max_size=8),
    st.lists(scalars, max_size=3),
    scalars.map(lambda item: [item] * 8),
    scalars.map(lambda item: [*LABELS[1:].tolist(), item]),
    arrays.arrays(arrays.scalar_dtypes(), 8),
)
containers = st.builds(contain, st.sampled_from(CONTAINERS), contents)
anything = st.one_of(
    scalars,
    containers,
    arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0, min_side=0, max_side=2)),
    st.dictionaries(
        st.sampled_from(["a", "b", "start", "end", 0]), scalars | containers, max_size=2
    ),
)

column_names = st.sampled_from(["host", "start", "end", "time", "value", "a", 0])
groups = st.one_of(
    st.just("host"),
    st.builds(contain, st.sampled_from(CONTAINERS), st.just(HOSTS)),
    containers,
    st.lists(column_names | containers, max_size=2),
)
# What a caller's own function warns of, here an overflow, is not the package's warning.
quiet_dot = np.errstate(all="ignore")(lambda labels, scores: np.dot(labels, scores))
functions = st.just(quiet_dot) | scalars.map(lambda result: lambda labels, scores: result)
metrics = functions | st.sampled_from(
    [tsadscore.metric(name, **options) for name in OWN for options in OWN[name].spread]
)
rules = st.sampled_from(RULES)
levels = st.sampled_from([5e-324, 0.5, 0.95, 1 - 2**-53])
lengths = st.sampled_from(["1ns", "90min", "15000w", *INTEGERS, *TIMES])
one_threshold = numbers | rules
calibrations = st.just(np.arange(12.0)) | containers
# Options that would refuse nearly every arbitrary value at once.
PLAUSIBLE = {
    "by": groups,
    "max_gap": lengths,
    "hold": lengths | st.lists(lengths, max_size=2),
    "exclude": st.sampled_from([LOG, [tuple(HOURS[2:4])]]),
    "span": st.tuples(*[st.sampled_from([*HOURS, *TIMES])] * 2),
    "select": st.dictionaries(
        st.sampled_from(["ID", "Channel", "StartTime"]), scalars | containers
    ),
    "subsystems": st.fixed_dictionaries({"x": st.just(["a", "b"]), "y": scalars | containers}),
    "placement": st.sampled_from(["after", "before", "around"]),
    "max_time_in_alarm": levels,
    "columns": st.dictionaries(
        st.sampled_from(["start", "end", "host"]), column_names | scalars, max_size=3
    ),
    "unit": st.sampled_from(["s", "ms", "us", "ns"]),
    "reduce": st.sampled_from(["mean", "max", "last", "centre"]),
    "metrics": st.lists(metrics, max_size=3)
    | st.dictionaries(st.sampled_from(["a", "series", "", 0]), metrics | scalars, max_size=3),
    "threshold": one_threshold
    | st.fixed_dictionaries({"a": one_threshold, "b": one_threshold | scalars}),
    "checkpoint": st.sampled_from(["run.jsonl", "board.jsonl"]),
    "datasets": st.fixed_dictionaries({"a": scalars, "b": st.just("x")}),
    "detectors": st.lists(st.sampled_from(["d", "constant"]) | scalars, max_size=2),
    "series": st.lists(st.sampled_from("ab") | scalars, max_size=2),
    "average": st.sampled_from(["pooled", "series"]),
    "spread": st.sampled_from(["sd", "ci"]),
    "names": st.dictionaries(st.sampled_from(["d", "roc_auc"]), scalars, max_size=2),
    "level": levels,
    "share": levels,
    "pooled": st.booleans(),
    "unscored": st.sampled_from(["drop", "last"]),
    "weight": st.sampled_from(["length", "event", "sqrt", "log"]),
    "max_fpr": st.sampled_from([5e-324, 0.5, 1 - 2**-53, 1]),
    "sample_weight": st.lists(numbers, min_size=8, max_size=8) | containers,
}


@st.composite
def odd_arguments(draw, function):
    """Sound arguments with a few replaced, so that a call gets past its first check."""
    arguments = sound_arguments(function)
    required = list(arguments)
    parameters = inspect.signature(function).parameters
    options = [name for name, own in parameters.items() if own.default is not own.empty]
    if "protocol" in options:
        arguments["protocol"] = draw(st.sampled_from(list(PROTOCOL_OPTIONS)))
        options += PROTOCOL_OPTIONS[arguments["protocol"]]
    if function in (tsadscore.metric, tsadscore.Metric):
        arguments[required[0]] = draw(st.sampled_from(tsadscore.METRICS))
        options += keywords(arguments[required[0]])
    if function in (tsadscore.chance, tsadscore.interval, tsadscore.difference):
        arguments["metric"] = draw(metrics)
    for name in options:
        if name in PLAUSIBLE and draw(st.booleans()):
            arguments[name] = draw(PLAUSIBLE[name])
    if function == tsadscore.Leaderboard.from_frame and draw(st.booleans()):
        column = draw(st.sampled_from([*FIGURES, "run", "dataset"]))
        table = draw(st.sampled_from([pd.DataFrame, pl.DataFrame, pa.table]))
        arguments["frame"] = contain(lambda x: table(FIGURES | {column: x}), draw(contents))
    if function is esa_adb.score and draw(st.booleans()):
        arguments["labels"] = ESA_LABELS | {draw(st.sampled_from([*ESA_LABELS])): draw(anything)}
    if function is tsadscore.leaderboard and draw(st.integers(0, 3)) == 0:
        arguments["scores"] = {"d": [BOARD["scores"]["d"], {"a": draw(containers), "b": SCORES}]}
    if "calibration" in options and draw(st.integers(0, 3)) == 0:
        arguments |= {"threshold": draw(rules), "calibration": draw(calibrations)}
        if function is tsadscore.difference:
            arguments["calibration"] = (arguments["calibration"], draw(calibrations))
            arguments["threshold"] = (arguments["threshold"], draw(one_threshold))
        if function is tsadscore.leaderboard:
            arguments["calibration"] = {"d": {"a": arguments["calibration"], "b": SCORES}}
    is_long = isinstance(arguments.get("by"), str)
    if required and (is_long or draw(st.booleans())):
        container = draw(st.sampled_from(LONG_TABLES if is_long else CONTAINERS))
        for name in required:
            if isinstance(arguments[name], np.ndarray):
                arguments[name] = contain(container, arguments[name])
    if names := required + options:
        fewest = 0 if arguments.keys() & PLAUSIBLE else 1
        for name in draw(st.lists(st.sampled_from(names), min_size=fewest, max_size=2)):
            likely = containers if name in required else PLAUSIBLE.get(name, numbers)
            arguments[name] = draw(likely if draw(st.booleans()) else anything)
    return arguments
