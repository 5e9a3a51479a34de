"""Logs that could earn credit without telling anyone anything, and what an engineer is told."""

import json
import pickle
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import tsadscore as ts

from ..support.helpers import cases, close, pick
from ..support.timed import at

INCIDENT = [("2024-03-04 10:00", "2024-03-04 11:00")]
DAY = 1_440


def test_an_alert_that_lasts_all_year_is_one_false_page():
    report = ts.score_alerts(INCIDENT, [("2024-01-01 00:00", "2024-12-31 23:59")])
    assert pick(report, "n_caught", "n_false_pages", "f1", "time_in_alarm") == (0, 1, 0, 1)


@pytest.mark.parametrize("end", ["2024-03-04T10:30:00Z", "", None, "0001-01-01T00:00:00Z"])
def test_an_alert_that_fires_into_an_incident_catches_it(end):
    incidents = [("2024-03-04T10:00:00Z", "2024-03-04T11:00:00Z")]
    report = ts.score_alerts(incidents, {"start": ["2024-03-04T09:58:00Z"], "end": [end]})
    assert pick(report, "n_caught", "max_delay") == (1, timedelta(0))
    assert report["incidents"]["lead"][0] == np.timedelta64(2, "m")


def test_a_stale_page_is_not_saved_by_a_later_alert_in_its_group():
    report = ts.score_alerts(INCIDENT, ["2024-03-04 06:30", "2024-03-04 10:05"], group="4h")
    assert pick(report, "n_caught", "n_pages", "n_false_pages") == (0, 1, 1)


def test_a_storm_counts_once():
    report = ts.score_alerts(INCIDENT, at([*range(601, 651), *range(5)]))
    assert pick(report, "precision", "n_repeat_pages") == close((1 / 6, 49))


def test_a_forgotten_end_excuses_nothing():
    starts = np.arange(6) * DAY + 600
    incidents = {"start": at(starts), "end": [*at(starts + 60).astype(str)]}
    junk = at(4 * DAY + 700 + np.arange(97))
    incidents["end"][4] = ""
    with pytest.raises(ValueError, match=r"row 4.*9999"):
        ts.score_alerts(incidents, junk)
    incidents["end"][4] = "9999-12-31"
    assert ts.score_alerts(incidents, junk)["n_open"] == 1


@pytest.mark.parametrize("column", [{"firing": [0, 0]}, {"score": [0.1, 0.9]}])
def test_a_series_is_not_a_log(column):
    with pytest.raises(TypeError, match=r"to_alerts.*columns="):
        ts.score_alerts(INCIDENT, pd.DataFrame({"timestamp": at([607, 608]), **column}))


def test_a_log_may_have_a_column_of_bools():
    incidents = {"service": ["db"], "start": at([600]), "end": at([660])}
    alerts = {"service": ["db", "db"], "start": at([5, 607]), "alert_acked": [False, True]}
    for by in (None, "service"):
        assert ts.score_alerts(incidents, pd.DataFrame(alerts), by=by)["precision"] == 0.5


def test_json_holds_every_page():
    report = json.loads(ts.to_json(ts.score_alerts(INCIDENT, at(range(2_000)))))
    assert_array_equal(np.array(report["pages"]["start"], "M8[ns]"), at(range(2_000)))


def test_false_pages_a_day_are_over_the_time_observed():
    def rate(**options):
        span = tuple(at([0, 4 * DAY]))
        alerts = at([5, DAY + 5, 2 * DAY + 5, 9 * DAY])
        return ts.score_alerts(INCIDENT, alerts, span=span, **options)["false_pages_per_day"]

    assert rate() == close(3 / 4, 1e-9)
    assert rate(exclude=[tuple(at([DAY + 1, 2 * DAY + 1]))]) == close(2 / 3, 1e-9)
    assert np.isnan(ts.score_alerts([(1, 2)], [5])["false_pages_per_day"])


@pytest.mark.parametrize("key", ["mean_delay", "median_delay", "max_delay"])
def test_a_silent_rule_fails_a_gate_on_its_delay(key):
    delay, limit = ts.score_alerts(INCIDENT, [])[key], timedelta(minutes=10)
    assert not any([delay <= limit, delay < limit, limit >= delay, limit > delay])


def test_the_report_is_a_dict_that_prints_as_a_few_lines():
    report = ts.score_alerts(INCIDENT, at([607, 608, 5]), span=tuple(at([0, DAY])))
    assert isinstance(report, dict)
    assert str(report) == str(pickle.loads(pickle.dumps(report)))
    assert len(str(report).splitlines()) < 8
    for words in ("1 of 1 incidents", "1 useful, 1 repeated, 1 false (1 a day)", "0:07:00"):
        assert words in str(report)
    assert "nothing was caught" in str(ts.score_alerts([], []))


def test_several_keys_and_the_callers_columns():
    keys = {"region": ["eu", "us"], "job": ["db", "db"]}
    incidents = {"start": at([600, 600]), "end": at([660, 660]), "page": ["x", "y"], **keys}
    alerts = {"start": at([5, 607]), **keys}
    report = ts.score_alerts(incidents, alerts, by=["region", "job"])
    assert pick(report["incidents"], "page", "page_") == ([None, 1], ["x", "y"])
    assert report["groups"]["region"] == ["eu", "us"]
    assert_array_equal(report["groups"]["recall"], [0, 1])


@cases(
    ("options", "message"),
    {
        "a backward span": ({"span": tuple(at([5, 0]))}, "span"),
        "a span of one time": ({"span": at(0)}, "span"),
        "endless maintenance": ({"exclude": [(at(0), None)]}, "exclude"),
        "maintenance as instants": ({"exclude": at([0, 5])}, "exclude"),
        "no such weight": ({"weight": "cost"}, "cost"),
        "a weight in words": ({"weight": "priority"}, "priority"),
        "a negative weight": ({"weight": "debt"}, "debt"),
    },
)
def test_refusals(options, message):
    incidents = {"start": at([600]), "end": at([660]), "priority": ["P1"], "debt": [-1]}
    with pytest.raises((TypeError, ValueError), match=message):
        ts.score_alerts(incidents, at([607]), **options)
