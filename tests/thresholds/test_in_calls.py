"""A rule as ``threshold=`` gives what its number gives, on the rows that it may be tested on."""

from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib.figure import Figure

import tsadscore as ts
from tsadscore import plot
from tsadscore.thresholds import PeaksOverThreshold, Quantile, Sigma, Validation

from ..compare.corpus import BASELINES, corpus, detect, detect_in_worker
from ..compare.test_running import process_pool
from ..support.helpers import cases, close

N, CUT = 1000, 300
LABELS = (np.arange(N) + 5) % 50 < 10  # one event lies across the cut
TIMES = pd.date_range("2024-05-01", periods=N, freq="min")
F1 = "pointwise_f1"
UNLABELLED = [Quantile(0.9), Sigma(1), PeaksOverThreshold(0.05, 0.8)]
every_unlabelled_rule = pytest.mark.parametrize("rule", UNLABELLED, ids=repr)


def noisy(seed, skill=2):
    return np.random.default_rng(seed).normal(size=N) + skill * LABELS


SCORES, TRAINING = noisy(0), noisy(1, 0)[:700]


def evaluate(y_true, scores, **options):
    metrics = [F1, "roc_auc", "vus_pr", "best_composite_f1", "event_wise_recall"]
    result = ts.evaluate(y_true, scores, metrics=metrics, window=5, **options)
    return [result[name] for name in metrics]


def difference(y_true, scores, threshold, calibration=None):
    trained = None if calibration is None else (calibration, calibration)
    return ts.difference(y_true, scores, scores, F1, threshold=threshold, calibration=trained)


def leaderboard(y_true, scores, threshold, calibration=None):
    trained = None if calibration is None else {"d": {"s": calibration}}
    options = {"metrics": [F1, "roc_auc"], "baseline": False, "calibration": trained}
    return ts.leaderboard({"s": y_true}, {"d": {"s": scores}}, threshold=threshold, **options).rows


def timeline(y_true, scores, **options):
    """The heights of the hits, of the false alarms and of the threshold."""
    lines = plot.timeline(y_true, scores, ax=Figure().add_subplot(), **options).lines[1:]
    return [[y for y in line.get_ydata() if not np.isnan(y)] for line in lines]


CALLS = {
    "evaluate": evaluate,
    "chance": partial(ts.chance, metric=F1, n_draws=5),
    "interval": partial(ts.interval, metric=F1),
    "difference": difference,
    "leaderboard": leaderboard,
    "timeline": timeline,
}


@cases("call", CALLS)
class TestEveryCall:
    @every_unlabelled_rule
    def test_a_rule_is_fitted_on_the_scores_or_on_calibration(self, call, rule):
        on = partial(call, LABELS, SCORES)
        assert on(threshold=rule) == on(threshold=rule.fit(SCORES))
        assert on(threshold=rule, calibration=TRAINING) == on(threshold=rule.fit(TRAINING))

    def test_validation_scores_only_the_later_rows(self, call):
        number = ts.best_threshold(LABELS[:CUT], SCORES[:CUT])["threshold"]
        expected = call(LABELS[CUT:], SCORES[CUT:], threshold=number)
        assert call(LABELS, SCORES, threshold=Validation()) == expected

    def test_later_rows_cannot_move_the_threshold(self, call):
        number = Validation().fit(SCORES, LABELS)
        labels = np.r_[LABELS[:CUT], ~LABELS[CUT:]]
        scores = np.r_[SCORES[:CUT], 3 * noisy(2)[CUT:]]
        expected = call(labels[CUT:], scores[CUT:], threshold=number)
        assert call(labels, scores, threshold=Validation()) == expected

    def test_the_first_rows_are_the_earliest(self, call):
        labels = pd.Series(LABELS, TIMES).sample(frac=1, random_state=0)
        scores = pd.Series(SCORES, TIMES).sample(frac=1, random_state=1)
        expected = call(LABELS, SCORES, threshold=Validation())
        assert call(labels, scores, threshold=Validation()) == expected

    @pytest.mark.parametrize("threshold", [0.5, Validation()], ids=repr)
    def test_calibration_that_would_go_unused_is_refused(self, call, threshold):
        with pytest.raises(ValueError, match="calibration"):
            call(LABELS, SCORES, threshold=threshold, calibration=TRAINING)

    def test_a_failed_fit_says_what_to_change(self, call):
        with pytest.raises(ValueError, match="Lower level"):
            call(LABELS, np.zeros(N), threshold=PeaksOverThreshold())

    def test_a_rule_that_was_not_called_is_refused(self, call):
        with pytest.raises(TypeError, match="threshold"):
            call(LABELS, SCORES, threshold=Sigma)


