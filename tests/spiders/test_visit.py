import pytest

from tests.support.sites import (
    BOOK_FORM,
    BOOK_WORDS,
    GARDEN_WORDS,
    LOGIN,
    SEARCH_BOX,
    at,
    bookshop,
    chain,
    link,
    page,
    search_form,
)
from tests.support.web import Answer, redirect


def test_each_search_form_is_kept_once_and_no_login(serve, crawl, db_url):
    web = serve(bookshop())
    crawled = crawl("books", web.url, db=db_url)
    readings = [form.sighting.reading for form in crawled.found]
    assert {r.form.page_url: [a.name for a in r.attributes] for r in readings} == {
        f"{web.url}/": ["keywords"],
        f"{web.url}/advanced": ["author", "title", "isbn"],
    }
    assert (crawled.status.state, crawled.status.forms) == ("finished", 2)
    assert crawled.status.reason == "No sites were left to visit."


def test_a_crawl_submits_nothing(serve, crawl):
    web = serve(bookshop())
    crawl("books", web.url)
    assert {hit.method for hit in web.hits} == {"GET"}
    assert not [url for url in web.fetched if "?" in url or url == "/session"]


def test_a_form_of_another_topic_is_not_kept(serve, crawl):
    cars = search_form("Make", "Model", "Mileage")
    web = serve({"/": page("Used cars for sale", cars)})
    crawled = crawl("books", web.url)
    assert crawled.found == []
    assert "none fits books" in crawled.status.why_empty


def test_an_off_topic_site_costs_its_home_page_alone(internet, crawl):
    garden = {"/": page("Green Lawns", GARDEN_WORDS, SEARCH_BOX, link("/prices")), "/prices": "x"}
    internet.pages |= at("garden.test", garden) | at("shop.test", bookshop())
    internet.pages["http://list.test/"] = page(
        "Links", link("http://garden.test/"), link("http://shop.test/")
    )
    crawled = crawl("books", "http://list.test/")
    assert crawled.sites["garden.test"].state == "off-topic"
    assert [url for url in internet.fetched if "garden" in url] == ["http://garden.test/"]
    assert crawled.form_pages == ["http://shop.test/", "http://shop.test/advanced"]


def test_a_linked_page_lets_in_a_site_whose_home_is_off_topic(internet, crawl):
    internet.pages |= {
        "http://list.test/": page("Links", link("http://mall.test/books", "Books")),
        "http://mall.test/": page("Green Lawns", GARDEN_WORDS, SEARCH_BOX),
        "http://mall.test/books": page("Bookshop", BOOK_WORDS, SEARCH_BOX, link("/find-books")),
        "http://mall.test/find-books": page("Find books", BOOK_FORM),
    }
    assert crawl("books", "http://list.test/").form_pages == ["http://mall.test/find-books"]


def test_a_seed_is_never_dropped(serve, crawl):
    web = serve({"/": page("Lawns", GARDEN_WORDS, link("/b")), "/b": page("Books", BOOK_FORM)})
    assert crawl("books", web.url).form_pages == [f"{web.url}/b"]


def test_max_site_pages_is_a_ceiling_that_redirects_do_not_count_against(serve, crawl):
    web = serve(chain(30) | {"/start": redirect("/")})
    crawled = crawl("any", f"{web.url}/start", max_site_pages=5)
    assert crawled.status.pages == 5
    assert len(web.fetched) == 6


def test_max_pages_holds_exactly_over_all_sites(internet, crawl):
    hosts = [f"s{n}.test" for n in range(5)]
    for host in hosts:
        internet.pages |= at(host, chain(40))
    crawled = crawl("any", *(f"http://{host}/" for host in hosts), max_pages=37)
    assert len(internet.fetched) == crawled.status.pages == 37
    assert "--max-pages" in crawled.status.reason


def test_pages_that_a_small_site_does_not_use_go_to_the_others(internet, crawl):
    internet.pages |= at("big.test", chain(70)) | {"http://small.test/": page("Small")}
    crawled = crawl("any", "http://small.test/", "http://big.test/", max_pages=60, concurrency=2)
    assert crawled.status.pages == 60


def test_a_seed_that_has_moved_is_followed_even_with_seed_sites_only(internet, crawl):
    internet.pages |= at("new.test", bookshop()) | {"http://old.test/": redirect("//new.test/")}
    crawled = crawl("books", "http://old.test/", seed_sites_only=True)
    assert (crawled.sites["old.test"].state, crawled.status.forms) == ("moved", 2)


def test_a_bare_host_falls_back_to_http(serve, crawl):
    web = serve(bookshop())
    assert crawl("books", web.url.removeprefix("http://")).status.forms == 2


