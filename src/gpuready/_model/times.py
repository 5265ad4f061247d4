"""Durations and instants as users write and read them."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

DEFAULT_GRACE = timedelta(minutes=2)
DEFAULT_REQUEST_TIMEOUT = timedelta(seconds=30)

_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1, "ms": 0.001}
_TERM = re.compile(r"(\d{1,6}(?:\.\d+)?)(ms|[dhms])")


def parse_duration(text: str) -> timedelta:
    """Read `150s`, `2m` or `1h30m`. A bare number is seconds, as in kubectl."""
    spelled = f"{text}s" if text.isdigit() else text
    terms = _TERM.findall(spelled)
    if not terms or "".join(number + unit for number, unit in terms) != spelled:
        raise ValueError(f"{text!r} is not a duration; write it like 150s, 2m or 1h30m")
    return timedelta(seconds=sum(float(number) * _SECONDS[unit] for number, unit in terms))


def format_duration(duration: timedelta) -> str:
    """The largest unit and the one after it: `45s`, `2m30s`, `3d4h`."""
    seconds = max(duration.total_seconds(), 0)
    for large, small in ("dh", "hm", "ms"):
        count, rest = divmod(int(seconds), int(_SECONDS[large]))
        if count:
            rest //= int(_SECONDS[small])
            return f"{count}{large}{rest}{small}" if rest else f"{count}{large}"
    return f"{seconds:g}s" if seconds < 1 else f"{int(seconds)}s"


def parse_time(text: str) -> datetime:
    if text == "now":
        return datetime.now(UTC)
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = None
    if moment is None or moment.tzinfo is None or not 1970 <= moment.year < 9999:
        raise ValueError(f"{text!r} is not a time with a zone; write it like 2026-03-01T14:05:00Z")
    return moment


def format_time(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def latest(moments: Iterable[datetime | None]) -> datetime | None:
    return max((moment for moment in moments if moment), default=None)
