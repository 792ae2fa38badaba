from crawler.addons.posts.store import POSTS, list_blogs
from crawler.catalog.store import open_catalog
from tests.support.blogs import blog, retold, stories, values_in
from tests.support.sites import BOOK_WORDS, at, link


def stored():
    with open_catalog("formscout.db") as catalog:
        return list_blogs(catalog), POSTS.search(catalog)


def test_a_crawl_reads_every_post(serve, crawl):
    crawled = crawl("any", serve(blog()).url, posts=True)
    (found,), posts = stored()
    assert found.title == "Field notes"
    assert list(map(values_in, posts)) == [story.values for story in stories()]
    assert not crawled.errors


def test_off_it_fetches_no_feed(serve, crawl):
    web = serve(blog())
    crawl("any", web.url)
    assert "/feed.xml" not in web.fetched
    assert stored() == ([], [])


def test_the_budgets_hold(serve, crawl):
    for budget in ("max_pages", "max_site_pages"):
        web = serve(blog())
        crawl("any", web.url, posts=True, **{budget: 5})
        assert len(web.fetched) == 5


def test_a_site_that_an_on_topic_post_links_to_is_visited_first(internet, crawl):
    told = retold(stories(), 0, more=link("http://first.test/", "See here"))
    told = retold(
        told,
        3,
        title="Rare books and first editions",
        paragraphs=(BOOK_WORDS,),
        more=link("http://second.test/", "See here"),
    )
    internet.pages |= at("notes.test", blog(told))
    sites = crawl("books", "http://notes.test/", posts=True, concurrency=1).sites
    assert sites["second.test"].score > sites["first.test"].score
    order = [url for url in internet.fetched if "notes.test" not in url]
    assert order[0] == "http://second.test/"
