"""ROC AUC and average precision."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import rapidstats.metrics
import scors
import sklearn.metrics

import tsadscore

from .. import tuned_numpy
from ..case import Call, Case, Inputs, Peer, Target, on_corpus, on_set, same
from ..inputs import (
    DISTRIBUTIONS,
    LABEL_SHAPES,
    USUAL_SIZES,
    labels_and_scores,
    nab_corpus,
    with_weights,
)


@dataclass(frozen=True)
class Variant:
    name: str
    sizes: tuple[str, ...]
    over_rust: float  # speedup over the faster of scors and rapidstats
    over_numpy: float | None
    options: dict[str, Any] = field(default_factory=dict)


VARIANTS = [
    Variant("2%", ("100",), 2, None),
    Variant("1%", USUAL_SIZES, 25, 3, {"share": 0.01}),
    Variant("2%", USUAL_SIZES, 25, 3),
    Variant("10%", USUAL_SIZES, 15, 3, {"share": 0.1}),
    Variant("50%", USUAL_SIZES, 8, 3, {"share": 0.5}),
    Variant("2%", ("10M",), 5, None),
    Variant("10%", ("10M",), 5, None, {"share": 0.1}),
    Variant("float32", USUAL_SIZES, 15, 3, {"score_dtype": "float32"}),
    Variant("int64-labels", USUAL_SIZES, 15, 3, {"label_dtype": "int64"}),
    Variant("float-labels", USUAL_SIZES, 15, 3, {"label_dtype": "float64"}),
    Variant("1-event", USUAL_SIZES, 15, 3, {"events": 1}),
    Variant("2400-events", ("1M",), 15, 3, {"events": 2400}),
    *(
        Variant(name, USUAL_SIZES, 2, None, {"distribution": name})
        for name in DISTRIBUTIONS
        if name != "continuous"
    ),
    *(Variant(name, USUAL_SIZES, 2, None, {"shape": name}) for name in LABEL_SHAPES),
]


def _on_bool_labels(call: Call) -> Call:
    return lambda labels, scores: call(labels != 0, scores)


def _on_scored(call: Call) -> Call:
    return lambda labels, scores: call(labels[keep := scores == scores], scores[keep])


def _at_both_widths(size: str) -> Inputs:
    narrow = labels_and_scores(size, score_dtype="float32")
    return list(zip(narrow, labels_and_scores(size), strict=True))


def _cases(metric: str, sklearn_call: Call) -> Iterator[Case]:
    ours = getattr(tsadscore, metric)
    calls = {
        "scors": getattr(scors, metric),
        "rapidstats": getattr(rapidstats.metrics, metric),
        "numpy tuned": getattr(tuned_numpy, metric),
        "scikit-learn": sklearn_call,
    }

    def targets(calls: dict[str, Call], over_rust: float, over_numpy: float | None) -> list[Target]:
        *rust, numpy, sklearn = (Peer(name, call) for name, call in calls.items())
        return [Target(rust, over_rust), Target([numpy], over_numpy), Target([sklearn])]

    for variant in VARIANTS:
        usable = calls
        if variant.options.get("label_dtype") == "float64":
            # scors refuses float labels, so its time includes the conversion its users need.
            usable = calls | {"scors": _on_bool_labels(calls["scors"])}
        if variant.name == "30%-NaN":
            # No peer leaves unscored samples out, so their times include dropping those.
            usable = {name: _on_scored(call) for name, call in calls.items()}
        for size in variant.sizes:
            yield Case(
                f"{metric} {size} {variant.name}",
                ours,
                partial(labels_and_scores, size, **variant.options),
                targets(usable, variant.over_rust, variant.over_numpy),
            )
    wide = Peer("tsadscore on float64", on_set(ours, 1), agrees=None)
    for size in USUAL_SIZES:
        inputs = partial(_at_both_widths, size)
        yield Case(f"{metric} {size} widths", on_set(ours, 0), inputs, [Target([wide], 1.3)])
    corpus_calls = {name: on_corpus(call) for name, call in calls.items()}
    yield Case(f"{metric} NAB", on_corpus(ours), nab_corpus, targets(corpus_calls, 2, None))


# The first is the usual input, which has the target. The others show what the rest get.
OPTION_INPUTS: dict[str, dict[str, Any]] = {
    "2%": {},
    "10%": {"share": 0.1},
    "50%": {"share": 0.5},
    "float32": {"score_dtype": "float32"},
    "alternating": {"shape": "alternating"},
    **{name: {"distribution": name} for name in ("tied", "heavy-tailed", "mostly-zero", "sorted")},
}


def _weighted(call: Call, keyword: str) -> Call:
    return lambda labels, scores, weights: call(labels, scores, **{keyword: weights})


def _weighted_inputs(size: str, **options: Any) -> Inputs:
    return with_weights(labels_and_scores(size, **options))


def _weighted_nab() -> Inputs:
    [(pairs,)] = nab_corpus()
    return [(with_weights(pairs),)]


def _option_cases(metric: str, *, is_weighted: bool, **limit: float) -> Iterator[Case]:
    """With `sample_weight`, `max_fpr` or both, beside scors and scikit-learn."""
    ours: Call = partial(getattr(tsadscore, metric), **limit)
    theirs: Call = partial(getattr(scors, metric), **limit)
    oracle: Call = partial(getattr(sklearn.metrics, f"{metric}_score"), **limit)
    if is_weighted:
        ours, oracle = _weighted(ours, "sample_weight"), _weighted(oracle, "sample_weight")
        theirs = _weighted(theirs, "weights")

    def targets(theirs: Call, oracle: Call, speedup: float | None) -> list[Target]:
        # Where `max_fpr` falls within a tie, scors differs from scikit-learn, which we follow.
        rust = Peer("scors", theirs, agrees=None if limit else same)
        return [Target([rust], speedup), Target([Peer("scikit-learn", oracle)])]

    build: Call = _weighted_inputs if is_weighted else labels_and_scores
    words = " ".join(["sample_weight"] * is_weighted + list(limit))
    for name, options in OPTION_INPUTS.items():
        peers = targets(theirs, oracle, None if options else 8)
        for size in USUAL_SIZES:
            inputs = partial(build, size, **options)
            yield Case(f"{metric} {size} {name} {words}", ours, inputs, peers)
    corpus = _weighted_nab if is_weighted else nab_corpus
    peers = targets(on_corpus(theirs), on_corpus(oracle), None)
    yield Case(f"{metric} NAB {words}", on_corpus(ours), corpus, peers)


CASES = [
    *_cases("roc_auc", sklearn.metrics.roc_auc_score),
    *_cases("average_precision", sklearn.metrics.average_precision_score),
    *_option_cases("roc_auc", is_weighted=True),
    *_option_cases("roc_auc", is_weighted=False, max_fpr=0.1),
    *_option_cases("roc_auc", is_weighted=True, max_fpr=0.1),
    *_option_cases("average_precision", is_weighted=True),
]
