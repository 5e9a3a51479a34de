"""The report, the curve and the choice against brute force, on small random cases."""

from math import inf, nan
from random import Random

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal, assert_equal

import tsadscore as ts

from ..support import naive_alerts as naive
from ..support.helpers import close, pick
from ..support.timed import at

PERIOD = 2


def draws(count):
    return map(Random, range(count))


def random_rows(rng, keys, lengths, most):
    starts = [rng.randrange(70) for _ in range(rng.randint(0, most))]
    rows = [(start, rng.choice(lengths), rng.choice(keys)) for start in starts]
    return [(start, None if n is None else start + n, key) for start, n, key in rows]


def columns(rows, names=("start", "end", "host")):
    return {name: [row[place] for row in rows] for place, name in enumerate(names)}


class Case:
    """Incidents that may overlap, and options. Only the latest of a key may be open."""

    def __init__(self, rng):
        self.by = rng.choice([None, "host"])
        self.keys = "abc" if self.by else "a"
        rows = random_rows(rng, self.keys[:2], [0, 1, 3, 6, 12, 25, None], 6)
        latest = {key: start for start, _, key in sorted(rows, key=lambda row: row[0])}
        self.incidents = [row for row in rows if row[1] is not None or row[0] == latest[row[2]]]
        self.is_weighted = rng.random() < 0.5
        self.weights = [rng.choice([0, 1, 2, 5]) if self.is_weighted else 1 for _ in self.incidents]
        self.margins = {name: rng.choice([0, 0, 1, 4, 9]) for name in ("early", "late", "group")}
        self.is_keyed = bool(self.by) and rng.random() < 0.5
        self.exclude = random_rows(rng, self.keys if self.is_keyed else [None], [1, 4, 9], 2)

    def arguments(self, time=int, length=int):
        def table(rows, *names):
            timed = [(time(a), None if b is None else time(b), key) for a, b, key in rows]
            return columns(timed, ("start", "end", *names))

        return {
            "incidents": table(self.incidents, "host") | {"severity": self.weights},
            "exclude": table(self.exclude, *["host"] * self.is_keyed),
            "weight": "severity" if self.is_weighted else None,
            "by": self.by,
            **{name: length(margin) for name, margin in self.margins.items()},
        }

    def expected(self, alerts, span, key=None):
        rows = [row for row, own in enumerate(self.incidents) if key in (None, own[2])]
        return naive.score_alerts(
            [self.incidents[row] for row in rows],
            [alert for alert in alerts if key in (None, alert[2])],
            span=span,
            exclude=self.exclude,
            weights=[self.weights[row] for row in rows],
            **self.margins,
        )

    def random_alerts(self, rng):
        return random_rows(rng, self.keys, [0, 0, 0, 1, 3, 6, 30, None], 10)

    def random_fleet(self, rng):
        """Few distinct scores, on axes with repeats, late rows and gaps."""

        def series():
            steps = rng.choices(
                [PERIOD, 0, 1, 3, 10, 11], [14, 1, 1, 1, 1, 1], k=rng.randint(1, 30)
            )
            scores = rng.choices([0, 1, 2, 3, 4, inf, nan], [5, 4, 3, 3, 2, 1, 1], k=len(steps))
            # A series whose stamps mostly repeat is refused, as several stacked ones.
            steps = [step or int(row % 3 != 2) for row, step in enumerate(steps)]
            return np.cumsum(steps).tolist(), [*map(float, scores)]

        return {key: series() for key in self.keys}

    def scores(self, fleet):
        rows = [(*row, key) for key, own in fleet.items() for row in zip(*own, strict=True)]
        table = pd.DataFrame(sorted(rows, key=lambda row: row[0]), columns=["time", "x", "host"])
        table["time"] = second(table["time"])
        return table if self.by else table.drop(columns="host")


def second(ticks):
    return at(ticks, step=10**9)


def seconds(count):
    return np.timedelta64(count, "s")


def in_seconds(figures):
    """A report's figures with its delays as numbers."""

    def plain(key, value):
        if isinstance(value, np.timedelta64):
            return value / seconds(1)
        return value.total_seconds() if key.endswith("delay") else value

    return {key: plain(key, value) for key, value in figures.items() if not isinstance(value, dict)}


def test_the_report_equals_the_definition():
    for rng in draws(600):
        case = Case(rng)
        alerts = case.random_alerts(rng)
        span = rng.choice([None, (rng.randrange(30), rng.randrange(30, 90))])
        report = ts.score_alerts(alerts=columns(alerts), span=span, **case.arguments())
        span = span or naive.span_of(case.incidents + alerts)
        figures, outcomes, pages = case.expected(alerts, span)
        assert {key: report[key] for key in figures} == close(figures)

        found, paged = pick(report, "incidents", "pages")
        places = [*zip(paged["start"], paged.get("host", "a" * len(pages)), strict=True)]
        firsts = [None if page is None else places[page] for page in found["page"]]
        assert_equal(
            [*zip(found["delay"], found["lead"], firsts, strict=True)], [*outcomes.values()]
        )
        assert_array_equal(found["row"], [*outcomes])
        assert_array_equal(found["caught"], [page is not None for page in firsts])
        assert [*paged["start"]] == [page[0] for page in pages]
        rows = zip(*pick(paged, "start", "n_alerts", "false", "repeat"), strict=True)
        assert sorted(rows) == sorted(pages)

        for place, key in enumerate(report["groups"]["host"] if case.by else ()):
            own, _, _ = case.expected(alerts, span, key)
            assert {name: report["groups"][name][place] for name in own} == close(own)


