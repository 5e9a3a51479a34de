"""One long table against a reordered copy of itself. The detector is perfect."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xarray as xr

import tsadscore as ts

HOURS = pd.date_range("2024-03-04", periods=4, freq="h")
TABLE = pd.DataFrame(
    {"host": list("ab") * 4, "time": HOURS.repeat(2), "label": [0, 1, 0, 1, 1, 0, 1, 0]}
).assign(score=lambda table: table.label * 0.8 + np.arange(8) / 100)
INCIDENTS = pd.DataFrame({"host": ["a", "b"], "start": HOURS[[2, 0]], "end": HOURS[[3, 1]]})
HOSTS_SWAPPED = TABLE.sort_values(["time", "host"], ascending=[True, False])
PERFECT = {"a": 1.0, "b": 1.0}


def test_keys_with_the_default_index_are_not_paired_with_sorted_rows():
    by_host = TABLE.sort_values("host")
    with pytest.raises(ValueError, match="reindex"):
        ts.roc_auc(by_host.label, by_host.score, by=TABLE.host)


def test_naming_the_groups_does_not_excuse_sorted_rows():
    ranked = TABLE.sort_values("score", ascending=False)
    for scores in (ranked[["host", "score"]], ranked.groupby("host").score.rolling(1).mean()):
        with pytest.raises(ValueError, match="reindex"):
            ts.roc_auc(TABLE[["host", "label"]], scores, by="host")


def test_the_index_tells_apart_rows_that_share_a_stamp():
    scores = HOSTS_SWAPPED[["time", "score"]]
    with pytest.raises(ValueError, match="reindex"):
        ts.roc_auc(TABLE[["time", "label"]], scores)
    assert ts.roc_auc(TABLE[["time", "label"]].rename(str), scores.rename(str)) == 1


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas])
def test_labels_keep_their_key_and_so_pair_with_any_order(convert):
    table, scores = convert(TABLE), convert(HOSTS_SWAPPED[["host", "time", "score"]])
    labels = ts.to_labels(convert(INCIDENTS), table, by="host")
    assert ts.roc_auc(labels, scores, by="host") == PERFECT
    assert ts.roc_auc(labels, table["score"], by=table["host"]) == PERFECT


def test_incidents_by_host_do_not_label_every_host():
    for table in (TABLE, TABLE.set_index(["host", "time"])):
        with pytest.raises(ValueError, match="by='host'"):
            ts.to_labels(INCIDENTS, table)
    assert ts.to_labels(INCIDENTS[["start", "end"]], TABLE).anomaly.sum() == 8


def test_window_scores_must_be_in_time_order():
    with pytest.raises(ValueError, match="time order"):
        ts.from_windows(pd.Series([4.0, 3, 2, 1], HOURS[::-1]), 4, window_size=1)


def test_a_time_coordinate_counts_without_being_the_dimension():
    labels = xr.DataArray([0, 0, 1, 1], dims="row", coords={"time": ("row", HOURS)})
    scores = labels.copy(data=[0.1, 0.2, 0.8, 0.9]).sortby("time", ascending=False)
    assert ts.roc_auc(labels, scores) == 1