def test_a_page_is_not_fetched_again_through_a_redirect(serve, crawl):
    web = serve({"/": page("Home", link("/a"), link("/b")), "/a": redirect("/b"), "/b": page("B")})
    crawl("any", web.url)
    assert web.fetched.count("/b") == 1


def test_a_form_in_a_frame_is_found(serve, crawl):
    web = serve({"/": '<frameset><frame src="/menu"></frameset>', "/menu": BOOK_FORM})
    assert crawl("books", web.url).form_pages == [f"{web.url}/menu"]


def test_a_page_that_only_a_sitemap_lists_is_found(serve, crawl):
    web = serve({"/": page("Home"), "/lookup": page("Look up", BOOK_FORM)})
    web.pages["/robots.txt"] = f"Sitemap: {web.url}/map.xml"
    web.pages["/map.xml"] = Answer(
        f"<urlset><url><loc>{web.url}/lookup</loc></url></urlset>",
        headers={"Content-Type": "application/xml"},
    )
    crawled = crawl("books", web.url)
    assert crawled.form_pages == [f"{web.url}/lookup"]
    assert crawled.status.pages == len([url for url in web.fetched if url != "/map.xml"])


def test_a_search_boxs_action_leads_to_the_fuller_form(serve, crawl):
    web = serve({"/": page("Home", SEARCH_BOX), "/results": page("Results", BOOK_FORM)})
    assert f"{web.url}/results" in crawl("any", web.url).form_pages


def test_a_page_that_breaks_a_reader_costs_that_page(serve, crawl, monkeypatch, caplog):
    from crawler.spiders import site_forms

    def read_forms(page, skip, real=site_forms.read_forms):
        return 1 / 0 if page.url.endswith("/me") else real(page, skip)

    monkeypatch.setattr(site_forms, "read_forms", read_forms)
    crawled = crawl("books", serve(bookshop()).url)
    assert (crawled.status.forms, crawled.errors["reader-error"]) == (2, 1)
    assert "/me, which broke a reader" in caplog.text


@pytest.mark.parametrize(
    ("pages", "state", "said"),
    [
        ({}, "failed", "HTTP status 404"),
        ({"/robots.txt": "User-agent: *\nDisallow: /"}, "failed", "robots.txt forbids"),
        ({"/": page("Words alone")}, "finished", "have no forms"),
        ({"/": page("Sign in", LOGIN)}, "finished", "none is a search form"),
    ],
)
def test_a_crawl_that_found_nothing_says_why(serve, crawl, pages, state, said):
    status = crawl("books", serve(pages).url).status
    assert status.state == state
    assert said in status.why_empty


def test_a_home_page_that_only_refreshes_is_judged_by_where_it_leads(internet, crawl):
    internet.pages |= {
        "http://list.test/": page("Links", link("http://old.test/")),
        "http://old.test/": '<meta http-equiv="refresh" content="0; url=/shop">',
        "http://old.test/shop": page("Bookshop", BOOK_WORDS, SEARCH_BOX),
    }
    assert crawl("books", "http://list.test/").form_pages == ["http://old.test/shop"]


def test_each_seed_of_an_empty_crawl_has_its_own_cause_and_advice(internet, crawl):
    closed = "User-agent: *\nDisallow: /"
    internet.pages |= {
        "http://closed.test/robots.txt": closed,
        "http://half.test/robots.txt": f"{closed}search",
        "http://half.test/": page("Books", BOOK_WORDS, link("/search", "Search books")),
        "http://garden.test/": page("Gardens", GARDEN_WORDS),
        "http://cars.test/": page("Used cars for sale", search_form("Make", "Model", "Mileage")),
        "http://old.test/": redirect("http://new.test/", 301),
        "http://new.test/": page("Books", BOOK_WORDS, link("http://far.test/", "Rare books")),
        "http://far.test/": page("Gardens", GARDEN_WORDS),
    }
    expected = {
        "gone.test": ("status 404", "Check the address"),
        "closed.test": ("robots.txt forbids", "keeps to robots.txt"),
        "half.test": ("robots.txt forbids 1 other", "keeps to robots.txt"),
        "garden.test": ("not about books", "a topic that fits"),
        "cars.test": ("none fits books", "The topic `any`"),
        "old.test": ("redirects to http://new.test/", "went on there"),
    }
    status = crawl("books", *(f"http://{site}/" for site in expected)).status
    expected |= {"new.test": ("no forms", "--browser"), "1 other site": ("off-topic", "nearer")}
    assert [each.site for each in status.causes] == list(expected)
    for each in status.causes:
        cause, advice = expected[each.site]
        assert cause in each.cause and advice in each.advice, each
        assert f"{each.site}: {each.cause}" in status.why_empty
