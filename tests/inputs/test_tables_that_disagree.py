"""Tables whose own columns say more than the call does, and dicts with two readings."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import tsadscore as ts
from tsadscore.thresholds import Quantile

HOURS = pd.date_range("2024-03-04 01:00", periods=6, freq="h")
STARTS, ENDS = HOURS[[0, 3]], HOURS[[1, 5]]
INCIDENTS = {"host": ["a", "b"], "start": list(STARTS), "end": list(ENDS)}

every_library = pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])


@pytest.mark.parametrize(
    "column", [list, np.array, pd.Series, pl.Series, pa.array, lambda x: list(map(str, x))]
)
@pytest.mark.parametrize(
    "call",
    [
        lambda events: ts.to_labels(events, HOURS),
        lambda events: ts.recall(events, events),
        lambda events: ts.detection_delay(events, events),
        ts.expand_events,
    ],
)
def test_a_dict_of_starts_and_ends_is_not_taken_for_two_series(column, call):
    table = {"closed": column(ENDS.to_numpy()), "opened": column(STARTS.to_numpy())}
    with pytest.raises(ValueError, match="from 'opened' to 'closed', or two series"):
        call(table)
    events = ts.Events.from_any(table, columns={"start": "opened", "end": "closed"})
    assert ts.to_labels(events, HOURS).tolist() == [1, 1, 0, 1, 1, 1]


@pytest.mark.parametrize(
    "other",
    [HOURS[[1, 2]], HOURS[[1]], STARTS, ts.Events(ENDS), list(zip(ENDS, ENDS, strict=True))],
)
def test_two_series_of_instants_that_are_no_table(other):
    series = {"a": list(STARTS), "b": other}
    assert ts.recall(series, series) == {"a": 1, "b": 1}


@every_library
@pytest.mark.parametrize("hosts", ["aaaaaa", "cccccc", "ababab"])
def test_the_incidents_of_one_host_do_not_label_another(frame, hosts):
    rows = frame({"host": list(hosts), "time": HOURS.to_numpy()})
    with pytest.raises(ValueError, match="by='host'"):
        ts.to_labels(frame(INCIDENTS), rows)


@every_library
def test_shared_columns_that_tell_no_series_apart(frame):
    own = {"host": ["a"], "id": [1], "note": ["disk"], "start": [STARTS[0]], "end": [ENDS[0]]}
    rows = {"host": ["a"] * 6, "id": range(6), "note": list("xyxyxy"), "time": HOURS.to_numpy()}
    labels = ts.to_labels(frame(own), frame(rows))
    assert np.asarray(labels["anomaly"]).tolist() == [1, 1, 0, 0, 0, 0]


@every_library
def test_a_column_as_by_must_agree_with_its_copy_in_a_table(frame):
    truth = frame({"host": list("aabb"), "label": [0, 1, 1, 0]})
    scores = frame({"host": list("bbaa"), "score": [9, 1, 1, 9]})
    assert ts.roc_auc(truth, scores, by="host") == {"a": 1, "b": 1}
    if frame is not pa.table:  # whose columns have no names
        with pytest.raises(ValueError, match="different keys"):
            ts.roc_auc(truth["label"], scores, by=truth["host"])


def test_other_keys_under_the_name_of_a_column():
    table = pd.DataFrame({"host": ["a1", "a2", "b1", "b2"], "score": [1, 9, 1, 9]})
    assert ts.roc_auc([0, 1, 1, 0], table, by=table["host"].str[0]) == {"a": 1, "b": 0}


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("hosts", ["bbaa", "bbbaa"])
def test_calibration_is_grouped_by_its_own_column(frame, hosts):
    test = frame({"host": list("aabb"), "label": [0, 1, 0, 1], "mine": [1, 2, 10, 20]})
    past = frame({"host": list(hosts), "mine": [10 if host == "b" else 1 for host in hosts]})
    options = {"metrics": "pointwise_f1", "threshold": Quantile(1), "calibration": past}
    result = ts.evaluate(test["label"], test["mine"], by=test["host"], **options)
    assert [own["pointwise_f1"] for own in result.values()] == [1, 1]
    board = ts.leaderboard(test["label"], test[["mine"]], by=test["host"], **options)
    assert [row["pointwise_f1"] for row in board.rows[:2]] == [1, 1]


def test_a_window_for_each_series_may_come_from_groupby():
    labels = {"a": [0, 0, 1, 0, 0, 0], "b": [0, 0, 0, 1, 0, 0]}
    scores, windows = {"mine": dict.fromkeys(labels, range(6))}, {"a": 2, "b": 4}
    first, second = (
        ts.leaderboard(labels, scores, window=x) for x in (windows, pd.Series(windows))
    )
    assert first.rows == second.rows
