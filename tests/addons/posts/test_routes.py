from dataclasses import replace
from datetime import timedelta

import pytest

from tests.support.blogs import blog, framed, retold, stories
from tests.support.sites import link
from tests.support.web import Answer


def test_the_api_reads_a_blog_and_serves_its_posts(service, serve):
    client, told = service.client, stories()
    read = client.post("/api/blogs", json={"feed": serve(blog()).url}).json()
    assert (read["posts"], read["rules"][0]["selector"]) == (12, "h1.entry-title")
    assert client.get("/api/blogs").json()["items"] == [read]
    first = client.get("/api/posts?limit=7").json()
    rows = first["items"] + client.get(first["next"]).json()["items"]
    assert [row["title"] for row in rows] == [story.title for story in told]
    (found,) = client.get("/api/posts?q=stoats").json()["items"]
    assert client.get(f"/api/posts/{found['id']}").json()["author"] == told[10].author
    download = client.get("/api/posts/export?q=stoats&format=csv")
    assert "posts.csv" in download.headers["content-disposition"]
    assert len(download.text.splitlines()) == 2


@pytest.mark.parametrize("by_archives", [True, False], ids=["archives", "previous-links"])
def test_fetching_more_comes_to_every_post_of_a_blog_with_no_sitemap(service, serve, by_archives):
    first = stories()[0]
    told = [
        replace(
            first, number=n, subject=f"walk-{n}", title=f"Walk {n}", day=first.day - timedelta(n)
        )
        for n in range(70)
    ]
    pages = blog(told) | {"/": framed("Home", link("/page/2/" if by_archives else told[5].path))}
    for number, story in enumerate(told):
        older = link(f"/page/{number + 3}/") if number < 69 else ""
        pages[f"/page/{number + 2}/"] = framed("Archive", link(story.path) + older)
        if number and not by_archives:
            pages[told[number - 1].path] += link(story.path, "Previous")
    web, counts = serve(pages), []
    while len(counts) < 9 and (not counts or counts[-1][1]):
        read = service.client.post("/api/blogs", json={"feed": web.url}).json()
        counts.append((read["posts"], read["more"]))
    assert counts[-1] == (70, False), counts
    assert web.fetched.count("/page/9/") == by_archives
    assert "no more posts" in service.client.get("/posts/blogs/1").text


def test_an_archive_page_that_failed_is_not_taken_for_the_blogs_end(service, serve):
    web = serve(blog() | {"/page/2/": Answer(status=500)})
    for expected in ((6, True), (12, False)):
        read = service.client.post("/api/blogs", json={"feed": web.url}).json()
        assert (read["posts"], read["more"]) == expected
        web.pages |= blog()


def test_failures(service, serve):
    client = service.client
    assert client.get(f"/api/posts/{2**70}").status_code == 404
    assert client.get("/api/blogs/1").status_code == 404
    assert client.get("/api/posts/export?format=xls").status_code == 400
    assert client.post("/api/blogs", json={"feed": "not an address"}).status_code == 400
    shop = serve({"/": "<p>A shop"}).url
    again = client.post("/posts/blogs", data={"feed": shop})
    assert again.status_code == 400
    assert "names none" in again.text
    assert f'value="{shop}"' in again.text


def test_a_person_reads_a_blog_and_finds_a_post(service, serve, tab):
    markup = "<img src=x onerror=alert(1)> stays text"
    web = serve(blog(retold(stories(), 10, paragraphs=(markup,))))
    tab.goto(f"{service.url}/posts")
    tab.get_by_role("link", name="Read a blog").click()
    tab.get_by_label("Its address").fill(web.url)
    tab.get_by_role("button", name="Read it").click()
    tab.get_by_text("h1.entry-title", exact=True).wait_for()
    tab.get_by_role("link", name="See 12 posts").click()
    tab.get_by_label("Search the posts").fill("stoats")
    tab.get_by_role("button", name="Search").click()
    tab.get_by_role("heading", name="Closest matches").wait_for()
    tab.get_by_role("link", name="Watching stoats").click()
    assert tab.locator("article").inner_text() == markup
