"""Enumerating the records behind a form, after Madhavan et al., "Google's Deep-Web Crawl".

Each request goes to whatever has lately brought the most new records: a query's next page,
another binding of an informative template, or another keyword.
"""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, product

from crawler.attributes.model import Reading
from crawler.errors import FetchError, FormscoutError
from crawler.forms.model import Field
from crawler.querying.completeness import Cause, Completeness, is_final, stopped_by
from crawler.querying.coverage import Coverage, estimate_coverage
from crawler.querying.keywords import KeywordPicker
from crawler.querying.listing import Listing
from crawler.records.model import Record, ReplyError, Total
from crawler.sources import samples
from crawler.sources.base import OutOfRequestsError, Source, is_wall
from crawler.sources.choices import amount_in
from crawler.sources.criteria import Criteria, field_key, fields_of
from crawler.sources.filling import Search
from crawler.sources.safety import NotAllowedError
from crawler.text import plural

INFORMATIVE = 0.2  # distinct results for each submission of a template
MAX_INPUTS = 3

_TRIALS = 6  # submissions before a template is judged
_MOST_BINDINGS = 10_000
_MAX_FRUITLESS = 40  # queries in a row that bring nothing new
_MAX_FRUITLESS_AT_FIRST = 100  # while no word is known to bring anything
_CHECKS = 12  # queries that look for records outside a listing of everything
_MAX_FAILURES = 8  # in a row
_ROUNDS = 3  # of asking for one page that fails
_MEMORY = 0.6  # the weight of earlier yields in the moving average


@dataclass(eq=False)
class _Strategy:
    """Something to spend a request on."""

    expected_new: float = math.inf  # new records that the next request should bring

    def brought(self, new: int) -> None:
        known = self.expected_new != math.inf
        self.expected_new = _MEMORY * self.expected_new + (1 - _MEMORY) * new if known else new


