import pytest

from crawler.errors import RefusedError
from crawler.pages.parse import parse_page
from crawler.settings import Settings

URL = "http://a.test/"


@pytest.mark.parametrize(
    ("body", "headers", "text"),
    [
        (b"", {}, ""),
        (b"<!-- only this -->", {}, ""),
        (b'<?xml version="1.0" encoding="utf-8"?><p>a', {}, "a"),
        (b"<p>a</p></body></HTML><p>b", {}, "a b"),
        ("<p>żuk".encode("iso-8859-2"), {"content-type": "text/html; charset=latin2"}, "żuk"),
        ("<p>żuk".encode("utf-16"), {}, "żuk"),
        (b"</x>" * 200 + b"<b>" * 900 + b"deep", {}, "deep"),
        (b"<title>t</title><nav>a</nav><main><p>b</p></main>c<p>d", {}, "a b c d"),
    ],
    ids=range(8),
)
def test_no_text_is_lost(body, headers, text):
    assert parse_page(URL, body, headers).text == text


@pytest.mark.parametrize("limit", [10, 256, 257, 2000])
@pytest.mark.parametrize(
    ("setting", "tag", "implied"),
    [
        ("max_nesting", b"<div>", 2),
        ("max_links", b"<a href=x></a>", 0),
        ("max_controls", b"<input>", 0),
        ("max_controls", b"<form></form>", 0),
        ("max_options", b"<option>", 0),
        ("max_elements", b"<br>", 2),
    ],
)
def test_a_page_may_reach_a_limit_but_not_pass_it(setting, tag, implied, limit):
    settings = Settings(**{setting: limit})
    parse_page(URL, tag * (limit - implied), settings=settings)
    flag = setting.replace("_", "-")
    with pytest.raises(RefusedError, match=f"more than {limit:,} .*--{flag}") as refusal:
        parse_page(URL, tag * (limit - implied + 1), settings=settings)
    assert refusal.value.kind == flag


def test_nesting_past_the_parsers_own_limit_is_refused():
    with pytest.raises(RefusedError, match="nested"):
        parse_page(URL, b"<div>" * 100_000)


@pytest.mark.parametrize("value", ["1", '">"', "'\">'", ' "x>"'])
def test_a_tag_with_endless_attributes_is_refused(value):
    attributes = " ".join(f"a{number}={value}" for number in range(100_000))
    with pytest.raises(RefusedError, match="1,000 attributes"):
        parse_page(URL, f"<p>text<div {attributes}>".encode())


def test_a_long_tag_of_few_attributes_is_not():
    assert parse_page(URL, b"<img src='data:" + b"a " * 100_000 + b"'>text").text == "text"


def test_a_huge_base_is_ignored():
    assert parse_page(URL, b"<base href=/%s>" % (b"a" * 2000)).base_url.endswith("aaa")
    assert parse_page(URL, b"<base href=/%s>" % (b"a" * 200_000)).base_url == URL


@pytest.mark.parametrize(
    ("start", "repeated", "times", "flag"),
    [
        (b"<select>", b"<option>a", 600_000, "--max-options"),
        (b"<table>", b"<td>", 2_000_000, "--max-elements"),
        (b"", b"</form>", 1_000_000, "--max-elements"),
        (b"<div>" * 900, b"</b>", 2_000_000, "--max-elements"),
        (b"", b"<br a b c d e f g h i j k l m n o p q r s t>", 100_000, "--max-elements"),
        (b"", b"<br %s>" % b" ".join(b"a%d" % n for n in range(900)), 500, "--max-elements"),
    ],
    ids=range(6),
)
def test_a_page_that_would_cost_seconds_is_refused(start, repeated, times, flag):
    with pytest.raises(RefusedError, match=flag):
        parse_page(URL, start + repeated * times)


@pytest.mark.parametrize("holder", [b"<script>%s</script>", b"<!--%s-->"])
def test_markup_that_builds_nothing_is_not_counted(holder):
    assert parse_page(URL, holder % (b"<option>a</option>" * 250_000) + b"<p>text").text == "text"


def test_a_very_long_text_is_squeezed_like_a_short_one():
    assert parse_page(URL, b"<p> " + b"abc \n " * 30_000).text == " ".join(["abc"] * 30_000)


def test_thousands_of_forms_need_a_higher_limit_on_controls():
    markup = b"<form></form>" * 2001
    parse_page(URL, markup, settings=Settings(max_controls=10_000))
    with pytest.raises(RefusedError, match="2,000 forms"):
        parse_page(URL, markup)
