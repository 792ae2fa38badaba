from pathlib import Path

from tests.support.blogs import blog, stories

LOCAL = ("--delay", 0, "--allow-private")


def test_extract_then_rules_search_and_export(serve, formscout):
    web, story = serve(blog()), stories()[8]
    run = formscout("posts", "extract", "--feed", web.url, web.url + story.path, "--json", *LOCAL)
    assert run.rows == [
        {
            "url": web.url + story.path,
            "title": story.title,
            "date": story.day.isoformat(),
            "author": story.author,
            "content": story.values[3],
            "given_by": dict.fromkeys(("title", "date", "author", "content"), "rule"),
        }
    ]
    shown = formscout("posts", "rules").out
    assert "h1.entry-title" in shown
    assert "1.00 on 5" in shown
    assert story.title in formscout("posts", "search", story.subject).out
    formscout("posts", "export", "-o", "posts.csv")
    assert Path("posts.csv").read_text("utf-8").startswith("\ufeffid,site,url,title,")


def test_reading_nothing_is_a_failure_and_no_store_leaves_no_catalog(serve, formscout):
    web = serve(blog())
    arguments = ("--feed", web.url, f"{web.url}/gone", "--no-store", *LOCAL)
    assert "HTTP status 404" in formscout("posts", "extract", *arguments, code=1).err
    assert not Path("formscout.db").exists()