@dataclass(eq=False, kw_only=True)
class _NextPage(_Strategy):
    listing: Listing
    failures: int = 0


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

    def __init__(self, source: Source, fixed: Criteria) -> None:
        self.listings: list[Listing] = []  # one for each query that was answered
        self._source = source
        self._base = source.prepare({**samples.required_criteria(source.reading), **fixed})
        reading = source.reading
        self._base.values.update(_largest_page(reading))
        given = self._base.set_by
        box = samples.main_box(reading)
        self._box = key if box and (key := field_key(reading.form, box)) not in given else None
        self._lists = [f for f in samples.selecting_fields(reading) if f.name not in given]
        self._keywords = KeywordPicker(samples.likely_words(reading, source.texts()))
        self._by_keyword = _Strategy()
        self._untouched = Listing(source, self._base)
        # A choice that the form forced on us makes its untouched search less than everything.
        self._is_narrowed = not set(given.values()) <= set(fixed)
        self._strategies: list[_Strategy] = [_NextPage(listing=self._untouched)]
        self._strategies += [self._by_keyword] if self._box else []
        self._strategies += [self._template((each,)) for each in self._lists]
        self._templates_made: set[frozenset[Field]] = set()
        self._page_size = 1
        self._seen: set[object] = set()
        self._widest_read = 0  # the records of the widest search that was read to its end
        self._fruitless = 0
        self._lost: FormscoutError | None = None  # why a page was given up
        self._stop: FormscoutError | None = None  # why it ended with things still to try

    def records(self) -> Iterator[Record]:
        """Each once. It raises if the source only fails."""
        failures: list[FormscoutError] = []  # in a row
        while self._stop is None and (strategy := self._choose()):
            try:
                listing, records = self._spend(strategy)
            except OutOfRequestsError as error:
                self._stop = error
                break
            except (ReplyError, FetchError, NotAllowedError) as error:
                failures.append(error)
                if len(failures) >= _MAX_FAILURES or is_wall(error):
                    self._stop = error
                listing, records = None, []
            else:
                failures = []
            new = [record for record in records if record.key not in self._seen]
            for record in new:
                self._seen.add(record.key)
                self._keywords.learn(record)
                yield record
            self._review(strategy, listing, records, len(new))
        if failures and not self._seen:
            raise failures[-1]

    @property
    def total(self) -> Total | None:
        """The site's, for a search of everything."""
        total = None if self._is_narrowed else self._untouched.total
        return total if total and total.count >= len(self._seen) else None

    def coverage(self) -> Coverage | None:
        return estimate_coverage(self.listings, self.total)

    def judge(self) -> Completeness:
        """Once `records` has ended."""
        coverage = self.coverage()
        is_spent = isinstance(self._stop, OutOfRequestsError)
        if self._has_everything and (self._untouched.has_total or not self._stop or is_spent):
            return Completeness(True, "One search listed them all.")
        if self._stop and not is_spent:
            return stopped_by(self._stop, "It had to stop.")
        if not self._seen:
            if self._base.typed and self._untouched.pages:
                return self._untouched.judge()
            why = f"None of {plural(len(self.listings), 'query', 'queries')} found a record."
            return Completeness(None, why, Cause.REQUEST_LIMIT if is_spent else None)
        has_all = coverage is not None and coverage.size == coverage.found
        is_settled = self._widest_read == len(self._seen) and self._fruitless >= _CHECKS
        if is_spent and not (has_all and is_settled):
            why = f"It stopped at the limit of {plural(self._source.requests, 'request')}."
            return Completeness(False, why, Cause.REQUEST_LIMIT)
        if self._lost and not has_all:
            return stopped_by(self._lost, "A page could not be had.")
        claimed = max((each.total.count for each in self.listings if each.total), default=0)
        is_short = claimed > len(self._seen) or (not has_all if coverage else self._is_cut_short)
        return Completeness(False if is_short else None, "No further query found anything new.")

    @property
    def _is_cut_short(self) -> bool:
        return any(each.judge().complete is False for each in self.listings if not each.has_more)

    @property
    def _has_everything(self) -> bool:
        """Whether the untouched search was read to its end, and no other has gone beyond it."""
        listing = self._untouched
        return (
            not self._is_narrowed
            and not listing.has_more
            and len(listing.keys) == len(self._seen) > 0
            and all(each.total.count <= len(self._seen) for each in self.listings if each.total)
            and listing.judge().complete is True
        )

    def _choose(self) -> _Strategy | None:
        pending = [each for each in self._strategies if isinstance(each, _NextPage)]
        # Other queries cannot be sure of a source's last records. Its widest search can.
        sound = (each for each in pending if not each.failures)
        widest = max(sound, key=lambda each: self._breadth(each.listing), default=None)
        if widest and 2 * self._breadth(widest.listing) > len(self._seen) >= 4 * self._page_size:
            return widest
        patience = _CHECKS if self._has_everything else _MAX_FRUITLESS
        if self._fruitless < (patience if self._seen else _MAX_FRUITLESS_AT_FIRST):
            return max(self._strategies, key=self._priority, default=None)
        return next((each for each in pending if each.failures), None)

    def _breadth(self, listing: Listing) -> float:
        """About how many records a search has. 0 if one that was read to its end had as many."""
        if listing.total:
            size = listing.total.count
        elif listing is self._untouched:
            return math.inf
        else:
            size = self._keywords.records_with(listing.search.typed.get(self._box or "", ""))
        return size if size > self._widest_read else 0

    def _priority(self, strategy: _Strategy) -> float:
        """An untried strategy ranks just below a page on which every record is new."""
        if isinstance(strategy, _NextPage):
            total = strategy.listing.total
            is_known = self._widest_read == len(self._seen) > 0  # as part of that widest search
            is_known &= not total or total.count <= self._widest_read
            return -1 if is_known else strategy.expected_new
        return strategy.expected_new if strategy.expected_new != math.inf else self._page_size - 0.5

    def _spend(self, strategy: _Strategy) -> tuple[Listing | None, list[Record]]:
        if isinstance(strategy, _NextPage):
            self._strategies.remove(strategy)
            return self._read(strategy)
        if isinstance(strategy, _Template):
            values = self._base.values | strategy.bindings.pop()
            return self._ask(replace(self._base, values=values))
        if self._box is None or (word := self._keywords.draw()) is None:
            self._strategies.remove(strategy)
            return None, []
        return self._ask(self._base.typing(self._box, word))

    def _ask(self, search: Search) -> tuple[Listing, list[Record]]:
        return self._read(_NextPage(listing=Listing(self._source, search)))

    def _read(self, step: _NextPage) -> tuple[Listing, list[Record]]:
        """A page that fails is put back, to be asked for after a few other requests."""
        listing = step.listing
        try:
            records = listing.read_page()
        except (ReplyError, FetchError, NotAllowedError) as error:
            # A site may refuse a word. A page that it offered, or a choice, should be there.
            if listing.pages or listing.search.typed == self._base.typed:
                if step.failures + 1 < _ROUNDS and not is_final(error):
                    later = _NextPage(
                        self._page_size / 2, listing=listing, failures=step.failures + 1
                    )
                    self._strategies.append(later)
                elif listing.pages or listing is not self._untouched:
                    self._lost = error
            raise
        if listing.pages == 1:
            self.listings.append(listing)
        return listing, records

    def _review(
        self, strategy: _Strategy, listing: Listing | None, records: list[Record], new: int
    ) -> None:
        strategy.brought(new)
        self._fruitless = 0 if new else self._fruitless + 1
        self._page_size = max(self._page_size, len(records))
        if listing and listing.has_more:
            # Later pages overlap less with what is known than first pages do.
            self._strategies.insert(0, _NextPage(new + 0.1 * len(records), listing=listing))
        elif listing:
            self._widest_read = max(self._widest_read, len(listing.keys))
            word = listing.search.typed.get(self._box or "")
            if word and listing.keys and not listing.judge().complete:
                self._keywords.narrow(word)
            if len(listing.keys) == len(self._seen) > 0 and listing.pages > 1:
                self._fruitless = 0  # only other queries can tell whether that was all
        if strategy is self._by_keyword:
            self._keywords.brought(new)
        if not isinstance(strategy, _Template):
            return
        strategy.signatures.append(frozenset(record.key for record in records))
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


def _largest_page(reading: Reading) -> dict[str, list[str]]:
    return {
        each.name: [max(each.options, key=lambda option: amount_in(option.text) or 0).value]
        for attribute in reading.attributes
        if attribute.name == "page_size"
        for each, _ in fields_of(reading.form, attribute)
        if each.name and each.options
    }
