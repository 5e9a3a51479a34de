"""Every public callable, classified by what it reads."""

import inspect
from functools import cache, wraps

import numpy as np
from matplotlib.figure import Figure

import tsadscore as ts
from tsadscore import esa_adb, plot, telemetry, thresholds, tsb_ad

ROLES = {
    **dict.fromkeys(["y_true", "truth", "labels", "window_flags"], "labels"),
    **dict.fromkeys(["scores", "score", "values", "window_scores", "data"], "scores"),
    **dict.fromkeys(["scores_a", "scores_b"], "scores"),
    **dict.fromkeys(["y_pred", "pred"], "flags"),
}
TRUTHS = ("labels", "one event")


class Call:
    """A public function with its options. ``roles`` says what each of its series holds."""

    def __init__(self, function, *, through=None, roles=None, **options):
        self.function, self.options, self.target = function, options, through or function
        self.roles = {
            name: ROLES[name]
            for name, parameter in inspect.signature(self.target).parameters.items()
            if name in ROLES and parameter.default is parameter.empty
        } | (roles or {})

    def __call__(self, series, **options):
        """The result on ``series``, a dict by role."""
        arguments = {name: series[role] for name, role in self.roles.items()}
        return self.target(**arguments, **self.options, **options)

    def __repr__(self):
        options = ", ".join(f"{name}={value!r}" for name, value in self.options.items())
        return f"{self.function.__name__}({', '.join(self.roles)}; {options})"


@cache
def _axes():
    return Figure().add_subplot()


def figure(function):
    """The heights of the lines that a plot draws. New axes would take most of the time."""

    def heights(y_true, scores):
        ax = _axes()
        for artist in [*ax.lines, *ax.collections]:
            artist.remove()
        return [
            np.asarray(line.get_ydata(), float) for line in function(y_true, scores, ax=ax).lines
        ]

    return Call(function, through=heights)


def as_float32(threshold):
    """Rounded up, which is what a rule gives in the containers that hold float32."""
    nearest = np.float32(threshold)
    return float(
        np.nextafter(nearest, np.float32(np.inf)) if float(nearest) < threshold else nearest
    )


def fit(rule, **options):
    fitted = wraps(rule.fit)(lambda **series: as_float32(rule.fit(**series)))
    return Call(type(rule), through=fitted, **options)


def evaluate_with(rule):
    def rounded(result):
        if "threshold" in result:
            return result | {"threshold": as_float32(result["threshold"])}
        return {key: rounded(part) for key, part in result.items()}

    evaluate = wraps(ts.evaluate)(lambda **arguments: rounded(ts.evaluate(**arguments)))
    return Call(ts.evaluate, through=evaluate, metrics="pointwise_f1", threshold=rule)


def board_of_one(y_true, scores):
    options = {"metrics": ["roc_auc", "vus_pr"], "window": 2, "baseline": False, "threads": 1}
    return ts.leaderboard({"series": y_true}, {"detector": {"series": scores}}, **options).rows


ORDER_FREE_METRICS = [
    Call(ts.roc_auc),
    Call(ts.average_precision),
    Call(ts.precision_at_k),
    Call(ts.pointwise),
    Call(ts.precision),
    Call(ts.recall),
    Call(ts.f1_score),
    Call(ts.iou),
    Call(ts.best_threshold),
    Call(ts.curve),
    Call(ts.evaluate, metrics=["roc_auc", "average_precision", "best_pointwise_f1", "n_unscored"]),
    evaluate_with(thresholds.Quantile(0.5)),
    Call(telemetry.prf),
    Call(telemetry.pr_auc),
    Call(telemetry.false_alarm_rate_at_recall),
]
ORDERED_METRICS = [
    Call(ts.evaluate, window=2),
    Call(ts.evaluate, metrics=["roc_auc", "composite_f1"], threshold=0.5),
    evaluate_with(thresholds.Validation(0.7)),
    Call(ts.vus, window=2),
    Call(ts.range_auc, window=2),
    Call(ts.pate, early=2, late=2),
    Call(ts.pate_f1, early=2, late=2),
    Call(ts.point_adjusted_area),
    Call(ts.nab_score),
    Call(ts.ucr_score, roles={"y_true": "one event"}, tolerance=1),
    Call(ts.point_adjusted),
    Call(ts.balanced_point_adjusted, width=2),
    Call(ts.composite),
    Call(ts.segment_wise),
    Call(ts.event_wise),
    Call(ts.range_based),
    Call(ts.affiliation),
    Call(ts.etapr),
    Call(ts.best_threshold, protocol="point_adjusted"),
    Call(ts.curve, protocol="composite"),
    Call(ts.detection_delays),
    Call(ts.detection_delay),
    Call(ts.chance, metric="vus_pr", window=2, n_draws=3),
    Call(ts.interval, metric="roc_auc", level=0.5),
    Call(ts.difference, metric="pointwise_f1", threshold=(0.25, 0.5), level=0.5),
    Call(telemetry.point_adjust),
    Call(telemetry.point_adjusted_f1),
    Call(telemetry.best_point_adjusted_f1),
    Call(tsb_ad.get_metrics, slidingWindow=2, thre=5),
    Call(tsb_ad.get_metrics, roles={"pred": "flags"}, slidingWindow=2, thre=5),
]
METRICS = ORDER_FREE_METRICS + ORDERED_METRICS
CURVE_FIGURES = [figure(plot.roc), figure(plot.precision_recall)]
FIGURES = [*CURVE_FIGURES, figure(plot.timeline)]
BOARD = Call(ts.leaderboard, through=board_of_one)
ORDER_FREE = ORDER_FREE_METRICS + CURVE_FIGURES

GROUPED_ONE_SERIES = [Call(ts.random_guess), Call(ts.estimate_window), Call(ts.to_events)]
WINDOWS = {"n_points": 400, "window_size": 3, "step": 2}
ONE_SERIES = [
    *GROUPED_ONE_SERIES,
    Call(ts.from_windows, **WINDOWS),
    Call(ts.split_train_test),
    fit(thresholds.Quantile(0.7)),
    fit(thresholds.Sigma()),
    fit(thresholds.PeaksOverThreshold(level=0.5)),
    fit(thresholds.Validation(), roles={"y_true": "labels"}),
    Call(telemetry.windows_to_points, **WINDOWS),
    Call(telemetry.windows_to_point_scores, **WINDOWS),
]
AGGREGATORS = [ts.OrAggregator, ts.AndAggregator, ts.VoteAggregator, ts.ScoreAggregator]
GROUPED_EVENTS = [ts.to_labels, ts.score_alerts, ts.to_alerts, ts.alert_curve, ts.choose_alert_rule]
# These count time and not rows, or read many channels at once, so each has tests of its own.
OWN_LAYOUT = [esa_adb.score, ts.diagnosis, ts.change_point_score]
READ_NO_SERIES = [
    *(ts.Events, ts.expand_events, telemetry.evaluate_sequences, telemetry.sequence_prf),
    *(ts.f_beta, ts.metric, ts.Metric, ts.Leaderboard, thresholds.Rule, plot.critical_difference),
    *(plot.pairwise, ts.to_json),
]

TAKE_BY = {call.function for call in METRICS + GROUPED_ONE_SERIES} | {*GROUPED_EVENTS}
TAKE_BY.add(ts.change_point_score)
CLASSIFIED = {
    *(call.function for call in [*METRICS, *FIGURES, BOARD, *ONE_SERIES]),
    *(*AGGREGATORS, *GROUPED_EVENTS, *READ_NO_SERIES, ts.UnfinishedError, plot.alert_tradeoff),
    *OWN_LAYOUT,
}
