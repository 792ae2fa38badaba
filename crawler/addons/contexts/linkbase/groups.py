"""One linkbase's groups, stored in the catalog: the `Groups` that clustering works on."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from math import log2
from typing import Any
from uuid import uuid4

import sqlalchemy as sa

from crawler.addons.contexts.analysis.clustering import STREAMED, Group, Overlap, similar
from crawler.addons.contexts.analysis.terms import Vector, heaviest
from crawler.addons.contexts.linkbase.model import SHARED, Context
from crawler.addons.contexts.tables import group_terms, groups, pages, subscriptions
from crawler.catalog.schema import MAX_ID, now
from crawler.errors import NotFoundError

CONTEXT_LIFE = timedelta(days=180)
_INDEXED_TERMS = 150
_CANDIDATES = 12


def expiry(life: timedelta, uses: int) -> datetime:
    """Counted from now, and later the more often a thing was used."""
    return now() + life * (1 + log2(1 + uses) / 2)


class StoredGroups:
    def __init__(self, connection: sa.Connection, owner: int) -> None:
        self._connection = connection
        self._owner = owner
        self._own = sa.select(groups).where(groups.c.owner == owner)
        # It takes two pages to make a context. An interest has one, or else a subscription.
        self._least_size = 2 if owner == SHARED else 0

    def context(self, group_id: int) -> Context:
        row = None
        if 0 < group_id <= MAX_ID:
            row = self._connection.execute(self._own.where(groups.c.id == group_id)).first()
        if row is None or row.size < self._least_size:
            kind = "context" if self._owner == SHARED else "interest"
            raise NotFoundError(f"There is no {kind} {group_id}. It may have joined another.")
        return _context(row)

    def contexts(self, limit: int | None = None, offset: int = 0) -> list[Context]:
        """The shared ones by size, and a reader's own by their latest use."""
        order = groups.c.size if self._owner == SHARED else groups.c.used_at
        chosen = self._own.where(groups.c.size >= self._least_size)
        chosen = chosen.order_by(order.desc(), groups.c.id).limit(limit).offset(offset)
        return list(map(_context, self._connection.execute(chosen)))

    def matching(self, vector: Vector, url: str = "") -> Context | None:
        """The context that a page is filed under, or else the closest that passes the tests."""
        filed = self._own.join(pages).where(pages.c.url == url)
        if row := self._connection.execute(filed.where(groups.c.size >= self._least_size)).first():
            return _context(row)
        passing = (each for each in self.similar(vector) if each.size >= self._least_size)
        return next((self.context(each.id) for each in passing), None)

    def similar(self, vector: Vector) -> list[Overlap]:
        return similar(self.overlaps(vector), STREAMED)

    def use(self, group_id: int) -> None:
        one = groups.c.id == group_id
        uses = (self._connection.scalar(sa.select(groups.c.uses).where(one)) or 0) + 1
        self._connection.execute(groups.update().where(one).values(self._used(uses)))

    def get(self, group_id: int) -> Group:
        row = self._connection.execute(self._own.where(groups.c.id == group_id)).one()
        return Group(row.vector, row.size, tuple(row.keywords))

    def overlaps(self, vector: Vector) -> Iterable[Overlap]:
        terms = group_terms.c
        likely = (
            sa.select(terms.group_id)
            .where(terms.owner == self._owner, terms.term.in_(heaviest(vector, _INDEXED_TERMS)))
            .group_by(terms.group_id)
            .order_by(sa.func.sum(terms.weight).desc(), terms.group_id)
            .limit(_CANDIDATES)
        )
        wanted = sa.select(groups.c.id, groups.c.size, groups.c.vector)
        found = []
        for group_id, size, theirs in self._connection.execute(
            wanted.where(groups.c.id.in_(likely))
        ):
            products = [weight * theirs[term] for term, weight in vector.items() if term in theirs]
            found.append(Overlap(group_id, size, sum(products), len(products)))
        return found

    def add(self, group: Group) -> int:
        values = _columns(group) | self._used(0) | {"owner": self._owner}
        added = groups.insert().values(values).returning(groups.c.id)
        group_id = int(self._connection.execute(added).scalar_one())
        self._index(group_id, group)
        return group_id

    def join(self, kept: int, absorbed: int, joined: Group) -> None:
        for table in (pages, subscriptions):
            moved = table.update().where(table.c.group_id == absorbed).values(group_id=kept)
            self._connection.execute(moved)
        self.delete(absorbed)
        self.replace(kept, joined)
        self.use(kept)

    def replace(self, group_id: int, group: Group) -> None:
        self._connection.execute(groups.update().where(groups.c.id == group_id), _columns(group))
        self._connection.execute(group_terms.delete().where(group_terms.c.group_id == group_id))
        self._index(group_id, group)

    def delete(self, group_id: int) -> None:
        self._connection.execute(groups.delete().where(groups.c.id == group_id))

    def delete_if_idle(self, group_id: int) -> None:
        """An interest that has lost its last page stays for as long as it is subscribed to."""
        subscribed = sa.exists().where(subscriptions.c.group_id == group_id)
        idle = groups.delete().where(groups.c.id == group_id, groups.c.size == 0, ~subscribed)
        self._connection.execute(idle)

    def _index(self, group_id: int, group: Group) -> None:
        rows = [
            {"owner": self._owner, "term": term, "group_id": group_id, "weight": weight}
            for term, weight in heaviest(group.vector, _INDEXED_TERMS).items()
        ]
        if rows:
            self._connection.execute(group_terms.insert(), rows)

    def _used(self, uses: int) -> dict[str, Any]:
        expires_at = expiry(CONTEXT_LIFE, uses) if self._owner == SHARED else None
        return {"uses": uses, "used_at": now(), "expires_at": expires_at}


def _columns(group: Group) -> dict[str, Any]:
    return vars(group) | {"stamp": uuid4().hex}


def _context(row: sa.Row[Any]) -> Context:
    return Context(row.id, row.size, tuple(row.keywords), row.vector, row.used_at, row.stamp)
