import csv

import pytest

from crawler.addons.images.extract.reader import read_images
from crawler.addons.images.store import IMAGES, keep_images
from crawler.catalog.store import open_catalog
from crawler.errors import InputError, NotFoundError, RefusedError
from tests.support.forms import page_of
from tests.support.pictures import HERON, OTTER, figure
from tests.support.sites import bookshop


def keep(catalog, markup, url="http://birds.test/"):
    page = page_of(markup, url)
    return keep_images(catalog, page, read_images(page))


def captions(catalog, *query):
    return [each["caption"] for each in IMAGES.search(catalog, *query)]


def test_search_by_words_and_site_with_keywords_first(catalog):
    crowded = "A badger, a weasel, a stoat, a vole, a shrew and an otter"
    keep(catalog, figure("/1.jpg", HERON) + figure("/2.jpg", OTTER))
    keep(catalog, figure("/3.jpg", crowded), "http://www.zoo.test/")
    assert captions(catalog, "otters") == [OTTER, crowded]
    assert captions(catalog, "otter", "zoo.test") == [crowded]
    assert captions(catalog, "otter heron") == []
    assert captions(catalog) == [crowded, OTTER, HERON]
    with pytest.raises(NotFoundError):
        IMAGES.get(catalog, 2**70)


def test_a_site_has_an_image_once_as_it_is_best_described(catalog):
    teaser = '<a href="/story"><img src="/1.jpg">Our long day out among the marsh birds of Kent</a>'
    [first] = keep(catalog, teaser)
    keep(catalog, figure("/1.jpg", HERON), "http://birds.test/story")
    [last] = keep(catalog, teaser)
    assert (last["id"], last["page_url"]) == (first["id"], "http://birds.test/story")
    keep(catalog, figure("/1.jpg", "An egret"), "http://birds.test/story")
    assert (captions(catalog, "heron"), captions(catalog)) == ([], ["An egret"])


def test_what_may_not_be_stored(catalog):
    with pytest.raises(RefusedError, match="not indexed"):
        keep(catalog, '<meta name="robots" content="NoImageIndex">' + figure("/1.jpg", HERON))
    with pytest.raises(InputError, match="--url"):
        keep(catalog, figure("/1.jpg", HERON), "http://page.invalid/")
    assert captions(catalog) == []


@pytest.mark.parametrize("wanted", [True, False])
def test_a_crawl_indexes_images_if_asked_and_never_fetches_them(crawl, serve, wanted):
    pages = bookshop(figure("/1.jpg", HERON))
    pages["/shelves"] += '<meta name="robots" content="noimageindex">' + figure("/2.jpg", OTTER)
    web = serve(pages)
    crawl("books", web.url, images=wanted)
    with open_catalog("formscout.db") as catalog:
        assert captions(catalog) == [HERON] * wanted
    assert "/shelves" in web.fetched
    assert "/1.jpg" not in web.fetched


def test_the_commands(formscout, tmp_path):
    (tmp_path / "a.html").write_text(figure("1.jpg", f"={HERON}"))
    arguments = ("missing.html", "a.html", "--url", "http://birds.test/", "--store", "--json")
    run = formscout("images", "inspect", *arguments, code=2)
    assert "Cannot read missing.html" in run.err
    [row] = run.rows
    assert (row["source"], row["index"], row["url"]) == ("a.html", 0, "http://birds.test/1.jpg")
    assert row["context"] == f"={HERON}"
    assert "heron" in row["keywords"]
    assert "http://birds.test/1.jpg" in formscout("images", "search", "herons").out
    formscout("images", "export", "-o", "images.csv")
    [line] = csv.DictReader((tmp_path / "images.csv").read_text("utf-8-sig").splitlines())
    assert line["caption"] == f"'={HERON}"
