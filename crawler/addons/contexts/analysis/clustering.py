"""Incremental clustering: the method of the paper "Linking in context" (3.2), and our own.

Both join a page to a group only if it passes two tests: the cosine, and the terms that they share.
A group of one is an ungrouped page. A larger one is a context.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Protocol

from crawler.addons.contexts.analysis.terms import (
    VECTOR_LENGTH,
    Vector,
    heaviest,
    keywords_of,
    plain_terms,
    read_terms,
    repeated_passages,
    tf_idf,
    unit,
)

MethodName = Literal["improved", "paper"]

BOOST = 1.5
NAME_WEIGHT = 1.5  # pages on one site, or on like subjects, share words sooner than names
PAPER_VECTOR_LENGTH = 100
CENTROID_LENGTH = 2 * VECTOR_LENGTH
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Thresholds:
    similarity: float  # μ in "Linking in context"
    shared_terms: int  # its β


IMPROVED = Thresholds(0.075, 4)  # as benchmarks/context_thresholds.py chooses them
# Stricter, because a linkbase computes a page's IDF from the earlier pages alone.
STREAMED = Thresholds(0.11, 4)
PAPER = Thresholds(0.15, 10)


@dataclass(frozen=True)
class Group:
    vector: Vector
    size: int = 1
    keywords: tuple[str, ...] = ()


@dataclass(frozen=True)
class Overlap:
    """How a stored group compares with a vector."""

    id: int
    size: int
    similarity: float
    shared_terms: int


class Groups(Protocol):
    """Where groups are kept: in memory for a file, in the catalog for the linkbase."""

    def get(self, group_id: int) -> Group: ...

    def overlaps(self, vector: Vector) -> Iterable[Overlap]: ...

    def add(self, group: Group) -> int: ...

    def join(self, kept: int, absorbed: int, joined: Group) -> None: ...


def similar(overlaps: Iterable[Overlap], thresholds: Thresholds) -> list[Overlap]:
    """Those that pass both tests, the most similar first."""
    passing = (
        overlap
        for overlap in overlaps
        if overlap.similarity > thresholds.similarity
        and overlap.shared_terms > thresholds.shared_terms
    )
    return sorted(passing, key=lambda overlap: (-overlap.similarity, overlap.id))


def place_as_in_paper(groups: Groups, page: Group) -> int:
    """Join the closest context; failing that, the closest ungrouped page."""
    candidates = similar(groups.overlaps(page.vector), PAPER)
    own = groups.add(page)
    if not candidates:
        return own
    best = min(candidates, key=lambda overlap: overlap.size == 1)
    groups.join(best.id, own, boosted_centroid(groups.get(best.id), page))
    return best.id


def boosted_centroid(group: Group, page: Group) -> Group:
    """A term of both gets its greater weight, boosted. The others are averaged."""
    ours, theirs = group.vector, page.vector
    vector = {term: weight / 2 for term, weight in (ours | theirs).items()}
    vector |= {term: max(ours[term], theirs[term]) * BOOST for term in ours if term in theirs}
    return Group(unit(heaviest(vector, PAPER_VECTOR_LENGTH)), group.size + 1)


def place(groups: Groups, page: Group, thresholds: Thresholds) -> int:
    """Join the closest group, and then any that the result has come close to.

    Without the second step, the order of arrival would split a context for good.
    """
    own, group = groups.add(page), page
    while others := [o for o in similar(groups.overlaps(group.vector), thresholds) if o.id != own]:
        other = others[0].id
        group = mean_centroid([groups.get(other), group])
        own, absorbed = sorted((own, other))
        groups.join(own, absorbed, group)
    return own


def mean_centroid(parts: Sequence[Group]) -> Group:
    """The mean is not scaled to length 1, so a product with it is the mean cosine to its pages.

    A loose group thus attracts less, whereas a boosted centroid drifts to its latest page.
    """
    size = sum(part.size for part in parts)
    total: Vector = defaultdict(float)
    for part in parts:
        for term, weight in part.vector.items():
            total[term] += weight * part.size / size
    vector = heaviest(total, CENTROID_LENGTH)
    return Group(vector, size, keywords_of(vector, (w for part in parts for w in part.keywords)))


def revised_centroid(group: Group, old: Vector, new: Group | None) -> Group:
    """The mean after one of its pages has changed, or has left. The last leaves it as it was."""
    size = group.size if new else group.size - 1
    if not size:
        return replace(group, size=0)
    total: Vector = defaultdict(float, {t: w * group.size for t, w in group.vector.items()})
    for vector, sign in ((old, -1), (new.vector if new else {}, +1)):
        for term, weight in vector.items():
            total[term] += sign * weight
    vector = heaviest({t: w / size for t, w in total.items() if w > _ROUNDING}, CENTROID_LENGTH)
    return Group(vector, size, keywords_of(vector, group.keywords + (new.keywords if new else ())))


class GroupsInMemory:
    """A group's ID is the number of its first page."""

    def __init__(self) -> None:
        self.members: dict[int, list[int]] = {}
        self._groups: dict[int, Group] = {}
        self._holders: dict[str, dict[int, float]] = defaultdict(dict)
        self._pages = 0

    def get(self, group_id: int) -> Group:
        return self._groups[group_id]

    def overlaps(self, vector: Vector) -> Iterable[Overlap]:
        products: dict[int, list[float]] = defaultdict(list)
        for term, weight in vector.items():
            for group_id, theirs in self._holders.get(term, {}).items():
                products[group_id].append(weight * theirs)
        return [Overlap(i, self._groups[i].size, sum(p), len(p)) for i, p in products.items()]

    def add(self, group: Group) -> int:
        group_id, self._pages = self._pages, self._pages + 1
        self.members[group_id] = [group_id]
        self._index(group_id, group)
        return group_id

    def join(self, kept: int, absorbed: int, joined: Group) -> None:
        for group_id in (kept, absorbed):
            for term in self._groups.pop(group_id).vector:
                del self._holders[term][group_id]
        self.members[kept] += self.members.pop(absorbed)
        self._index(kept, joined)

    def _index(self, group_id: int, group: Group) -> None:
        self._groups[group_id] = group
        for term, weight in group.vector.items():
            self._holders[term][group_id] = weight


@dataclass(frozen=True)
class Cluster:
    members: tuple[int, ...]  # positions among the documents
    keywords: tuple[str, ...]


def cluster(
    documents: Sequence[tuple[str, str]],
    method: MethodName = "improved",
    thresholds: Thresholds = IMPROVED,
) -> list[Cluster]:
    """The contexts of documents, each a title and a text. IDF is over all of them."""
    repeated = repeated_passages(documents)
    terms = [read_terms(title, text, repeated) for title, text in documents]
    by_paper = method == "paper"
    weights = [plain_terms(*each) for each in documents] if by_paper else [t.weights for t in terms]
    holders = Counter(term for each in weights for term in each)
    groups = GroupsInMemory()
    for each in weights:
        vector = tf_idf(each, holders, len(documents))
        if by_paper:
            place_as_in_paper(groups, Group(unit(heaviest(vector, PAPER_VECTOR_LENGTH))))
        else:
            named = {term: w * (NAME_WEIGHT if " " in term else 1) for term, w in vector.items()}
            place(groups, Group(unit(named)), thresholds)
    clusters = []
    for group_id, members in sorted(groups.members.items()):
        if len(members) > 1:
            spellings = (word for member in members for word in terms[member].spellings.values())
            keywords = keywords_of(groups.get(group_id).vector, spellings)
            clusters.append(Cluster(tuple(sorted(members)), keywords))
    return clusters