def test_repeating_an_alert_changes_no_figure_but_the_count_of_alerts():
    for rng in draws(200):
        case = Case(rng)
        alerts = case.random_alerts(rng)
        again = alerts + rng.choices(alerts, k=2 * len(alerts))
        once, often = (
            ts.score_alerts(alerts=columns(x), **case.arguments()) for x in (alerts, again)
        )
        for key in ("incidents", "pages", "groups"):
            once.pop(key, None), often.pop(key, None)
        assert dict(often) == close(dict(once))


def test_to_alerts_equals_the_definition():
    for rng in draws(150):
        case = Case(rng)
        fleet, level, hold = case.random_fleet(rng), rng.randrange(5), rng.choice([0, 1, 2, 5, 12])
        options = {"hold": seconds(hold), "by": case.by, "period": seconds(PERIOD)}
        found = ts.to_alerts(case.scores(fleet), level, **options)
        expected = [
            (second(start), second(end + 1) - 1, key)
            for key, own in fleet.items()
            for start, end in naive.to_alerts(*own, level, hold, PERIOD)
        ]
        starts, ends = found["start"].to_numpy(), found["end"].to_numpy()
        keys = found.get("host", "a" * len(found))
        assert sorted(zip(starts, ends, keys, strict=True)) == sorted(expected)


def reports_by_threshold(case, fleet, hold):
    scores, options = case.scores(fleet), case.arguments(second, seconds)
    span = scores["time"].min(), scores["time"].max()
    for level in naive.thresholds(fleet):
        alerts = ts.to_alerts(scores, level, hold=seconds(hold), by=case.by, period=seconds(PERIOD))
        yield level, in_seconds(ts.score_alerts(alerts=alerts, span=span, **options))


def test_each_point_of_the_curve_is_the_report_of_its_rule():
    for rng in draws(100):
        case = Case(rng)
        fleet, hold = case.random_fleet(rng), rng.choice([0, 0, 1, 2, 5])
        options = case.arguments(second, seconds) | {"period": seconds(PERIOD)}
        curve = ts.alert_curve(scores=case.scores(fleet), hold=seconds(hold), **options)
        assert_array_equal(curve["threshold"], naive.thresholds(fleet))
        assert (curve["time_in_alarm_while_scored"] >= curve["time_in_alarm"]).all()
        for place, (_, report) in enumerate(reports_by_threshold(case, fleet, hold)):
            point = in_seconds({key: curve[key][place] for key in report})
            assert point == close(report, 2e-6)  # a timedelta holds microseconds


def test_the_curve_on_positions_equals_the_definition():
    for rng in draws(300):
        case, hold = Case(rng), rng.choice([0, 0, 1, 3])
        fleet = {key: (range(100), rng.choices([0, 1, 2, 3, nan], k=100)) for key in case.keys}
        scores = {key: own for key, (_, own) in fleet.items()} if case.by else fleet["a"][1]
        curve = ts.alert_curve(scores=scores, hold=hold, **case.arguments())
        for place, level in enumerate(naive.thresholds(fleet)):
            fired = {key: naive.to_alerts(*own, level, hold, 1) for key, own in fleet.items()}
            alerts = [(*alert, key) for key, own in fired.items() for alert in own]
            figures, _, _ = case.expected(alerts, (0, 99))
            assert {key: curve[key][place] for key in figures} == close(figures)


def test_the_chosen_rule_is_the_best_within_the_limits():
    n_chosen = 0
    for rng in draws(60):
        case = Case(rng)
        fleet, budget, share = case.random_fleet(rng), rng.choice([0, 3e3, inf]), rng.random()
        options = case.arguments(second, seconds) | {"period": seconds(PERIOD)}
        options["scores"] = case.scores(fleet)
        fit = {}
        for hold in (0, 3):
            busy = ts.alert_curve(hold=seconds(hold), **options)["time_in_alarm_while_scored"]
            for (level, at_level), x in zip(
                reports_by_threshold(case, fleet, hold), busy, strict=True
            ):
                if (
                    at_level["false_pages_per_day"] <= budget
                    and x <= share
                    and at_level["recall"] > 0
                ):
                    fit[level, hold] = at_level

        def merit(rule, fit=fit):
            recall, n_false, delay = pick(fit[rule], "recall", "n_false_pages", "mean_delay")
            return recall, -n_false, -delay

        options |= {"max_false_pages_per_day": budget, "max_time_in_alarm": share}
        options["hold"] = [seconds(3), seconds(0)]
        if not fit:
            with pytest.raises(ValueError, match="no rule"):
                ts.choose_alert_rule(**options)
            continue
        chosen = ts.choose_alert_rule(**options)
        best = max(fit, key=merit)  # the first of equals: the shorter hold, the higher threshold
        assert pick(chosen, "threshold", "hold") == (best[0], seconds(best[1]))
        assert in_seconds(chosen["report"]) == close(fit[best])
        n_chosen += 1
    assert n_chosen >= 15
