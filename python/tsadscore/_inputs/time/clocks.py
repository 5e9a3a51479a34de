"""What ticks count: positions, or nanoseconds in some zone."""

from __future__ import annotations

from datetime import datetime, timedelta, timezone, tzinfo
from typing import TYPE_CHECKING, Literal, NamedTuple

from ..options import LARGEST

if TYPE_CHECKING:
    from ..backends import FrameLibrary
    from ..columns import Array

MISSING = -LARGEST - 1  # NumPy's NaT
SECOND = 10**9
DAY = 86_400 * SECOND
NANOSECONDS = {
    "ns": 1,
    "us": 10**3,
    "ms": 10**6,
    "s": SECOND,
    "m": 60 * SECOND,
    "h": 3_600 * SECOND,
    "D": DAY,
    "W": 7 * DAY,
}
UNIT_NAMES = {count: unit for unit, count in NANOSECONDS.items()}
EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
# Positions, and epoch seconds, milliseconds and microseconds, all lie below this.
_SPRING_1970 = 10**16


class Clock(NamedTuple):
    """What ticks count. Bare integers fit either of the other kinds."""

    kind: Literal["integers", "positions", "stamps"]
    zone: tzinfo | None = None
    backend: FrameLibrary | None = None  # the library that exports go back to
    reach: int | None = None  # about how far from 0 the ticks go, if there are any
    length: int | None = None  # of the series that positions count
    may_be_dates: bool = False  # whether the ends of events are midnights that may have been dates

    def reaching(self, *ticks: int) -> Clock:
        reach = max(map(abs, ticks), default=None)
        return Clock(self.kind, self.zone, self.backend, reach, self.length)

    def check_nanoseconds(self, problem: str) -> None:
        """Refuse bare integers that are about to meet real time, and are too small to count it."""
        if self.kind == "integers" and self.reach is not None and self.reach < _SPRING_1970:
            raise ValueError(
                f"{problem} bare integers up to {self.reach}, which as nanoseconds would fall in "
                "1970. If they are epoch seconds, milliseconds or microseconds, pass unit='s', "
                "'ms' or 'us' to Events.from_any or score_alerts. Otherwise, as for a "
                "spreadsheet's serial dates, convert them to datetimes."
            )

    def check_positions(self, starts: Array, subject: str) -> None:
        """Refuse bare events that start past the series, as they must count something else."""
        if self.length is not None and starts.size and starts.max() >= self.length:
            raise ValueError(
                f"{subject} mix positions in a series of {self.length} rows with a bare event that "
                f"starts at {starts.max()}. to_events counts rows, whatever numbers index them: "
                "give both sides as positions, or both a time axis."
            )

    def join(self, other: Clock, subject: str) -> Clock:
        """The clock of both, if their ticks can be compared. ``subject`` names the two."""
        if self == other:
            return self
        reach = _larger(self.reach, other.reach)
        if "integers" in (self.kind, other.kind):
            bare, known = (other, self) if other.kind == "integers" else (self, other)
            if known.kind == "stamps" and (known.reach or 0) >= _SPRING_1970:
                bare.check_nanoseconds(f"{subject} mix timestamps with")
            return known._replace(reach=reach)
        if self.kind != other.kind:
            raise TypeError(
                f"{subject} mix positions with timestamps. Give both a time axis, or neither."
            )
        zone = _joint_zone(self.zone, other.zone, subject)
        length = _larger(self.length, other.length)
        return Clock(self.kind, zone, self.backend or other.backend, reach, length)


INTEGERS, POSITIONS, NAIVE = Clock("integers"), Clock("positions"), Clock("stamps")


def nanoseconds(span: timedelta) -> int:
    return span.days * DAY + span.seconds * SECOND + span.microseconds * 1000


def midnight_error(name: str) -> ValueError:
    return ValueError(
        f"all times of {name} are midnights, as pandas makes of dates, and it matters whether an "
        "end covers its day. If so pass end.dt.date, and if not pass ISO text with the time."
    )


def _larger(first: int | None, second: int | None) -> int | None:
    return second if first is None else first if second is None else max(first, second)


def _joint_zone(first: tzinfo | None, second: tzinfo | None, subject: str) -> tzinfo | None:
    if first and second:
        # A zone with an offset outranks UTC, so that naive times are still refused later.
        return second if _is_utc(first) and not _is_utc(second) else first
    zone = first or second
    if zone and not _is_utc(zone):
        raise ValueError(
            f"{subject} mix naive times with times in the zone {zone}, so the offset would be "
            "a guess. Give the naive ones their time zone."
        )
    return zone


def _is_utc(zone: tzinfo) -> bool:
    return zone.utcoffset(None) == timedelta(0)
