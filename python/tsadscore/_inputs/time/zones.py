"""Time zones, from the names that columns and text carry."""

from __future__ import annotations

from datetime import timedelta, timezone, tzinfo
from functools import lru_cache


@lru_cache(maxsize=256)
def zone_named(name: str | None) -> tzinfo | None:
    if name is None:
        return None
    if name.upper() in ("Z", "UTC", "GMT"):
        return timezone.utc
    if name[0] in "+-":
        digits = name[1:].replace(":", "")
        offset = timedelta(hours=int(digits[:2]), minutes=int(digits[2:] or 0))
        return timezone(-offset if name[0] == "-" else offset)
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name)
    except KeyError:
        raise ValueError(
            f"the time zone {name!r} is not in this system's zone database. Windows and small "
            "containers have none: pip install tzdata, or convert the times to UTC."
        ) from None