def test_evaluate_reports_the_threshold_of_a_rule_only():
    for rule in [*UNLABELLED, Validation()]:
        assert ts.evaluate(LABELS, SCORES, threshold=rule)["threshold"] == rule.fit(SCORES, LABELS)
    assert "threshold" not in ts.evaluate(LABELS, SCORES, threshold=1)
    with pytest.raises(ValueError, match="'threshold'"):
        ts.evaluate(LABELS, SCORES, metrics={"threshold": F1}, threshold=Sigma())


def test_a_function_sees_only_the_later_rows():
    metrics = {"rows": lambda labels, scores: len(labels), "first": lambda _, scores: scores[0]}
    result = ts.evaluate(LABELS, SCORES, metrics=metrics, threshold=Validation())
    assert (result["rows"], result["first"]) == (N - CUT, SCORES[CUT])


def test_difference_fits_each_detector_on_its_own_scores():
    other, rule = 10 * noisy(3, 1), Quantile(0.8)
    compare = partial(ts.difference, metric=F1)
    on = partial(compare, LABELS, SCORES, other)
    assert on(threshold=rule) == on(threshold=(rule.fit(SCORES), rule.fit(other)))
    assert on(threshold=rule, calibration=(TRAINING, 10 * TRAINING)) == on(
        threshold=(rule.fit(TRAINING), rule.fit(10 * TRAINING))
    )
    numbers = tuple(Validation().fit(scores, LABELS) for scores in (SCORES, other))
    expected = compare(LABELS[CUT:], SCORES[CUT:], other[CUT:], threshold=numbers)
    assert on(threshold=Validation()) == expected
    with pytest.raises(ValueError, match="same share"):
        on(threshold=(Validation(), 0.5))


def test_validation_puts_rows_in_time_order_whatever_the_metric():
    labels, scores = (pd.Series(x, TIMES).sample(frac=1, random_state=0) for x in (LABELS, SCORES))
    assert Validation().fit(scores, labels) == Validation().fit(SCORES, LABELS)
    for pooled in (False, True):
        on = partial(ts.evaluate, metrics=F1, threshold=Validation(), pooled=pooled)
        assert on(labels, scores) == on(LABELS, SCORES)
        with pytest.raises(ValueError, match="by="):
            on(pd.concat([labels] * 2), pd.concat([scores] * 2))


@pytest.mark.parametrize("rule", [Quantile(0.9), Sigma()], ids=repr)
@pytest.mark.parametrize("width", [np.float32, np.float64])
@pytest.mark.parametrize("trained_width", [np.float32, np.float64])
@pytest.mark.parametrize("value", [0, 0.5, float(np.float32(0.1)), -3])
def test_scores_that_equal_constant_calibration_raise_no_alarm(rule, width, trained_width, value):
    scores = np.where(LABELS, value + 1, value).astype(width)
    trained = np.full(50, value, trained_width)
    result = ts.evaluate(LABELS, scores, metrics=F1, threshold=rule, calibration=trained)
    assert result[F1] == 1
    assert np.array_equal(scores >= result["threshold"], LABELS)


@pytest.mark.parametrize("rule", [Quantile(0.9), Sigma()], ids=repr)
@pytest.mark.parametrize("value", [0.1, 0.7])  # float32 rounds one up and one down
@pytest.mark.parametrize("widths", [("f4", "f8"), ("f8", "f4")], ids=str)
def test_a_constant_that_float32_rounds_raises_no_alarm(rule, value, widths):
    scores, trained = (np.full(N, value, width) for width in widths)
    on = partial(ts.evaluate, LABELS, scores, metrics="pointwise_recall", threshold=rule)
    assert on(calibration=trained)["pointwise_recall"] == 0


HOSTS = {"web": SCORES, "db": 10 * noisy(4)}
TRAINED = {"db": 10 * TRAINING[::-1], "web": TRAINING}
TRUTHS = dict.fromkeys(HOSTS, LABELS)


