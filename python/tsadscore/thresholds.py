"""Rules that choose a threshold without looking at the labels that it is then tested on.

Pass one as ``threshold=``, or call its `Rule.fit` for the number.

>>> from tsadscore import evaluate
>>> result = evaluate([0, 0, 1, 0], [1, 2, 9, 3], threshold=Quantile(0.75), metrics="pointwise_f1")
>>> result["pointwise_f1"], round(result["threshold"], 6)
(1.0, 4.5)
"""

from __future__ import annotations

import reprlib
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn, final

from . import _core
from ._inputs.batch import read_alone, read_one
from ._inputs.columns import as_labels, as_scores
from ._inputs.options import as_float, as_options

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

__all__ = ["PeaksOverThreshold", "Quantile", "Rule", "Sigma", "Validation"]


class Rule:
    """What the four rules share. They are immutable, and their options are checked when made.

    >>> isinstance(Sigma(), Rule)
    True
    """

    _kernel: _core.Rule
    _arguments: dict[str, Any]

    def __init__(self) -> None:
        raise TypeError("use one of the rules: Quantile, Sigma, PeaksOverThreshold or Validation")

    def fit(self, scores: ArrayLike, y_true: ArrayLike | None = None) -> float:
        """The threshold for ``scores >= threshold``. Only `Validation` needs ``y_true``.

        NaN and infinite scores stay out of the fit, and the result is never NaN.

        >>> scores = [0, 0, 0, 0, 7]
        >>> [score >= Quantile(0.5).fit(scores) for score in scores]
        [False, False, False, False, True]
        """
        is_ordered = isinstance(self, Validation)
        if y_true is None:
            return self._kernel.fit(read_alone(scores, "scores", as_scores, is_ordered), None)
        inputs = ("y_true", y_true, as_labels), ("scores", scores, as_scores)
        truth, values = read_one(inputs, is_ordered).inputs
        return self._kernel.fit(values, truth)

    def _define(self, kernel: _core.Rule, **arguments: Any) -> None:
        vars(self).update(arguments, _kernel=kernel, _arguments=arguments)

    def __repr__(self) -> str:
        arguments = ", ".join(f"{keyword}={value!r}" for keyword, value in self._arguments.items())
        return f"{type(self).__name__}({arguments})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rule):
            return NotImplemented
        return type(self) is type(other) and self._arguments == other._arguments

    def __hash__(self) -> int:
        return hash((type(self), *self._arguments.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **self._arguments), ()

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("a rule is immutable: make another")

    __delattr__ = __setattr__


@final
class Quantile(Rule):
    """Flags the scores that are strictly above their ``q`` quantile, as NumPy computes it.

    >>> round(Quantile(0.9).fit(range(11)), 6)
    9.0
    """

    q: float

    def __init__(self, q: float) -> None:
        q = as_float(q, "q")
        self._define(_core.Rule.quantile(q), q=q)


@final
class Sigma(Rule):
    """Flags the scores that are strictly above their mean plus ``k`` standard deviations.

    >>> round(Sigma(k=2).fit([1, 3]), 6)
    4.0
    """

    k: float

    def __init__(self, k: float = 3) -> None:
        k = as_float(k, "k")
        self._define(_core.Rule.sigma(k), k=k)


@final
class PeaksOverThreshold(Rule):
    """Flags the scores that a tail, fitted to the highest ones, says are rarer than ``risk``.

    The tail is a generalised Pareto distribution, fitted by maximum likelihood to the scores above
    the ``level`` quantile, of which there must be ten. It can reach beyond the highest score.

    >>> round(PeaksOverThreshold(risk=0.001).fit(range(10_001)))
    9990
    """

    risk: float
    level: float

    def __init__(self, risk: float = 1e-3, level: float = 0.98) -> None:
        risk, level = as_float(risk, "risk"), as_float(level, "level")
        self._define(_core.Rule.peaks_over_threshold(risk, level), risk=risk, level=level)


@final
class Validation(Rule):
    """The best threshold on the first ``share`` of the rows. Metrics then use only the other rows.

    ``protocol`` and ``options`` are those of `tsadscore.best_threshold`. The threshold never flags
    all of those first rows, and lies above them all if they hold no anomaly.

    >>> Validation(share=0.5).fit([1, 7, 2, 3, 9, 4], y_true=[0, 1, 0, 0, 1, 0])
    7.0
    """

    share: float
    protocol: str

    def __init__(self, share: float = 0.3, protocol: str = "pointwise", **options: Any) -> None:
        if not isinstance(protocol, str):
            raise TypeError(f"protocol must be the name of one, not {reprlib.repr(protocol)}")
        _core.Protocol(protocol, {})  # refuses an unknown name as that of a protocol
        goal = _core.Metric(f"best_{protocol}_f1", as_options(options))
        share = as_float(share, "share")
        kernel = _core.Rule.validation(share, goal)
        self._define(kernel, share=share, protocol=protocol, **goal.options())
