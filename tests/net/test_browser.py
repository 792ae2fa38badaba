import asyncio
import select
import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from crawler.errors import FetchError, FormscoutError, RefusedError
from crawler.net.browser import Browser
from crawler.net.messages import Reply
from crawler.net.page_requests import MAX_REQUESTS
from crawler.pages.barriers import wall_of
from crawler.pages.parse import parse_page
from crawler.settings import Settings
from tests.support.web import Answer, redirect

LOCAL = {"allow_private": True, "delay": 0}
BUILD = "document.body.innerHTML = '<form><input name=title></form>'"
SHOW = "const show = text => document.body.append(text);"


@pytest.fixture(scope="module")
def browser(quick_chromium):
    with Browser(Settings(chromium=quick_chromium, **LOCAL), wall_of) as browser:
        yield browser


def script(source):
    return Answer(source, headers={"Content-Type": "text/javascript"})


def running(source):
    return f"<body><script>{SHOW}{source}</script>"


def page_of(reply):
    return parse_page(reply.url, reply.body, reply.headers)


def controls(reply):
    return [control.get("name") for control in page_of(reply).root.iter("input")]


def test_scripts_run_and_nothing_needless_is_fetched(browser, serve):
    page = "<link rel=stylesheet href=a.css><body><img src=a.png><iframe src=ad></iframe>"
    page += "<script src=app.js></script>"
    web = serve({"/": redirect("/shop/"), "/shop/": page, "/shop/app.js": script(BUILD)})
    reply = browser.render(web.url)
    assert (reply.url, reply.status, controls(reply)) == (web.url + "/shop/", 200, ["title"])
    assert web.fetched == ["/", "/shop/", "/shop/app.js"]
    assert all(hit.headers["User-Agent"].startswith("Formscout/") for hit in web.hits)

    given = Reply(web.url + "/shop/2", 200, {"content-type": "text/html"}, page.encode())
    assert controls(browser.render(given.url, given)) == ["title"]
    assert len(web.fetched) == 3  # neither the page nor its script is fetched again


def test_shadow_trees_are_read_and_the_encoding_is_kept(browser, serve):
    page = running("document.body.attachShadow({mode: 'open'}).innerHTML = '<input name=bücher>'")
    latin = Answer(page.encode("cp1252"), headers={"Content-Type": "text/html; charset=latin1"})
    reply = browser.render(serve({"/": latin}).url)
    assert controls(reply) == ["bücher"] and page_of(reply).encoding == "cp1252"


def test_cookies_pass_between_the_server_and_scripts(browser, serve):
    source = "show(document.cookie); document.cookie = 'mine=2'; fetch('/data')"
    web = serve({"/": Answer(running(source), headers={"Set-Cookie": "token=1"})})
    assert page_of(browser.render(web.url)).text == "token=1"
    assert sorted(web.hits[-1].headers["Cookie"].split("; ")) == ["mine=2", "token=1"]


def test_while_rendering_only_gets_that_robots_txt_allows_are_sent(browser, serve):
    source = """fetch('/closed'); fetch('/post', {method: 'POST'}); navigator.sendBeacon('/beacon');
        fetch('/open').then(r => r.text()).then(show).then(() => document.forms[0].submit())"""
    page = running(source) + "<form method=post action=/form></form>"
    web = serve({"/": page, "/open": "data", "/robots.txt": "User-agent: *\nDisallow: /closed"})
    assert page_of(browser.render(web.url)).text == "data"
    assert web.fetched == ["/", "/open"]


def test_a_page_cannot_read_another_origin_without_its_leave(browser, serve):
    shared = Answer("shared", headers={"Access-Control-Allow-Origin": "*"})
    other = serve({"/own": "own", "/shared": shared})
    urls = [other.url + "/own", "/away", other.url + "/shared"]
    page = running(f"for (const url of {urls}) fetch(url).then(r => r.text()).then(show)")
    web = serve({"/": page, "/away": redirect(other.url + "/own")})
    assert page_of(browser.render(web.url)).text == "shared"


def test_there_is_no_way_to_a_private_address(chromium_path, internet):
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        inside, by_udp = (f"127.0.0.1:{end.getsockname()[1]}" for end in (tcp, udp))
        source = f"""
            const url = 'http://{inside}/';
            fetch(url); fetch('/in'); new EventSource(url); new WebSocket('ws://{inside}/');
            new Worker(URL.createObjectURL(new Blob([`new WebSocket('ws://{inside}/')`])));
            new SharedWorker(URL.createObjectURL(new Blob([`fetch('${{url}}')`])));
            open(url);
            const call = new RTCPeerConnection({{iceServers: [{{urls: 'stun:{by_udp}'}},
                {{urls: 'turn:{inside}?transport=tcp', username: 'a', credential: 'b'}}]}});
            call.createDataChannel('a');
            call.setLocalDescription().then(() => {{ show('tried'); location = url }});"""
        internet.pages["http://books.test/"] = f"<link rel=preconnect href=//{inside}>" + running(
            source
        )
        internet.pages["http://books.test/in"] = redirect(f"http://{inside}/")
        with Browser(Settings(chromium=chromium_path, delay=0), wall_of) as guarded:
            assert page_of(guarded.render("http://books.test/")).text == "tried"
            with pytest.raises(RefusedError, match="--allow-private"):
                guarded.render(f"http://{inside}/")
        assert select.select([tcp, udp], [], [], 0)[0] == []
    assert all(hit.url.startswith("http://books.test/") for hit in internet.hits)


