import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.net.robots import MAX_ROBOTS_BYTES, Robots

ALL = "User-agent: *\n"


def read(text):
    return Robots.parse(text.encode())


@pytest.mark.parametrize(
    "text, path, allowed",
    [
        (ALL + "Disallow: /a", "/ab", False),
        (ALL + "Disallow: /a", "/A", True),
        (ALL + "Disallow:", "/a", True),
        ("\ufeff" + ALL + "Disallow: /", "/a", False),
        ("user-agent:*\rdisallow:/a # why", "/a", False),
        (ALL + "Disallow: /a\nAllow: /a/b", "/a/b", True),
        (ALL + "Disallow: /a\nAllow: /a", "/a", True),
        (ALL + "Disallow: /*.php$", "/a.php", False),
        (ALL + "Disallow: /*.php$", "/a.php?b", True),
        (ALL + "Disallow: /*?q=", "/find?q=a", False),
        (ALL + "Disallow: /é", "/%C3%A9", False),
        (ALL + "Disallow: /", "/robots.txt", True),
        (ALL + "Disallow: /\nUser-agent: FORMSCOUT\nDisallow:", "/a", True),
        ("User-agent: Formscout/0.1\nDisallow: /", "/a", False),
        ("User-agent: Form\nDisallow: /", "/a", True),
        ("User-agent: formscout-images\nDisallow: /", "/a", True),
        ("User-agent: *bot\nDisallow: /", "/a", True),
        ("User-agent: a\n\nUser-agent: formscout\nDisallow: /", "/a", False),
        (ALL + "Disallow: /a\nUser-agent: 360Spider\nDisallow: /", "/b", True),
        (ALL + "Disallow: /a\nUser-agent: b\nAllow: /\n" + ALL + "Disallow: /c", "/c", False),
        ("User-agent: formscout\nContent-Signal: a=no\nUser-agent: b\nDisallow: /", "/a", False),
        ("User-agent: formscout\nSitemap: /s\nNoindex: /\nUser-agent: b\nDisalow: /", "/a", False),
        ("<html><body>Not found", "/a", True),
    ],
)
def test_rules(text, path, allowed):
    assert read(text).allows("http://books.test" + path) is allowed


def test_delay_and_sitemaps():
    robots = read(
        "Sitemap: http://a.test/s.xml\nUser-agent: b\nCrawl-delay: 9\nAllow: /\n"
        + ALL
        + "Crawl-delay: 2.5"
    )
    assert (robots.crawl_delay, robots.sitemaps) == (2.5, ("http://a.test/s.xml",))
    assert read(ALL + "Crawl-delay: inf").crawl_delay is None


def test_a_rule_cut_by_the_size_limit_is_not_read_as_a_shorter_one():
    start = (ALL + "Disallow: /closed\n#").ljust(MAX_ROBOTS_BYTES - len("\nDisallow: /"))
    robots = read(start + "\nDisallow: /other")
    assert robots.allows("http://books.test/open") and not robots.allows("http://books.test/closed")


def test_thousands_of_agents_with_thousands_of_rules():
    agents = "".join(f"User-agent: bot{n}\n" for n in range(10_000))
    rules = "".join(f"Disallow: /{n}\n" for n in range(10_000))
    assert not read(agents + ALL + rules).allows("http://books.test/9999")


@given(st.binary())
def test_junk_does_not_undo_the_rules_before_it(junk):
    robots = Robots.parse(b"User-agent: *\nDisallow: /closed\n" + junk)
    assert not robots.allows("http://books.test/closed")
