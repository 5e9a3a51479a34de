"""``esa_adb.score`` beside the original's values and a naive definition, and on users' tables."""

import json
from io import StringIO
from math import nan

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from tsadscore import esa_adb

from ..conftest import data_folder
from ..support import naive_multivariate as naive

EPOCH, MODERN = pd.Timestamp(0), pd.Timestamp("2024-05-06 07:08:09.123456789")
COLUMNS = ["ID", "Channel", "StartTime", "EndTime", "Category"]
SUBSYSTEMS = {"s1": ["a", "b"], "s2": ["c", "d"]}
ANOMALY, RARE, GAP = "Anomaly", "Rare Event", "Communication Gap"


def at(seconds, origin=EPOCH):
    return origin + pd.to_timedelta(seconds, unit="s")


def table(rows, origin=EPOCH):
    frame = pd.DataFrame(rows, columns=COLUMNS)
    return frame.assign(StartTime=at(frame.StartTime, origin), EndTime=at(frame.EndTime, origin))


def timed(predictions, origin=EPOCH):
    return {
        key: pd.Series([flag for _, flag in rows], at([time for time, _ in rows], origin))
        for key, rows in predictions.items()
    }


def score(rows, predictions, categories=(ANOMALY,), origin=EPOCH, length=100, **options):
    return esa_adb.score(
        table(rows, origin),
        timed(predictions, origin),
        select={"Category": categories},
        subsystems=SUBSYSTEMS,
        span=(origin, at(length, origin)),
        **options,
    )


def alarms(*pairs):
    return [(0, 0), *(row for start, end in pairs for row in [(start, 1), (end, 0)])]


def check(result, expected, tolerance=1e-9):
    found = {key: result[key] for key in expected}
    assert found == pytest.approx(expected, abs=tolerance, rel=0, nan_ok=True)


def test_one_channel():
    rows = [(1, "a", 20, 40, ANOMALY), (2, "a", 70, 80, ANOMALY)]
    check(
        score(rows, {"a": alarms((24, 28), (32, 44), (50, 55))}, as_published=True),
        naive.named("event", (0.435714286, 0.5, 0.447214076))
        | naive.named("affiliation", (0.611038961, 0.489090909, 0.582015460))
        | naive.named("channel", (0.5, 0.5, 0.5))
        | {"alarming_precision": 0.5, "timing": 0.977430743, "n_early": 0, "n_late": 1},
    )


ROWS = [
    *(("e1", "a", 10, 30, ANOMALY), ("e1", "b", 15, 25, ANOMALY), ("e1", "a", 40, 44, ANOMALY)),
    *(("e2", "c", 28, 36, ANOMALY), ("e3", "d", 60, 70, RARE), ("e4", "b", 90, 95, GAP)),
]
ALARMS = {
    "a": alarms((6, 12)),
    "b": alarms((91, 93)),
    "c": alarms((29, 33)),
    "d": alarms((41, 43), (62, 66), (80, 82)),
}


def test_four_channels():
    check(
        score(ROWS, ALARMS, as_published=True),
        naive.named("event", (0.593939394, 1, 0.646437995))
        | naive.named("affiliation", (0.741228070, 0.864788172, 0.763032335))
        | naive.named("channel", (0.75, 0.75, 0.75))
        | naive.named("subsystem", (0.75, 1, 0.777777778))
        | {"alarming_precision": 2 / 3, "timing": 0.853294379, "n_early": 1, "n_late": 1},
    )
    check(
        score(ROWS, ALARMS, [ANOMALY, RARE], as_published=True),
        naive.named("event", (0.668181818, 1, 0.715676728))
        | naive.named("affiliation", (0.827485380, 0.886049258, 0.838570529))
        | naive.named("channel", (5 / 6, 5 / 6, 5 / 6))
        | naive.named("subsystem", (5 / 6, 1, 0.851851852))
        | {"alarming_precision": 0.75, "timing": 0.894673167, "n_early": 1, "n_late": 2},
    )


