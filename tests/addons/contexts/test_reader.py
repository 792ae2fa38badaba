import json
from dataclasses import replace
from datetime import timedelta

import pytest

from crawler.addons.contexts import tables
from crawler.addons.contexts.analysis.display import LinkTargets
from crawler.addons.contexts.operations import search_links
from crawler.addons.contexts.reader import (
    accounts,
    bookmarking,
    interests,
    profile,
    reading,
    trails,
)
from crawler.addons.contexts.reader.bookmarking import Imported
from crawler.addons.contexts.reader.fetcher import ReaderFetcher
from crawler.addons.contexts.reader.liking import give_opinion
from crawler.addons.contexts.reader.model import Bookmark
from crawler.errors import InputError, NotFoundError
from crawler.forms.model import Field
from crawler.settings import Settings
from tests.support.namesakes import PASSWORD, SOURCES, mined, music, page, share
from tests.support.sightings import sighting, store

SHARED_TABLES = (tables.groups, tables.group_terms, tables.pages)


class Person:
    def __init__(self, fetcher, web, name):
        accounts.invite_reader(fetcher.catalog, name)
        self.fetcher, self.catalog, self.site, self.name = fetcher, fetcher.catalog, web.url, name

    @property
    def reader(self):
        with self.catalog.reading() as connection:
            return accounts.reader_named(connection, self.name)

    def go_private(self, private=True):
        profile.set_private(self.catalog, self.reader, private)

    def open(self, path):
        addresses = LinkTargets(str, str, lambda _: False)
        return reading.open_page(self.fetcher, self.reader, self.site + path, lambda *_: addresses)

    def come_back(self, path, minutes=30):
        """Opens it that long after all earlier visits."""
        with self.catalog.writing() as connection:
            for visit in connection.execute(tables.visits.select()).all():
                earlier = {"at": visit.at - timedelta(minutes=minutes)}
                connection.execute(tables.visits.update().filter_by(id=visit.id), earlier)
        self.open(path)

    def say(self, path, value, kind="rating"):
        give_opinion(self.fetcher, self.reader, self.site + path, kind, value)

    def bookmark(self, path, **parts):
        bookmarking.save_bookmark(self.fetcher, self.reader, Bookmark(self.site + path, **parts))

    def interests(self):
        return interests.list_interests(self.catalog, self.reader)

    def export(self):
        return json.loads(profile.export_profile(self.catalog, self.reader))


@pytest.fixture
def fetcher(catalog):
    return ReaderFetcher(catalog, Settings.load(delay=0, allow_private=True))


@pytest.fixture
def ada(fetcher, bush_web):
    return Person(fetcher, bush_web, "ada")


@pytest.fixture
def bo(fetcher, bush_web):
    return Person(fetcher, bush_web, "bo")


def shared_links(catalog):
    return search_links(catalog, "", None, "", 100)


def shared_state(catalog):
    own_pages = tables.links.select().join(tables.pages).where(tables.pages.c.owner == 0)
    chosen = [table.select().filter_by(owner=0) for table in SHARED_TABLES]
    with catalog.reading() as connection:
        everything = (*chosen, own_pages, tables.term_counts.select())
        return [sorted(map(repr, connection.execute(each))) for each in everything]


SIGNS = {
    "bookmark": lambda person: person.bookmark("/garden", public=True),
    "rating": lambda person: person.say("/garden", 4),
    "feedback": lambda person: person.say("/garden", 1, "relevance"),
    "visits": lambda person: [person.come_back("/garden") for _ in range(3)],
}


@pytest.mark.parametrize("sign", SIGNS)
def test_each_sign_of_liking_makes_an_interest_and_shares_the_links(ada, sign):
    SIGNS[sign](ada)
    (interest,) = ada.interests()
    assert "secateurs" in interest.context.keywords
    assert [link.url for link in shared_links(ada.catalog)] == [f"{ada.site}/compost"]


def test_nothing_done_in_private_touches_what_is_shared(ada, bo):
    share(ada.catalog, *(mined(path, site=ada.site) for path in SOURCES))
    before = shared_state(ada.catalog)
    ada.go_private()
    for sign in SIGNS.values():
        sign(ada)
    ada.bookmark(SOURCES[0], public=True, public_comment="Mine")
    placement = ada.open("/hypertext/essay").placement
    assert reading.follow_phrase(ada.catalog, ada.reader, "Bush", placement).links
    assert ada.open("/garden/mulch").display.phrases == ["Mushroom compost"]
    assert shared_state(ada.catalog) == before
    ada.go_private(False)
    ada.open("/garden")
    assert shared_state(ada.catalog) == before
    assert bo.open("/garden/mulch").display.phrases == []
    assert bo.open("/hypertext/essay").recommendations == []
    assert reading.search(bo.catalog, bo.reader, "compost")[0].links == []
    stolen = reading.find_placement(
        bo.catalog, bo.reader, placement.interest.id, placement.interest.id
    )
    assert stolen.both == []


