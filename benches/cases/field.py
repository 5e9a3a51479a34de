"""The metrics that papers report, beside the packages they use. Every name ends in "field"."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import prts
import sklearn.metrics
from sklearn.exceptions import UndefinedMetricWarning
from tadpak.pak import pak
from tsadmetrics.metrics.tem import dpm, tpdm
from TSB_AD.evaluation.affiliation.metrics import pr_from_events
from TSB_AD.evaluation.basic_metrics import basic_metricor, generate_curve
from TSB_AD.evaluation.metrics import get_metrics
from TSB_AD.utils.slidingWindows import find_length_rank

import tsadscore

from ..case import Call, Case, Inputs, Peer, Target, on_corpus, same
from ..growth import growth_case, same_shape
from ..inputs import (
    Array,
    labels_and_alarms,
    labels_and_scores,
    nab_sample,
    periodic_values,
)

# TSB-AD's highest threshold flags nothing, and the warning would break up the table.
warnings.filterwarnings("ignore", category=UndefinedMetricWarning)

LABEL_DTYPE = np.int64  # TSB-AD misreads the runs of bool labels
WINDOW = 100
GRID = 250
K_PERCENT = 20  # tadpak's default
DELAY = 10
PROTOCOLS = [name[5:-3] for name in tsadscore.METRICS if name.startswith("best_")]

SCORES = partial(labels_and_scores, "20k", label_dtype=LABEL_DTYPE)
ALARMS = partial(labels_and_alarms, "20k", dtype=LABEL_DTYPE)


def _few_scores() -> Inputs:
    """TSB-AD has to confirm each input, and takes seconds over one."""
    return SCORES()[:3]


def _truth_first(call: Call) -> Call:
    return lambda labels, scores, **options: call(scores, labels, **options)


OUR_TABLE, THEIR_TABLE = map(_truth_first, (tsadscore.tsb_ad.get_metrics, get_metrics))


def _tsb_ad_vus(labels: Array, scores: Array, window: int = WINDOW) -> dict[str, float]:
    *_, roc, pr = generate_curve(labels, scores, window, thre=GRID)
    return {"roc": roc, "pr": pr}


def _tsb_ad_affiliation(labels: Array, alarms: Array) -> dict[str, float]:
    # NumPy finds the runs, because the peer's own conversion is a slow Python loop.
    def runs(flags: Array) -> list[tuple[int, int]]:
        edges = np.flatnonzero(np.diff(flags != 0, prepend=False, append=False)).tolist()
        return list(zip(edges[0::2], edges[1::2], strict=True))

    rates = pr_from_events(runs(alarms), runs(labels), (0, labels.size))
    return {"precision": rates["Affiliation_Precision"], "recall": rates["Affiliation_Recall"]}


def _prts(labels: Array, alarms: Array) -> dict[str, float]:
    return {
        "precision": prts.ts_precision(labels, alarms),
        "recall": prts.ts_recall(labels, alarms),
    }


def _tadpak(f1: Call) -> Call:
    """tadpak only adjusts the prediction, and leaves the scoring to `f1`."""
    return lambda labels, alarms: f1(labels, pak(alarms, labels, 0.5, K_PERCENT))


def _numpy_f1(labels: Array, flags: Array) -> float:
    return 2 * np.count_nonzero(labels[flags]) / (np.count_nonzero(flags) + labels.sum())


def _peer_for(key: str, name: str, call: Call) -> Peer:
    """A peer that computes one entry of our dict."""
    return Peer(name, call, lambda ours, theirs: same(ours[key], theirs))


def _same_tables(ours: list[Any], theirs: list[Any]) -> bool:
    return all(map(same, ours, theirs))


def _near_on_roc(exact: dict[str, float], sampled: dict[str, float]) -> bool:
    """A grid keeps the ROC area within about one of its steps. The PR area can be far off."""
    return abs(exact["roc"] - sampled["roc"]) < 1 / GRID


def _case(name: str, ours: Call, inputs: Callable[[], Inputs], speedup: float, peer: Peer) -> Case:
    return Case(name, ours, inputs, [Target([peer], speedup)])


def _score_cases() -> Iterator[Case]:
    yield _case("get_metrics 20k", OUR_TABLE, _few_scores, 20_000, Peer("TSB-AD", THEIR_TABLE))
    sample = partial(nab_sample, 4, label_dtype=LABEL_DTYPE)
    tables = Peer("TSB-AD", on_corpus(THEIR_TABLE), _same_tables)
    yield _case("get_metrics NAB", on_corpus(OUR_TABLE), sample, 2000, tables)

    vus, peer = partial(tsadscore.vus, window=WINDOW), Peer("TSB-AD", _tsb_ad_vus)
    yield _case("vus 20k grid", partial(vus, n_thresholds=GRID), _few_scores, 4000, peer)
    peer = Peer("TSB-AD grid", _tsb_ad_vus, _near_on_roc)
    yield _case("vus 20k exact", vus, _few_scores, 500, peer)

    # TSB-AD's own range-AUC divides by zero. Its VUS at window 0 is one width, the cheapest, so
    # it checks that width and is a strict yardstick for a wider one.
    one_width = partial(_tsb_ad_vus, window=0)
    for window, peer in [
        (0, Peer("TSB-AD", one_width)),
        (WINDOW, Peer("TSB-AD yardstick", one_width, agrees=None)),
    ]:
        ours = partial(tsadscore.range_auc, window=window, n_thresholds=GRID)
        yield _case(f"range_auc 20k window-{window}", ours, SCORES, 100, peer)

    values, peer = partial(periodic_values, "20k"), Peer("TSB-AD", find_length_rank)
    yield _case("estimate_window 20k", tsadscore.estimate_window, values, 100, peer)


def _protocol_cases() -> Iterator[Case]:
    def case(name: str, oracle: Peer, *rivals: Peer, **options: Any) -> Case:
        ours = partial(getattr(tsadscore, name.split()[0]), **options)
        return Case(name, ours, ALARMS, [Target([oracle], 100), *(Target([p]) for p in rivals)])

    f1_peer = partial(_peer_for, "f1")
    yield case(
        "point_adjusted 20k k",
        f1_peer("tadpak with scikit-learn", _tadpak(sklearn.metrics.f1_score)),
        f1_peer("tadpak with NumPy", _tadpak(_numpy_f1)),
        k=K_PERCENT / 100,
    )
    # The peer counts the samples allowed, and we count those after the first.
    delayed = dpm.DelayThresholdedPointadjustedFScore(k=DELAY + 1)
    yield case("point_adjusted 20k delay", f1_peer("tsadmetrics", delayed.compute), delay=DELAY)
    yield case("composite 20k", f1_peer("tsadmetrics", tpdm.CompositeFScore().compute))
    yield case("segment_wise 20k", f1_peer("tsadmetrics", tpdm.SegmentwiseFScore().compute))
    yield case("range_based 20k", Peer("prts", _prts))
    r_based = basic_metricor().metric_RF1
    yield case(
        "range_based 20k reciprocal",
        f1_peer("TSB-AD", lambda labels, alarms: r_based(labels, None, alarms)),
        alpha=0.2,
        cardinality="reciprocal",
    )
    yield case("affiliation 20k", Peer("TSB-AD", _tsb_ad_affiliation))


def _growth_cases() -> Iterator[Case]:
    # Even the few events grow tenfold, or the work near them would stay the same.
    many, few = same_shape(2400), same_shape(120)
    for name, call, window_option in [
        ("evaluate", tsadscore.evaluate, "window"),
        ("get_metrics", OUR_TABLE, "slidingWindow"),
        ("vus", tsadscore.vus, "window"),
    ]:
        yield growth_case(f"{name} growth 2400-events", call, many)
        yield growth_case(f"{name} growth window-1000", partial(call, **{window_option: 1000}), few)
    for protocol in PROTOCOLS:
        call = partial(tsadscore.best_threshold, protocol=protocol)
        yield growth_case(f"best_threshold {protocol} growth 2400-events", call, many)
        # A sweep has no window, so this is just the series of the wide-window cases.
        yield growth_case(f"best_threshold {protocol} growth 120-events", call, few)


def _small(case: Case) -> Case:
    """The same call on 100 points, where it must merely not be slower."""
    build = labels_and_alarms if case.inputs is ALARMS else labels_and_scores
    dtype = {"dtype" if case.inputs is ALARMS else "label_dtype": LABEL_DTYPE}
    # Values are checked at 20k. Here events often touch an end, where the peers are known to slip.
    peers = [replace(peer, agrees=None) for peer in case.peers]

    def usable() -> Inputs:
        if case.call is tsadscore.estimate_window:
            return periodic_values("100")
        return [pair for pair in build("100", **dtype) if pair[1].any()][:16]

    return Case(case.name.replace("20k", "100"), case.call, usable, [Target(peers, 1)])


_LARGE = [*_score_cases(), *_protocol_cases()]
CASES = [
    replace(case, name=f"{case.name} field")
    for case in (*_LARGE, *(_small(c) for c in _LARGE if "20k" in c.name), *_growth_cases())
]