@pytest.mark.parametrize(
    ("end", "prediction", "expected"),
    [
        (70, alarms((60, 70)), (1, 1, 1, 1, 1)),
        (70, alarms((60, 70), (89, 90)), (0.494444444, 1, 0.955454545, 1, 1)),
        (70, alarms((10, 11), (60, 70)), (0.494444444, 1, 0.918636364, 1, 1)),
        (70, alarms((55, 60)), (0, 0, 0.85, 0.9, nan)),
        (70, alarms((70, 75)), (0.944444444, 1, 0.85, 0.9, 0)),
        (70, [(0, 1)], (0, 1, 0.505, 1, 0)),
        (70, alarms(), (0, 0, 0.5, 0, nan)),
        (60, alarms((58, 62)), (0.96, 1, 0.98, 1, 0)),
    ],
)
def test_edges(end, prediction, expected):
    keys = [
        "event_precision",
        "event_recall",
        "affiliation_precision",
        "affiliation_recall",
        "timing",
    ]
    result = score([(1, "a", 60, end, ANOMALY)], {"a": prediction})
    check(result, dict(zip(keys, expected, strict=True)))


def test_the_published_pairing_takes_a_false_alarm_for_the_nearest():
    result = score(
        [(1, "a", 60, 70, ANOMALY)], {"a": alarms((10, 11), (60, 70))}, as_published=True
    )
    assert result["affiliation_recall"] == pytest.approx(0.11)


@pytest.mark.parametrize("as_published", [True, False])
def test_the_values_of_the_original_code_at_any_date(as_published):
    lines = (data_folder("esa-adb") / "cases.jsonl").read_text().splitlines()
    assert len(lines) == 60
    for case in map(json.loads, lines):
        expected = {key: nan if x is None else x for key, x in case["published"].items()}
        if not as_published:
            recall = case["corrected_affiliation_recall"]
            both = expected["affiliation_precision"], nan if recall is None else recall
            expected |= naive.named("affiliation", naive.with_f(*both, 0.5))
        inputs = case["labels"], case["predictions"], case["categories"]
        old, new = (score(*inputs, date, as_published=as_published) for date in (EPOCH, MODERN))
        assert old.keys() == expected.keys()
        check(old, expected, 1e-6)
        check(new, old, 0)


YEAR = 365 * 86_400


