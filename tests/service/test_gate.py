import asyncio
import re
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from fastapi.routing import iter_route_contexts

from crawler.service.gate import HEADERS
from crawler.service.guesses import FREE_GUESSES
from crawler.service.server import MAX_BODY_BYTES, create_app
from tests.support.service import TOKEN

BROWSER = {"Accept": "text/html"}


@pytest.fixture
def guarded(start_service):
    return start_service(token=TOKEN)


def test_with_a_token_all_is_closed_but_health_and_signing_in(guarded):
    for path in ("/healthz", "/sign-in", "/static/base.css", "/static/icon.svg"):
        assert guarded.stranger.get(path).status_code == 200, path
    closed = ("/", "/metrics", "/openapi.json", "/api/forms", "/nowhere", "/static/base.js")
    for path in (*closed, "/healthz/", "/healthz%0a", "/static/base.css/", "/sign-in/x"):
        for method in ("GET", "POST"):
            reply = guarded.stranger.request(method, path)
            assert (reply.status_code, reply.headers["www-authenticate"]) == (401, "Bearer"), path
    assert guarded.client.get("/").status_code == 200
    assert guarded.client.get("/", headers={"Authorization": "Bearer no"}).status_code == 401


def test_no_route_of_any_feature_is_open_by_accident(guarded):
    app = create_app(guarded.catalog, guarded.settings, "127.0.0.1")
    answered = set()
    for route in iter_route_contexts(app.routes):
        for method in route.methods or ():
            reply = guarded.stranger.request(method, re.sub(r"{.+?}", "1", route.path))
            if reply.status_code != 401 and "sign-in" not in reply.headers.get("location", ""):
                answered.add(route.path)
    with_own_secret = {"/read/sign-in", "/read/join", "/read/feeds/{token}.atom"}
    assert answered - with_own_secret == {"/healthz", "/sign-in"}


def test_signing_in_leads_back_and_signing_out_closes(guarded):
    browser = guarded.stranger
    asked = browser.get("/?q=a+b", headers=BROWSER).headers["location"]
    assert asked == "/sign-in?next=%2F%3Fq%3Da%2Bb"
    assert browser.post("/sign-in", data={"token": "wröng"}).status_code == 403
    reply = browser.post("/sign-in", data={"token": TOKEN, "next": "/?q=a+b"})
    assert reply.headers["location"] == "/?q=a+b"
    cookie = reply.headers["set-cookie"]
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie and TOKEN not in cookie
    assert browser.get("/").status_code == 200
    old = {"Cookie": cookie.partition(";")[0]}
    assert [browser.post("/sign-out").status_code for _ in range(2)] == [303, 303]
    assert browser.get("/").status_code == browser.get("/", headers=old).status_code == 401


def test_a_session_outlasts_the_service_and_anothers_sign_out(guarded, start_service):
    guarded.stranger.post("/sign-in", data={"token": TOKEN})
    restarted = start_service(token=TOKEN).stranger
    restarted.post("/sign-in", data={"token": TOKEN})
    restarted.post("/sign-out")
    restarted.cookies = guarded.stranger.cookies
    assert restarted.get("/").status_code == 200


def test_after_ten_wrong_tokens_a_client_must_wait_but_sessions_go_on(guarded):
    def ask(token, path="/api/forms", **headers):
        return guarded.client.get(path, headers={"Authorization": f"Bearer {token}", **headers})

    guarded.stranger.post("/sign-in", data={"token": TOKEN})
    assert {ask("an old token").status_code for _ in range(FREE_GUESSES + 1)} == {401}
    for number in range(FREE_GUESSES):
        ask(number, "/sign-in")
    refused = [ask(TOKEN), guarded.stranger.post("/sign-in", data={"token": TOKEN})]
    assert {(each.status_code, each.headers["retry-after"]) for each in refused} == {(429, "60")}
    assert ask(TOKEN, "/sign-in").status_code == 200  # and not the redirect that a right one gets
    assert guarded.stranger.get("/api/forms").status_code == 200
    assert ask(TOKEN, **{"X-Forwarded-For": "192.0.2.1"}).status_code == 200


