"""The user agent, and the pause between two requests to a host."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from importlib.metadata import version

from crawler.settings import Settings

PRODUCT = "Formscout"

COME_BACK_LATER = frozenset({429, 503})
RETRY_STATUSES = COME_BACK_LATER | {408, 502, 504}
LONGEST_WAIT = 24 * 3600.0
FIRST_BACK_OFF = 1.0
LONGEST_BACK_OFF = 60.0
SLOW_REPLY = 3.0


def user_agent(settings: Settings) -> str:
    contact = re.sub(r"[()\\]", r"\\\g<0>", settings.contact.strip())
    comment = f"search form crawler; +{contact}" if contact else "search form crawler"
    return f"{PRODUCT}/{_version()} ({comment})"


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a reply's `Retry-After` asks for. Header names are in lower case."""
    said = headers.get("retry-after", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", said):
        return min(float(said), LONGEST_WAIT)
    if (until := _http_date(said)) is None:
        return None
    # The date is on the server's clock, which may differ from ours.
    now = _http_date(headers.get("date", "")) or datetime.now(UTC)
    return min(max((until - now).total_seconds(), 0.0), LONGEST_WAIT)


class Pace:
    """One host's pace. It keeps no clock: `note` each reply, then pause for `wait` seconds."""

    def __init__(self) -> None:
        self.crawl_delay = 0.0
        self._failures = 0  # in a row
        self._backs_off = False
        self._retry_after: float | None = None
        self._reply_times = (0.0, 0.0, 0.0)

    def note(self, status: int | None, seconds: float, retry_after: float | None = None) -> None:
        """Record a request that took `seconds`. A `status` of None means that no reply came."""
        self._reply_times = (*self._reply_times[1:], seconds)
        overloaded = status is None or status in COME_BACK_LATER
        self._failures = self._failures + 1 if overloaded or (status or 0) >= 500 else 0
        self._backs_off = overloaded or self._failures > 1  # a lone 500 is only a broken page
        self._retry_after = retry_after if status in COME_BACK_LATER else None

    def usual(self, delay: float) -> float:
        """The pause while the host is healthy, given the user's `delay`."""
        return max(delay, self.crawl_delay)

    def wait(self, delay: float) -> float:
        """Seconds to leave between the last reply and the next request."""
        if self._retry_after:  # a host that keeps asking for one second needs more than that
            back_off = max(self._retry_after, self._doubled(FIRST_BACK_OFF))
        else:
            back_off = self._doubled(max(delay, FIRST_BACK_OFF)) if self._backs_off else 0.0
        # One slow reply may be a large page. Three in a row mean that the host is under load.
        quickest = min(self._reply_times)
        rest = min(quickest, LONGEST_BACK_OFF) if quickest >= SLOW_REPLY else 0.0
        return min(max(self.usual(delay), back_off, rest), LONGEST_WAIT)

    def _doubled(self, first: float) -> float:
        return min(first * 2.0 ** min(self._failures - 1, 10), LONGEST_BACK_OFF)


def _http_date(text: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


@cache
def _version() -> str:
    return version("formscout")
