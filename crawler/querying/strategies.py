"""What surfacing can spend a request on."""

import math
import random
from dataclasses import dataclass, field
from itertools import islice, product
from typing import Self

from crawler.forms.model import Field
from crawler.querying.listing import SearchListing
from crawler.sources import samples

INFORMATIVE = 0.2  # distinct results for each submission of a template
_MOST_BINDINGS = 10_000
_MEMORY = 0.6  # the weight of earlier yields in the moving average


@dataclass(eq=False)
class Strategy:
    expected_new: float = math.inf  # new records that the next request should bring

    def brought(self, new: int) -> None:
        known = self.expected_new != math.inf
        self.expected_new = _MEMORY * self.expected_new + (1 - _MEMORY) * new if known else new


@dataclass(eq=False, kw_only=True)
class NextPage(Strategy):
    listing: SearchListing
    failures: int = 0


@dataclass(eq=False, kw_only=True)
class Template(Strategy):
    """Some of the form's lists, to be set to each combination of their options."""

    inputs: tuple[Field, ...]
    bindings: list[dict[str, list[str]]]
    signatures: list[frozenset[object]] = field(default_factory=list)

    @classmethod
    def of(cls, inputs: tuple[Field, ...]) -> Self:
        combinations = islice(product(*map(samples.real_options, inputs)), _MOST_BINDINGS)
        bindings = [
            {each.name or "": [option.value] for each, option in zip(inputs, options, strict=True)}
            for options in combinations
        ]
        random.Random(0).shuffle(bindings)  # so that the first few are a fair sample
        return cls(inputs=inputs, bindings=bindings)

    @property
    def is_informative(self) -> bool:
        distinct = set(self.signatures) - {frozenset()}
        return len(distinct) >= INFORMATIVE * len(self.signatures)
