"""Who we say we are, and how long we leave a host alone."""

import re
from collections import deque
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from importlib.metadata import version

from crawler.settings import Settings

PRODUCT = "Formscout"

COME_BACK_LATER = frozenset({429, 503})
LONGEST_WAIT = 24 * 3600.0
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
    """One host's pace. It keeps no clock: tell it of each reply, then leave `wait` seconds."""

    def __init__(self, settings: Settings) -> None:
        self.crawl_delay: float | None = None
        self._delay = settings.delay
        self._failures = 0  # in a row
        self._back_off = 0.0
        self._reply_times = deque([0.0] * 3, maxlen=3)

    def note(self, status: int | None, seconds: float, retry_after: float | None = None) -> None:
        """Record a request that took `seconds`. A `status` of None means that no reply came."""
        self._reply_times.append(seconds)
        overloaded = status is None or status in COME_BACK_LATER
        self._failures = self._failures + 1 if overloaded or (status or 0) >= 500 else 0
        if status in COME_BACK_LATER and retry_after:
            # A host that asks again and again for one second needs more than that.
            self._back_off = max(retry_after, self._doubled(1.0))
        elif overloaded or self._failures > 1:  # a lone 500 is a broken page, not a failing host
            self._back_off = self._doubled(max(self._delay, 1.0))
        else:
            self._back_off = 0.0

    @property
    def wait(self) -> float:
        """Seconds to leave between the last reply and the next request."""
        # One slow reply may be a large page, or our own machine being busy: three are the host.
        quickest = min(self._reply_times)
        rest = min(quickest, LONGEST_BACK_OFF) if quickest >= SLOW_REPLY else 0.0
        return min(max(self._delay, self.crawl_delay or 0.0, self._back_off, rest), LONGEST_WAIT)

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