def test_a_page_that_is_reloaded_or_disliked_is_no_interest(ada):
    for _ in range(4):
        ada.open("/garden")
    assert ada.interests() == []
    ada.say("/garden", 1)
    SIGNS["visits"](ada)
    assert ada.interests() == []


def test_pressing_back_is_part_of_the_trail_and_no_sign_of_liking(ada):
    paths = ["/garden", SOURCES[0], "/garden", SOURCES[1], "/garden"]
    for path in paths:
        ada.open(path)
    steps = trails.current_trail(ada.catalog, ada.reader)
    assert [step.url.removeprefix(ada.site) for step in steps] == paths
    for _ in range(3):
        trails.start_trail(ada.catalog, ada.reader)
        ada.come_back("/garden", minutes=15)
    assert ada.interests() == [] and not any(shared_state(ada.catalog))


def test_private_visits_do_not_space_out_public_ones(ada):
    ada.go_private()
    SIGNS["visits"](ada)
    ada.go_private(False)
    for path in (SOURCES[0], "/garden", SOURCES[1], "/garden", SOURCES[2], "/garden"):
        ada.open(path)
    assert ada.interests() and not any(shared_state(ada.catalog))


def test_a_page_stays_shared_only_while_someone_vouches_for_it(ada, bo):
    ada.say("/garden", 5)
    bo.bookmark("/garden", public=True)
    ada.say("/garden", None)
    assert ada.interests() == [] and shared_links(ada.catalog)
    bo.bookmark("/garden", public=False)
    assert bo.interests() and not any(shared_state(ada.catalog))


def test_a_noindex_page_is_never_shared(ada, bush_web):
    bush_web.pages["/own"] = music("Mine", '<meta name="robots" content="noindex">')
    ada.bookmark("/own", public=True)
    assert ada.interests() and not any(shared_state(ada.catalog))


def test_public_bookmarks_are_recommended_to_readers_with_that_interest(ada, bo):
    ada.bookmark("/music/albums", public=True, public_comment="Lovely", private_comment="Gift")
    ada.bookmark("/music/singers", public_comment="Kept back")
    ada.bookmark("/garden", public=True)
    assert interests.recommend(bo.catalog, bo.reader, 9) == []
    bo.say("/music/review", 5)
    (found,) = interests.recommend(bo.catalog, bo.reader, 9)
    assert list(vars(found).values()) == [
        f"{bo.site}/music/albums",
        "Albums to own",
        "Lovely",
        "ada",
    ]


def test_a_bookmarks_keywords_are_read_from_the_page_and_can_be_edited(ada):
    draft, stored = bookmarking.bookmark_to_edit(ada.fetcher, ada.reader, f"{ada.site}/garden")
    assert (draft.title, stored) == ("Pruning roses", False) and "aphids" in draft.keywords
    bookmarking.save_bookmark(ada.fetcher, ada.reader, draft)
    keywords = ("floribunda", *(word for word in draft.keywords if word != "aphids"))
    bookmarking.save_bookmark(ada.fetcher, ada.reader, replace(draft, keywords=keywords))
    vector = ada.interests()[0].context.vector
    assert "floribunda" in vector and "aphid" not in vector
    assert len(bookmarking.find_bookmarks(ada.catalog, ada.reader, "FLORIB", 9)) == 1
    assert len(ada.export()["bookmarks"]) == 1


def test_an_import_is_private_and_survives_dead_links(ada):
    marks = "".join(f'<DT><A HREF="{ada.site}{path}">Mine</A>' for path in ("/garden", "/gone"))
    export = f"<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><DT><H3>Home</H3><DL>{marks}</DL></DL>"
    assert bookmarking.import_bookmarks(ada.catalog, ada.reader, export) == Imported(2, 0, 0, 0)
    assert [bookmarking.read_next_import(ada.fetcher) for _ in range(3)] == [True, True, False]
    assert bookmarking.import_bookmarks(ada.catalog, ada.reader, export) == Imported(0, 2, 0, 0)
    assert {mark["category"] for mark in ada.export()["bookmarks"]} == {"Home"}
    assert len(ada.interests()) == 1 and not any(shared_state(ada.catalog))
    with pytest.raises(InputError, match="no bookmarks"):
        bookmarking.import_bookmarks(ada.catalog, ada.reader, "Dear diary")


