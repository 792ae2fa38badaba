"""What Formscout is compared with.

python benchmarks/peers.py breadth-first SEEDS PAGES_A_SITE    Scrapy with Formasaurus
python benchmarks/peers.py fetch-only URLS 0                   Scrapy, reading nothing
python benchmarks/peers.py broad SEEDS 0                       Scrapy, following every link
"""

import os
import sys
from collections import Counter
from pathlib import Path
from urllib.parse import urlsplit

os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""  # or it fetches the list

from scrapy import Request, Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.linkextractors import LinkExtractor

SETTINGS = {
    "LOG_LEVEL": "ERROR",
    "ROBOTSTXT_OBEY": True,
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 1,
    "DEPTH_PRIORITY": 1,
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
}


class FetchOnly(Spider):
    name = "fetch-only"

    def parse(self, response):
        """Nothing is read."""


class Broad(Spider):
    """With the settings that Scrapy's manual gives for broad crawls, and our delay."""

    name = "broad"

    @classmethod
    def update_settings(cls, settings):
        off = ("RETRY_ENABLED", "COOKIES_ENABLED", "RANDOMIZE_DOWNLOAD_DELAY")
        values = {"CONCURRENT_REQUESTS": 100, "DOWNLOAD_DELAY": 1, "DOWNLOAD_TIMEOUT": 15}
        settings.setdict(values | dict.fromkeys(off, False), "spider")

    def parse(self, response):
        yield from response.follow_all(css="a")


class BreadthFirst(Spider):
    name = "breadth-first"

    def __init__(self, **arguments):
        super().__init__(**arguments)
        self.links, self.queued, self.per_site = LinkExtractor(), set(self.start_urls), Counter()

    def parse(self, response):
        import formasaurus

        for form in response.xpath("//form"):
            if formasaurus.classify(form.root, fields=False)["form"] == "search":
                yield {"page": response.url, "fields": form.xpath(".//@name").getall()}
        for link in self.links.extract_links(response):
            site = urlsplit(link.url).hostname
            if link.url not in self.queued and self.per_site[site] < self.pages_a_site - 1:
                self.queued.add(link.url)
                self.per_site[site] += 1
                yield Request(link.url)


if __name__ == "__main__":
    name, urls, pages = sys.argv[1:]
    process = AsyncCrawlerProcess(SETTINGS)
    spider = {each.name: each for each in (FetchOnly, Broad, BreadthFirst)}[name]
    process.crawl(spider, start_urls=Path(urls).read_text().split(), pages_a_site=int(pages))
    process.start()
