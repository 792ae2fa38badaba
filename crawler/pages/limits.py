"""The limits past which a page is refused. Checking them costs an ordinary page next to nothing."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

from lxml import etree

from crawler.errors import RefusedError
from crawler.pages.text import CONTROL_TAGS, Element
from crawler.settings import Settings, flag

MOST_ATTRIBUTES = 1000

_LONG_TAG = 8192  # bytes


def check_attributes(source: bytes) -> None:
    """Building a tag is quadratic in its attributes in libxml2, so count them with no tree."""
    if _may_have_long_tag(source):
        counter: Any = _AttributeCounter()  # the stubs ask for callbacks that lxml does not
        etree.fromstring(source, etree.HTMLParser(encoding="utf-8", huge_tree=True, target=counter))
        if counter.most > MOST_ATTRIBUTES:
            message = f"The page has a tag with more than {MOST_ATTRIBUTES:,} attributes."
            raise RefusedError("max-attributes", message)


class _AttributeCounter:
    most = 0

    def start(self, _tag: str, attributes: Mapping[str, str]) -> None:
        self.most = max(self.most, len(attributes))

    def close(self) -> None:
        pass


def _may_have_long_tag(source: bytes) -> bool:
    """A `>` ends any tag, unless the last quote before it follows `=` and so opens a value."""
    start = 0
    while start + _LONG_TAG < len(source):
        end = source.rfind(b">", start + 1, start + _LONG_TAG)
        if end < 0:
            return True
        for quote in (b'"', b"'"):
            at = source.rfind(quote, start, end)
            if at >= 0 and source[start:at].rstrip().endswith(b"="):
                return True
        start = end
    return False


def check_nesting(root: Element, deepest: int) -> None:
    if root.xpath(f"boolean({'/*' * (deepest + 1)})"):
        raise _refusal("max_nesting", deepest, "levels of nested elements")


def check_counts(root: Element, tags: int, settings: Settings) -> None:
    """Most pages have too few tags to pass a limit, and are not walked."""
    for name, most, what, kinds in (
        ("max_links", settings.max_links, "links", ("a", "area", "frame", "iframe")),
        ("max_controls", settings.max_controls, "form controls", CONTROL_TAGS),
        ("max_controls", settings.max_controls, "forms", ("form",)),
    ):
        if tags > most and next(islice(root.iter(*kinds), most, None), None) is not None:
            raise _refusal(name, most, what)


def _refusal(setting: str, most: int, what: str) -> RefusedError:
    kind = setting.replace("_", "-")
    return RefusedError(kind, f"The page has more than {most:,} {what} ({flag(setting)}).")
