"""What many sources call their fields. One source's label explains another's bare identifier."""

from dataclasses import asdict, dataclass, field
from typing import Any

from crawler.attributes.words import stems

MAX_NAMES = 1000
_KEPT = 12  # sources, words, identifiers and values of one name


@dataclass
class Pooled:
    """One attribute, as all sources so far have shown it."""

    topic: str
    name: str
    sources: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    identifiers: list[str] = field(default_factory=list)
    values: list[str] = field(default_factory=list)


class Pool:
    """Names are pooled topic by topic: `make` and `class` mean different things in each."""

    def __init__(self, state: list[dict[str, Any]] | None = None) -> None:
        self._names: dict[tuple[str, str], Pooled] = {}
        self._spellings: dict[tuple[str, str], Pooled] = {}
        for row in state or ():
            self.add(Pooled(**row))

    def add(self, seen: Pooled) -> None:
        if (seen.topic, seen.name) not in self._names and len(self._names) >= MAX_NAMES:
            self._forget_the_rarest()
        pooled = self._names.setdefault((seen.topic, seen.name), Pooled(seen.topic, seen.name))
        for part in ("sources", "labels", "identifiers", "values"):
            both = dict.fromkeys(getattr(pooled, part) + getattr(seen, part))
            setattr(pooled, part, list(both)[:_KEPT])
        for words in (pooled.name, *pooled.labels, *pooled.identifiers):
            self._spellings.setdefault((pooled.topic, _spelling(words)), pooled)

    def called(self, topic: str, words: str) -> Pooled | None:
        """The attribute that some source has these words for, as a label or an identifier."""
        return self._spellings.get((topic, _spelling(words)))

    def of_topic(self, topic: str) -> list[Pooled]:
        """The most widely used first."""
        found = [pooled for pooled in self._names.values() if pooled.topic == topic]
        return sorted(found, key=lambda pooled: -len(pooled.sources))

    def state(self) -> list[dict[str, Any]]:
        return [asdict(pooled) for pooled in self._names.values()]

    def _forget_the_rarest(self) -> None:
        kept = sorted(self._names.values(), key=lambda pooled: len(pooled.sources))
        self._names, self._spellings = {}, {}
        for pooled in kept[MAX_NAMES // 4 :]:
            self.add(pooled)


def _spelling(words: str) -> str:
    """`grape_varieties`, `grape variety` and `grapevariety` are one."""
    return "".join(stems(words))
