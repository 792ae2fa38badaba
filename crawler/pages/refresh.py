"""Where a page sends its reader next, by a `Refresh` header or a `meta` element."""

import re
from dataclasses import dataclass

from crawler.pages.page import Page
from crawler.pages.text import Element

_REFRESH = re.compile(
    r"""\s*(\d{0,9})[\d.]*+(?:[\s;,]++(?:url\s*=\s*)?(?:'([^']*)|"([^"]*)|(.*)))?""",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True)
class Refresh:
    seconds: int
    reference: str  # as written; empty for the page itself
    element: Element  # the `meta`, or the root for a header

    @property
    def is_for_no_scripts(self) -> bool:
        return next(self.element.iterancestors("noscript"), None) is not None

    def url(self, page: Page) -> str | None:
        return page.resolve(self.reference) if self.reference else page.url


def read_refresh(page: Page) -> Refresh | None:
    """The first that is well formed, as in a browser."""
    metas = page.declarations["meta"]
    said = [
        (m.get("content", ""), m) for m in metas if m.get("http-equiv", "").lower() == "refresh"
    ]
    for content, element in [(page.refresh_header, page.root), *said]:
        if content.strip()[:1] in tuple("0123456789.") and (found := _REFRESH.match(content)):
            reference = found[2] or found[3] or found[4] or ""
            return Refresh(int(found[1] or 0), reference.strip(), element)
    return None
