"""Messages that were written for the command line, as the pages say them.

Crawls have stored such messages in the catalog, so they are reworded when they are shown.
"""

import re
from collections.abc import Callable

# The settings that crawl_spec.html has a field for.
LABELS = {
    "max_pages": "Max pages",
    "max_site_pages": "Max site pages",
    "seed_sites_only": "Stay on the seed sites",
    "browser": "Render script-built pages",
    "posts": "Read blogs' posts",
    "images": "Index images",
    "contexts": "Group pages into contexts",
}

_REWORDINGS: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"--seed URL or --seeds FILE", "one or more under “Seed sites”"),
    (r"\b(reached|Raise|[Tt]ry) --([a-z-]+)", lambda m: f"{m[1]} {_label(m[2])}"),
    (r"\bgive (--[a-z-]+)(?: or set \w+=1)?", r"the service must be started with `\1`"),
    (r"\bthe ((?:deny|allow) list) \(--[a-z-]+\)", r"the service's \1"),
    (r" or LOW\.\.HIGH", ""),
    (r" \(--[a-z-]+\)", ""),
    (r"Run `formscout probe [^`]*`", "Query it once on its page"),
    (r", and `formscout inspect[^.]*", ""),
    (r"(?<=\.) `formscout (?:search|status|inspect)[^.]*\.", ""),
    (r", or start from a copy of it: formscout .*", ", or copy it on its page."),
)


def reworded(message: str) -> str:
    for pattern, replacement in _REWORDINGS:
        message = re.sub(pattern, replacement, message)
    return message


def _label(option: str) -> str:
    label = LABELS.get(option.replace("-", "_"))
    return f"“{label}”" if label else f"`--{option}`"
