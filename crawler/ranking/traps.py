"""Telling when different URLs, or different replies, are one page."""

import re
import zlib

from crawler.pages.page import Page

_SESSION = re.compile(r"[;?&](jsessionid|phpsessid|sessionid|utm_\w+)=[^&?]*", re.IGNORECASE)


def page_key(url: str) -> str:
    """The same for URLs that differ only in scheme, `www.`, session id or tracking."""
    return _SESSION.sub("", url.partition("//")[2].removeprefix("www."))


def page_signature(page: Page) -> int:
    """The same for a page and its copy."""
    markup = (f"{node.tag}{node.text}{node.attrib}" for node in page.root.iter())
    return zlib.crc32("".join(markup).encode())
