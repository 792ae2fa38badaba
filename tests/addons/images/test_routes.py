import json

import pytest

from crawler.addons.images.extract.reader import read_images
from crawler.addons.images.store import keep_images
from tests.support.forms import page_of
from tests.support.pictures import HERON, OTTER, drawing, figure
from tests.support.waiting import wait_for

TYPED = {"Sec-Fetch-Site": "none"}
MARKUP = "&lt;script&gt;alert(1)&lt;/script&gt;"


@pytest.fixture
def web(serve):
    page = figure("/1.jpg", HERON) + figure("/2.jpg", f"{OTTER} {MARKUP}")
    return serve({"/": page, "/bare": "<p>Nothing to see", "*": drawing(640, 480)})


def test_the_api(service, web):
    heron, _ = service.client.post("/api/images", json={"url": web.url}).json()
    assert (heron["url"], heron["caption"]) == (f"{web.url}/1.jpg", HERON)
    assert service.client.get("/api/images?q=heron").json()["items"] == [heron]
    assert service.client.get(f"/api/images/{heron['id']}").json() == heron
    assert json.loads(service.client.get("/api/images/export?q=heron").text) == heron
    assert service.client.get("/api/images/99").status_code == 404
    assert service.client.get("/api/images/export?format=xml").status_code == 400
    assert service.client.post("/api/images", json={"url": "file:///a.html"}).status_code == 400


def test_the_gallery_asks_other_sites_for_nothing_until_told_to(service, web, tab):
    tab.goto(f"{service.url}/images")
    tab.get_by_label("Add a page's images").fill(web.url)
    tab.get_by_role("button", name="Read the page").click()
    tab.get_by_text("<script>alert(1)</script>").wait_for()
    tab.wait_for_load_state("networkidle")
    assert web.fetched == ["/"]
    tab.get_by_role("link", name="Show", exact=True).first.click()
    wait_for(lambda: "/2.jpg" in web.fetched)
    assert tab.locator(".gallery img").count() == 1
    tab.get_by_role("link", name="Show all images").click()
    wait_for(lambda: "/1.jpg" in web.fetched)
    assert not any(hit.headers["Referer"] for hit in web.hits)


def test_a_link_on_another_site_cannot_turn_images_on(service, web):
    service.client.post("/api/images", json={"url": web.url})
    for proof in (TYPED, {"Referer": f"{service.url}/images"}):
        assert "/1.jpg" in service.client.get("/images?show=all", headers=proof).text
    for headers in ({"Sec-Fetch-Site": "cross-site"}, {}, {"Referer": f"{service.url}/sign-in?a"}):
        linked = service.client.get("/images?show=all", headers=headers, follow_redirects=True)
        assert linked.url == f"{service.url}/images" and "/1.jpg" not in linked.text
        assert "img-src 'self';" in linked.headers["Content-Security-Policy"]


def test_an_address_that_the_service_refuses_is_not_shown(service):
    page = page_of(figure("http://elsewhere.test/1.jpg", HERON))
    keep_images(service.catalog, page, read_images(page))
    shown = service.client.get("/images?show=all", headers=TYPED).text
    assert HERON in shown
    assert "elsewhere.test/1.jpg" not in shown


def test_a_page_with_nothing_to_add_says_so(service, web):
    assert (
        "no content images" in service.client.post("/images", data={"url": f"{web.url}/bare"}).text
    )
