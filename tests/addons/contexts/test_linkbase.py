from datetime import timedelta

import pytest
import sqlalchemy as sa

from crawler.addons.contexts import tables
from crawler.addons.contexts.analysis.trie import find_phrases
from crawler.addons.contexts.linkbase import filing, links
from crawler.addons.contexts.linkbase.groups import StoredGroups
from crawler.addons.contexts.linkbase.links import LinkQuery
from crawler.addons.contexts.operations import context_of_text, list_contexts, search_links
from crawler.errors import NotFoundError
from tests.support.namesakes import PAGES, SOURCES, mined, share

READER = 7


def found(catalog, words="", context=None, phrase=""):
    return search_links(catalog, words, context, phrase, 100)


def paths(found):
    return {link.url.removeprefix("http://bush.test") for link in found}


def let_days_pass(catalog, days):
    with catalog.writing() as connection:
        for table in (tables.links, tables.groups):
            mortal = sa.select(table.c.id, table.c.expires_at).where(
                table.c.expires_at.is_not(None)
            )
            for key, end in connection.execute(mortal).all():
                earlier = end - timedelta(days=days)
                connection.execute(table.update().filter_by(id=key).values(expires_at=earlier))
        filing.fade(connection)


def test_links_wait_for_their_page_to_get_a_context(catalog):
    share(catalog, mined("/hypertext/pioneers"))
    assert {link.context for link in found(catalog)} == {None}
    assert list_contexts(catalog, 10) == []
    share(catalog, mined("/hypertext/history"))
    (context,) = list_contexts(catalog, 10)
    assert {link.context for link in found(catalog)} == {context.id}


def test_links_are_found_by_context_phrase_and_keywords(catalog):
    share(catalog, *map(mined, SOURCES))
    music = context_of_text(catalog, "", mined("/music/review").title + PAGES["/music/review"])
    assert paths(found(catalog, context=music.id)) == {"/people/kate", "/albums/hounds"}
    assert paths(found(catalog, context=music.id, phrase="BUSH")) == {"/people/kate"}
    assert paths(found(catalog, phrase="bush")) == {"/people/kate", "/people/vannevar"}
    assert found(catalog, "the XANADU")[0].url == "http://bush.test/xanadu"
    assert found(catalog, "%") == found(catalog, "xanadu piano") == found(catalog, "\0") == []
    assert context_of_text(catalog, "Bush", "A bush in the garden.") is None
    with pytest.raises(NotFoundError):
        found(catalog, context=2**70)


def test_a_changed_page_keeps_its_context_and_its_old_links_their_age(catalog):
    share(catalog, *map(mined, SOURCES[:2]))
    (context,), (before,) = list_contexts(catalog, 10), found(catalog, phrase="Memex")
    share(catalog, mined(SOURCES[0], PAGES[SOURCES[0]].replace("/people/nelson", "/ted")))
    (after,) = list_contexts(catalog, 10)
    assert (after.id, after.size) == (context.id, 2)
    assert found(catalog, phrase="Memex") == [before]
    assert paths(found(catalog, phrase="Ted Nelson")) == {"/ted"}


def test_a_page_that_changes_its_subject_changes_its_context(catalog):
    share(catalog, *map(mined, SOURCES), mined(SOURCES[0], PAGES["/music/review"]))
    assert [context.size for context in list_contexts(catalog, 10)] == [3]


def test_unused_links_fade_weak_ones_first_and_an_unchanged_page_brings_none_back(catalog):
    share(catalog, *map(mined, SOURCES[:2]))

    def linked():
        with catalog.reading() as connection:
            trie = links.trie_of(connection, list_contexts(catalog, 1)[0])
        return [match.key for match in find_phrases("Bush, Memex, Xanadu", [trie])]

    assert linked() == ["bush", "memex", "xanadu"]
    let_days_pass(catalog, 60)
    assert linked() == ["memex", "xanadu"]
    with catalog.writing() as connection:
        links.use_links(connection, LinkQuery(phrase="Memex"))
    let_days_pass(catalog, 60)
    share(catalog, mined(SOURCES[1]))
    assert linked() == ["memex"]


def test_unused_contexts_fade_and_a_readers_own_never_do(catalog):
    share(catalog, *map(mined, SOURCES[:2]))
    with catalog.writing() as connection:
        filing.file_page(connection, READER, mined("/garden"))
    let_days_pass(catalog, 5000)
    assert list_contexts(catalog, 10) == []
    with catalog.reading() as connection:
        assert len(StoredGroups(connection, READER).contexts()) == 1
        assert paths(links.find_links(connection, LinkQuery([READER]), 9)) == {"/compost"}
        assert connection.execute(tables.term_counts.select()).all() == []
