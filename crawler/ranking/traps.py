"""Crawler traps and duplicates: many URLs for one page, and pages generated without end."""

import re
import zlib
from collections import Counter
from datetime import date
from urllib.parse import unquote

from lxml import etree

from crawler.pages.page import Page
from crawler.resources import word_lists

MAX_SEGMENTS = 16
MAX_PARAMETERS = 10
_YEARS_AHEAD = 3

_SESSION = (
    r"(?:j|php|asp|cf)?sess(?:ion)?id\w*|cfid|cftoken|oscsid|zenid"
    r"|utm_\w+|[fg]b?clid|msclkid|dclid|mc_[ce]id|_ga|_gl|_hs\w+"
)
# A short `sid` or `session` is often a story's or a conference session's number.
_NOISE = re.compile(
    rf"(?:{_SESSION})=.*|(?:_*sid|s|sess(?:ion)?(?:[-_]?(?:id|key))?|token)=(?=.*\d)(?:[a-z\d]{{16,}}|[a-f\d-]{{36}})",
    re.I,
)
_SESSION_IN_PATH = re.compile(rf";(?:{_SESSION}|sid)=[^/;]*|/\((?:[a-z]\(\w{{16,}}\))+\)", re.I)
_INDEX = re.compile(r"/(?:index|default)\.(?:s?html?|php|aspx?|jsp|cfm)$", re.I)
_DATE = re.compile(
    r"(?<![^\W_])(\d{4})[-/](?:0?[1-9]|1[0-2])(?![^\W_]|-[a-z])|[?&](?:\w*year|yr|y)=(\d{4})\b",
    re.I,
)
_YEAR = re.compile(r"2[01]\d\d")  # far cheaper to look for than a date
_CALENDAR = re.compile(r"[ck]alend|agenda|event|month|week|\bday|date|/cal\b|termin", re.I)
_NOT_FOUND = re.compile("|".join(word_lists("links")["not_found"]["titles"]))
_TOKENS = re.compile(rb"(?:SESSID|sessionid|sid)=\w{16,}")
_LITTLE_TEXT = 1500


def page_key(url: str) -> str:
    """One key for all of a page's URLs.

    They may differ in scheme, `www.`, index file, last slash, session id, tracking and the order
    of parameters.
    """
    path, _, query = url.partition("//")[2].removeprefix("www.").partition("?")
    if ";" in path or "(" in path:
        path = _SESSION_IN_PATH.sub("", path)
    path = _INDEX.sub("", path).rstrip("/")
    if not query:
        return path
    pairs = sorted({pair for pair in query.split("&") if pair and not _NOISE.fullmatch(pair)})
    return f"{path}?{'&'.join(pairs)}" if pairs else path


def is_trap(url: str) -> bool:
    """Whether the URL has a repeating path, too many parameters or a far-off calendar date."""
    rest = url.split("/", 3)[3]
    path, _, query = rest.partition("?")
    if query.count("&") >= MAX_PARAMETERS and page_key(url).count("&") >= MAX_PARAMETERS:
        return True
    if path.count("/") >= 3 and _repeats([part for part in path.split("/") if part]):
        return True
    if _YEAR.search(rest) and (found := _DATE.search(rest)):
        year = int(found[1] or found[2])
        far_off = date.today().year + _YEARS_AHEAD < year < 2200
        return far_off and bool(_CALENDAR.search(rest))
    return False


def page_signature(page: Page) -> int:
    """The same for a page and its copies, and for a site's "not found" pages that answer 200."""
    root, address = page.root, unquote(page.url.split("/", 3)[3])
    title = root.findtext("head/title", "")
    if _NOT_FOUND.search(title.lower()):
        content = title.encode()
    elif len(content := etree.tostring(root, method="text", encoding="utf-8")) < _LITTLE_TEXT:
        # Framesets, image maps and galleries differ only in where they point.
        content = _TOKENS.sub(b"", etree.tostring(root, encoding="utf-8"))
    if address:  # an error page often quotes the address that was asked for
        content = content.replace(b"/" + address.encode(), b"")
    # A form that posts to its own page has a different action in each copy, so it is left out.
    actions = (
        form.get("action", "").partition("?")[0].partition(";")[0] for form in root.iter("form")
    )
    content += " ".join(action for action in actions if not _is_own(action, page.url)).encode()
    return (len(content) & 0xFFFFF) << 32 | zlib.crc32(content)


def _repeats(segments: list[str]) -> bool:
    if len(segments) > MAX_SEGMENTS:
        return True
    if len(set(segments)) > len(segments) - 2:
        return False
    # Sharded paths such as /a/a/a/ and /01/01/01/ repeat with no harm.
    names = Counter(part for part in segments if len(part) > 2 and not part.isdigit())
    return max(names.values(), default=0) > 2


def _is_own(action: str, url: str) -> bool:
    return url.partition("?")[0].rstrip("/").endswith(action.rstrip("/").removeprefix("./"))