def test_the_feeds_address_opens_the_feed_alone_until_it_is_revoked(guarded):
    url, again = (guarded.client.put("/api/changes/feed").json()["url"] for _ in range(2))
    key = url.partition("key=")[2]
    assert url == again and guarded.stranger.get(f"{url}&topic=books").status_code == 200
    as_cookie = {"Cookie": f"formscout_operator={key}"}
    for path in ("/changes.atom", f"/changes.atom?key={key}x", f"/api/changes?key={key}"):
        assert guarded.stranger.get(path, headers=as_cookie).status_code == 401
    assert guarded.client.delete("/api/changes/feed").status_code == 204
    assert guarded.client.put("/api/changes/feed").json()["url"] != url
    assert guarded.stranger.get(url).status_code == 401


def test_a_cookie_dies_with_its_token(guarded, start_service):
    guarded.stranger.post("/sign-in", data={"token": TOKEN})
    other = start_service(token="another")
    other.stranger.cookies = guarded.stranger.cookies
    assert other.stranger.get("/").status_code == 401


def test_signing_in_leads_to_no_other_site(guarded):
    for target in ("//other.test", "/\\other.test", "https://other.test/", "/\t/other.test", ""):
        reply = guarded.stranger.post("/sign-in", data={"token": TOKEN, "next": target})
        assert reply.headers["location"] == "/"


def test_only_known_host_names_are_answered(service, start_service):
    def status(running, host):
        return running.client.get("/healthz", headers={"Host": host}).status_code

    assert {status(service, host) for host in ("localhost:1", "[::1]:80", "127.0.0.1")} == {200}
    foreign = ("other.test", "localhost.other.test", "192.0.2.1", "[", "")
    assert {status(service, host) for host in foreign} == {400}
    public = start_service(token=TOKEN, public_url="https://forms.test")
    assert [status(public, h) for h in ("forms.test", "192.0.2.1", "other.test")] == [200, 200, 400]


def test_behind_tls_the_cookie_is_secure(start_service):
    public = start_service(token=TOKEN, public_url="https://forms.test")
    origin = {"Origin": "https://forms.test"}
    reply = public.stranger.post("/sign-in", data={"token": TOKEN}, headers=origin)
    assert "Secure" in reply.headers["set-cookie"]


def test_another_site_can_link_but_not_send(service):
    for headers in (
        {"Origin": "http://other.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Referer": "http://other.test/page"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert service.client.post("/sign-in", headers=headers).status_code == 403, headers
        assert service.client.get("/", headers=headers).status_code == 200
        as_image = headers | {"Sec-Fetch-Dest": "image"}
        assert service.client.get("/", headers=as_image).status_code == 403
    own = {"Origin": service.url, "Sec-Fetch-Site": "same-origin"}
    assert service.client.post("/sign-in", headers=own).status_code == 303


def test_every_reply_carries_the_policy(guarded):
    replies = [guarded.client.get(path) for path in ("/", "/nowhere", "/static/base.js")]
    for reply in (*replies, guarded.stranger.get("/")):
        policy = reply.headers["content-security-policy"]
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy
        assert reply.headers["x-content-type-options"] == "nosniff"


def test_a_refused_body_and_an_unforeseen_failure_carry_the_headers_too(service):
    app = create_app(service.catalog, service.settings, "127.0.0.1")
    app.add_api_route("/broken", lambda: 1 / 0)

    async def fail():
        transport = httpx.ASGITransport(app, raise_app_exceptions=False)
        async with httpx.AsyncClient(transport=transport, base_url=service.url) as client:
            large = await client.post("/api/topics", content=b" " * (MAX_BODY_BYTES + 1))
            return large, await client.get("/broken")

    with ThreadPoolExecutor(1) as thread:  # Playwright may hold this thread's event loop
        replies = thread.submit(asyncio.run, fail()).result()
    assert [reply.status_code for reply in replies] == [413, 500]
    for reply in replies:
        assert {name: reply.headers.get(name) for name in HEADERS} == HEADERS
