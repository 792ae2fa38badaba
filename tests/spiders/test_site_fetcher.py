import threading
from itertools import pairwise

import pytest

from tests.support.sites import BOOK_FORM, bookshop, chain, link, page
from tests.support.web import Answer, redirect


def gaps(web):
    return [later.at - earlier.at for earlier, later in pairwise(web.hits)]


def test_the_user_agent_names_us_and_the_operator(serve, crawl):
    web = serve(bookshop())
    crawl("books", web.url, contact="ops@example.org")
    (agent,) = {hit.headers["User-Agent"] for hit in web.hits}
    assert agent.startswith("Formscout/")
    assert "ops@example.org" in agent


def test_robots_txt_is_read_first_and_obeyed_on_redirects_too(serve, crawl):
    web = serve({"/": page("Home", link("/door"), link("/advanced"))})
    web.pages |= {"/door": redirect("/advanced/more"), "/advanced": BOOK_FORM}
    web.pages["/robots.txt"] = "\ufeffUser-agent: *\nDisallow: /advanced"
    crawled = crawl("books", web.url)
    assert web.hits[0].url == "/robots.txt"
    assert not [url for url in web.fetched if "advanced" in url]
    assert crawled.errors["robots"] == 2


def test_a_robots_txt_that_keeps_failing_forbids_the_site(serve, crawl):
    web = serve(bookshop() | {"/robots.txt": Answer(status=500)})
    crawled = crawl("books", web.url)
    assert (web.fetched, crawled.status.state) == ([], "failed")
    assert "robots.txt answers 500" in crawled.status.why_empty


@pytest.mark.parametrize(("delay", "robots"), [(0.2, ""), (0, "User-agent: *\nCrawl-delay: 0.2")])
def test_requests_to_a_host_are_spaced(serve, crawl, delay, robots):
    web = serve(chain(4) | {"/robots.txt": robots})
    crawl("any", web.url, delay=delay)
    assert len(web.hits) >= 5
    assert min(gaps(web)) >= 0.19


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_is_waited_out_and_the_site_is_still_crawled(serve, crawl, status):
    web = serve(bookshop())
    answers = [web.pages["/"], Answer(status=status, headers={"Retry-After": "1"})]
    web.pages["/"] = lambda _: answers.pop()
    crawled = crawl("books", web.url)
    assert gaps(web)[1] >= 0.99
    assert crawled.status.forms == 2


def test_a_site_that_asks_for_a_long_pause_is_left(serve, crawl):
    web = serve({"/": Answer(status=429, headers={"Retry-After": "1800"})})
    assert crawl("any", web.url).errors == {"http-429": 1}
    assert web.fetched == ["/"]


def test_a_dead_site_is_reported_and_the_others_are_crawled(serve, crawl):
    dead = serve()
    dead.close()
    crawled = crawl("books", dead.url, serve(bookshop()).url)
    assert crawled.sites[dead.url.removeprefix("http://")].state == "failed"
    assert (crawled.status.state, crawled.status.forms) == ("finished", 2)


def test_a_redirect_loop_ends(serve, crawl):
    web = serve({"/": page("Home", link("/a")), "/a": redirect("/b"), "/b": redirect("/a")})
    assert crawl("any", web.url, max_redirects=4).errors == {"too-many-redirects": 1}
    assert web.fetched.count("/a") + web.fetched.count("/b") == 5


def test_a_redirect_to_another_scheme_is_refused(serve, crawl):
    web = serve({"/": redirect("gopher://127.0.0.1/")})
    assert crawl("any", web.url).errors == {"bad-url": 1}


def test_a_site_that_insists_on_a_cookie_gets_it_back(internet, crawl):
    def home(hit):
        if hit.headers["Cookie"] == "seen=1":
            return page("Books", BOOK_FORM)
        return Answer(status=302, headers={"Location": "/", "Set-Cookie": "seen=1"})

    internet.pages["http://shop.test/"] = home
    assert crawl("books", "http://shop.test/").status.forms == 1


def test_a_links_password_is_never_sent(serve, crawl):
    web = serve({"/in": page("Inside")})
    web.pages["/"] = page("Home", link(web.url.replace("//", "//me:secret@") + "/in"))
    crawl("any", web.url)
    assert "/in" in web.fetched
    assert not any(hit.headers["Authorization"] for hit in web.hits)


def test_a_site_that_keeps_failing_is_given_up(serve, crawl, monkeypatch):
    monkeypatch.setattr("crawler.spiders.site_fetcher._PATIENCE", 1.5)
    monkeypatch.setattr("crawler.net.politeness.FIRST_BACK_OFF", 1.0)
    web = serve({"/": page("Home", *(link(f"/{name}") for name in "abcdefgh"))})
    web.pages |= {"/robots.txt": "", "*": Answer(status=500)}
    (site,) = crawl("any", web.url).sites.values()
    assert (site.state, site.pages) == ("failed", 3)
    assert "given up" in site.note


def test_forbidden_links_do_not_make_a_site_seem_barren(serve, crawl):
    forbidden = (
        link(f"/search/{a}{b}", "Search")
        for a in "abcdefghijklmnopqrst"
        for b in "bcdfghjklmnpqrst"
    )
    web = serve({"/": page("Home", *forbidden), "/robots.txt": "User-agent: *\nDisallow: /search"})
    (site,) = crawl("any", web.url).sites.values()
    assert "No links were left" in site.note


def test_a_cookie_is_fetched_by_way_of_a_sister_host(internet, crawl):
    def home(hit):
        return BOOK_FORM if hit.headers["Cookie"] else redirect("http://id.shop.test/guest")

    back = {"Location": "http://shop.test/", "Set-Cookie": "guest=1; Domain=shop.test"}
    internet.pages |= {
        "http://shop.test/": home,
        "http://id.shop.test/guest": Answer("", 302, back),
    }
    assert crawl("books", "http://shop.test/", seed_sites_only=True).status.forms == 1


def test_a_host_that_does_not_send_us_back_is_another_site(internet, crawl):
    links = [link(f"/{name}", "Search") for name in ("a", "b", "c", "d", "out")]
    internet.pages |= {
        f"http://shop.test/{n}": redirect(f"http://new.shop.test/{n}") for n in "abcd"
    }
    internet.pages |= {"http://shop.test/out": redirect("http://other.test/"), "*": BOOK_FORM}
    internet.pages["http://shop.test/"] = page("Home", *links)
    crawled = crawl("books", "http://shop.test/", seed_sites_only=True)
    assert not [url for url in crawled.form_pages if "//shop.test" not in url]
    assert len([url for url in internet.fetched if "//shop.test" not in url]) == 2


@pytest.mark.parametrize("path", ["/robots.txt", "/"])
def test_a_timeout_is_tried_again(serve, crawl, path):
    web, release = serve({"/robots.txt": "", "/": BOOK_FORM}), threading.Event()
    answer, waits = web.pages[path], [0, 20]
    web.pages[path] = lambda _: (release.wait(waits.pop() if waits else 0), answer)[1]
    assert crawl("books", web.url, download_timeout=1.5).status.forms == 1
    release.set()


def test_a_refresh_header_is_followed_from_a_reply_with_no_body(serve, crawl):
    web = serve({"/": Answer("", headers={"Refresh": "0;URL='/find'"}), "/find": BOOK_FORM})
    assert crawl("books", web.url).form_pages == [f"{web.url}/find"]
