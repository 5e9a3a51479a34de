"""Several series, however they are grouped, each give the result of their own clean arrays."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tsadscore as ts

from .checks import (
    assert_refused,
    assert_same,
    by_role,
    check_each,
    data_sets,
    expected_of,
    lengths,
    one_of,
    other_orders,
    present,
    shuffles,
)
from .containers import BARE, FRAMES, KEY_COLUMNS, PANDAS, TIMED, Held, keys_of, minutes
from .pairings import BOTH_CURES, PAIRED, holders
from .registry import METRICS, TRUTHS

examples = settings(max_examples=20)
# Names that look like those of a table of events mean nothing to a metric.
column_names = one_of([["b", "a"], ["cold_start", "back_end", "cpu"]])
group_names = one_of([["web", "db", "api"], ["b", ""], [7, -1, 2**40], [1, 0], ["only"]])


def assert_each_group(groups, held, *, is_timed, rows, is_in_order=False, **options):
    """``is_timed`` and ``rows`` are dicts by group."""

    def check(call):
        result = call(held, **options)
        if call.function is ts.nab_score:  # one score for the corpus
            return assert_same(result, call(by_role(groups)))
        expected = {
            key: expected_of(call, clean, is_timed=is_timed[key], rows=rows[key])
            for key, clean in groups.items()
        }
        assert_same(result, expected)
        assert not is_in_order or list(result) == list(groups), f"in the order {list(result)}"

    check_each(METRICS, check)


def wide(library, rows, stamps):
    def frame(columns):
        columns = {name: values[rows] for name, values in columns.items()}
        if library == "pandas index":
            return pd.DataFrame(columns, None if stamps is None else stamps[rows])
        times = {} if stamps is None else {"time": stamps[rows].to_numpy()}
        return FRAMES[library](columns | times)

    return frame


def draw_wide(draw, n, is_timed):
    rows = draw(shuffles(n)) if is_timed else list(range(n))
    stamps = keys_of("time", n) if is_timed else None
    return wide(draw(one_of(["pandas index", *FRAMES])), rows, stamps), rows


@examples
@given(st.data(), column_names | group_names)
def test_dicts(data, names):
    groups, held, is_timed, rows = {}, {}, {}, {}
    for name in names:
        n = data.draw(lengths)
        truth, other = data.draw(one_of(PAIRED))(data.draw, n)
        groups[name] = data.draw(data_sets(n))
        held[name] = present(groups[name], truth, other)
        is_timed[name], rows[name] = truth.is_timed or other.is_timed, other.rows
    held = present(by_role(held), dict, lambda series: dict(reversed(series.items())))
    assert_each_group(groups, held, is_timed=is_timed, rows=rows)


@examples
@given(st.data(), column_names, lengths, st.booleans())
def test_wide_frames(data, names, n, is_timed):
    groups = {name: data.draw(data_sets(n)) for name in names}
    (truth, _), (other, rows) = (draw_wide(data.draw, n, is_timed) for _ in range(2))
    held = present(by_role(groups), truth, lambda series: other(dict(reversed(series.items()))))
    assert_each_group(
        groups, held, is_timed=dict.fromkeys(names, is_timed), rows=dict.fromkeys(names, rows)
    )


@examples
@given(st.data(), column_names, lengths, st.booleans(), st.booleans())
def test_one_truth_against_many(data, names, n, is_timed, is_frame):
    labels = {role: x for role, x in data.draw(data_sets(n)).items() if role in TRUTHS}
    detectors = {name: data.draw(data_sets(n)) | labels for name in names}
    kind, order = ("time", shuffles(n)) if is_timed else (None, st.just(list(range(n))))
    truth = data.draw(holders(kind, n, data.draw(order)))
    if is_frame:
        other, shared = draw_wide(data.draw, n, is_timed)
        rows = dict.fromkeys(names, shared)
    else:
        rows = {name: data.draw(order) for name in names}
        own = {name: data.draw(holders(kind, n, rows[name])) for name in names}

        def other(series):
            return {name: own[name](values) for name, values in series.items()}

    held = present(by_role(detectors), lambda series: truth(series[names[0]]), other)

    def check(call):
        expected = {
            name: expected_of(call, clean, is_timed=is_timed, rows=rows[name])
            for name, clean in detectors.items()
        }
        assert_same(call(held), expected)

    check_each(METRICS, check)


@dataclass
class Long:
    """Groups stacked in blocks: each row's group, its place in that group, and its values."""

    groups: dict
    host: np.ndarray
    place: np.ndarray
    stamps: pd.DatetimeIndex
    clean: dict

    def draw_order(self, draw, is_timed):
        """Blocks, or groups interleaved, or with stamps any order at all."""
        layout = draw(one_of(["interleaved", "blocks", *["shuffled"] * 2 * is_timed]))
        if layout == "blocks":
            return list(range(len(self.host)))
        rows = np.array(draw(shuffles(len(self.host))))
        if layout == "interleaved":
            for name in self.groups:
                rows[self.host[rows] == name] = np.flatnonzero(self.host == name)
        return rows.tolist()

    def check(self, truth, other, truth_rows, other_rows, is_timed, by, key=lambda name: name):
        names = dict.fromkeys(self.host[truth_rows].tolist())
        assert_each_group(
            {key(name): self.groups[name] for name in names},
            present(self.clean, truth, other),
            is_timed={key(name): is_timed for name in names},
            rows={key(x): self.place[other_rows][self.host[other_rows] == x] for x in names},
            is_in_order=True,
            by=by,
        )


