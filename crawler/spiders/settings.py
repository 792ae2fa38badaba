"""Scrapy's settings. `overrides.py` has those that a user cannot change."""

BOT_NAME = "formscout"
SPIDER_MODULES = ["crawler.spiders.topic_spider"]
TWISTED_REACTOR_ENABLED = False

USER_AGENT = None  # Formscout's own, with --contact
DEFAULT_REQUEST_HEADERS: dict[str, str] = {}
CONCURRENT_REQUESTS_PER_DOMAIN = 1000  # Scrapy takes all ports of an address for one domain

REQUEST_FINGERPRINTER_CLASS = "crawler.spiders.download.CacheKey"
HTTPCACHE_IGNORE_HTTP_CODES = [304, 408, 429, *range(500, 600)]  # true of one request only

TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
LOG_LEVEL = "INFO"