def long_table(by_host, seed=0):
    parts = [
        pl.DataFrame({"host": host, "time": TIMES[: len(values)].to_numpy(), "value": values})
        for host, values in by_host.items()
    ]
    return pl.concat(parts).sample(fraction=1, shuffle=True, seed=seed)


SEVERAL = {
    "dicts": (TRUTHS, HOSTS, TRAINED, None),
    "one truth": (LABELS, HOSTS, TRAINED, None),
    "pandas": (*map(pd.DataFrame, (TRUTHS, HOSTS, TRAINED)), None),
    "polars": (*map(pl.DataFrame, (TRUTHS, HOSTS, TRAINED)), None),
    "long tables": (long_table(TRUTHS), long_table(HOSTS, 1), long_table(TRAINED), "host"),
    "long tables and a dict": (long_table(TRUTHS), long_table(HOSTS), TRAINED, "host"),
    "a column of keys": (
        np.tile(LABELS, 2),
        np.concatenate([*HOSTS.values()]),
        TRAINED,
        np.repeat([*HOSTS], N),
    ),
}


@cases("labels, scores, trained, by", SEVERAL)
class TestSeveralSeries:
    @cases(
        "call",
        {name: CALLS[name] for name in ("chance", "interval")}
        | {"evaluate": partial(ts.evaluate, metrics=F1)},
    )
    def test_each_has_its_own_threshold(self, call, labels, scores, trained, by):
        for rule in (Quantile(0.9), Validation()):
            expected = {key: call(LABELS, HOSTS[key], threshold=rule) for key in HOSTS}
            assert call(labels, scores, threshold=rule, by=by) == expected
        call = partial(call, threshold=Quantile(0.9))
        expected = {key: call(LABELS, HOSTS[key], calibration=TRAINED[key]) for key in HOSTS}
        assert call(labels, scores, calibration=trained, by=by) == expected

    def test_a_dict_may_mix_rules_and_numbers(self, labels, scores, trained, by):
        on = partial(ts.evaluate, labels, scores, metrics=F1, by=by)
        result = on(threshold={"web": Quantile(0.9), "db": 12}, calibration=trained)
        numbers = {"web": Quantile(0.9).fit(TRAINING), "db": 12}
        expected = on(threshold=numbers)
        assert result == {key: expected[key] | {"threshold": numbers[key]} for key in HOSTS}


class TestPooled:
    pool = staticmethod(partial(ts.evaluate, metrics=[F1, "event_wise_f1"], pooled=True))

    @cases("labels, scores, trained, by", {k: v for k, v in SEVERAL.items() if k != "one truth"})
    def test_counts_are_added_at_each_threshold(self, labels, scores, trained, by):
        rule = Quantile(0.9)
        numbers = {key: rule.fit(values) for key, values in TRAINED.items()}
        expected = self.pool(TRUTHS, HOSTS, threshold=numbers) | {"threshold": numbers}
        assert self.pool(labels, scores, threshold=rule, calibration=trained, by=by) == expected

        numbers = {key: Validation().fit(values, LABELS) for key, values in HOSTS.items()}
        later = [{key: x[CUT:] for key, x in part.items()} for part in (TRUTHS, HOSTS)]
        expected = self.pool(*later, threshold=numbers) | {"threshold": numbers}
        assert self.pool(labels, scores, threshold=Validation(), by=by) == expected

    def test_one_series_has_one_threshold(self):
        assert self.pool(LABELS, SCORES, threshold=Sigma())["threshold"] == Sigma().fit(SCORES)


@cases(
    "scores, trained, error, words",
    {
        "a key is missing": (HOSTS, {"web": TRAINING}, ValueError, "calibration.*'db'"),
        "one for several": (HOSTS, TRAINING, TypeError, "calibration.*keys"),
        "several for one": (SCORES, TRAINED, TypeError, "calibration.*one series"),
        "all NaN": (SCORES, [np.nan], ValueError, "finite"),
    },
)
def test_calibration_that_does_not_fit_is_refused(scores, trained, error, words):
    with pytest.raises(error, match=words):
        ts.evaluate(LABELS, scores, threshold=Sigma(), calibration=trained)