@st.composite
def long_tables(draw):
    sizes = {name: draw(lengths) for name in draw(group_names)}
    groups = {name: draw(data_sets(n)) for name, n in sizes.items()}
    place = np.concatenate([np.arange(n) for n in sizes.values()])
    starts = np.repeat([draw(st.integers(0, 3)) for _ in sizes], [*sizes.values()])
    clean = {role: np.concatenate([*x.values()]) for role, x in by_role(groups).items()}
    return Long(
        groups, np.repeat([*sizes], [*sizes.values()]), place, minutes(starts + place), clean
    )


def draw_columns(draw, table, rows, is_timed):
    """Two columns in one row order, of which at least one has stamps if ``is_timed``."""
    bare = one_of(BARE).map(lambda name: Held(name, rows))
    timed = one_of(TIMED).map(lambda name: Held(name, rows, table.stamps))
    return draw(
        st.permutations([draw(timed), draw(timed | bare)] if is_timed else [draw(bare)] * 2)
    )


@pytest.mark.parametrize("container", KEY_COLUMNS)
@settings(max_examples=5)
@given(st.data(), long_tables(), st.booleans())
def test_by_a_column(container, data, table, is_timed):
    rows = table.draw_order(data.draw, is_timed)
    by = KEY_COLUMNS[container](table.host[rows])
    table.check(*draw_columns(data.draw, table, rows, is_timed), rows, rows, is_timed, by)


@examples
@given(st.data(), long_tables(), st.booleans())
def test_by_a_list_of_columns(data, table, is_timed):
    rows = table.draw_order(data.draw, is_timed)
    # Neither column tells all groups apart on its own.
    parts = dict(zip(table.groups, [("eu", 1), ("eu", 0), ("us", 1)], strict=False))
    columns = zip(*(parts[name] for name in table.host[rows].tolist()), strict=True)
    by = [KEY_COLUMNS[data.draw(one_of(KEY_COLUMNS))](np.array(column)) for column in columns]
    pair = draw_columns(data.draw, table, rows, is_timed)
    table.check(*pair, rows, rows, is_timed, by, key=parts.get)


def draw_named(draw, table, carrier, is_timed):
    """Two inputs, of which one or both carry ``host``, and their row orders."""
    rows = table.draw_order(draw, is_timed)
    if draw(st.booleans()):
        other_rows = table.draw_order(draw, is_timed) if is_timed else rows
        return carrier(rows), carrier(other_rows), rows, other_rows
    return *draw(st.permutations([carrier(rows), Held(draw(one_of(BARE)), rows)])), rows, rows


@settings(max_examples=40)
@given(st.data(), long_tables(), one_of([["host", "time"], ["time", "host"], ["host", "row"]]))
def test_by_the_name_of_an_index_level(data, table, levels):
    columns = {"host": table.host, "time": table.stamps, "row": table.place}
    keys = pd.MultiIndex.from_arrays([columns[name] for name in levels], names=levels)

    def carrier(rows):
        return Held(data.draw(one_of(PANDAS)), rows, keys)

    is_timed = "time" in levels
    table.check(*draw_named(data.draw, table, carrier, is_timed), is_timed, "host")


@settings(max_examples=10)
@given(st.data(), long_tables())
def test_by_the_name_of_a_flat_index(data, table):
    def carrier(rows):
        return Held(data.draw(one_of(PANDAS)), rows, pd.Index(table.host, name="host"))

    table.check(*draw_named(data.draw, table, carrier, False), False, "host")


