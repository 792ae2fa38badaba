"""Controls that a page keeps from people, as it does a honeypot for spam robots."""

import re
from itertools import islice

from crawler.pages.text import CONTROL_TAGS, Element

_OUT_OF_SIGHT = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|(?:left|right|top|indent)\s*:\s*-\d{3}|clip\s*:"
    r"|(?<![\w-])(?:opacity|(?:max-)?height|width)\s*:\s*(?:0(?![.\d])|1px)",
    re.IGNORECASE,
)
_CLASS = re.compile(
    r"honey|(?<![a-z])(?:hp|hpot|hidden|hide|d-none|sr-only|visuallyhidden|off-?screen)(?![a-z-])",
    re.IGNORECASE,
)
_WRAPPERS = 2
_WRAPPER_SIZE = 6  # elements
_LONGEST = 500


def is_concealed(control: Element) -> bool:
    """By itself, or in a wrapper of its own. A folded panel of several controls does not count."""
    if control.get("tabindex") == "-1" or _hides(control):
        return True
    for wrapper in islice(control.iterancestors(), _WRAPPERS):
        inside = list(islice(wrapper.iter(), _WRAPPER_SIZE + 1))
        if len(inside) > _WRAPPER_SIZE or sum(map(_is_shown_control, inside)) > 1:
            return False
        if _hides(wrapper):
            return True
    return False


def _is_shown_control(element: Element) -> bool:
    return element.tag in CONTROL_TAGS and element.get("type") != "hidden"


def _hides(element: Element) -> bool:
    return bool(
        element.get("hidden") is not None
        or element.get("aria-hidden") == "true"
        or _OUT_OF_SIGHT.search(element.get("style", "")[:_LONGEST])
        or _CLASS.search(element.get("class", "")[:_LONGEST])
    )
