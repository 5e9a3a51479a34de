"""Rules on a month of scores: blind ones earn little, and the chosen one is mostly quiet."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_array_equal, assert_equal

import tsadscore as ts
from tsadscore import plot

from ..conftest import data_folder
from ..support.helpers import cases, close, pick
from ..support.timed import FRAMES, MINUTE, at, every_container, every_library, series, table

N_ROWS, STEP = 30 * 288, 5 * MINUTE
STAMPS = at(range(N_ROWS), STEP)
STARTS = np.arange(20) * 420 + 200
INCIDENTS = np.c_[STAMPS[STARTS], STAMPS[STARTS + 24]]


def noise(seed=0):
    return pd.Series(np.random.default_rng(seed).standard_normal(N_ROWS), STAMPS)


def modest(seed=0):
    """It rises in three incidents of four, after half an hour."""
    scores = noise(seed)
    scores.iloc[(STARTS[:15, None] + np.arange(6, 24)).ravel()] += 2.5
    return scores


def f1(alerts, **options):
    return ts.score_alerts(INCIDENTS, alerts, span=(STAMPS[0], STAMPS[-1]), **options)["f1"]


@pytest.mark.parametrize("options", [{}, {"group": "1h"}, {"early": "30min", "late": "30min"}])
def test_blind_rules_score_below_a_modest_one(options):
    blind = [ts.to_alerts(noise(), level) for level in (-np.inf, -3, -2, 0, 1, 2, 3, np.inf)]
    blind += [STAMPS, STAMPS[::24], [(STAMPS[0], None)]]
    real = f1(ts.to_alerts(modest(), 3), **options)
    assert max(f1(alerts, **options) for alerts in blind) < real


@cases(
    "thin",
    {
        "whole": lambda x: x,
        "most rows absent": lambda x: x[(np.arange(N_ROWS) + 225) % 420 < 40].iloc[:400],
        "a stray row years later": lambda x: pd.concat([x, x[-1:].shift(3_000, "D")]),
        "most scores NaN": lambda x: x.where((np.arange(N_ROWS) + 225) % 420 < 40),
    },
)
@pytest.mark.parametrize("make", [noise, modest])
def test_the_chosen_rule_is_mostly_quiet(make, thin):
    scores = thin(make())
    rule = ts.choose_alert_rule(INCIDENTS, scores, max_false_pages_per_day=np.inf)
    calm = scores[~ts.to_labels(INCIDENTS, scores.index.to_numpy()).astype(bool)].dropna()
    assert (calm >= rule["threshold"]).mean() < 0.06


def test_chance_recall_tells_noise_from_skill():
    def gain(scores):
        rule = ts.choose_alert_rule(INCIDENTS, scores, max_false_pages_per_day=4)
        return rule["report"]["recall"] - rule["chance_recall"]

    assert abs(np.mean([gain(noise(seed)) for seed in range(20)])) < 0.08
    assert gain(modest()) > 0.3


def test_a_healthy_host_spends_the_budget_too():
    incidents = {"start": INCIDENTS[:, 0], "end": INCIDENTS[:, 1], "host": ["a"] * 20}
    alone, fleet = (
        ts.alert_curve(incidents, scores, by="host")
        for scores in ({"a": modest()}, {"a": modest(), "b": modest()})
    )
    assert_array_equal(fleet["recall"], alone["recall"])
    assert_array_equal(fleet["n_false_pages"], alone["n_false_pages"] + alone["n_pages"])


@every_container
@pytest.mark.parametrize("zone", [None, "Asia/Tokyo"])
@pytest.mark.parametrize("unit", ["s", "us", "ns"])
def test_the_rule_replays_in_every_library(container, zone, unit):
    scores = series(container, modest().to_numpy(np.float32), STAMPS, zone=zone, unit=unit)
    incidents = table("pandas", {"start": INCIDENTS[:, 0], "end": INCIDENTS[:, 1]}, zone=zone)
    rule = ts.choose_alert_rule(incidents, scores, max_false_pages_per_day=1, hold=[0, "5min"])
    alerts = ts.to_alerts(scores, rule["threshold"], hold=rule["hold"])
    assert isinstance(alerts, FRAMES[container.split()[0]])
    span = tuple(pd.DatetimeIndex(STAMPS[[0, -1]], tz=zone and "UTC"))
    assert ts.to_json(ts.score_alerts(incidents, alerts, span=span)) == ts.to_json(rule["report"])


@every_library
@pytest.mark.parametrize("level", [3, np.inf])
def test_a_long_table_equals_a_dict(library, level):
    incidents = {"start": INCIDENTS[:, 0], "end": INCIDENTS[:, 1], "host": ["a"] * 20}
    fleet = {"a": modest(), "b": noise(1)}
    rows = {"host": np.repeat([*fleet], N_ROWS), "time": np.tile(STAMPS, 2)}
    long = table(library, rows | {"x": np.concatenate([*fleet.values()])})
    assert_equal(*(ts.to_json(ts.alert_curve(incidents, x, by="host")) for x in (long, fleet)))
    report = ts.score_alerts(incidents, ts.to_alerts(long, level, by="host"), by="host")
    assert report["n_pages"] == sum(map(len, ts.to_alerts(fleet, level).values()))


@pytest.mark.parametrize(("name", "columns"), [("Host", None), ("instance", {"host": "instance"})])
def test_the_key_of_scores_is_found_as_that_of_a_log_is(name, columns):
    incidents = {"start": INCIDENTS[:, 0], "end": INCIDENTS[:, 1], "host": ["a"] * 20}
    scores = pd.DataFrame({name: "a", "x": modest()})
    curve = ts.alert_curve(incidents, scores, by="host", columns=columns)
    assert_array_equal(curve["recall"], ts.alert_curve(INCIDENTS, modest())["recall"])


def test_rows_that_a_clock_change_repeats_go_by_their_stamps():
    stamps = at([*range(10), 8, 9, *range(10, 20)])
    scores = pd.Series([0] * 8 + [1, 0, 1, 0] + [0] * 10, stamps)
    assert_array_equal(ts.to_alerts(scores, 1)["start"], at([8]))
    assert ts.alert_curve([tuple(at([8, 9]))], scores)["n_pages"][0] == 1


@cases(
    ("changes", "message"),
    {
        "nothing fits": ({"scores": pd.Series(1.0, STAMPS)}, "no rule"),
        "no time axis": ({"incidents": [(1, 2)], "scores": [0, 1, 0]}, "time axis"),
        "a fleet without by": ({"scores": {"a": noise(), "b": noise()}}, "by="),
        "epoch times": (
            {"scores": pd.DataFrame({"timestamp": [1, 2], "x": 0})},
            "'timestamp'.*epoch",
        ),
        "no scores": ({"scores": noise()[:0]}, "empty"),
        "a bare hold": ({"hold": [0, 5]}, "hold"),
        "no hold": ({"hold": []}, "hold"),
        "a negative budget": ({"max_false_pages_per_day": -1}, "max_false_pages_per_day"),
        "a percentage": ({"max_time_in_alarm": 5}, "max_time_in_alarm"),
    },
)
def test_refusals(changes, message):
    sound = {"incidents": INCIDENTS, "scores": modest(), "max_false_pages_per_day": 1}
    with pytest.raises((TypeError, ValueError), match=message):
        ts.choose_alert_rule(**sound | changes)


def test_each_marker_of_the_plot_is_a_rule_that_would_be_chosen():
    holds, ax = [0, "10min"], Figure().add_subplot()
    assert plot.alert_tradeoff(INCIDENTS, modest(), hold=holds, ax=ax) is ax
    for hold, line in zip(holds, ax.lines, strict=True):
        markers = line.get_xydata()[line.get_markevery()]
        assert len(markers)
        for budget, recall in markers:
            rule = ts.choose_alert_rule(
                INCIDENTS, modest(), max_false_pages_per_day=budget, hold=hold
            )
            assert pick(rule["report"], "false_pages_per_day", "recall") == close((budget, recall))


def test_the_plot_of_a_rule_that_catches_nothing_is_flat():
    ax = plot.alert_tradeoff(INCIDENTS, pd.Series(1.0, STAMPS), ax=Figure().add_subplot())
    assert not ax.lines[0].get_ydata().any()


def nab_series(nab, detector):
    with np.load(data_folder("nab") / "series.npz") as file:
        axes = np.split(file["timestamp_s"].astype("datetime64[s]"), file["offsets"][1:-1])
    pairs = zip(axes, nab[detector].items(), strict=True)
    return {name: pd.Series(scores, stamps) for stamps, (name, (_, scores)) in pairs}


def nab_windows():
    windows = json.loads((data_folder("nab") / "combined_windows.json").read_text())
    rows = [(name.removesuffix(".csv"), *pair) for name, own in windows.items() for pair in own]
    return pd.DataFrame(rows, columns=["series", "start", "end"])


def test_one_false_page_a_week_on_nab_is_not_spent_on_one_endless_alert(nab):
    name = "realKnownCause/machine_temperature_system_failure"
    scores, windows = nab_series(nab, "randomCutForest")[name], nab_windows()
    incidents = windows[windows["series"] == name]
    rule = ts.choose_alert_rule(incidents, scores, max_false_pages_per_day=1 / 7)
    assert rule["report"]["false_pages_per_day"] <= 1 / 7
    assert (scores >= rule["threshold"]).mean() < 0.05


def test_numenta_as_a_rule_catches_96_of_the_116_windows(nab, nab_scoreboard):
    threshold, _ = nab_scoreboard["numenta", "standard"]
    long = pd.concat(nab_series(nab, "numenta"), names=["series", "time"])
    alerts = ts.to_alerts(long, threshold, by="series", period="5min")
    report = ts.score_alerts(nab_windows(), alerts, by="series")
    assert pick(report, "n_caught", "n_incidents") == (96, 116)


def epoch_table():
    seconds = STAMPS.astype("M8[s]").astype(np.int64)
    return pd.DataFrame({"timestamp": np.asarray(seconds), "score": modest().to_numpy()})


@pytest.mark.parametrize(
    "arrange",
    [
        lambda rows: rows,
        lambda rows: rows.sample(frac=1, random_state=0),
        lambda rows: rows.astype(float).rename(columns={"timestamp": "Time"}),
        lambda rows: rows.set_index("timestamp"),
        lambda rows: rows.set_index("timestamp")["score"],
        lambda rows: rows.set_index("timestamp")["score"].to_xarray(),
        lambda rows: pl.from_pandas(rows),
        lambda rows: pl.from_pandas(rows).to_arrow(),
    ],
)
def test_unit_reads_the_times_of_scores(arrange):
    scores = arrange(epoch_table())
    assert_equal(ts.alert_curve(INCIDENTS, scores, unit="s"), ts.alert_curve(INCIDENTS, modest()))
    assert f1(ts.to_alerts(scores, 3, unit="s")) == f1(ts.to_alerts(modest(), 3))
    with pytest.raises(TypeError, match="pass unit='s'"):
        ts.to_alerts(scores, 3)


def test_unit_reads_the_times_of_a_fleet():
    incidents = pd.DataFrame(INCIDENTS, columns=["start", "end"]).assign(host="a")
    long = pd.concat([epoch_table().assign(host=host) for host in "ab"])
    options = {"by": "host", "max_false_pages_per_day": 1}
    expected = ts.choose_alert_rule(incidents, dict.fromkeys("ab", modest()), **options)
    for scores in long, long.set_index(["host", "timestamp"]), dict.fromkeys("ab", epoch_table()):
        rule = ts.choose_alert_rule(incidents, scores, unit="s", **options)
        assert rule["threshold"] == expected["threshold"]


def test_unit_does_not_take_row_numbers_for_times():
    with pytest.raises(TypeError, match="positions with timestamps"):
        ts.alert_curve(INCIDENTS, epoch_table()["score"].iloc[10:], unit="s")
