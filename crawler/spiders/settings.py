"""Scrapy's settings, for `scrapy crawl` and for the engine that Formscout starts itself."""

BOT_NAME = "formscout"
SPIDER_MODULES = ["crawler.spiders.topic_spider"]
TWISTED_REACTOR_ENABLED = False

DOWNLOAD_HANDLERS = {
    **dict.fromkeys(["http", "https"], "crawler.spiders.download.GuardedDownloadHandler"),
    **dict.fromkeys(["data", "file", "ftp", "s3"], None),
}
# robots.txt, pace, cookies, redirects and retries belong to one site's visit and end with it, so
# `SiteFetcher` has them. Scrapy's middlewares would keep them for every site ever seen.
DOWNLOADER_MIDDLEWARES_BASE: dict[str, int] = {}
CONCURRENT_REQUESTS = 0  # no limit here: a visit has one request under way at a time
CONCURRENT_REQUESTS_PER_DOMAIN = 1000

TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
LOG_LEVEL = "INFO"