def test_the_interest_used_longest_ago_is_dormant_until_its_subject_is_read(ada, bush_web):
    ada.say("/garden", 5)
    for n in range(interests.ACTIVE_INTERESTS):
        bush_web.pages[f"/{n}"] = page(f"subject{n}", f"word{n}")
        ada.say(f"/{n}", 5)
    (dormant,) = (each.context for each in ada.interests() if not each.active)
    assert "secateurs" in dormant.keywords
    ada.open("/garden/mulch")
    assert ada.interests()[0].context.id == dormant.id


def test_a_trail_is_saved_reopened_and_gone_on_from(ada, bo):
    def current():
        steps = trails.current_trail(ada.catalog, ada.reader)
        return [step.url.removeprefix(ada.site) for step in steps]

    ada.open(SOURCES[0]), ada.open(SOURCES[1])
    trails.save_trail(ada.catalog, ada.reader, "Origins")
    assert current() == []
    (trail,) = trails.list_trails(ada.catalog, ada.reader)
    assert trails.reopen_trail(ada.catalog, ada.reader, trail.id).url.endswith(SOURCES[1])
    ada.open(SOURCES[1]), ada.open("/garden")
    assert current() == [*SOURCES[:2], "/garden"]
    with pytest.raises(NotFoundError):
        trails.reopen_trail(bo.catalog, bo.reader, trail.id)


def test_the_forms_offered_fit_the_context_and_ask_for_the_phrase(ada):
    store(ada.catalog, sighting("artist", page="http://songs.test/", topic="music"))
    store(ada.catalog, sighting("make", page="http://cars.test/", topic="autos"))
    ada.say("/music/singers", 5)
    opened = ada.open("/music/review")
    assert [entry.site for entry in opened.forms] == ["songs.test"]
    (offer,) = reading.follow_phrase(ada.catalog, ada.reader, "Kate Bush", opened.placement).forms
    assert offer.searches == {"artist": "http://songs.test/find?artist=Kate+Bush"}
    assert ada.open("/hypertext/essay").forms == []


def test_an_offered_search_presses_the_button_that_searches(ada):
    buttons = (
        Field(name, "submit", name, value=name, searches=True) for name in ("Clear", "Search")
    )
    store(ada.catalog, sighting("artist", *buttons, page="http://songs.test/", topic="music"))
    (offer,) = reading.search(ada.catalog, ada.reader, "artist")[0].forms
    assert offer.searches == {"artist": "http://songs.test/find?artist=artist&Search=Search"}


def test_erasing_leaves_nothing_but_the_account_and_what_a_crawl_brought(ada):
    share(ada.catalog, mined(SOURCES[0], site=ada.site))
    crawled = shared_links(ada.catalog)
    for sign in SIGNS.values():
        sign(ada)
    ada.say(SOURCES[0], 5)
    trails.save_trail(ada.catalog, ada.reader, "Roses")
    interests.set_subscribed(ada.catalog, ada.reader, ada.interests()[0].context.id, True)
    assert all(ada.export()[part] for part in ("bookmarks", "opinions", "visits", "trails"))
    profile.erase_profile(ada.catalog, ada.reader)
    assert shared_links(ada.catalog) == crawled
    with ada.catalog.reading() as connection:
        left = [connection.execute(t.select()).all() for t in tables.metadata.tables.values()]
        assert connection.execute(tables.subscriptions.select()).all() == []
    assert "garden" not in repr(left) and "secateur" not in repr(left)


def test_an_invitation_works_once_and_a_new_password_ends_old_sessions(catalog):
    accounts.add_reader(catalog, "Ada", PASSWORD)
    session = accounts.sign_in(catalog, " ADA ", PASSWORD)
    invitation = accounts.invite_reader(catalog, "ada").partition("=")[2]
    with pytest.raises(InputError, match="10 to"):
        accounts.accept_invitation(catalog, invitation, "short")
    assert accounts.reader_in_session(catalog, session).name == "ada"
    accounts.accept_invitation(catalog, invitation, PASSWORD * 2)
    assert accounts.reader_in_session(catalog, session) is None
    with pytest.raises(NotFoundError):
        accounts.accept_invitation(catalog, invitation, PASSWORD)


def test_guessing_is_slowed_down(catalog):
    reader = accounts.add_reader(catalog, "ada", PASSWORD)
    with catalog.writing() as connection:
        accounts.update_reader(connection, reader, attempts=accounts.FREE_ATTEMPTS - 1)
    for name, password in (("ada", "a guess"), ("ada", PASSWORD), ("nobody", PASSWORD)):
        with pytest.raises(InputError, match="wrong"):
            accounts.sign_in(catalog, name, password)
