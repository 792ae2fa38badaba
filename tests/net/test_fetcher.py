import gzip
import itertools
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from crawler.errors import FetchError
from crawler.net.client import Client
from crawler.net.messages import Request
from crawler.settings import Settings
from tests.support.web import Answer, redirect

FORM = "application/x-www-form-urlencoded"


def local(**settings):
    return Client(Settings(**{"allow_private": True, "delay": 0} | settings))


def failure(client, url):
    with pytest.raises(FetchError) as caught:
        client.get(url)
    return caught.value


def gaps(web):
    return [later.at - earlier.at for earlier, later in itertools.pairwise(web.hits)]


def test_a_reply_of_any_status_is_returned_and_we_say_who_we_are(serve):
    web = serve({"/": "<p>Hello"})
    client = local(contact="ops@example.org")
    reply = client.get(web.url + "#top")
    assert client.get(web.url + "/missing").status == 404
    assert (reply.url, reply.status, reply.body) == (web.url + "/", 200, b"<p>Hello")
    assert reply.headers["content-type"] == "text/html; charset=utf-8"
    assert [hit.url for hit in web.hits] == ["/robots.txt", "/", "/missing"]
    assert all("+ops@example.org" in hit.headers["User-Agent"] for hit in web.hits)


def test_the_url_is_sent_as_a_browser_sends_it_and_without_a_password(serve):
    web = serve({"*": "ok"})
    client = local()
    reply = client.get(web.url.replace("//", "//me:secret@") + "/a b/é?q=a|b[]&p=100%")
    assert web.fetched == ["/a%20b/%C3%A9?q=a|b[]&p=100%"]
    assert "secret" not in reply.url and "Authorization" not in web.hits[-1].headers


@pytest.mark.parametrize("cookie", ["s=1", "town=Köln", "town=Köln".encode().decode("latin-1")])
def test_cookies_come_back_as_they_came(serve, cookie):
    web = serve({"/": Answer(status=302, headers={"Set-Cookie": cookie, "Location": "/next"})})
    client = local()
    client.get(web.url)
    assert web.hits[-1].headers["Cookie"] == cookie


def test_a_client_can_keep_no_cookies(serve):
    web = serve({"/": Answer(status=302, headers={"Set-Cookie": "s=1", "Location": "/next"})})
    client = Client(Settings(allow_private=True, delay=0), keep_cookies=False)
    client.get(web.url)
    assert web.fetched == ["/", "/next"] and "Cookie" not in web.hits[-1].headers


@pytest.mark.parametrize(
    "status, method, body", [(302, "GET", b""), (303, "GET", b""), (307, "POST", b"q=1")]
)
def test_a_redirected_post(serve, status, method, body):
    web = serve({"/find": redirect("/results", status), "/results": "ok"})
    client = local()
    reply = client.send(Request("POST", web.url + "/find", "q=1", FORM))
    assert reply.url == web.url + "/results"
    assert web.hits[1].headers["Content-Type"] == FORM
    assert (web.hits[-1].method, web.hits[-1].body) == (method, body)


def test_a_key_does_not_follow_a_redirect_to_another_site(serve):
    other = serve({"/": "ok"})
    web = serve({"/": redirect(other.url)})
    client = local()
    client.get(web.url, {"X-Key": "secret"})
    assert web.hits[-1].headers["X-Key"] == "secret"
    assert not any("X-Key" in hit.headers for hit in other.hits)


def test_robots_txt_is_obeyed_at_each_redirect(serve):
    other = serve({"/robots.txt": "User-agent: *\nDisallow: /closed"})
    web = serve({"/": redirect(other.url + "/closed")})
    assert failure(local(), web.url).kind == "robots"
    assert other.fetched == []


def test_robots_txt_is_followed_through_redirects_and_read_though_huge(serve):
    rules = "User-agent: *\nDisallow: /closed\n" + "# padding\n" * 200_000
    web = serve({"/robots.txt": redirect("/rules"), "/rules": rules})
    assert failure(local(max_body_bytes=1000), web.url + "/closed").kind == "robots"


