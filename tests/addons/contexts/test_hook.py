from crawler.addons.contexts.operations import list_contexts, search_links
from crawler.catalog.store import open_catalog
from tests.support.namesakes import SOURCES, music


def test_a_crawl_feeds_the_linkbase_only_when_asked_and_never_with_noindex_pages(crawl, bush_web):
    hidden = music("Secret", '<meta name="robots" content="noindex"><a href="/x">Fairlight</a>')
    bush_web.pages["/hidden"] = hidden
    bush_web.pages["/"] = "".join(f'<a href="{path}">Next</a>' for path in (*SOURCES, "/hidden"))

    def state():
        with open_catalog("formscout.db") as catalog:
            sizes = [context.size for context in list_contexts(catalog, 10)]
            return sizes, search_links(catalog, "", None, "", 100)

    crawl("any", bush_web.url)
    assert state() == ([], [])
    crawl("any", bush_web.url, contexts=True)
    sizes, links = state()
    assert sizes == [2, 2]
    assert {link.source_url.removeprefix(bush_web.url) for link in links} == set(SOURCES)
    crawl("any", bush_web.url, contexts=True)
    assert state() == (sizes, links)