def test_service_workers_do_not_start(browser, serve):
    page = running("navigator.serviceWorker.register('/worker.js'); show('tried')")
    web = serve({"/": page, "/worker.js": script("fetch('/from-worker')")})
    assert page_of(browser.render(web.url)).text == "tried"
    assert web.fetched == ["/"]


def test_a_page_that_asks_without_end_is_cut_off(browser, serve):
    web = serve({"/": running("const more = () => fetch('/more').then(more); more()")})
    browser.render(web.url)
    assert web.fetched.count("/more") == MAX_REQUESTS


def test_a_script_that_never_ends_costs_only_its_page(chromium_path, serve):
    web = serve({"/stuck": running("for (;;);"), "/": running(BUILD)})
    with Browser(Settings(chromium=chromium_path, download_timeout=6, **LOCAL), wall_of) as browser:
        with pytest.raises(FetchError, match="kept the browser busy"):
            browser.render(web.url + "/stuck")
        assert controls(browser.render(web.url)) == ["title"]


def test_a_page_that_scripts_blow_up_is_refused(browser, serve):
    source = "document.body.dataset.padding = 'x'.repeat(11e6)"
    with pytest.raises(RefusedError, match="larger than"):
        browser.render(serve({"/": running(source)}).url)


def test_any_thread_may_render_even_one_with_an_event_loop(browser, serve):
    web = serve({"*": running("show(location.pathname + location.hash)")})

    async def render(path):
        return page_of(browser.render(web.url + path)).text

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(asyncio.run, map(render, ["/a", "/b#c"]))) == ["/a", "/b#c"]


FORM = """<form action=/find method={} target=_blank><input name=q><input type=checkbox name=new>
<select name=format><option><option value=pb>Paperback</select><button>Go</button></form>"""


def test_a_form_is_filled_and_submitted(browser, serve):
    web = serve({"/": FORM.format("get"), "/find": redirect("/found"), "/found": "Emma"})
    with browser.open(web.url) as tab:
        tab.fill("[name=q]", "Jane Austen")
        tab.fill("xpath=//select", "Paperback")
        tab.fill("[name=new]", True)
        tab.submit("[name=q]")
        reply = tab.read()
    assert (reply.url, page_of(reply).text) == (web.url + "/found", "Emma")
    assert web.fetched == ["/", "/find?q=Jane+Austen&new=on&format=pb", "/found"]


def test_a_post_needs_leave(browser, serve):
    web = serve({"/": FORM.format("post"), "/find": "Emma"})
    with browser.open(web.url) as tab, pytest.raises(RefusedError, match="--allow-post"):
        tab.submit("button")
    assert web.fetched == ["/"]
    with browser.open(web.url, allow_post=True) as tab:
        tab.fill("[name=q]", "austen")
        tab.submit("button")
        assert "Emma" in page_of(tab.read()).text
    assert web.hits[-1].method == "POST" and web.hits[-1].body.startswith(b"q=austen")


def test_a_missing_control_is_named(browser, serve):
    with browser.open(serve({"/": "<p>Nothing"}).url) as tab, pytest.raises(FetchError, match="#q"):
        tab.fill("#q", "austen")


def test_what_is_missing_is_named(monkeypatch, tmp_path):
    with pytest.raises(FormscoutError, match=r"not found at .*FORMSCOUT_CHROMIUM"):
        Browser(Settings(chromium=str(tmp_path / "none")), wall_of)
    with (
        pytest.raises(FormscoutError, match="did not start"),
        Browser(Settings(chromium="false"), wall_of),
    ):
        pass
    monkeypatch.setitem(sys.modules, "playwright", None)
    with pytest.raises(FormscoutError, match=r"formscout\[browser\]"):
        Browser(Settings(), wall_of)


EARN = "document.cookie = 'token=earned';"


@pytest.mark.parametrize(
    "wall",
    [
        Answer(running(f"{EARN} fetch('/ok')"), 202, {"x-amzn-waf-action": "challenge"}),
        "<script src=/a.js></script>",  # which nothing but its conduct gives away
        running("location = '/checked'"),
        "<script src=/b.js></script>",
    ],
)
def test_a_wall_is_not_passed(browser, serve, wall):
    earn = script(f"{EARN} setTimeout(() => location.reload(), 50)")
    go_on = script(f"{EARN} setTimeout(() => location.replace('/?ok'), 50)")
    checked = Answer(running(f"{EARN} fetch('/ok')"), 403, {"cf-mitigated": "challenge"})
    web = serve({"/": wall, "/a.js": earn, "/b.js": go_on, "/checked": checked})
    with pytest.raises(FetchError, match="bot wall"):
        browser.render(web.url)
    assert not any("earned" in hit.headers.get("Cookie", "") for hit in web.hits)


def test_an_ordinary_page_is_built_without_the_scripts_that_earn_tokens(browser, serve):
    markup = f"<div id=app></div><script src=/_Incapsula_Resource?a=1></script>{running(BUILD)}"
    web = serve({"/": markup})
    assert (controls(browser.render(web.url)), web.fetched) == (["title"], ["/"])