def test_a_robots_txt_that_redirects_for_ever_has_no_rules(serve):
    web = serve({"/robots.txt": redirect("/robots.txt"), "/": "ok"})
    client = local()
    assert client.get(web.url).body == b"ok"


@pytest.mark.parametrize("status", [404, 403, 302])
def test_only_a_robots_txt_with_a_good_status_has_rules(serve, status):
    web = serve({"/robots.txt": Answer("User-agent: *\nDisallow: /", status), "/": "ok"})
    assert local().get(web.url).body == b"ok"


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_robots_txt_forbids_the_site(serve, status):
    web = serve({"/robots.txt": Answer(status=status, headers={"Retry-After": "30"}), "/": "ok"})
    assert (failure(local(), web.url).kind, web.fetched) == ("robots-unreachable", [])


def test_a_failing_robots_txt_closes_the_site_until_it_recovers(serve):
    web = serve({"/robots.txt": Answer(status=500), "/": "ok"})
    client = local()
    assert failure(client, web.url).kind == "robots-unreachable"
    assert web.fetched == []
    web.pages["/robots.txt"] = ""
    assert client.get(web.url).body == b"ok"


def test_crawl_delay_holds_at_delay_zero_and_across_clients_and_threads(serve):
    web = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 0.15", "*": "ok"})
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda n: local().get(f"{web.url}/{n}"), range(3)))
    assert len(web.hits) == 4 and min(gaps(web)) >= 0.15


def test_retry_after_is_waited_for(serve):
    web = serve({"/busy": Answer(status=429, headers={"Retry-After": "1"}), "/": "ok"})
    client = local()
    assert client.send(Request("GET", web.url + "/busy"), retry=False).status == 429
    assert client.get(web.url).status == 200
    assert gaps(web)[-1] >= 1


def test_a_long_wait_is_reported_not_slept(serve):
    web = serve({"/": Answer(status=503, headers={"Retry-After": "3600"})})
    client = local()
    client.get(web.url)
    assert failure(client, web.url).kind == "busy"
    assert web.fetched == ["/"]


def test_a_get_is_tried_again_and_a_post_is_not(serve):
    answers = ["ok", Answer(status=502)]
    web = serve({"/": lambda _: answers.pop(), "/order": Answer(status=502)})
    assert local().get(web.url).body == b"ok"
    assert local().send(Request("POST", web.url + "/order", "n=1", FORM)).status == 502
    assert web.fetched == ["/", "/", "/order"]


def test_clients_do_not_share_cookies(serve):
    web = serve({"/": Answer(headers={"Set-Cookie": "s=1"})})
    first = local()
    for client in (first, local(), first):
        client.get(web.url)
    assert [hit.headers["Cookie"] for hit in web.hits[1:]] == [None, None, "s=1"]


def test_a_request_that_is_given_up_frees_the_hosts_turn_and_is_never_sent(serve):
    reached, release = threading.Event(), threading.Event()
    web = serve({"/slow": lambda _: (reached.set(), release.wait(30), "ok")[2], "*": "ok"})
    client = local()
    slow = client.submit(Request("GET", web.url + "/slow"))
    assert reached.wait(30)
    dropped, last = (client.submit(Request("GET", web.url + path)) for path in ("/no", "/last"))
    dropped.cancel()
    assert local().get(serve({"/": "other"}).url).body == b"other"
    assert web.fetched == ["/slow"]
    release.set()
    assert (slow.result(30).status, last.result(30).status) == (200, 200)
    assert web.fetched == ["/slow", "/last"]


def test_a_location_is_followed_byte_for_byte(serve):
    web = serve({"/": redirect("/médiathèque?"), "*": "ok"})
    local().get(web.url)
    assert web.fetched == ["/", "/m%E9diath%E8que?"]


