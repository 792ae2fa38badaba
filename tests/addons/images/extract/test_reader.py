import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.addons.images.extract.model import ImageContext
from crawler.addons.images.extract.reader import MAX_IMAGES
from tests.support.pictures import AFTER, BEFORE, HERON, OTTER, figure, images_of

BLANK = "data:image/gif;base64,R0lGODlhAQABAAAAACw="
IMG = '<img src="/p/1.jpg">'


def in_article(markup):
    return f"<article><p>{BEFORE}</p>{markup}<p>{AFTER}</p><p>{BEFORE} {AFTER}</p></article>"


@pytest.mark.parametrize(
    "markup",
    [
        '<img src="../p/1.jpg">',
        f'<img src="{BLANK}" data-src="/p/1.jpg" width="1" height="1">',
        '<img src="/img/blank.png" data-lazy-src="/p/1.jpg">',
        '<img data-src-small="/p/0.jpg" data-src-large="/p/1.jpg">',
        '<img src="/lazy-placeholder.png" data-srcset="/w_1,h_2/0.jpg 320w, /p/1.jpg 800w">',
        '<picture><source srcset="/p/0.jpg, /p/1.jpg 2x"><source><img></picture>',
        f'<img src="{BLANK}"><noscript>{IMG}</noscript>',
        f"<noscript>{IMG}</noscript>",
    ],
)
def test_the_real_address_is_found_once(markup):
    [image] = images_of(f"<figure>{markup}<figcaption>{HERON}</figcaption></figure>")
    assert (image.index, image.url) == (0, "http://birds.test/p/1.jpg")
    assert image.context.text == HERON


@pytest.mark.parametrize(
    "markup",
    [
        '<img src="/count.png" width="1" height="1">',
        '<img src="http://pixel.counting.test/c">',
        '<img src="/p/1.jpg" style="width: 32px">',
        '<img src="/p/1-48x48.jpg">',
        '<img src="/p/1.jpg" width="728" height="90">',
        '<img src="/p/SiteLogo.png" alt="Coast Walks">',
        '<img src="/icons/tide.png">',
        '<img src="/p/wave.svg">',
        '<img src="/p/1.jpg" class="avatar">',
        f'<div class="author-box">{IMG}</div>',
        f'<a href="/">{IMG}</a>',
        f'<a href="/author/jo">{IMG}</a>',
        '<a href="/join"><img src="/p/1.jpg" alt="Subscribe to our newsletter"></a>',
        '<img src="javascript:alert(1)" alt="A heron">',
        f'<img src="{BLANK}" alt="A heron">',
        "".join(f'<p><a href="/{n}">{IMG} Walk number {n} along the coast</a>' for n in range(5)),
    ],
)
def test_decoration_is_dropped(markup):
    assert len(images_of(in_article(IMG))) == 1
    assert images_of(in_article(markup)) == []


def test_the_frame_of_a_site_is_dropped_and_still_counts_toward_the_index():
    frame = '<img src="/p/2.png" alt="Coast Walks">'
    markup = f"<header>{frame}</header>{figure('/p/1.jpg', HERON)}<footer>{frame}</footer>"
    assert [image.index for image in images_of(markup)] == [1]


def test_a_captioned_picture_of_a_logo_is_content():
    assert images_of(figure("/p/new-logo.png", "The club's new logo shows a heron"))


@pytest.mark.parametrize(
    "markup",
    [
        figure("/p/1.jpg", f'<span>{HERON}</span><span class="credit">Jo Lee/Agency</span>'),
        f"<figure><figcaption>{HERON}</figcaption>{IMG}</figure>",
        f'<div>{IMG}</div><div class="imageCaption"><p>{HERON}<p>Photo: Jo Lee</div>',
        f"<table><tr><td>{IMG}<br>{HERON}</table>",
        f'<p><a href="/p/large.jpg">{IMG}</a></p><p><em>{HERON}</em></p>',
    ],
)
def test_captions(markup):
    assert [image.context for image in images_of(in_article(markup))] == [
        ImageContext(caption=HERON)
    ]


def test_an_image_does_not_take_its_neighbours_caption():
    first, second = images_of(in_article(IMG + figure("/p/2.jpg", OTTER)))
    assert (first.context.text, second.context.text) == (BEFORE, OTTER)


@pytest.mark.parametrize(
    "card",
    [
        '<li><a href="/{n}">{img}</a><div><h3><a href="/{n}">{title}</a></h3><p>{text}</div></li>',
        '<a href="/{n}"><div>{img}</div><h3>{title}</h3><time>May 3</time><p>{text}</p></a>',
        '<div><h3><a href="/{n}">{title}</a></h3>{img}<p>{text}<p>$9.99<p>Read more</div>',
    ],
)
def test_each_card_keeps_its_own_headline_and_summary(card):
    said = [(HERON, BEFORE), (OTTER, AFTER)]
    markup = "".join(
        card.format(n=n, img=f'<img src="/p/{n}.jpg">', title=title, text=text)
        for n, (title, text) in enumerate(said)
    )
    found = images_of(f"<div>{markup}</div>")
    assert [(each.context.link_text, each.context.nearby) for each in found] == said


@pytest.mark.parametrize(
    ("markup", "nearby"),
    [
        (IMG, AFTER),
        ('<img src="/p/1.jpg" alt="Trawlers in the harbour">', BEFORE),
        (f"<p>Here is what we saw from the hide:</p>{IMG}", "Here is what we saw from the hide:"),
        (f"{IMG}<h1>Coast walks</h1>", "Coast walks"),
    ],
)
def test_nearby_sentences(markup, nearby):
    assert images_of(in_article(markup))[0].context.nearby == nearby


def test_what_is_said_twice_counts_once_and_a_file_name_not_at_all():
    [image] = images_of(figure("/p/1.jpg", f"{HERON}.", f'alt="{HERON}" title="DSC_0042.JPG"'))
    assert image.context.text == HERON
    assert {"heron", "eels", "estuary"} <= set(image.keywords)


def test_only_so_many_images_are_read():
    markup = "".join(figure(f"/p/{n}.jpg", HERON) for n in range(MAX_IMAGES + 5))
    assert len(images_of(markup)) == MAX_IMAGES


PIECES = [IMG, HERON, "<img>", "<img src=//[ srcset=', ,' width=9e9>", "<a href=/x>", "</a>", "<p>"]
PIECES += [f"<{end}{tag}>" for end in ("", "/") for tag in ("figure", "figcaption", "h1", "svg")]
PIECES += ["<noscript>", "<picture>", "<template>", "<br>", "<select>", '<img src="/2.png">']


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=25))
def test_any_markup_gives_web_addresses_in_order(pieces):
    found = images_of("".join(pieces))
    assert all(image.url.startswith("http://") for image in found)
    assert [image.index for image in found] == sorted({image.index for image in found})
