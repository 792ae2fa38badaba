import pytest

from crawler.net.messages import merge_headers
from crawler.pages.parse import parse_page


def asked(page):
    return " ".join(name for name in ("noindex", "nofollow") if getattr(page, name))


@pytest.mark.parametrize(
    ("lines", "wanted"),
    [
        (["noindex", "noarchive"], "noindex"),
        (["noarchive", "NONE"], "noindex nofollow"),
        (["noindex nofollow"], "noindex nofollow"),
        (["Formscout: noindex"], "noindex"),
        (["formscout/0.1 : nofollow,noindex"], "noindex nofollow"),
        (["otherbot: noindex, nofollow"], ""),
        (["otherbot: nofollow", "noindex"], "noindex"),
        (["nofollow, otherbot: noarchive, noindex"], "nofollow"),
        (["otherbot: nofollow, formscout: noindex"], "noindex"),
        (["not-formscout: noindex"], ""),
        (["max-image-preview: none, max-snippet:-1, nofollow"], "nofollow"),
        (["unavailable_after: Fri, 25 Jun 2100 15:00:00 GMT, noindex"], "noindex"),
        (["unavailable_after: 2100-06-25T15:00:00+01:00, noindex"], "noindex"),
    ],
)
def test_headers(lines, wanted):
    headers = merge_headers((b"X-Robots-Tag", line.encode()) for line in lines)
    assert asked(parse_page("http://a.test/", b"", headers)) == wanted


def test_each_meta_element_for_us_counts():
    markup = b"""<meta name=robots content=noarchive><meta name=ROBOTS content=noindex>
        <meta name=otherbot content=nofollow>"""
    assert asked(parse_page("http://a.test/", markup)) == "noindex"
