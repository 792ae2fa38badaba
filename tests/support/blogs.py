"""A small blog whose feed lists only its newest posts."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from html import escape

from crawler.addons.posts.extract.feeds import read_feed
from crawler.addons.posts.extract.model import TrainingExample
from crawler.net.messages import Reply
from crawler.pages.parse import parse_page
from tests.support.web import Answer

SUBJECTS = "otters herons badgers swifts voles newts moths hares wrens toads stoats adders".split()
AUTHORS = ("Ann Lee", "Ruby Okafor", "José Núñez")
THEME = """<article id="post-{number}"><h1 class="entry-title">{title}</h1>
  <p class="byline">Posted on {day:%B %d, %Y} by {author} in Nature</p>
  <div class="entry-content">{body}<div class="share">Share this with all your friends</div></div>
  </article><section id="comments"><p>Lovely piece about {subject}, thank you.</p></section>"""
REDESIGN = """<table><tr><td><h2 id="headline">{title}</h2><b class="who">{author}</b>
  <i class="when">{day:%d.%m.%Y}</i></td></tr><tr><td class="story">{body}</td></tr></table>"""
FEED_LINK = '<link rel="alternate" type="application/rss+xml" href="/feed.xml">'


@dataclass(frozen=True)
class Story:
    number: int
    subject: str
    title: str
    day: date
    author: str
    paragraphs: tuple
    more: str = ""  # markup

    @property
    def path(self):
        return f"/{self.day:%Y/%m}/{self.subject}/"

    @property
    def body(self):
        return "".join(f"<p>{escape(text)}</p>" for text in self.paragraphs) + self.more

    @property
    def values(self):
        return (self.title, self.day, self.author, "\n\n".join(self.paragraphs))


def stories():
    """The newest first."""
    return [
        Story(
            number,
            subject,
            f"Watching {subject} - a diary",
            date(2024, 11, 23) - timedelta(days=37 * number),
            AUTHORS[number % 3],
            tuple(
                f"At {hour} the {subject} came down to the river, as {subject} do, and we sat"
                f" still on the bank until the last of the {subject} had gone from sight."
                for hour in ("dawn", "noon", "dusk")
            ),
        )
        for number, subject in enumerate(SUBJECTS)
    ]


def retold(told, number, **changes):
    return [replace(story, **changes) if story.number == number else story for story in told]


def values_of(post):
    return (post.title, post.date, post.author, post.content)


def framed(title, main):
    return f"""<!doctype html><html lang="en"><head><meta charset="utf-8">
      <title>{title} - Field notes</title>{FEED_LINK}</head><body><nav><a href="/">Home</a>
      <a href="/about/">About</a></nav><main>{main}</main><aside><p>These notes are kept by three
      friends who live near the river.</p></aside><footer>Since 1 May 2019</footer></body></html>"""


def story_page(story, theme=THEME):
    fields = vars(story) | {"title": escape(story.title), "body": story.body}
    return framed(fields["title"], theme.format(**fields))


def rss(told, text=lambda story: story.body):
    items = "".join(
        f"""<item><title>{escape(story.title)}</title><link>{story.path}?utm_source=rss</link>
        <pubDate>{story.day:%a, %d %b %Y} 00:30:00 +0900</pubDate>
        <dc:creator>{escape(story.author)}</dc:creator>
        <description>{escape(text(story))}</description></item>"""
        for story in told
    )
    return f"""<?xml version="1.0" encoding="utf-8"?><rss version="2.0"
      xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Field notes</title>
      <link>/</link>{items}</channel></rss>"""


def feed_of(xml, url="http://notes.test/feed.xml"):
    return read_feed(Reply(url, 200, {}, xml.encode()))


def parsed(story, theme=THEME):
    return parse_page(f"http://notes.test{story.path}", story_page(story, theme).encode())


def examples_of(told, theme=THEME, **options):
    entries = feed_of(rss(told, **options)).entries
    return [
        TrainingExample(e, parsed(story, theme)) for e, story in zip(entries, told, strict=True)
    ]


def blog(told=None, theme=THEME, in_feed=5):
    """Its pages. The home page and /page/2/ show whole posts, in the theme of a post's own page."""
    told = told or stories()

    def listing(some, more=""):
        shown = (
            theme.format(**vars(s) | {"body": s.body}) + f'<a href="{s.path}">Permalink</a>'
            for s in some
        )
        return framed("Home", "".join(shown) + more)

    about = '<h1 class="entry-title">About</h1><div class="entry-content"><p>Hello.</p></div>'
    return {story.path: story_page(story, theme) for story in told} | {
        "/": listing(told[:6], '<a href="/page/2/">Older</a>'),
        "/page/2/": listing(told[6:]),
        "/about/": framed("About", about),
        "/feed.xml": Answer(rss(told[:in_feed]), headers={"Content-Type": "application/rss+xml"}),
    }


def values_in(row):
    """`values_of`, for a stored post's JSON."""
    return row["title"], date.fromisoformat(row["date"]), row["author"], row["content"]
