"""Whatever a function is given, it returns, or raises `TypeError` or `ValueError`.

One that is given a path may also raise `OSError`.
"""

import warnings
from contextlib import suppress
from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st

from tsadscore import Events, expand_events

from .arguments import HOURS, LOG, PUBLIC, call, odd_arguments, sound_arguments

# The other libraries warn while the odd inputs are built. The calls themselves must not.
pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(autouse=True)
def in_a_temporary_folder(tmp_path, monkeypatch):
    """Any text may be taken for a path. The empty one is this folder, with its draft beside it."""
    (tmp_path / "inner").mkdir()
    monkeypatch.chdir(tmp_path / "inner")


def returns_or_refuses(function, arguments):
    of_files = [OSError] if arguments.keys() & {"path", "checkpoint"} else []
    with warnings.catch_warnings(), suppress(TypeError, ValueError, *of_files):
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", "the time axis has no steady step")
        call(function, arguments)
    plt.close("all")


@pytest.mark.parametrize("name", PUBLIC)
def test_the_sound_arguments_are_accepted(name):
    call(PUBLIC[name], sound_arguments(PUBLIC[name]))


@pytest.mark.parametrize("name", PUBLIC)
@settings(max_examples=25)
@given(data=st.data())
def test_arbitrary_arguments(name, data):
    returns_or_refuses(PUBLIC[name], data.draw(odd_arguments(PUBLIC[name])))


HUGE = np.finfo(np.longdouble).max
FAR_TIMES = pd.Series(pa.array([2**62], pa.timestamp("s")), dtype="timestamp[s][pyarrow]")


@pytest.mark.parametrize(
    ("name", "odd"),
    [
        ("roc_auc", {"scores": pa.schema([])}),
        ("roc_auc", {"y_true": np.full(8, HUGE)}),
        ("roc_auc", {"scores": np.array([HUGE] * 8, object)}),
        ("roc_auc", {"scores": [1, np.ma.masked], "y_true": np.eye(3)}),
        ("plot.timeline", {"scores": np.nan_to_num([np.inf, -np.inf] * 4)}),
        ("plot.timeline", {"scores": np.float32([3e38, -np.inf] * 4), "threshold": 1e308}),
        ("roc_auc", {"by": xr.DataArray([[0, 0, 1, 1] * 2] * 2)}),
        ("plot.roc", {"ax": [1, 2]}),
        ("roc_auc", {"scores": pd.Series(HOURS)}),
        ("f_beta", {"beta": np.ma.masked}),
        ("vus", {"window": Fraction(10**400)}),
        ("evaluate", {"metrics": FAR_TIMES}),
        ("Events", {"events": pa.array(FAR_TIMES).dictionary_encode()}),
        ("Events", {"events": np.full(2, HUGE)}),
        ("Events", {"events": range(2**64)}),
        ("split_train_test", {"data": range(2**64)}),
        ("telemetry.sequence_prf", {"rows": [pl.DataFrame()]}),
    ],
)
def test_inputs_too_rare_for_a_short_search(name, odd):
    function = PUBLIC[f"tsadscore.{name}"]
    returns_or_refuses(function, sound_arguments(function) | odd)


PIECES = [*"0159.:, -+PTDWHMSsmhdw\n\N{MICRO SIGN}\N{ARABIC-INDIC DIGIT ONE}", "days", "9" * 20]


@settings(max_examples=300)
@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_arbitrary_text_as_a_duration(text):
    events = Events(LOG)
    with suppress(ValueError):
        assert expand_events(events, after=text).intersect(events) == events
