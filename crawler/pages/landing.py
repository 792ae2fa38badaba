"""The page that a reply leads its reader to: past its refreshes, and never past a barrier."""

import time
from collections.abc import Callable, Sequence

from crawler.errors import RefusedError
from crawler.net.messages import Reply
from crawler.pages.barriers import Barrier, barrier_of
from crawler.pages.offer import is_brief, is_dead_end
from crawler.pages.page import Page
from crawler.pages.parse import parse_page
from crawler.pages.refresh import Refresh, read_refresh
from crawler.settings import Settings, variable

_SOON = 10  # seconds: a later refresh of a whole page is its session's end, or its next edition
_LONGEST_WAIT = 5


def land(
    reply: Reply,
    get: Callable[[str], Reply],
    settings: Settings,
    typed: Sequence[str] = (),
    *,
    shows_sign_in: bool = False,
) -> tuple[Reply, Page]:
    """Raises `BarrierError`. A reply that is not HTML comes back with an empty page.

    `get` fetches what a refresh names. `typed` is what a query asked for, which pages repeat.
    With `shows_sign_in`, a sign-in page is given like any other.
    """
    first_url = reply.url
    for _ in range(settings.max_redirects + 1):
        page = parse_page(reply.url, reply.body if reply.is_html else b"", reply.headers, settings)
        found = barrier_of(reply, page, typed)
        if found and not (shows_sign_in and found.barrier == Barrier.SIGN_IN):
            raise found
        refresh = read_refresh(page) if reply.status < 400 else None
        if not (refresh and (url := refresh.url(page)) and _leads_on(refresh, url, page)):
            return reply, page
        time.sleep(min(refresh.seconds, _LONGEST_WAIT) if typed else 0)  # for results to be ready
        reply = get(url)
    limit = f"{settings.max_redirects} times ({variable('max_redirects')})"
    raise RefusedError("too-many-redirects", f"{first_url} refreshes more than {limit}.")


def _leads_on(refresh: Refresh, url: str, page: Page) -> bool:
    if url == page.url:
        return refresh.seconds <= _SOON and is_dead_end(page)
    if refresh.is_for_no_scripts or refresh.seconds > _SOON:
        # A page that can be used as it is would be given up for "Please turn on JavaScript".
        return is_brief(page)
    return True
