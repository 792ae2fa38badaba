import pytest

from crawler.addons.posts.extract.addresses import PostAddresses, key_of


@pytest.mark.parametrize(
    ("known", "post", "others"),
    [
        (["/2020/01/a/", "/2021/02/b/"], "/2009/12/c/", ["/2020/01/", "/about/", "/tag/a/b/"]),
        (["/blog/a.html", "/blog/b.html"], "/blog/c.html", ["/docs/c.html", "/blog/index2.html"]),
        (["/?p=1", "/?p=2"], "/?p=30", ["/", "/?cat=3", "/?paged=2"]),
        (["/archives/17", "/archives/18"], "/archives/5", ["/archives/", "/page/2"]),
        (["/category/x/a", "/category/y/b"], "/category/z/c", ["/category/z"]),
    ],
)
def test_a_posts_address_is_shaped_like_those_in_the_feed(known, post, others):
    addresses = PostAddresses([f"http://notes.test{path}" for path in known])
    assert [p for p in [post, *others] if addresses.fits(f"http://notes.test{p}")] == [post]


def test_spellings_of_one_address():
    assert key_of("https://www.notes.test/%c3%a9/index.html?utm_source=x") == key_of(
        "http://notes.test/%C3%A9"
    )
    assert key_of("http://notes.test/?p=1") != key_of("http://notes.test/?p=2")
