"""ROC AUC of each group of a long table, beside polars-ds and beside a loop of our own calls."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import polars as pl
import polars_ds

import tsadscore

from ..case import Case, Inputs, Peer, Target
from ..inputs import Array, event_labels

# The number of groups, and the rows in each.
SHAPES = {"50000x100": (50_000, 100), "2000x500": (2_000, 500), "100x20000": (100, 20_000)}
# Each reorders a table whose groups lie one after another. It gets their rows, one group a line.
LAYOUTS: dict[str, Callable[[Array], Array]] = {
    "blocks": np.ravel,
    "interleaved": lambda rows: rows.T.ravel(),
    "shuffled": lambda rows: np.random.default_rng(0).permutation(rows.ravel()),
}
_HOST_NAME = pl.format("host-{}", "host")
KEYS = {
    "integer": pl.col("host"),
    "categorical": _HOST_NAME.cast(pl.Categorical),
    "text": _HOST_NAME,
}
COPIES = 2


def _tables(shape: str, layout: str, keys: str) -> Inputs:
    """Every group is the usual input."""
    n_groups, size = SHAPES[shape]
    rows = LAYOUTS[layout](np.arange(n_groups * size).reshape(n_groups, size))
    tables = []
    for rng in map(np.random.default_rng, range(COPIES)):
        # Drawing labels for each of 50,000 groups would take longer than the case.
        drawn = np.array([event_labels(rng, size) for _ in range(100)])
        labels = drawn[rng.integers(len(drawn), size=n_groups)].ravel()[rows]
        scores = rng.standard_normal(labels.size) + labels
        table = pl.DataFrame({"host": rows // size, "label": labels, "score": scores})
        tables.append((table.with_columns(host=KEYS[keys]).rechunk(),))
    return tables


def _by(table: pl.DataFrame) -> Any:
    return tsadscore.roc_auc(table["label"], table["score"], by=table["host"])


def _loop(table: pl.DataFrame) -> dict[Any, Any]:
    parts = table.partition_by("host", as_dict=True, include_key=False)
    return {key: tsadscore.roc_auc(part["label"], part["score"]) for (key,), part in parts.items()}


def _polars_ds(table: pl.DataFrame) -> pl.DataFrame:
    return table.group_by("host").agg(auc=polars_ds.query_roc_auc("label", "score"))


def _agree(ours: dict[Any, float], theirs: dict[Any, float] | pl.DataFrame) -> bool:
    """polars-ds is not timed on making a dict of its frame."""
    values = theirs if isinstance(theirs, dict) else dict(theirs.iter_rows())
    return ours.keys() == values.keys() and np.allclose(
        [ours[key] for key in values], list(values.values()), rtol=1e-9, atol=0
    )


POLARS_DS = Peer("polars-ds", _polars_ds, _agree)
LOOP = Peer("tsadscore partition_by", _loop, _agree)

CASES = [
    Case(
        f"roc_auc by {shape} {layout} {keys}",
        _by,
        partial(_tables, shape, layout, keys),
        [Target([POLARS_DS], None if layout == "shuffled" else 10), Target([LOOP], 1)],
    )
    for shape, layout, keys in product(SHAPES, LAYOUTS, KEYS)
]
