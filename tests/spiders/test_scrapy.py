"""Scrapy's settings, middlewares and stats, under `scrapy crawl` and `formscout crawl`."""

import json
import signal
import threading
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

import pytest

from crawler.attributes.topics import load_topic
from crawler.catalog.store import open_catalog
from crawler.errors import InputError
from crawler.operations.saved_topics import save_topic
from tests.support.sites import at, bookshop, chain
from tests.support.web import Answer, forget_hosts

SHOP = "http://shop.test/"

EXTENSIONS = """
import json
from scrapy.exceptions import IgnoreRequest
from scrapy.statscollectors import MemoryStatsCollector

class Watch:
    def process_request(self, request):
        if request.url.endswith("/me"):
            raise IgnoreRequest
    def process_response(self, request, response):
        if title := response.status == 200 and response.css("title::text").get():
            print(type(response).__name__, title, file=open("seen.txt", "a"))
        return response

class Stats(MemoryStatsCollector):
    def _persist_stats(self, stats):
        json.dump(stats, open("stats.json", "w"), default=str)
"""


@pytest.fixture
def scrapy_settings(tmp_path, monkeypatch):
    """Writes a user's settings module, which does not import ours."""

    def write(text):
        name = f"settings_{uuid4().hex}"
        (tmp_path / f"{name}.py").write_text(text)
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.setenv("SCRAPY_SETTINGS_MODULE", name)

    return write


@pytest.fixture
def scrapy_crawl(start, monkeypatch):
    def run(topic, *options):
        monkeypatch.setenv("SCRAPY_SETTINGS_MODULE", "crawler.spiders.settings")
        arguments = (f"topic={topic}", f"seed={SHOP}", "delay=0", "seed_sites_only=1")
        given = (word for argument in arguments for word in ("-a", argument))
        return start("crawl", "topic", *options, *given, module="scrapy")

    return run


def test_a_second_crawl_of_a_stored_topic_is_answered_by_the_cache(internet, scrapy_crawl):
    internet.pages |= at("shop.test", bookshop())
    with open_catalog("formscout.db", create=True) as catalog:
        save_topic(catalog, replace(load_topic("books"), name="rare-books"))
    cache = ("-s", "HTTPCACHE_ENABLED=1")
    log = scrapy_crawl("rare-books", *cache, "-s", "USER_AGENT=Ours/1").communicate()[1]
    assert f"'downloader/request_count': {len(internet.hits)}," in log
    assert {hit.headers["User-Agent"] for hit in internet.hits} == {"Ours/1"}
    assert "WARNING" not in log
    internet.hits.clear()
    scrapy_crawl("rare-books", *cache, "-O", "forms.jsonl").communicate()
    assert (internet.hits, len(Path("forms.jsonl").read_text().splitlines())) == ([], 2)


def test_ctrl_c_stops_a_scrapy_crawl_resumably(internet, crawl, scrapy_crawl):
    reached, release = threading.Event(), threading.Event()
    internet.pages |= at("shop.test", bookshop())
    shelves = internet.pages[SHOP + "shelves"]
    internet.pages[SHOP + "shelves"] = lambda _: (reached.set(), release.wait(60), shelves)[2]
    process = scrapy_crawl("books")
    assert reached.wait(60)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=25)[1]
    release.set()
    status = crawl("books", SHOP).status
    assert (status.id, status.forms, internet.fetched.count(SHOP)) == (1, 2, 1)


def test_a_users_settings_module_holds_for_formscout_crawl(internet, crawl, scrapy_settings):
    internet.pages |= at("shop.test", bookshop())
    scrapy_settings(
        EXTENSIONS
        + "USER_AGENT = 'Ours/1'\nDEFAULT_REQUEST_HEADERS = {'Accept-Language': 'fi'}\n"
        + "DOWNLOADER_MIDDLEWARES = {Watch: 500}\nSTATS_CLASS = Stats\nFEEDS = {'forms.jl': "
        + "{'format': 'jsonlines'}}"
    )
    crawled = crawl("books", SHOP)
    assert (crawled.status.forms, crawled.errors["ignored"]) == (2, 1)
    sent = {(hit.headers["User-Agent"], hit.headers["Accept-Language"]) for hit in internet.hits}
    assert sent == {("Ours/1", "fi")}
    assert "HtmlResponse Bookshop" in Path("seen.txt").read_text()
    stats = json.loads(Path("stats.json").read_text())
    assert stats["downloader/response_count"] == len(internet.hits)
    assert stats["item_scraped_count"] == len(Path("forms.jl").read_text().splitlines()) == 2


