"""For each name in ``METRICS``: the function that it stands for, and a spread of its options."""

import inspect
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import tsadscore as ts
from tsadscore import tsb_ad

from . import naive


class Own(NamedTuple):
    function: Callable
    key: str | None  # of the function's result, if that is a dict
    spread: list[dict]
    protocol: str | None = None  # that `best_threshold` searches


def false_alarm_rate(y_true, y_pred):
    return naive.ratio(naive.count(y_pred & ~y_true), naive.count(~y_true))


def n_unscored(y_true, scores):
    return naive.count(np.isnan(scores))


PROTOCOL_SPREADS = {name: [] for name in naive.PROTOCOLS} | {
    "point_adjusted": [
        *({"k": 0.2}, {"k": 1}, {"delay": 0}, {"k": 0.5, "delay": 3}),
        *({"weight": "event"}, {"weight": "sqrt", "delay": 2}, {"weight": "log"}),
    ],
    "balanced_point_adjusted": [{"width": 1}, {"width": 6}],
    "range_based": [
        {"alpha": 0.2, "cardinality": "reciprocal"},
        {"bias": "front"},
        {"bias": "middle", "precision_bias": "back"},
    ],
    "etapr": [{"theta_p": 0.9}, {"theta_p": 0.1, "theta_r": 0.6}],
}
PATE = [{"early": 3, "late": 9}, {"late": 20, "splits": 3, "include_zero": False}]
_SEARCH = [{"beta": 0.5}, {"n_thresholds": 7}, {"beta": 2, "n_thresholds": 30}]
_UNSCORED = [{"unscored": "drop"}, {"unscored": "last"}]
_BUFFER = [
    *({"window": 0}, {"window": 100}, {"n_thresholds": 9}),
    *({"variant": "original"}, {"variant": "timeeval", "window": 11}),
]
_TSB_AD = [{"slidingWindow": 100}, {"thre": 12}, {"slidingWindow": 3, "thre": 40}]
# Their thresholds are evenly spaced values, not ranks.
ON_A_LINEAR_GRID = [
    f"tsb_ad.{key}" for key in ("PA-F1", "Event-based-F1", "R-based-F1", "Affiliation-F")
]

OWN = {
    "roc_auc": Own(
        ts.roc_auc, None, [*_UNSCORED, {"max_fpr": 0.1}, {"max_fpr": 0.6, "unscored": "last"}]
    ),
    "average_precision": Own(ts.average_precision, None, _UNSCORED),
    "precision_at_k": Own(ts.precision_at_k, None, [*_UNSCORED, {"k": 5}, {"k": 10_000}]),
    "point_adjusted_area": Own(ts.point_adjusted_area, None, []),
    "pate": Own(ts.pate, None, [*PATE, {"n_thresholds": 20}]),
    "pate_f1": Own(ts.pate_f1, None, PATE),
    "false_alarm_rate": Own(false_alarm_rate, None, []),
    "n_unscored": Own(n_unscored, None, []),
    **{
        f"{function.__name__}_{key}": Own(function, key, _BUFFER)
        for function in (ts.vus, ts.range_auc)
        for key in ("roc", "pr")
    },
    **{
        f"{name}_{rate}": Own(getattr(ts, name), rate, spread)
        for name, spread in PROTOCOL_SPREADS.items()
        for rate in ("precision", "recall", "f1")
    },
    **{
        f"best_{name}_f1": Own(ts.best_threshold, "f_beta", PROTOCOL_SPREADS[name] + _SEARCH, name)
        for name in naive.EXACT_SWEEPS
    },
    **{
        f"tsb_ad.{key}": Own(tsb_ad.get_metrics, key, _TSB_AD if "VUS" in key else [])
        for key in ts.results.TsbAdMetrics.__annotations__
    },
}


def keywords(name):
    """The options in the signatures of a metric's own functions, with their defaults."""
    own = OWN[name]
    if name.startswith("tsb_ad.") and "VUS" not in name:  # the options are those of VUS alone
        return {}
    functions = [own.function, *([getattr(ts, own.protocol)] if own.protocol else [])]
    return {
        keyword: parameter.default
        for function in functions
        for keyword, parameter in inspect.signature(function).parameters.items()
        if parameter.default is not parameter.empty
        and keyword not in ("by", "sample_weight", "pred", "version", "protocol")
    }


def own_value(name, truth, scores, threshold, call_window, /, **options):
    """``call_window`` is that of `evaluate`, which gives way to the metric's own."""
    function, key, _, protocol = OWN[name]
    parameters = inspect.signature(function).parameters
    options = dict.fromkeys(parameters.keys() & {"window", "slidingWindow"}, call_window) | options
    if function is tsb_ad.get_metrics:
        result = function(scores, truth, **options)
    elif "y_pred" in parameters:
        result = function(np.asarray(truth, bool), np.asarray(scores) >= threshold, **options)
    else:
        result = function(truth, scores, *([protocol] if protocol else []), **options)
    return result if key is None else result[key]
