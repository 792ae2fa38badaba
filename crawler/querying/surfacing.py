"""Enumerating the records behind a form, after Madhavan et al., "Google's Deep-Web Crawl".

Each request goes to whatever has lately brought the most new records: a query's next page,
another binding of an informative template, or another keyword.
"""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, product

from crawler.errors import FetchError, FormscoutError
from crawler.forms.model import Field
from crawler.querying import samples
from crawler.querying.choices import amount_in
from crawler.querying.criteria import field_key, fields_of
from crawler.querying.filling import FilledForm
from crawler.querying.model import Criteria
from crawler.querying.session import FormSession, OutOfRequestsError
from crawler.records.model import Record, ReplyError, ResultPage

INFORMATIVE = 0.2  # distinct results for each submission of a template
MAX_INPUTS = 3

_TRIALS = 6  # submissions before a template is judged
_MOST_BINDINGS = 10_000
_MAX_FRUITLESS = 40  # queries in a row that bring nothing new
_MAX_FAILURES = 8  # in a row
_MEMORY = 0.6  # the weight of earlier yields in the moving average
_WORD_MEMORY = 0.7  # of a band's earlier yield
_EXPLORATION = 0.001  # of the best yield, for each draw that a band has waited


@dataclass(eq=False)
class _Strategy:
    """Something to spend a request on."""

    expected_new: float = math.inf  # new records that the next request should bring

    def brought(self, new: int) -> None:
        known = self.expected_new != math.inf
        self.expected_new = _MEMORY * self.expected_new + (1 - _MEMORY) * new if known else new


@dataclass(eq=False, kw_only=True)
class _NextPages(_Strategy):
    pages: Iterator[ResultPage]


@dataclass(eq=False, kw_only=True)
class _Template(_Strategy):
    """Some of the form's lists, to be set to each combination of their options."""

    inputs: tuple[Field, ...]
    bindings: list[dict[str, list[str]]]
    signatures: list[frozenset[object]] = field(default_factory=list)

    @property
    def is_informative(self) -> bool:
        distinct = set(self.signatures) - {frozenset()}
        return len(distinct) >= INFORMATIVE * len(self.signatures)