@pytest.mark.parametrize("event", [0, YEAR // 4, YEAR - 1, YEAR])
@pytest.mark.parametrize("as_published", [True, False])
def test_an_instant_event_and_an_instant_alarm_in_a_zone_of_a_year(event, as_published):
    rows, prediction = [(1, "a", event, event, ANOMALY)], {"a": [(0, 0), (YEAR, 1)]}
    result = score(rows, prediction, origin=MODERN, length=YEAR, as_published=as_published)
    distance = YEAR - event
    rate = 1 - (distance + min(distance, event)) / YEAR
    expected = {"affiliation_precision": rate, "affiliation_recall": rate}
    check(result, expected | {"event_recall": float(event == YEAR)}, 1e-8)


@pytest.mark.parametrize("alarm", [1, YEAR // 4, YEAR // 2 + 1, YEAR - 1])
def test_an_alarm_of_a_nanosecond_in_a_zone_of_a_year(alarm):
    start = at(alarm, MODERN)
    flags = pd.Series([0, 1, 0], [MODERN, start, start + pd.Timedelta(1)])
    labels = table([(1, "a", YEAR // 2, YEAR // 2, ANOMALY)], MODERN)
    rate = 1 - 2 * abs(alarm - YEAR // 2) / YEAR
    result = esa_adb.score(labels, flags, span=(MODERN, at(YEAR, MODERN)))
    check(result, naive.named("affiliation", [rate] * 3), 1e-8)


def random_case(rng):
    """Crowded, so that rows and alarms often touch. The channel "e" has no prediction."""
    rows = [(0, "a", 20, 20 + int(rng.integers(4)), ANOMALY)]
    for _ in range(rng.integers(7)):
        start, length = int(rng.integers(34)), int(rng.integers(7))
        category = str(rng.choice([ANOMALY, ANOMALY, ANOMALY, GAP]))
        rows.append(
            (int(rng.integers(4)), str(rng.choice([*"abcde"])), start, start + length, category)
        )
    predictions = {}
    for key in "abcd"[: rng.integers(1, 5)]:
        times = np.sort(rng.choice(40, rng.integers(1, 12), replace=False)).tolist()
        predictions[key] = [(time, int(rng.random() < 0.25)) for time in times]
    return rows, predictions


@pytest.mark.parametrize("seed", range(4))
def test_against_the_naive_definition_in_any_order_of_rows_and_channels(seed):
    rng = np.random.default_rng(seed)
    for _ in range(40):
        (rows, predictions), beta = random_case(rng), rng.choice([0.5, 1, 2])
        expected = naive.esa_adb(rows, predictions, [ANOMALY], SUBSYSTEMS.values(), 40, beta)
        result = score(rows, predictions, origin=MODERN, length=40, beta=beta)
        check(result, expected, 1e-7)
        backwards = rows[::-1], dict(reversed(predictions.items()))
        check(score(*backwards, length=40, beta=beta), result, 1e-12)


def test_detectors_that_ignore_the_data_get_a_low_headline_score():
    rng = np.random.default_rng(0)
    starts = range(500, 20_000, 1000)
    labels = table([(start, "a", start, start + 40, ANOMALY) for start in starts])
    rows = np.arange(20_000)
    blind = [rows < 0, rows >= 0, rows % 2, rows % 40 == 0, rows % 2000 > 0, rows > 0]
    blind += [rng.random(rows.size) < share for share in (0.001, 0.03, 0.5, 0.99)]
    for flags in blind:
        result = esa_adb.score(labels, pd.Series(flags, at(rows)))
        assert result["event_f"] < 0.1
        assert result["affiliation_precision"] < 0.6


def test_rows_that_are_not_wholly_inside_the_span_are_left_out():
    check(score([*ROWS, ("e5", "a", 99, 101, ANOMALY)], ALARMS), score(ROWS, ALARMS), 0)


ORIGIN = pd.Timestamp("2007-01-01 00:48:58.323", tz="UTC")
LABELS = table(ROWS, ORIGIN)
WIDE = pd.DataFrame(timed(ALARMS, ORIGIN)).reindex(at(range(101), ORIGIN)).ffill().astype(int)
OPTIONS = {"select": {"Category": ANOMALY}, "subsystems": SUBSYSTEMS}
CSVS = {
    "as published": LABELS.to_csv(index=False, date_format="%Y-%m-%dT%H:%M:%S.%fZ"),
    "by pandas": LABELS.to_csv(),
    "by polars": pl.from_pandas(LABELS).write_csv(),
}
READERS = {
    "pandas": pd.read_csv,
    "pandas dates": lambda file: pd.read_csv(file, parse_dates=["StartTime", "EndTime"]),
    "pandas categories": lambda file: pd.read_csv(file, dtype="category"),
    "pandas arrow": lambda file: pd.read_csv(file, dtype_backend="pyarrow"),
    "pandas by id": lambda file: pd.read_csv(file, index_col="ID"),
    "pandas by two": lambda file: pd.read_csv(file, index_col=["Category", "Channel"]),
    "pandas shuffled": lambda file: pd.read_csv(file).sample(frac=1, random_state=0),
    "lower case": lambda file: pd.read_csv(file).rename(columns=str.lower),
    "records": lambda file: pd.read_csv(file).to_dict("records"),
    "lists": lambda file: pd.read_csv(file).to_dict("list"),
    "polars": pl.read_csv,
    "polars dates": lambda file: pl.read_csv(file, try_parse_dates=True),
    "polars categories": lambda file: pl.read_csv(file).cast({"Category": pl.Categorical}),
    "pyarrow": lambda file: pl.read_csv(file).to_arrow(),
}


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("writer", CSVS)
def test_saved_label_tables(writer, reader):
    labels = READERS[reader](StringIO(CSVS[writer]))
    check(esa_adb.score(labels, WIDE, **OPTIONS), score(ROWS, ALARMS), 1e-12)


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, pa.table])
def test_wide_frames(convert):
    frame = convert(WIDE[[*"dbca"]].reset_index(names="timestamp"))
    check(esa_adb.score(LABELS, frame, **OPTIONS), score(ROWS, ALARMS), 1e-12)


def test_one_series_gives_the_scores_that_ignore_channels():
    result = esa_adb.score(LABELS.drop(columns="Channel"), WIDE.any(axis=1))
    full = esa_adb.score(LABELS, WIDE)
    assert result == {key: x for key, x in full.items() if not key.startswith("channel_")}
    assert "subsystem_f" not in full


def test_a_row_without_a_category_is_not_selected():
    for missing in (None, nan, pd.NA):
        categories = pd.Series([ANOMALY] * 4 + [missing] * 2, dtype=object)
        result = esa_adb.score(LABELS.assign(Category=categories), WIDE, **OPTIONS)
        check(result, score(ROWS, ALARMS), 1e-12)


@pytest.mark.parametrize("column", COLUMNS)
def test_a_lacking_column_is_named(column):
    with pytest.raises(ValueError, match=f"'{column}'"):
        esa_adb.score(LABELS.drop(columns=column), WIDE, **OPTIONS)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"predictions": WIDE.add_prefix("channel_")}, "no channel of predictions.*channel_a"),
        ({"predictions": WIDE.rename(columns={"a": "A"})}, "'a' in one table and 'A'"),
        ({"predictions": WIDE.set_axis(range(4), axis=1)}, "'Channel' is text in one table"),
        ({"predictions": WIDE.assign(z=0), **OPTIONS}, r"\['z'\] of predictions are in no subs"),
        ({"predictions": WIDE.cumsum() / 7}, "series 'a'.*predictions"),
        ({"predictions": WIDE.reset_index(drop=True)}, "time axis"),
        ({"predictions": {}}, "empty"),
        ({"predictions": WIDE.a, **OPTIONS}, "predictions by channel"),
        ({"subsystems": SUBSYSTEMS | {"s3": "a"}}, "'a' is in two subsystems"),
        ({"select": {"Category": ["anomaly", RARE]}}, "'Anomaly' in one table and 'anomaly'"),
        ({"select": {"Category": [ANOMALY, "Rare Evnt"]}}, "'Rare Evnt'.*Write 'Rare Event'"),
        ({"select": {"Category": ["Anomalies", RARE]}}, "'Anomalies'.*Write 'Anomaly'"),
        ({"select": {"Category": "Fault"}}, "leaves no row.*Rare Event"),
        ({"select": ANOMALY}, "select must be a dict"),
        ({"labels": LABELS[:0]}, "no rows"),
        ({"labels": LABELS.assign(EndTime=ORIGIN)}, "row 0 of labels ends before it starts"),
        ({"labels": LABELS.assign(EndTime=LABELS.EndTime[:5])}, "row 5 of labels has no EndTime"),
        ({"labels": LABELS.assign(ID=LABELS.ID[:5])}, r"row 5 of labels\['ID'\] is missing"),
        ({"span": (at(200, ORIGIN), at(300, ORIGIN))}, "no selected row.*inside span"),
        ({"beta": -1}, "beta"),
    ],
)
def test_errors_name_their_cause(changes, message):
    with pytest.raises((TypeError, ValueError), match=message):
        esa_adb.score(**{"labels": LABELS, "predictions": WIDE} | changes)


def test_select_may_list_values_that_no_row_has():
    check(score(ROWS, ALARMS, [ANOMALY, "Invalid Segment"]), score(ROWS, ALARMS), 0)


def test_a_misspelt_channel_among_right_ones():
    misspelt = WIDE.rename(columns={"a": "aa"})
    with pytest.raises(ValueError, match=r"predictions has the channels \['aa'\].*\['a'\]"):
        esa_adb.score(LABELS, misspelt)
    assert esa_adb.score(LABELS, WIDE.assign(quiet=0)) == esa_adb.score(LABELS, WIDE)
    assert esa_adb.score(LABELS, WIDE.drop(columns="a"))["event_recall"] > 0
