"""Real translations, from the gettext and MediaWiki message files of other programs."""

import gettext
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

_SHORTCUT = re.compile(r"\s*\([&_]\w\)|[&_]")


@cache
def messages(program: Path, language: str) -> dict[str, str]:
    """Each English message, in lower case, and its translation. Untranslated ones are left out."""
    if language == "en":
        return {english: english for english in messages(program, "de")}
    found: dict[str, str] = {}
    for english, translation in _pairs(program, language):
        found.setdefault(_plain(english.rpartition("\x04")[2]).lower(), _plain(translation))
    return found


def _plain(message: str) -> str:
    return _SHORTCUT.sub("", message).strip(" :：.\xa0")


def _pairs(program: Path, language: str) -> Iterator[tuple[str, str]]:
    named = re.compile(rf"[/-]{language}(_[A-Z]\w+|-hans)?(/(LC_MESSAGES/)?[^/]+)?\.(mo|json)$")
    for path in (path for path in _files(program) if named.search(path.as_posix())):
        if path.suffix == ".json":
            english, own = (json.loads(p.read_bytes()) for p in (path.with_stem("en"), path))
            yield from ((english[k], own[k]) for k in own if k in english and k != "@metadata")
            continue
        with path.open("rb") as file, suppress(ValueError, IndexError):  # a broken header
            catalog = gettext.GNUTranslations(file)._catalog
            yield from ((key, text) for key, text in catalog.items() if isinstance(key, str))


@cache
def _files(program: Path) -> list[Path]:
    return sorted([*program.rglob("*.mo"), *program.rglob("*.json")])