def test_a_setting_that_has_no_effect_is_warned_of(internet, crawl, scrapy_settings, caplog):
    internet.pages |= at("shop.test", bookshop() | {"/robots.txt": "User-agent: *\nDisallow: /me"})
    scrapy_settings(
        "from crawler.spiders.settings import *\n"
        "ROBOTSTXT_OBEY = False\nDOWNLOAD_TIMEOUT = 5\nDOWNLOAD_HANDLERS = {'http': None}"
    )
    assert crawl("books", SHOP).errors["robots"] == 1
    warned = sorted(record.getMessage().split()[1] for record in caplog.records)
    assert warned == ["DOWNLOAD_HANDLERS", "DOWNLOAD_TIMEOUT", "ROBOTSTXT_OBEY"]
    assert "use --download-timeout" in caplog.text


@pytest.mark.parametrize("text", ["import no_such_module", "EXTENSIONS = {'no.such.Class': 1}"])
def test_a_broken_settings_module_is_bad_input(internet, crawl, scrapy_settings, text):
    scrapy_settings(text)
    with pytest.raises(InputError, match="SCRAPY_SETTINGS_MODULE"):
        crawl("books", SHOP)
    assert internet.hits == []


def test_scrapy_can_close_a_crawl_and_it_can_go_on(serve, crawl, scrapy_settings, monkeypatch):
    webs = [serve(chain(12)) for _ in range(3)]
    scrapy_settings("CLOSESPIDER_PAGECOUNT = 9")
    stopped = crawl("any", *(web.url for web in webs)).status
    assert stopped.state == "stopped" and 0 < stopped.pages < 20
    assert stopped.reason == "Scrapy closed it: closespider_pagecount."
    monkeypatch.delenv("SCRAPY_SETTINGS_MODULE")
    status = crawl("any", *(web.url for web in webs)).status
    assert (status.id, status.state, status.pages) == (1, "finished", 36)


def test_the_cache_costs_no_delay_and_keeps_no_passing_failure(serve, crawl, scrapy_settings):
    scrapy_settings("HTTPCACHE_ENABLED = True")
    web = serve(bookshop())
    answers = [web.pages["/"], Answer(status=502)]
    web.pages["/"] = lambda _: answers.pop()
    assert crawl("books", web.url).status.forms == 2
    web.hits.clear()
    forget_hosts()
    assert (crawl("books", web.url, delay=3600, db="other.db").status.forms, web.hits) == (2, [])


def test_the_cache_keeps_no_server_error(serve, crawl, scrapy_settings):
    scrapy_settings("HTTPCACHE_ENABLED = True")
    web = serve(bookshop() | {"/robots.txt": Answer(status=500)})
    assert crawl("books", web.url).status.state == "failed"
    del web.pages["/robots.txt"]
    forget_hosts()
    assert crawl("books", web.url, db="other.db").status.forms == 2


def test_a_proxy_needs_no_scheme_and_a_header_any_script(serve, crawl, scrapy_settings):
    web, proxy = serve({}), serve({})
    proxy.pages |= at(f"127.0.0.1:{web.server_port}", bookshop())
    scrapy_settings(
        "class Route:\n    def process_request(self, request):\n"
        f"        request.meta['proxy'] = '127.0.0.1:{proxy.server_port}'\n"
        "DOWNLOADER_MIDDLEWARES = {Route: 500}\nDEFAULT_REQUEST_HEADERS = {'X-Name': 'Иван'}"
    )
    assert (crawl("books", web.url).status.forms, web.hits) == (2, [])
    assert proxy.hits[0].headers["X-Name"].encode("latin-1").decode() == "Иван"
