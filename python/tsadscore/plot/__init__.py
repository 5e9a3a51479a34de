"""Figures, drawn with matplotlib. Each function takes ``ax=`` and returns the axes."""

from ._alerts import alert_tradeoff
from ._curves import precision_recall, roc
from ._pairwise import pairwise
from ._ranks import critical_difference
from ._timeline import timeline

__all__ = [
    "alert_tradeoff",
    "critical_difference",
    "pairwise",
    "precision_recall",
    "roc",
    "timeline",
]
