"""Other ways to order a site's links, each in its plainest form, to compare the product's with."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from math import inf, log, sqrt

from crawler.ranking.model import Lead, Outcome

_SEARCH_WORDS = re.compile(r"search|find|advanced|browse|query|catalog|database", re.IGNORECASE)


class BreadthFirst:
    def __init__(self) -> None:
        self._waiting: list[Lead] = []

    def add(self, leads: Iterable[Lead]) -> None:
        self._waiting += leads

    def pop(self) -> Lead | None:
        if not self._waiting:
            return None
        scores = [self.score(lead) for lead in self._waiting]
        return self._waiting.pop(scores.index(max(scores)))

    def record(self, lead: Lead, outcome: Outcome) -> None:
        if not outcome.failed:
            self.learn(lead, min(outcome.new_forms, 1))

    def score(self, lead: Lead) -> float:
        return 0

    def learn(self, lead: Lead, reward: float) -> None:
        """Only some of the others learn."""


class SearchWordsFirst(BreadthFirst):
    def score(self, lead: Lead) -> float:
        return bool(_SEARCH_WORDS.search(_words(lead)))


class FolderTree(SearchWordsFirst):
    """After SmartCrawler: search words first, with the fetches balanced over the folders."""

    def __init__(self) -> None:
        super().__init__()
        self._fetches: Counter[str] = Counter()

    def score(self, lead: Lead) -> float:
        return 2 * super().score(lead) - log(1 + self._fetches[_folder(lead)])

    def learn(self, lead: Lead, reward: float) -> None:
        self._fetches[_folder(lead)] += 1


class TagPathBandit(SearchWordsFirst):
    """Links with one tag path are one arm, chosen by UCB; search words go first."""

    def __init__(self) -> None:
        super().__init__()
        self._pulls: Counter[str] = Counter()
        self._rewards: Counter[str] = Counter()
        self._turns = 0

    def score(self, lead: Lead) -> float:
        pulls = self._pulls[lead.place] + 0.5
        bound = self._rewards[lead.place] / pulls + sqrt(2 * log(self._turns + 2) / pulls)
        return bound + 2 * super().score(lead)

    def learn(self, lead: Lead, reward: float) -> None:
        self._turns += 1
        self._pulls[lead.place] += 1
        self._rewards[lead.place] += reward


class CharacterQLearning(BreadthFirst):
    """After deep-deep: a linear Q function of a link's character 3-5-grams, shared by all sites."""

    RATE, DISCOUNT = 0.3, 0.4

    def __init__(self, weights: defaultdict[str, float]) -> None:
        super().__init__()
        self._weights = weights
        self._values: dict[str, float] = {}
        self._last: tuple[Lead, float] | None = None

    def add(self, leads: Iterable[Lead]) -> None:
        values = {lead: self._value(lead) for lead in leads}
        self._values |= {lead.url: value for lead, value in values.items()}
        super().add(values)
        if self._last:
            (lead, reward), self._last = self._last, None
            best_next = max(max(values.values(), default=-inf), 0)
            error = reward + self.DISCOUNT * best_next - self._value(lead)
            for gram in (grams := _grams(lead)):
                self._weights[gram] += self.RATE * error / sqrt(len(grams))

    def score(self, lead: Lead) -> float:
        return self._values[lead.url]

    def learn(self, lead: Lead, reward: float) -> None:
        self._last = (lead, reward)

    def _value(self, lead: Lead) -> float:
        grams = _grams(lead)
        return sum(self._weights.get(gram, 0) for gram in grams) / sqrt(len(grams) or 1)


def _words(lead: Lead) -> str:
    return f" {lead.anchor} {lead.url.split('/', 3)[3]} "


def _folder(lead: Lead) -> str:
    return lead.url.split("/", 3)[3].partition("?")[0].rpartition("/")[0].partition("/")[0]


def _grams(lead: Lead) -> list[str]:
    text = _words(lead).lower()
    return sorted({text[at : at + n] for n in (3, 4, 5) for at in range(len(text) - n + 1)})
