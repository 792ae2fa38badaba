"""Enumerating the records behind a form, after Madhavan et al., "Google's Deep-Web Crawl".

Each request goes to whatever has lately brought the most new records: a query's next page,
another binding of an informative template, or another keyword.
"""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, product

from crawler.errors import FormscoutError
from crawler.forms.model import Field
from crawler.net.messages import FetchError
from crawler.querying.choices import amount_in
from crawler.querying.criteria import field_key, fields_of
from crawler.querying.filling import Filling
from crawler.querying.keywords import Keywords
from crawler.querying.model import Criteria, Record, ReplyError, ResultPage
from crawler.querying.samples import (
    likely_words,
    main_box,
    real_options,
    required_criteria,
    selecting_fields,
)
from crawler.querying.session import OutOfRequestsError, Session

INFORMATIVE = 0.2  # distinct results for each submission of a template
MAX_INPUTS = 3

_TRIALS = 6  # submissions before a template is judged
_MOST_BINDINGS = 10_000
_PATIENCE = 40  # queries in a row that bring nothing new
_FAILURES = 8  # in a row
_MEMORY = 0.6


@dataclass(eq=False)
class _Source:
    """Something to spend a request on."""

    promise: float = math.inf  # new records that the next request should bring

    def brought(self, new: int) -> None:
        known = self.promise != math.inf
        self.promise = _MEMORY * self.promise + (1 - _MEMORY) * new if known else new


@dataclass(eq=False, kw_only=True)
class _NextPages(_Source):
    pages: Iterator[ResultPage]


@dataclass(eq=False, kw_only=True)
class _Template(_Source):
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

    def __init__(self, session: Session, fixed: Criteria) -> None:
        self.queries = 0
        self.exhausted = False  # it ran out of things to try, and not out of requests
        self._session = session
        self._base = session.fill({**required_criteria(session.reading), **fixed})
        reading = session.reading
        self._base.values.update(_largest_page(session))
        given = self._base.set_by
        box = main_box(reading)
        self._box = key if box and (key := field_key(reading.form, box)) not in given else None
        self._lists = [f for f in selecting_fields(reading) if f.name not in given]
        self._keywords = Keywords(likely_words([session.page_text]))
        self._by_keyword = _Source()
        self._sources: list[_Source] = [self._template(())]
        self._sources += [self._by_keyword] if self._box else []
        self._sources += [self._template((each,)) for each in self._lists]
        self._templates_made: set[frozenset[Field]] = set()
        self._page_size = 1
        self._seen: set[object] = set()

    def records(self) -> Iterator[Record]:
        """Each once. It raises if the form fails again and again."""
        fruitless = 0
        failures: list[FormscoutError] = []  # in a row
        while self._sources and fruitless < _PATIENCE:
            source = max(self._sources, key=self._priority)
            try:
                page, failures = self._spend(source), []
            except OutOfRequestsError:
                break
            except (ReplyError, FetchError) as error:
                page, failures = ResultPage(), [*failures, error]
                if len(failures) >= _FAILURES:
                    raise
            new = {r.key: r for r in page.records if r.key not in self._seen}
            self._seen.update(new)
            for record in new.values():
                self._keywords.learn(record)
                yield record
            self._review(source, page, len(new))
            fruitless = 0 if new else fruitless + 1
        else:
            self.exhausted = True
        if failures and not self._seen:
            raise failures[-1]

    def _priority(self, source: _Source) -> float:
        """Pages that are all new are the best there is, so nothing untried goes before them."""
        if isinstance(source, _NextPages):
            return source.promise
        return source.promise if source.promise != math.inf else self._page_size - 0.5

    def _spend(self, source: _Source) -> ResultPage:
        if isinstance(source, _NextPages):
            self._sources.remove(source)
            return self._turn(source.pages)
        if isinstance(source, _Template):
            values = self._base.values | source.bindings.pop()
            return self._ask(replace(self._base, values=values))
        if self._box is None or (word := self._keywords.draw()) is None:
            self._sources.remove(source)
            return ResultPage()
        return self._ask(self._base.typing(self._box, word))

    def _ask(self, filling: Filling) -> ResultPage:
        page = self._turn(self._session.pages(filling))
        self.queries += 1
        return page

    def _turn(self, pages: Iterator[ResultPage]) -> ResultPage:
        page = next(pages)
        self._page_size = max(self._page_size, len(page.records))
        if page.next:
            new = sum(record.key not in self._seen for record in page.records)
            # Later pages overlap less with what is known than first pages do.
            self._sources.insert(0, _NextPages(new + 0.1 * len(page.records), pages=pages))
        return page

    def _review(self, source: _Source, page: ResultPage, new: int) -> None:
        source.brought(new)
        if source is self._by_keyword:
            self._keywords.brought(new)
        if not isinstance(source, _Template):
            return
        source.signatures.append(frozenset(record.key for record in page.records))
        judged = len(source.signatures) >= _TRIALS or not source.bindings
        if not judged:
            source.promise = max(source.promise, 1)
        elif not (source.is_informative and source.bindings):
            self._sources.remove(source)
            if source.is_informative and 0 < len(source.inputs) < MAX_INPUTS:
                self._extend(source)

    def _extend(self, template: _Template) -> None:
        for other in self._lists:
            inputs = (*template.inputs, other)
            if other not in template.inputs and frozenset(inputs) not in self._templates_made:
                self._templates_made.add(frozenset(inputs))
                self._sources.append(self._template(inputs))

    @staticmethod
    def _template(inputs: tuple[Field, ...]) -> _Template:
        combinations = islice(product(*map(real_options, inputs)), _MOST_BINDINGS)
        bindings = [
            {each.name or "": [option.value] for each, option in zip(inputs, options, strict=True)}
            for options in combinations
        ]
        random.Random(0).shuffle(bindings)  # so that the first few speak for all
        return _Template(inputs=inputs, bindings=bindings)


def _largest_page(session: Session) -> dict[str, list[str]]:
    reading = session.reading
    return {
        each.name: [max(each.options, key=lambda option: amount_in(option.text) or 0).value]
        for attribute in reading.attributes
        if attribute.name == "page_size"
        for each, _ in fields_of(reading.form, attribute)
        if each.name and each.options
    }
