"""Each engine is played by a loopback server that answers as the engine's documentation says."""

import json
from urllib.parse import parse_qsl, urlsplit

import pytest

from crawler.attributes.topics import ANY, Topic
from crawler.seeding.discovery import Discovery, discover, has_engines
from crawler.seeding.engines.base import SearchHit
from crawler.seeding.queries import plan_queries
from crawler.seeding.seed_lists import read_seed_file
from crawler.settings import Settings
from tests.support.web import Answer, redirect

WINE = Topic("wine", vocabulary=("wine", "vineyard"))
KEY = "BSA-secret"
BRAVE = "/res/v1/web/search"


def answer(document, status=200, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Answer(json.dumps(document), status, {"Content-Type": "application/json", **headers})


def asked(hit):
    return dict(parse_qsl(urlsplit(hit.url).query))


def in_turn(*answers):
    """Give each answer once, and the last one from then on."""
    waiting = list(answers)
    return lambda _: waiting.pop(0) if len(waiting) > 1 else waiting[0]


def searxng(*urls, failed=()):
    results = [{"url": url, "title": "Red\nwine", "content": "A cellar"} for url in urls]
    return answer({"results": results, "unresponsive_engines": failed})


def brave(*urls, more=False):
    web = {"web": {"results": [{"url": u, "title": "A &amp; B", "description": "C"} for u in urls]}}
    return answer(
        {"type": "search", "query": {"more_results_available": more}} | (web if urls else {})
    )


def brave_error(status, code, **headers):
    error = {"status": status, "code": code, "detail": f"Refused {KEY}"}
    return answer({"type": "ErrorResponse", "error": error}, status, **headers)


def run(*, known=None, **settings):
    return discover(WINE, Settings(**{"delay": 0, "max_searches": 4} | settings), **known or {})


def urls(discovery):
    return [found.url for found in discovery.found]


def test_no_engine_is_asked_unless_it_is_set_up(internet):
    assert not has_engines(Settings()) and has_engines(Settings(brave_key=KEY))
    assert run() == Discovery()
    assert internet.hits == []


def test_the_kinds_of_query_take_turns():
    sites = ["https://www.cellar.test:8443/a", "127.0.0.1:80", "wiki", "wiki.internal", "b.test"]
    assert list(map(str, plan_queries(WINE, ["wine", "!!grape site:x"], sites)))[:6] == [
        "wine search",
        "wine grape site x search",
        "mentions of cellar.test",
        "vineyard online database",
        "mentions of b.test",
        "wine online database",
    ]
    assert "online database" in map(str, plan_queries(ANY, [], []))


def test_searxng_is_paged_until_a_page_is_empty_or_brings_no_new_site(serve):
    pages = ["http://a.test/"], ["http://b.test/"], [], ["http://a.test/2"], []
    web = serve({"/search": in_turn(*(searxng(*page) for page in pages))})
    discovery = run(searxng_url=web.url, max_searches=5)
    assert [(asked(hit)["q"], asked(hit)["pageno"]) for hit in web.hits] == [
        ("wine search", "1"),
        ("wine search", "2"),
        ("wine search", "3"),
        ("vineyard online database", "1"),
        ("wine online database", "1"),
    ]
    assert asked(web.hits[0])["format"] == "json"
    assert discovery.found[0] == SearchHit("http://a.test/", "Red wine", "A cellar")
    assert urls(discovery) == ["http://a.test/", "http://b.test/", "http://a.test/2"]
    assert len(discovery.asked) == 3 and discovery.warnings == ()


def test_a_later_round_asks_other_queries_until_there_are_none(serve):
    web = serve({"/search": searxng()})
    done = []
    while new := run(searxng_url=web.url, known={"asked": done}).asked:
        done += new
    assert len(web.hits) == len({asked(hit)["q"] for hit in web.hits}) == len(done) == 8


def test_reverse_search_finds_other_sites_that_mention_a_deep_one(serve):
    def results(hit):
        reverse = asked(hit)["q"] == '"cellar.test" -site:cellar.test'
        return searxng("http://shop.cellar.test/", "http://list.test/") if reverse else searxng()

    web = serve({"/search": results})
    assert urls(run(searxng_url=web.url, known={"deep_sites": ["cellar.test"]})) == [
        "http://list.test/"
    ]


def test_the_engine_may_be_private_but_what_it_finds_may_not(serve):
    bad = ["http://localhost/", "javascript:go()", "http://[x", "http://denied.test/"]
    web = serve({"/search": searxng(*bad, "http://a.test/")})
    assert urls(run(searxng_url=web.url, deny_hosts=("denied.test",))) == ["http://a.test/"]


@pytest.mark.parametrize(
    "reply, message",
    [
        (Answer(status=403), "search.formats"),
        (Answer(status=404), "status 404. Check FORMSCOUT_SEARXNG_URL"),
        (Answer(status=500), "status 500"),
        (Answer("<html>"), "not SearXNG's JSON"),
        (answer({"results": 5}), "not SearXNG's JSON"),
        (Answer(status=429, headers={"Retry-After": 3600}), "left alone for"),
        (redirect("/elsewhere"), "final address"),
        (Answer("x" * 2000), "larger than"),
    ],
)
def test_a_failing_engine_is_a_warning_without_secrets_and_the_next_is_asked(serve, reply, message):
    web, other = serve({"*": reply}), serve({BRAVE: brave("http://a.test/")})
    url = web.url.replace("//", "//me:secret@") + "/secret/"
    discovery = run(searxng_url=url, brave_key=KEY, brave_url=other.url, max_body_bytes=1000)
    (warning,) = discovery.warnings
    assert warning.startswith("SearXNG: ") and message in warning
    assert "secret" not in repr(discovery)
    assert [hit.headers["Authorization"] for hit in web.hits] == ["Basic bWU6c2VjcmV0"]
    assert urls(discovery) == ["http://a.test/"]
    assert all(query.startswith("Brave: ") for query in discovery.asked)


def test_searxngs_limiter_gives_four_searches_and_is_then_named_and_left_alone(serve):
    def limiter(hit):
        sent = hit.headers
        plain = "text/html" in sent["Accept"] and "gzip" in sent["Accept-Encoding"]
        if not plain or not sent["Accept-Language"] or len(web.hits) > 4:
            return Answer("Too Many Requests", status=429)
        return searxng(f"http://site{len(web.hits)}.test/")

    web = serve({"/search": limiter})
    discovery = run(searxng_url=web.url, max_searches=10)
    assert (len(discovery.found), len(web.hits)) == (4, 5)
    assert "pass_ip" in discovery.warnings[0]


def test_searxngs_failing_engines_matter_only_if_it_keeps_finding_nothing(serve):
    blank = searxng(failed=[["google", "CAPTCHA"]])
    web = serve({"/search": in_turn(blank, searxng("http://a.test/"), blank)})
    assert run(searxng_url=web.url).warnings == ()
    assert "google: CAPTCHA" in run(searxng_url=web.url).warnings[0]


def test_brave_is_paged_while_it_has_more(serve):
    web = serve(
        {BRAVE: in_turn(brave("http://a.test/", more=True), brave("http://b.test/"), brave())}
    )
    discovery = run(brave_key=KEY, brave_url=web.url)
    assert [asked(hit)["offset"] for hit in web.hits] == ["0", "1", "0", "0"]
    assert (
        asked(web.hits[0])["count"] == "20" and web.hits[0].headers["X-Subscription-Token"] == KEY
    )
    assert discovery.found == tuple(SearchHit(f"http://{n}.test/", "A & B", "C") for n in "ab")
    assert discovery.warnings == ()


def test_braves_limit_for_a_second_is_waited_out(serve, monkeypatch):
    monkeypatch.setattr("crawler.net.politeness.FIRST_BACK_OFF", 1.0)
    no_monthly_limit = {"X_RateLimit_Limit": "1, 0", "X_RateLimit_Remaining": "0, 0"}
    too_fast = brave_error(429, "RATE_LIMITED", **no_monthly_limit)
    web = serve({BRAVE: in_turn(too_fast, brave("http://a.test/"))})
    assert urls(run(brave_key=KEY, brave_url=web.url, max_searches=2)) == ["http://a.test/"]
    assert web.hits[0].url == web.hits[1].url and web.hits[1].at - web.hits[0].at >= 1


@pytest.mark.parametrize(
    "reply, message",
    [
        (brave_error(429, "QUOTA_LIMITED"), "quota"),
        (brave_error(429, "", X_RateLimit_Limit="1, 2000", X_RateLimit_Remaining="1, 0"), "quota"),
        (brave_error(402, ""), "quota"),
        (brave_error(422, "SUBSCRIPTION_TOKEN_INVALID"), "FORMSCOUT_BRAVE_KEY"),
    ],
)
def test_brave_is_left_alone_once_it_says_no(serve, reply, message):
    web = serve({BRAVE: reply})
    discovery = run(brave_key=KEY, brave_url=web.url)
    assert message in discovery.warnings[0] and KEY not in repr(discovery)
    assert len(web.hits) == 1


def wikipedia(*links, **more):
    page = {"title": "Wine", "extlinks": [{"url": link} for link in links]}
    return answer({"query": {"pages": [page]}} | ({"continue": more} if more else {}))


def test_wikipedia_is_paged_by_continue_and_citations_are_left_out(serve):
    first = wikipedia("http://a.test", "http://news.test/2020/story", elcontinue="1|2")
    pages = first, wikipedia(gsroffset=10), wikipedia("http://b.test/en/"), answer({})
    web = serve({"/w/api.php": in_turn(*pages)})
    known = {"deep_sites": ["cellar.test"]}
    discovery = run(wikipedia_url=web.url, contact="me@example.org", known=known)
    assert discovery.found == (
        SearchHit("http://a.test/", "", "Wine"),
        SearchHit("http://b.test/en/", "", "Wine"),
    )
    first, second, third, reverse = map(asked, web.hits)
    assert second == first | {"elcontinue": "1|2"} and third == first | {"gsroffset": "10"}
    assert reverse["geuquery"] == "*.cellar.test"
    assert "me@example.org" in web.hits[0].headers["User-Agent"]


def test_wikipedias_lag_is_waited_out_and_its_errors_are_reported(serve):
    lag = answer({"error": {"code": "maxlag"}}, MediaWiki_API_Error="maxlag", Retry_After=1)
    error = answer({"error": {"code": "readapidenied", "info": "You need read permission."}})
    web = serve({"/w/api.php": in_turn(lag, wikipedia("http://a.test/"), error)})
    discovery = run(wikipedia_url=web.url, contact="me@example.org")
    assert web.hits[1].at - web.hits[0].at >= 1 and urls(discovery) == ["http://a.test/"]
    assert "You need read permission" in discovery.warnings[0]


def test_a_real_mediawiki(mediawiki):
    known = {"deep_sites": ["cellar.test"]}
    discovery = run(wikipedia_url=mediawiki + "api.php", contact="me@example.org", known=known)
    assert discovery.warnings == ()
    assert set(urls(discovery)[:-1]) == {f"http://vineyard{n}.test/" for n in range(600)}
    assert discovery.found[-1] == SearchHit("https://corks.test/", snippet="Cellars")


def test_wikipedia_is_not_asked_without_a_contact(serve):
    web = serve()
    assert "--contact" in run(wikipedia_url=web.url).warnings[0]
    assert web.hits == []


def test_the_command_prints_a_seed_file(formscout, serve, monkeypatch, tmp_path):
    found = ["http://a.test/x,http://y", "http://b.test/1;", "http://b.test/2"]
    results = [{"url": url, "title": "Books,\nhttp://c.test \x1b[2J"} for url in found]
    web = serve({"/search": answer({"results": results})})
    monkeypatch.setenv("FORMSCOUT_SEARXNG_URL", web.url)
    command = ("seeds", "discover", "books", "--delay", 0, "--like", "cellar.test")
    done = formscout(*command)
    assert "\x1b" not in done.out and "Sites found: 2" in done.err
    (tmp_path / "seeds.txt").write_text(done.out)
    assert [seed.url for seed in read_seed_file("seeds.txt")] == [found[1], found[0]]
    assert [row["url"] for row in formscout(*command, "--json").rows] == [found[1], found[0]]
    assert any("cellar.test" in hit.url for hit in web.hits)


def test_the_command_says_why_it_has_nothing(formscout, serve, monkeypatch):
    assert "FORMSCOUT_BRAVE_KEY" in formscout("seeds", "discover", "books", code=2).err
    monkeypatch.setenv("FORMSCOUT_SEARXNG_URL", serve({"*": Answer(status=403)}).url)
    assert "refuses JSON" in formscout("seeds", "discover", "books", code=1).err
