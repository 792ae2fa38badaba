import pytest

from crawler.addons.images.extract.reader import read_images
from crawler.addons.images.loading import MeasuringLoader
from crawler.settings import Settings
from tests.support.pictures import AFTER, BEFORE, HERON, drawing, figure
from tests.support.web import Answer

STYLE = """.a { width: 20px; height: 20px } .b { width: 400px; height: 300px }
           .c { margin-top: 3000px } .d { display: none }"""
PAGE = f"""<!doctype html><link rel="stylesheet" href="/style.css">
    {figure("/1.jpg", HERON, "class=a")}
    <div><p>{BEFORE}</p><img class="b" src="/2.jpg">
      <p class="d">Nobody ever sees this sentence about walruses.</p><p class="c">{AFTER}</p></div>
    {figure("/3.jpg", HERON, "loading=lazy")} {figure("/private/4.jpg", HERON)}"""


@pytest.fixture
def web(serve):
    return serve(
        {
            "/": PAGE,
            "/style.css": Answer(STYLE, headers={"Content-Type": "text/css"}),
            "/robots.txt": "User-agent: *\nDisallow: /private/",
            "*": drawing(640, 480),
        }
    )


def read(web, **flags):
    with MeasuringLoader(Settings(delay=0, allow_private=True, **flags)) as sources:
        return {image.index: image for image in read_images(sources.load(web.url))}


def test_markup_alone_fetches_only_the_page(web):
    found = read(web)
    assert list(found) == [0, 1, 2, 3]
    assert "walruses" in found[1].context.nearby
    assert web.fetched == ["/"]


def test_rendered_size_and_distance_decide_and_robots_txt_holds(web, chromium_path):
    found = read(web, browser=True, chromium=chromium_path)
    sizes = {index: (image.width, image.height) for index, image in found.items()}
    assert sizes == {1: (400, 300), 2: (640, 480), 3: (None, None)}
    assert found[1].context.nearby == BEFORE
    assert sorted(web.fetched) == ["/", "/1.jpg", "/2.jpg", "/3.jpg", "/style.css"]