@settings(max_examples=40)
@given(st.data(), long_tables(), st.booleans())
def test_by_the_name_of_a_frame_column(data, table, is_timed):
    def carrier(rows):
        library = data.draw(one_of(["pandas index", *FRAMES]))
        frame = wide(library, rows, table.stamps if is_timed else None)
        return lambda values: frame({"host": table.host, "value": values})

    table.check(*draw_named(data.draw, table, carrier, is_timed), is_timed, "host")


@examples
@given(st.data(), long_tables(), one_of(["letters", "numbers"]))
def test_by_is_paired_by_its_keys(data, table, kind):
    n, rows = len(table.host), table.draw_order(data.draw, False)
    keys, other_rows = keys_of(kind, n), data.draw(shuffles(n))
    by = Held("Series", data.draw(shuffles(n)), keys)(table.host)
    pair = Held("Series", rows, keys), Held("frame", other_rows, keys)
    table.check(*pair, rows, other_rows, False, by)


@settings(max_examples=5)
@given(st.data(), long_tables())
def test_by_with_two_readings_is_refused(data, table):
    held = present(table.clean, pd.Series, pd.Series)
    by = pd.Series(table.host).iloc[data.draw(other_orders(len(table.host)))]
    check_each(METRICS, lambda call: assert_refused(lambda: call(held, by=by), *BOTH_CURES))


@settings(max_examples=10)
@given(st.data(), long_tables(), one_of(FRAMES))
def test_a_wide_frame_with_by_gives_each_column_its_groups(data, table, library):
    rows = table.draw_order(data.draw, False)
    by, frame = table.host[rows], wide(library, rows, None)
    held = present(table.clean, lambda x: x[rows], lambda x: frame({"p": x, "q": x[::-1]}))
    first = present(table.clean, lambda x: x[rows], lambda x: x[rows])
    second = present(table.clean, lambda x: x[rows], lambda x: x[::-1][rows])
    check_each(
        METRICS,
        lambda call: assert_same(
            call(held, by=by), {"p": call(first, by=by), "q": call(second, by=by)}
        ),
    )


BAD_KEYS = {
    "None": ["a", "a", "a", None, "b", "b"],
    "NaN": np.array([1, 1, 1, np.nan, 2, 2]),
    "masked": np.ma.masked_equal([1, 1, 1, 0, 2, 2], 0),
    "pandas NA": pd.Series([1, 1, 1, None, 2, 2], dtype="Int64"),
    "pandas text": pd.Series(["a", "a", "a", None, "b", "b"]),
    "categorical": pd.Categorical(["a", "a", "a", None, "b", "b"]),
    "NaT": pd.Series(pd.to_datetime(["2024-03-04"] * 5 + [None])),
    "polars null": pl.Series(["a", "a", "a", None, "b", "b"]),
    "polars categorical": pl.Series(["a", "a", "a", None, "b", "b"], dtype=pl.Categorical),
    "arrow null": pa.array([1, 1, 1, None, 2, 2]),
    "arrow dictionary": pa.chunked_array([["a", "a", "a", None, "b", "b"]]).dictionary_encode(),
    "in a second column": [np.zeros(6, int), ["a", "a", "a", None, "b", "b"]],
    "too short": ["a", "a", "a", "b", "b"],
    "a name that nothing has": "host",
}


@pytest.mark.parametrize("by", BAD_KEYS.values(), ids=list(BAD_KEYS))
def test_a_missing_key_is_refused(by):
    labels = pd.Series([0, 1, 0, 0, 1, 0])
    held = {"labels": labels, "one event": labels, "flags": labels, "scores": labels / 2}
    check_each(METRICS, lambda call: assert_refused(lambda: call(held, by=by), "by"))


@pytest.mark.parametrize("library", FRAMES)
def test_a_group_that_one_input_lacks_is_refused(library):
    def frame(hosts):
        columns = {"host": np.repeat(hosts, 3), "time": minutes([0, 1, 2] * len(hosts)).to_numpy()}
        return FRAMES[library](columns | {"value": np.array([0, 1, 0] * len(hosts))})

    for truth, other in [(["a", "b"], ["a"]), (["a"], ["a", "b"]), (["a", "b"], ["a", "c"])]:
        with pytest.raises(ValueError, match=r"'b'|'c'"):
            ts.roc_auc(frame(truth), frame(other), by="host")
