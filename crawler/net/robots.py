"""What a site's robots.txt lets us do, by RFC 9309."""

import re
from dataclasses import dataclass

from protego import Protego

from crawler.errors import RefusedError
from crawler.net.politeness import PRODUCT

MAX_ROBOTS_BYTES = 512 * 1024  # the RFC asks that at least 500 KiB be read
ROBOTS_LIFETIME = 24 * 3600.0

_TOKEN = PRODUCT.lower()
_KNOWN_LINE = re.compile(  # with the misspellings that Protego forgives
    r"\s*(user[-\s]*agent|allow|di[as]+l+[ao]w|site-?maps?|crawl[-\s]+delay)[\s:]",
    re.IGNORECASE,
)
_AGENT_LINE = re.compile(r"\s*user(?:-|\s*)agent[\s:]+(\*(?![\w-])|\*?[a-z_-]*)", re.IGNORECASE)


@dataclass(frozen=True)
class Robots:
    crawl_delay: float | None = None
    sitemaps: tuple[str, ...] = ()  # as written, so maybe relative
    _rules: Protego | None = None

    @classmethod
    def parse(cls, body: bytes) -> "Robots":
        lines = body[:MAX_ROBOTS_BYTES].decode("utf-8-sig", "replace").splitlines()
        if len(body) > MAX_ROBOTS_BYTES:
            lines.pop()  # half a rule is another rule
        # Protego would end a group's list of agents at an unknown line, which the RFC forbids.
        known = filter(_KNOWN_LINE.match, lines)
        rules = Protego.parse("\n".join(map(_with_plain_agent, known)))
        return cls(rules.crawl_delay(_TOKEN), tuple(dict.fromkeys(rules.sitemaps)), _rules=rules)

    def allows(self, url: str) -> bool:
        return self._rules is None or self._rules.can_fetch(url, _TOKEN)

    def check(self, url: str) -> None:
        if not self.allows(url):
            raise RefusedError("robots", f"The site's robots.txt forbids fetching {url}")


def _with_plain_agent(line: str) -> str:
    """Make a user-agent line name us, everyone or another.

    Protego would take "Form" for us and not "Formscout/1.0", and it copies each rule for each
    agent of a group, which takes minutes for a file with thousands of both.
    """
    if not (found := _AGENT_LINE.match(line)):
        return line
    agent = found[1].lower()
    return f"user-agent: {agent if agent.lstrip('*') in ('', _TOKEN) else 'another'}"
