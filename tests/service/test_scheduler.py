import json
from datetime import timedelta

from sqlalchemy import text

from crawler.catalog.crawls import ACTIVE
from crawler.catalog.schedules import update_schedule
from crawler.catalog.schema import now
from crawler.catalog.store import open_catalog
from crawler.operations.crawl import read_spec
from crawler.operations.crawl_status import crawl_status
from crawler.operations.schedules import add_schedule, get_schedule
from crawler.service.scheduler import Scheduler
from crawler.settings import Settings
from tests.support.sightings import sighting, store
from tests.support.waiting import wait_for

PAGE = """<title>Book search</title><form action="/find">
<label>Author <input name="author"></label> <label>Title <input name="title"></label>
<label>ISBN <input name="isbn"></label> <button>Search books</button></form>"""


def test_an_overdue_schedule_crawls_and_the_webhook_hears_of_the_form(sqlite_url, serve):
    site, receiver = serve({"/": PAGE}), serve({"*": ""})
    server = Settings(db=sqlite_url, webhook_url=receiver.url, webhook_secret="key")
    own = Settings(allow_private=True, delay=0, seed_sites_only=True)
    with open_catalog(sqlite_url, create=True) as catalog:
        add_schedule(catalog, read_spec("books", [site.url], None, own), "@yearly")
        with catalog.writing() as connection:
            update_schedule(connection, 1, next_run=now() - timedelta(days=900))
        with Scheduler(catalog, server, interval=0.1):
            wait_for(lambda: get_schedule(catalog, 1).last_crawl_id)
            wait_for(lambda: crawl_status(catalog, 1).state not in ACTIVE)
            assert crawl_status(catalog, 1).forms == 1
            wait_for(lambda: receiver.hits)
    (change,) = json.loads(receiver.hits[0].body)["data"]["changes"]
    assert (change["kind"], change["page_url"], change["crawl"]) == ("new", f"{site.url}/", 1)


def test_it_outlasts_a_failing_catalog_and_logs_the_failure_once(sqlite_url, serve, caplog):
    receiver = serve({"*": ""})
    settings = Settings(webhook_url=receiver.url, webhook_secret="key")
    with open_catalog(sqlite_url, create=True) as catalog:
        store(catalog, sighting("author"))
        with catalog.writing() as connection:
            connection.execute(text("ALTER TABLE change_cursors RENAME TO away"))
        with Scheduler(catalog, settings, interval=0.01):
            wait_for(lambda: caplog.records)
            with catalog.writing() as connection:
                connection.execute(text("ALTER TABLE away RENAME TO change_cursors"))
            wait_for(lambda: receiver.hits)
    assert len(caplog.records) == 1
