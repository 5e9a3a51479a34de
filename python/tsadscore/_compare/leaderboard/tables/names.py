"""What tables and figures call detectors, metrics and data sets."""

from __future__ import annotations

import re
import reprlib
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from typing import TYPE_CHECKING, Any

from ...._metrics.metric import METRICS
from ..records import MetricInfo

if TYPE_CHECKING:
    from ..board import Leaderboard

_SHORT = {
    "roc_auc": "AUC-ROC",
    "average_precision": "AP",
    "vus_roc": "VUS-ROC",
    "vus_pr": "VUS-PR",
    "range_auc_roc": "R-AUC-ROC",
    "range_auc_pr": "R-AUC-PR",
    "pate": "PATE",
    "pate_f1": "PATE F1",
    "point_adjusted_area": "PA%K AUC",
    "precision_at_k": "P@k",
    "false_alarm_rate": "FAR",
}
_PROTOCOLS = {
    "pointwise": "",
    "point_adjusted": "PA ",
    "balanced_point_adjusted": "BA ",
    "composite": "Comp. ",
    "segment_wise": "Seg. ",
    "event_wise": "Event ",
    "range_based": "Range ",
    "affiliation": "Aff. ",
    "etapr": "eTa ",
}
for _protocol, _prefix in _PROTOCOLS.items():
    _SHORT[f"best_{_protocol}_f1"] = f"Best {_prefix}F1"
    for _ending, _short in [("precision", "Prec."), ("recall", "Rec."), ("f1", "F1")]:
        _SHORT[f"{_protocol}_{_ending}"] = _prefix + _short


class Names:
    """The user's ``names``, and with ``short`` the conventional ones of built-in metrics."""

    def __init__(self, board: Leaderboard, names: Any, *, short: bool) -> None:
        self._given = _checked(board, names)
        infos = board._records.metrics
        found = {key: _short_name(key, infos[key]) if short else key for key in board.metrics}
        # Two variants of a metric must not get one heading.
        uses = Counter(found.values())
        self._metrics = {key: name if uses[name] == 1 else key for key, name in found.items()}

    def of(self, name: Hashable) -> str:
        """For a detector or a data set."""
        return printable(self._given.get(name, name))

    def of_metric(self, key: str) -> str:
        return printable(self._given.get(key, self._metrics[key]))


def _checked(board: Leaderboard, names: Any) -> dict[Hashable, str]:
    if names is None:
        return {}
    if not isinstance(names, Mapping):
        raise TypeError(f"names must be a dict of display names, not {reprlib.repr(names)}")
    keys = {info.metric: key for key, info in board._records.metrics.items() if info.metric}
    known = {*board.detectors, *board.metrics, *board.datasets}
    given: dict[Hashable, str] = {}
    for name, shown in names.items():
        key = keys.get(name, name)
        if key not in known:
            raise ValueError(
                f"names has {reprlib.repr(name)}, which is none of the detectors, "
                "metrics and data sets here"
            )
        if not isinstance(shown, str):
            raise TypeError(f"names[{name!r}] must be a string, not {reprlib.repr(shown)}")
        given[key] = shown
    return given


def _short_name(key: str, info: MetricInfo) -> str:
    name, bracket, options = key.partition("(")
    is_built_in = key == str(info.metric) if info.metric else key in METRICS and not info.function
    if not is_built_in:
        return key
    return _SHORT.get(name, name.removeprefix("tsb_ad.")) + (f" ({options}" if bracket else "")


def printable(name: object) -> str:
    """A name on one line, without the control characters that a terminal would obey.

    >>> printable("two\\nlines")
    'two lines'
    """
    return "".join(char if char.isprintable() else " " for char in str(name))


def words_of(name: str) -> list[str]:
    """The pieces between which a name may break."""
    return re.split(r"(?<=[ _/-])", name)


def wrapped(name: str, room: float, width: Callable[[str], float] = len) -> list[str]:
    """Lines no wider than ``room``. A word is cut only if it is wider by itself.

    >>> wrapped("Best AUC-ROC", 5)
    ['Best', 'AUC-', 'ROC']
    """
    lines = [""]
    for word in words_of(name):
        for piece in [word] if width(word.rstrip()) <= room else word:
            if lines[-1] and width((lines[-1] + piece).rstrip()) > room:
                lines.append("")
            lines[-1] += piece
    return [line.rstrip() for line in lines]