class TestLeaderboard:
    @staticmethod
    def baselines(labels, rule, **metrics):
        metrics = {"f1": F1, "recall": "pointwise_recall"} | metrics
        board = ts.leaderboard({0: labels}, {"d": {0: SCORES}}, metrics=metrics, threshold=rule)
        return {row["detector"]: row for row in board.rows if row["detector"] in BASELINES}

    def test_baselines_follow_the_rule(self):
        rows = self.baselines(LABELS, Quantile(0.9))
        assert rows["time ramp"]["f1"] == close(ts.pointwise(LABELS, np.arange(N) >= 900)["f1"])
        assert rows["uniform random"]["recall"] == close(0.1, 0.06)

    @pytest.mark.parametrize("rule", [*UNLABELLED, Validation()], ids=repr)
    def test_the_constant_baseline_raises_no_alarm(self, rule):
        assert self.baselines(LABELS, rule)["constant"]["recall"] == 0

    def test_baselines_are_scored_on_the_later_rows_too(self):
        rows = self.baselines(LABELS, Validation(), rows=lambda labels, _: len(labels))
        assert [row["rows"] for row in rows.values()] == [N - CUT] * len(BASELINES)
        ramp = ts.evaluate(LABELS, np.arange(N), metrics=F1, threshold=Validation())
        assert rows["time ramp"]["f1"] == ramp[F1]

    def test_later_labels_cannot_move_the_threshold_of_a_baseline(self):
        # Recall on nothing but anomalies is the share of the rows that are flagged.
        def flagged(later):
            rows = self.baselines(np.r_[LABELS[:CUT], later], Validation())
            return rows["uniform random"]["recall"] * later.sum()

        assert flagged(LABELS[CUT:]) + flagged(~LABELS[CUT:]) == close(flagged(np.ones(700)), 1e-9)

    def test_a_series_with_events_only_in_its_first_rows_has_no_recall(self):
        rows = self.baselines(LABELS & (np.arange(N) < CUT), Validation())
        assert np.isnan([row["recall"] for row in rows.values()]).all()

    def test_loaders_of_calibration_run_here_or_in_processes(self):
        def rows(load, **options):
            labels, scores = corpus(3, {"good": 2, "weak": 1}, load=load)
            trained = {"weak": partial(load, 0.1, length=90), "good": partial(load, 0, length=90)}
            options |= {"metrics": F1, "threshold": Sigma(1), "calibration": trained}
            return ts.leaderboard(labels, scores, **options).rows

        here, (labels, _) = rows(detect), corpus(3, {})
        found = {(row["detector"], row["series"]): row[F1] for row in here}
        for series, truth in labels.items():
            for name, skill, trained in [("good", 2, 0), ("weak", 1, 0.1)]:
                flags = detect(skill, series) >= Sigma(1).fit(detect(trained, series, 90))
                assert found[name, series] == ts.pointwise(truth, flags)["f1"]
        with process_pool() as executor:
            assert repr(rows(detect_in_worker, executor=executor)) == repr(here)

    def test_missing_calibration_is_named(self):
        on = partial(ts.leaderboard, TRUTHS, {"d": HOSTS}, metrics=F1, threshold=Sigma())
        with pytest.raises(ValueError, match="calibration"):
            on(calibration={"other": TRAINED})
        assert len(on(calibration={"d": {"web": TRAINING}}, errors="record").errors) == 1

    def test_a_missing_series_of_calibration_is_no_reason_to_fit_on_the_scores(self):
        on = partial(ts.leaderboard, TRUTHS, {"d": HOSTS}, metrics=F1, threshold=Sigma())
        with pytest.raises((TypeError, ValueError), match="calibration"):
            on(calibration={"d": {"web": TRAINING, "db": None}})


def test_the_timeline_greys_out_the_validation_part():
    ax = plot.timeline(LABELS, SCORES, threshold=Validation(), ax=Figure().add_subplot())
    assert "validation" in [text.get_text() for text in ax.get_legend().get_texts()]
    events = [path.vertices[:, 0].min() for shade in ax.collections for path in shade.get_paths()]
    assert min(events) == close(CUT, 0.5)


def test_the_timeline_draws_a_validation_part_that_ends_in_its_last_pixel():
    labels, scores = np.tile(LABELS, 100), np.tile(SCORES, 100)
    assert timeline(labels, scores, threshold=Validation(0.99999))