def drip():
    while True:
        yield b"."
        time.sleep(0.05)


@pytest.mark.parametrize(
    "answer, kind",
    [
        (lambda _: Answer(b"x" * 100_001), "too-large"),
        (lambda _: Answer(itertools.repeat(b"x" * 10_000)), "too-large"),
        (
            lambda _: Answer(
                gzip.compress(bytes(20_000_000)), headers={"Content-Encoding": "gzip"}
            ),
            "too-large",
        ),
        (lambda _: Answer(b"not gzip", headers={"Content-Encoding": "gzip"}), "bad-reply"),
        (lambda _: redirect("/"), "too-many-redirects"),
        (lambda _: redirect("ftp://files.test/"), "bad-url"),
        (lambda _: redirect("http://[x"), "bad-url"),
        (lambda _: redirect("/" + "x" * 3000), "url-too-long"),
    ],
)
def test_bad_replies(serve, answer, kind):
    assert failure(local(max_body_bytes=100_000), serve({"/": answer}).url).kind == kind


def test_gzip_is_unpacked_up_to_the_limit_itself(serve):
    web = serve({"/": Answer(gzip.compress(b"x" * 500), headers={"Content-Encoding": "gzip"})})
    client = local(max_body_bytes=500)
    reply = client.get(web.url)
    assert reply.body == b"x" * 500 and "content-encoding" not in reply.headers


def test_a_dripping_body_runs_out_of_time(serve):
    web = serve({"/": lambda _: Answer(drip())})
    assert failure(local(download_timeout=0.5), web.url).kind == "timeout"


def test_dripping_headers_run_out_of_time():
    def answer(listener):
        with listener.accept()[0] as connection:
            for byte in itertools.chain([b"HTTP/1.1 200 OK\r\nX: "], drip()):
                try:
                    connection.sendall(byte)
                except OSError:
                    return

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=answer, args=(listener,), daemon=True).start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        assert failure(local(download_timeout=0.5), url).kind == "timeout"


def test_a_port_that_does_not_listen():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        assert failure(local(), f"http://127.0.0.1:{held.getsockname()[1]}/").kind == "connection"


def test_loopback_is_refused_and_the_message_names_the_flag(serve):
    web = serve({"/": "ok"})
    assert "--allow-private" in str(failure(local(allow_private=False), web.url))
    assert web.hits == []


def test_the_address_is_checked_when_a_name_is_connected_to(serve, monkeypatch):
    web, look_up = serve({"/": "ok"}), socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *a, **k: look_up("127.0.0.1", *a, **k))
    url = f"http://shop.test:{web.server_port}/"
    assert local().get(url).body == b"ok"  # and its connection stays open
    assert failure(local(allow_private=False), url).kind == "private-address"
    assert web.fetched == ["/"]


def test_the_operators_proxy_may_be_on_loopback_but_a_redirect_may_not(internet, serve):
    inside = serve({"/": "private"})
    internet.pages |= {"http://books.test/": "ok", "http://books.test/in": redirect(inside.url)}
    client = local(allow_private=False)
    assert client.get("http://books.test/").body == b"ok"
    assert failure(client, "http://books.test/in").kind == "private-address"
    assert inside.hits == [] and not any(inside.url in hit.url for hit in internet.hits)


def test_the_proxys_password_is_sent_to_it_and_not_shown(internet, monkeypatch):
    monkeypatch.setenv("https_proxy", internet.url.replace("//", "//me:s%40cret@"))
    error = failure(local(), "https://books.test/")
    assert internet.hits[0].headers["Proxy-Authorization"] == "Basic bWU6c0BjcmV0"
    assert "proxy" in str(error) and "cret" not in str(error)


def test_a_self_signed_certificate_is_not_trusted(self_signed):
    web = self_signed
    assert failure(local(), f"https://localhost:{web.server_port}/").kind == "certificate"
    assert web.hits == []
