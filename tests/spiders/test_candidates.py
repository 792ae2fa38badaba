from tests.support.sites import BOOK_WORDS, at, bookshop, link, page


def hosts(internet):
    return list(dict.fromkeys(url.split("/")[2] for url in internet.fetched))


def test_sites_are_visited_in_the_order_that_their_links_suggest(internet, crawl):
    internet.pages["*"] = page("Empty")
    internet.pages["http://list.test/"] = page(
        "Links",
        link("http://one.test/", "Plumbers and heating"),
        link("http://two.test/", "Second-hand books and rare first editions"),
        link("http://three.test/", "Tennis club"),
    )
    crawled = crawl("books", "http://list.test/", concurrency=1)
    assert hosts(internet)[:2] == ["list.test", "two.test"]
    assert "book" in crawled.sites["two.test"].why


def test_a_site_that_deep_sites_link_to_comes_first_unless_they_say_nofollow(internet, crawl):
    links = link("http://aa.test/", "More"), link("http://bb.test/", "More", rel="nofollow")
    internet.pages["*"] = page("Empty")
    internet.pages["http://list.test/"] = page(
        "Links", *(link(f"http://{name}.test/", "More") for name in ("cc", "bb", "aa"))
    )
    internet.pages |= at("shop.test", bookshop(*links))
    crawled = crawl("books", "http://list.test/", "http://shop.test/", concurrency=1)
    assert hosts(internet)[2] == "aa.test"
    assert crawled.sites["aa.test"].score > crawled.sites["bb.test"].score


def test_skip_nofollow_follows_no_such_link(internet, crawl):
    links = link("http://other.test/", rel="nofollow"), link("/inner", rel="nofollow")
    internet.pages["http://list.test/"] = page("Links", *links)
    crawl("any", "http://list.test/", skip_nofollow=True)
    assert not [url for url in internet.fetched if "other" in url or "inner" in url]


def test_seed_sites_only_stays_on_the_seeds(internet, crawl):
    internet.pages |= at("shop.test", bookshop(link("http://other.test/", "Books")))
    crawl("books", "http://shop.test/", seed_sites_only=True)
    assert hosts(internet) == ["shop.test"]


def test_a_denied_host_is_never_asked(internet, crawl):
    internet.pages["http://list.test/"] = page("Links", link("http://www.no.test/", "Books"))
    crawled = crawl("books", "http://list.test/", deny_hosts="no.test")
    assert not [hit for hit in internet.hits if "no.test" in hit.url]
    assert crawled.errors["denied-host"] == 1


def test_endless_subdomains_end(internet, crawl):
    def farm(hit):
        n = len(internet.hits)
        return page("Books", BOOK_WORDS, *(link(f"http://h{n}x{k}.farm.test/") for k in range(5)))

    internet.pages["*"] = farm
    crawled = crawl("books", "http://farm.test/", max_subdomains=7)
    assert len(hosts(internet)) == len(crawled.sites) == 7
