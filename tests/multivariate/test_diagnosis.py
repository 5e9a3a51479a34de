"""``diagnosis`` beside the papers' scripts and a naive definition."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from tsadscore import diagnosis

from ..conftest import data_folder
from ..support import naive_multivariate as naive

SCORES, CAUSES = np.zeros((9, 5)), np.zeros((9, 5), int)
SCORES[1:4] = [[9, 1, 5, 2, 3], [4, 6, 3, 7, 1], [5, 8, 2, 1, 4]]
SCORES[5:7] = [[1, 2, 3, 7, 8], [2, 1, 9, 4, 3]]
CAUSES[1:4, :2] = CAUSES[5:7, 3] = 1
FLAGS = np.isin(range(9), [1, 2, 5])
NAMES = list("abcde")


@pytest.mark.parametrize(
    ("share", "by_row", "ndcg", "ips"), [(1, 0.4, 0.4, 1 / 3), (1.5, 0.9, 0.7136866207, 2 / 3)]
)
def test_two_events(share, by_row, ndcg, ips):
    rows = diagnosis(CAUSES, SCORES, share=share, variant="row")
    assert (rows["hit_rate"], rows["ndcg"]) == pytest.approx((by_row, ndcg))
    result = diagnosis(CAUSES, SCORES, share=share, variant="ips", y_pred=FLAGS)
    assert result["hit_rate"] == pytest.approx(ips)
    assert diagnosis(CAUSES, SCORES, share=share, y_pred=FLAGS)["hit_rate"] == 0.25


def test_the_last_row_of_an_event_counts():
    """Garg's script leaves it out, and so gets 0.25 here."""
    assert diagnosis(CAUSES, SCORES)["hit_rate"] == 0.5
    assert diagnosis(CAUSES * FLAGS[:, None], SCORES)["hit_rate"] == 0.25


@pytest.mark.parametrize("share", [1, 1.5])
@pytest.mark.parametrize("variant", ["event", "row", "ips"])
def test_four_and_a_half_channels_are_four(share, variant):
    options = {"share": share, "variant": variant, "y_pred": [1] if variant == "ips" else None}
    result = diagnosis([[1, 1, 1, 0, 0, 0]], [[9, 8, 5, 6, 7, 1]], **options)
    assert (result["hit_rate"], result["ndcg"]) == pytest.approx((2 / 3, 0.7653606370))


@pytest.mark.parametrize("causes", [[1, 0, 0, 0], [0, 0, 0, 1]])
def test_ties_are_shared(causes):
    ones = [[1] * 4]
    assert diagnosis([causes], ones, variant="row") == {
        "hit_rate": 0.25,
        "ndcg": 0.25,
        "chance": 0.25,
    }
    assert diagnosis([causes], ones, variant="ips", y_pred=[1])["hit_rate"] == 0.25
    assert diagnosis([causes], ones, variant="row", share=1.5)["ndcg"] == pytest.approx(
        0.4077324384
    )


@pytest.mark.parametrize("variant", ["event", "row", "ips"])
def test_against_the_naive_definition_in_any_order_of_channels(variant):
    rng = np.random.default_rng(0)
    for _ in range(100):
        shape = rng.integers(1, 12), rng.integers(1, 6)
        causes, scores = rng.random(shape) < 0.25, rng.integers(-1, 3, shape)
        share = rng.choice([0.3, 1, 1.5, 2.5]).item()
        has_flags = variant == "ips" or (variant == "event" and rng.random() < 0.5)
        flags = rng.random(shape[0]) < 0.6 if has_flags else None
        expected = naive.diagnosis(causes, scores, share, variant, flags)
        for order in (slice(None), rng.permutation(shape[1])):
            tables = causes[:, order], scores[:, order]
            result = diagnosis(*tables, share=share, variant=variant, y_pred=flags)
            assert result == pytest.approx(expected, abs=1e-12, nan_ok=True)


def smd_causes():
    """All machines end to end, with one normal row after each event."""
    folder = data_folder("smd")
    events = []
    for name in json.loads((folder / "segments.json").read_text()):
        for line in (folder / "causes" / f"{name}.txt").read_text().split():
            rows, channels = line.split(":")
            start, end = map(int, rows.split("-"))
            events.append(np.zeros((end - start + 1, 38), bool))
            events[-1][:-1, [int(channel) - 1 for channel in channels.split(",")]] = True
    return np.concatenate(events)


@pytest.mark.parametrize(("variant", "level"), [("event", 0.190), ("row", 0.285)])
@pytest.mark.parametrize("constant", [0, 0.1, np.inf, np.nan])
def test_constant_scores_get_exactly_the_level_of_chance_on_smd(variant, level, constant):
    causes = smd_causes()
    result = diagnosis(causes, np.full(causes.shape, constant), variant=variant)
    assert result["hit_rate"] == result["chance"] == pytest.approx(level, abs=1e-3)


def test_a_channel_without_a_score_ranks_last():
    assert diagnosis([[1, 0]], [[np.nan, -np.inf]])["hit_rate"] == 0


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, pa.table, dict])
def test_frames_are_matched_by_name(convert):
    causes, scores = (pd.DataFrame(values, columns=NAMES) for values in (CAUSES, SCORES))
    expected = diagnosis(CAUSES, SCORES, variant="ips", y_pred=FLAGS)
    for pair in [(convert(causes), convert(scores[NAMES[::-1]])), (CAUSES, convert(scores))]:
        assert diagnosis(*pair, variant="ips", y_pred=FLAGS) == expected


def test_timed_rows_are_matched_by_time():
    index = pd.date_range("2024", periods=9, freq="min")
    causes, scores = (pd.DataFrame(values, index, NAMES) for values in (CAUSES, SCORES))
    result = diagnosis(causes, scores[::-1], variant="ips", y_pred=pd.Series(FLAGS, index)[::-1])
    assert result == diagnosis(CAUSES, SCORES, variant="ips", y_pred=FLAGS)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"scores": SCORES.T}, r"shape \(9, 5\) and scores \(5, 9\)"),
        ({"scores": SCORES[:, 0]}, "scores must be rows by channels"),
        ({"scores": pd.DataFrame(SCORES[:, :4])}, "causes has 5 channels, but the other table 4"),
        ({"scores": pd.DataFrame(SCORES[:8])}, "9.*8"),
        ({"causes": [[0, 1], [1]]}, "same number of channels"),
        ({"causes": SCORES / 7}, "causes"),
        ({"causes": {"a": [1], "b": [0]}, "scores": {"a": [1], "z": [0]}}, "'b'|'z'"),
        ({"y_pred": FLAGS[:8]}, "y_pred has 8 rows"),
        ({"variant": "ips"}, "needs y_pred"),
        ({"variant": "row", "y_pred": FLAGS}, "takes no y_pred"),
        ({"variant": "rows"}, "variant"),
        ({"share": 0}, "share"),
        ({"share": 150}, r"share=150.*1\.5"),
    ],
)
def test_errors_name_their_cause(changes, message):
    with pytest.raises(ValueError, match=message):
        diagnosis(**{"causes": CAUSES, "scores": SCORES} | changes)
