"""The Numenta Anomaly Benchmark on its real stamps, series by series and as one long table."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import tsadscore as ts

from ..conftest import data_folder
from .checks import assert_same
from .containers import FRAMES, plain


@pytest.fixture(scope="module")
def corpus(nab):
    """Per series, a frame of labels and numenta's scores on its stamps."""
    with np.load(data_folder("nab") / "series.npz") as file:
        axes = np.split(file["timestamp_s"].astype("datetime64[s]"), file["offsets"][1:-1])
    return {
        name: pd.DataFrame({"label": labels, "score": scores}, pd.Index(stamps, name="time"))
        for stamps, (name, (labels, scores)) in zip(axes, nab["numenta"].items(), strict=True)
    }


@pytest.fixture(scope="module")
def windows():
    pairs = json.loads((data_folder("nab") / "combined_windows.json").read_text())
    return {name.removesuffix(".csv"): own for name, own in pairs.items()}


@pytest.fixture(scope="module")
def unrepeated(corpus):
    frames = {name: frame for name, frame in corpus.items() if frame.index.is_unique}
    assert len(frames) == 50
    return frames


@pytest.fixture(scope="module")
def shuffled(unrepeated):
    stacked = pd.concat(unrepeated, names=["host"]).reset_index()
    return stacked.sample(frac=1, random_state=0, ignore_index=True)


@pytest.fixture(scope="module", params=FRAMES)
def select(request, shuffled):
    """The long table's keys and some of its other columns, in each library."""
    columns = {name: shuffled[name].to_numpy() for name in shuffled}
    columns["time"] = columns["time"].astype("datetime64[ms]")
    table = FRAMES[request.param](columns)
    pick = table.select if request.param == "pyarrow" else table.__getitem__
    return lambda *names: pick(["host", "time", *names])


def test_the_labels_are_116_events(corpus, windows):
    counts = {name: len(ts.to_events(frame["label"])) for name, frame in corpus.items()}
    assert counts == {name: len(pairs) for name, pairs in windows.items()}
    assert sum(counts.values()) == 116


@pytest.mark.parametrize("as_periods", [None, False])
def test_the_windows_give_the_labels(corpus, windows, as_periods):
    for name, frame in corpus.items():
        labels = ts.to_labels(windows[name], frame["score"], as_periods=as_periods)
        assert_array_equal(labels, frame["label"], name)


def test_the_events_give_the_labels_back(corpus):
    for name, frame in corpus.items():
        labels = frame["label"]
        assert_array_equal(ts.to_labels(ts.to_events(labels), labels), labels, name)


@pytest.fixture(scope="module")
def own_results(unrepeated):
    return {name: ts.evaluate(*frame.to_numpy().T) for name, frame in unrepeated.items()}


def test_evaluate_by_a_column(select, shuffled, own_results):
    results = ts.evaluate(select("label"), select("score"), by="host")
    assert_same(results, own_results)
    assert list(results) == list(shuffled["host"].unique())


def test_evaluate_by_an_index_level_with_each_side_in_its_own_order(shuffled, own_results):
    table = shuffled.set_index(["host", "time"])
    assert_same(ts.evaluate(table["label"], table["score"][::-1], by="host"), own_results)


def test_to_events_by_a_column(select, unrepeated):
    expected = {name: ts.to_events(frame["label"]) for name, frame in unrepeated.items()}
    assert ts.to_events(select("label"), by="host") == expected


def test_to_labels_by_a_column(select, shuffled, unrepeated, windows):
    rows = [(name, *pair) for name in unrepeated for pair in windows[name]]
    incidents = pd.DataFrame(rows, columns=["host", "start", "end"])
    assert_array_equal(plain(ts.to_labels(incidents, select(), by="host")), shuffled["label"])