class Surfacer:
    """`fixed` criteria go with every query, and so surface only a part of the database."""

    def __init__(self, session: FormSession, fixed: Criteria) -> None:
        self.queries = 0
        self.exhausted = False  # it ran out of things to try, and not out of requests
        self._session = session
        self._base = session.fill({**samples.required_criteria(session.reading), **fixed})
        reading = session.reading
        self._base.values.update(_largest_page(session))
        given = self._base.set_by
        box = samples.main_box(reading)
        self._box = key if box and (key := field_key(reading.form, box)) not in given else None
        self._lists = [f for f in samples.selecting_fields(reading) if f.name not in given]
        self._keywords = KeywordPicker(samples.likely_words([session.page_text]))
        self._by_keyword = _Strategy()
        self._strategies: list[_Strategy] = [self._template(())]
        self._strategies += [self._by_keyword] if self._box else []
        self._strategies += [self._template((each,)) for each in self._lists]
        self._templates_made: set[frozenset[Field]] = set()
        self._page_size = 1
        self._seen: set[object] = set()

    def records(self) -> Iterator[Record]:
        """Each once. It raises if the form fails again and again."""
        fruitless = 0
        failures: list[FormscoutError] = []  # in a row
        while self._strategies and fruitless < _MAX_FRUITLESS:
            strategy = max(self._strategies, key=self._priority)
            try:
                page, failures = self._spend(strategy), []
            except OutOfRequestsError:
                break
            except (ReplyError, FetchError) as error:
                page, failures = ResultPage(), [*failures, error]
                if len(failures) >= _MAX_FAILURES:
                    raise
            new = {r.key: r for r in page.records if r.key not in self._seen}
            self._seen.update(new)
            for record in new.values():
                self._keywords.learn(record)
                yield record
            self._review(strategy, page, len(new))
            fruitless = 0 if new else fruitless + 1
        else:
            self.exhausted = True
        if failures and not self._seen:
            raise failures[-1]

    def _priority(self, strategy: _Strategy) -> float:
        """An untried strategy ranks just below a page on which every record is new."""
        if isinstance(strategy, _NextPages):
            return strategy.expected_new
        return strategy.expected_new if strategy.expected_new != math.inf else self._page_size - 0.5

    def _spend(self, strategy: _Strategy) -> ResultPage:
        if isinstance(strategy, _NextPages):
            self._strategies.remove(strategy)
            return self._turn(strategy.pages)
        if isinstance(strategy, _Template):
            values = self._base.values | strategy.bindings.pop()
            return self._ask(replace(self._base, values=values))
        if self._box is None or (word := self._keywords.draw()) is None:
            self._strategies.remove(strategy)
            return ResultPage()
        return self._ask(self._base.typing(self._box, word))

    def _ask(self, filling: FilledForm) -> ResultPage:
        page = self._turn(self._session.pages(filling))
        self.queries += 1
        return page

    def _turn(self, pages: Iterator[ResultPage]) -> ResultPage:
        page = next(pages)
        self._page_size = max(self._page_size, len(page.records))
        if page.next:
            new = sum(record.key not in self._seen for record in page.records)
            # Later pages overlap less with what is known than first pages do.
            self._strategies.insert(0, _NextPages(new + 0.1 * len(page.records), pages=pages))
        return page

    def _review(self, strategy: _Strategy, page: ResultPage, new: int) -> None:
        strategy.brought(new)
        if strategy is self._by_keyword:
            self._keywords.brought(new)
        if not isinstance(strategy, _Template):
            return
        strategy.signatures.append(frozenset(record.key for record in page.records))
        judged = len(strategy.signatures) >= _TRIALS or not strategy.bindings
        if not judged:
            strategy.expected_new = max(strategy.expected_new, 1)
        elif not (strategy.is_informative and strategy.bindings):
            self._strategies.remove(strategy)
            if strategy.is_informative and 0 < len(strategy.inputs) < MAX_INPUTS:
                self._extend(strategy)

    def _extend(self, template: _Template) -> None:
        for other in self._lists:
            inputs = (*template.inputs, other)
            if other not in template.inputs and frozenset(inputs) not in self._templates_made:
                self._templates_made.add(frozenset(inputs))
                self._strategies.append(self._template(inputs))

    @staticmethod
    def _template(inputs: tuple[Field, ...]) -> _Template:
        combinations = islice(product(*map(samples.real_options, inputs)), _MOST_BINDINGS)
        bindings = [
            {each.name or "": [option.value] for each, option in zip(inputs, options, strict=True)}
            for options in combinations
        ]
        random.Random(0).shuffle(bindings)  # so that the first few are a fair sample
        return _Template(inputs=inputs, bindings=bindings)


def _largest_page(session: FormSession) -> dict[str, list[str]]:
    reading = session.reading
    return {
        each.name: [max(each.options, key=lambda option: amount_in(option.text) or 0).value]
        for attribute in reading.attributes
        if attribute.name == "page_size"
        for each, _ in fields_of(reading.form, attribute)
        if each.name and each.options
    }


class KeywordPicker:
    def __init__(self, seeds: Iterable[str]) -> None:
        self._seeds = iter(seeds)
        self._counts: Counter[str] = Counter()
        self._bands: defaultdict[int, dict[str, None]] = defaultdict(dict)  # ordered sets
        self._used: set[str] = set()
        self._yields: dict[int, float] = {}
        self._last_drawn: dict[int, int] = {}
        self._band: int | None = None  # of the word last drawn

    def learn(self, record: Record) -> None:
        for word in sorted(samples.words_of(record.text) - self._used):
            self._bands[_band_of(self._counts[word])].pop(word, None)
            self._counts[word] += 1
            self._bands[_band_of(self._counts[word])][word] = None

    def draw(self) -> str | None:
        stocked = [band for band, words in self._bands.items() if words]
        self._band = max(stocked, key=self._priority, default=None)
        if self._band is None:
            word = next((seed for seed in self._seeds if seed not in self._used), None)
        else:
            word = self._bands[self._band].popitem()[0]
            self._last_drawn[self._band] = len(self._used)
        if word is not None:
            self._used.add(word)
        return word

    def brought(self, new: int) -> None:
        """How many new records the word last drawn gave on its first page."""
        if self._band is not None:
            before = self._yields.get(self._band, new)
            self._yields[self._band] = _WORD_MEMORY * before + (1 - _WORD_MEMORY) * new

    def _priority(self, band: int) -> tuple[float, int]:
        if band not in self._yields:
            return float("inf"), band
        waited = len(self._used) - self._last_drawn[band]
        return self._yields[band] + _EXPLORATION * waited * max(1, *self._yields.values()), band


def _band_of(count: int) -> int:
    return (count * count).bit_length()  # two bands for each doubling
