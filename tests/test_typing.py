"""What a user's editor shows: the types of results, and an example for every function."""

import inspect
import subprocess
import sys

import pytest

import tsadscore
from tsadscore import plot

from .robustness.arguments import PUBLIC

SCRIPT = """\
import numpy as np
from typing_extensions import assert_type

import tsadscore as ts
from tsadscore import esa_adb, telemetry, thresholds, tsb_ad

y, s = [0, 1, 1, 0], np.array([0.1, 0.9, 0.4, 0.2])
assert_type(ts.roc_auc(y, s), float)
assert_type(ts.roc_auc({"cpu": y}, {"cpu": s}), dict[str, float])
assert_type(ts.pointwise(y, s > 0.5)["tp"], int)
assert_type(ts.point_adjusted({"cpu": y}, {"cpu": y}, k=0.2)["cpu"]["f1"], float)
assert_type(ts.range_based(y, y, bias="front")["recall"], float)
assert_type(ts.evaluate(y, s, window=2)["vus_pr"], float)
pak = ts.metric("best_point_adjusted_f1", k=0.2)
assert_type(pak, ts.Metric)
mine: float = ts.evaluate(y, s, metrics={"mine": ts.roc_auc, "PA%K": pak, "v": "vus_pr"})["mine"]
mine = ts.evaluate(y, s, metrics={"mine": lambda labels, scores: 0.5})["mine"]
mine = ts.evaluate(y, s, metrics=["roc_auc", pak])[str(pak)]
assert_type(ts.evaluate({"a": y}, {"a": s}, threshold={"a": 0.5})["a"]["pointwise_f1"], float)
assert_type(ts.evaluate({"a": y}, {"a": s}, threshold=0.5, pooled=True)["pointwise_f1"], float)
assert_type(ts.chance(y, s, pak)["value"], float)
assert_type(ts.best_threshold(y, s, "point_adjusted", k=0.5)["threshold"], float)
assert_type(ts.curve(y, s)["recall"].size, int)
assert_type(ts.vus(y, s)["pr"], float)
assert_type(ts.chance(y, s, "roc_auc")["p_value"], float)
rule = thresholds.Quantile(0.9)
assert_type(rule.fit(s), float)
assert_type(thresholds.Validation(0.5, "point_adjusted", k=0.2).fit(s, y), float)
assert_type(ts.evaluate(y, s, threshold=rule, calibration=s)["threshold"], float)
assert_type(ts.evaluate({"a": y}, {"a": s}, threshold={"a": rule})["a"]["threshold"], float)
assert_type(ts.interval(y, s, pak)["n_events"], int)
assert_type(ts.interval({"a": y}, {"a": s}, "roc_auc")["a"]["low"], float)
assert_type(ts.difference(y, s, s, "pointwise_f1", threshold=(rule, 0.5))["p_value"], float)
assert_type(ts.difference({"a": y}, {"a": s}, {"a": s}, "roc_auc")["a"]["high"], float)
assert_type(ts.nab_score([y], [s])["score"], float)
assert_type(ts.recall(ts.to_events(y), ts.Events([(1, 2)])), float)
assert_type(ts.score_alerts([(1, 5)], [2], late=1)["n_caught"], int)
assert_type(ts.score_alerts([(1, 5)], ts.to_alerts(s, 0.5, hold=1))["time_in_alarm"], float)
assert_type(ts.alert_curve([(1, 2)], s)["false_pages_per_day"].size, int)
chosen = ts.choose_alert_rule([(1, 2)], s, max_false_pages_per_day=1, hold=[0, "10min"])
assert_type(chosen["report"]["n_repeat_pages"], int)
assert_type(ts.to_json(chosen), str)
assert_type(ts.leaderboard({"a": y}, {"d": {"a": s}}).to_markdown(), str)
board = ts.leaderboard({"a": y}, {"d": [{"a": s}]}, threshold={"d": rule}, checkpoint="run.jsonl")
assert_type(board.merge(ts.Leaderboard.load("a")).select(detectors=["d"]), ts.Leaderboard)
assert_type(ts.Leaderboard.from_frame(board.to_frame()).to_latex(by="dataset", spread="sd"), str)
assert_type(board.significance(pak)["baseline_p_values"]["d"], float)
assert_type(ts.UnfinishedError().board, ts.Leaderboard)
assert_type(esa_adb.score({}, {}, select={"Category": ["Anomaly"]})["event_f"], float)
assert_type(esa_adb.score({}, {}, subsystems={"power": ["a"]})["n_early"], int)
assert_type(ts.diagnosis([y], [s], share=1.5, variant="row")["hit_rate"], float)
assert_type(ts.change_point_score({"a": y}, {"a": y}, window=2)["n_missed"], int)
assert_type(telemetry.prf(y, y)["f1"], float)
assert_type(tsb_ad.get_metrics(s, y)["VUS-PR"], float)
"""
MISTAKES = {
    'print(ts.pointwise(y, y)["precission"])': "precission",
    'print(ts.evaluate(y, s)["auc_roc"])': "auc_roc",
    'print(ts.evaluate(y, s, threshold=0.5)["pointwise_f2"])': "pointwise_f2",
    'print(ts.evaluate({"a": y}, {"a": s})["a"]["vus_rock"])': "vus_rock",
    'print(ts.evaluate({"a": y}, {"a": s}, threshold=1, pooled=True)["f1"])': '"f1"',
    'print(ts.vus({"cpu": y}, {"cpu": s})["cpu"]["prc"])': "prc",
    'print(ts.interval(y, s, "roc_auc")["lower"])': "lower",
    'print(chosen["chance_recal"])': "chance_recal",
    'print(esa_adb.score({}, {})["event_f1"])': "event_f1",
    'ts.diagnosis([y], [s], variant="rows")': "rows",
    'ts.change_point_score(y, y, window=2, placement="left")': "left",
    'board.summary(average="macro")': "macro",
    'print(board.significance(pak)["untestd"])': "untestd",
    "thresholds.Sigma(sigmas=3)": "sigmas",
    "ts.vus(y, s, windw=3)": "No overload variant",
}


def test_mypy_finds_the_mistakes_in_a_script_and_nothing_else(tmp_path):
    pytest.importorskip("mypy")
    (tmp_path / "script.py").write_text(SCRIPT + "\n".join(MISTAKES))
    command = [sys.executable, "-m", "mypy", "--strict", "script.py"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    errors = [line for line in report.splitlines() if ": error: " in line]
    assert len(errors) == len(MISTAKES), report
    for error, complaint in zip(errors, MISTAKES.values(), strict=True):
        assert complaint in error


def test_every_public_function_has_an_example():
    public = PUBLIC | {f"plot.{name}": getattr(plot, name) for name in plot.__all__}
    public |= {"Leaderboard": tsadscore.Leaderboard, "Rule": tsadscore.thresholds.Rule}
    public |= {"UnfinishedError": tsadscore.UnfinishedError}
    assert not [
        name for name, value in public.items() if ">>>" not in (inspect.getdoc(value) or "")
    ]
