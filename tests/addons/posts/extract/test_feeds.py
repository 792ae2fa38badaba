from datetime import date

import pytest

from crawler.addons.posts.extract.feeds import feed_links, read_feed
from crawler.net.messages import Reply
from crawler.pages.parse import parse_page
from tests.support.blogs import feed_of, rss, stories


def item(inside):
    channel = f"<channel><item><link>/a</link>{inside}</item></channel>"
    return feed_of(f'<rss version="2.0">{channel}</rss>').entries[0]


def test_an_entry_has_a_clean_address_and_the_blogs_own_day():
    story = stories()[0]
    entry = feed_of(rss([story])).entries[0]
    assert entry.url == f"http://notes.test{story.path}"
    assert (entry.title, entry.published.date(), entry.author, entry.text) == story.values


def test_an_atom_entry_inherits_the_author_and_prefers_content_to_summary():
    feed = feed_of("""<feed xmlns="http://www.w3.org/2005/Atom"><author><name>Ann</name>
      <email>ann@notes.test</email></author><entry><title type="html">A &amp;amp; &lt;b>B</title>
      <link href="/a"/><updated>2020-01-02T23:00:00-08:00</updated><summary>Short</summary>
      <content type="html">&lt;p>One&lt;p>Two words</content></entry></feed>""")
    (entry,) = feed.entries
    assert (entry.title, entry.author, entry.text) == ("A & B", "Ann", "One\n\nTwo words")
    assert entry.published.date() == date(2020, 1, 2)


@pytest.mark.parametrize(
    ("written", "name"),
    [("ann@notes.test (Ann Lee)", "Ann Lee"), ("Ann (Acme)", "Ann (Acme)"), ("a@notes.test", "")],
)
def test_an_author_is_a_name(written, name):
    assert item(f"<author>{written}</author>").author == name


@pytest.mark.parametrize("written", ["", "soon", "Mon, 01 Jan 0001 00:00:00 +0000"])
def test_a_date_that_says_nothing(written):
    assert item(f"<pubDate>{written}</pubDate>").published is None


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1"])
def test_encodings(encoding):
    xml = rss(stories()[2:3]).replace("utf-8", encoding.removesuffix("-sig"))
    feed = read_feed(Reply("http://notes.test/feed", 200, {}, xml.encode(encoding)))
    assert feed.entries[0].author == "José Núñez"


def test_entries_that_lead_off_the_web_are_dropped():
    links = ("file:///notes.txt", "javascript:void(0)", "/a")
    items = "".join(f"<item><link>{link}</link></item>" for link in links)
    feed = feed_of(f'<rss version="2.0"><channel>{items}</channel></rss>')
    assert [entry.url for entry in feed.entries] == ["http://notes.test/a"]


def test_a_reply_is_never_taken_for_a_files_name(tmp_path):
    (tmp_path / "own.xml").write_text(rss(stories()), encoding="utf-8")
    assert feed_of(str(tmp_path / "own.xml")) is None


@pytest.mark.parametrize("body", ["", "<html><p>Hello", "\x00\x01", '{"items": []}'])
def test_what_is_no_feed(body):
    assert feed_of(body) is None


@pytest.mark.parametrize(
    ("html", "paths"),
    [
        (
            '<link type="application/rss+xml" href="/comments/feed/">'
            '<link type="application/atom+xml" href="all.xml"><a href="/rss">RSS</a>',
            ["/all.xml", "/comments/feed/"],
        ),
        ('<a href="/feed/">RSS</a><a href="http://friend.test/feed/">A friend</a>', ["/feed/"]),
        ('<a href="/feedback">Feedback</a>', []),
    ],
)
def test_discovery(html, paths):
    page = parse_page("http://notes.test/", html.encode())
    assert feed_links(page) == [f"http://notes.test{path}" for path in paths]
