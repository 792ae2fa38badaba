"""The Scrapy settings that Formscout fixes or does not read, with a warning if one is set."""

import logging
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings, default_settings
from scrapy.utils.conf import closest_scrapy_cfg

logger = logging.getLogger(__name__)

_FIXED: dict[str, Any] = {
    "ROBOTSTXT_OBEY": True,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "CONCURRENT_REQUESTS": 0,  # no limit
    "DOWNLOAD_HANDLERS": {
        **dict.fromkeys(["http", "https"], "crawler.spiders.download.TransportHandler"),
        **dict.fromkeys(["data", "file", "ftp", "s3"], None),
    },
    # The `Fetcher` does the work of the others, for queries as well as crawls.
    "DOWNLOADER_MIDDLEWARES_BASE": {
        "scrapy.downloadermiddlewares.stats.DownloaderStats": 850,
        "scrapy.downloadermiddlewares.httpcache.HttpCacheMiddleware": 900,
    },
}

_INSTEAD = {
    "ROBOTSTXT_*": "robots.txt is always obeyed, under the name Formscout",
    "CONCURRENT_REQUESTS": "use --concurrency",
    "DOWNLOAD_TIMEOUT": "use --download-timeout",
    "DOWNLOAD_MAXSIZE DOWNLOAD_WARNSIZE": "use --max-body-bytes",
    "URLLENGTH_LIMIT": "use --max-url-length",
    "DEPTH_*": "use --max-site-pages",
    "REDIRECT_* METAREFRESH_*": "redirects are followed, up to --max-redirects",
    "HTTPPROXY_*": "use http_proxy, https_proxy, all_proxy and no_proxy",
    "HTTPAUTH_*": "Formscout never logs in",
    "JOBDIR SCHEDULER* DUPEFILTER_*": "the frontier is kept in the catalog",
    "RETRY_* COOKIES_* COMPRESSION_* REFERER_* REFERRER_* HTTPERROR_* DOWNLOAD_HANDLERS*"
    " DOWNLOAD_VERIFY_* DOWNLOAD_TLS_* DOWNLOAD_BIND_* DOWNLOAD_FAIL_* DOWNLOADER_CLIENT*"
    " DOWNLOADER_MIDDLEWARES_BASE DNS* TWISTED_DNS_*": "Formscout's own fetcher decides that",
}


def apply_overrides(settings: BaseSettings) -> None:
    """Our defaults go under the user's settings, and the fixed ones over them."""
    for name in settings:
        if (instead := _instead_of(str(name))) and _is_changed(settings, str(name)):
            logger.warning("Scrapy's %s has no effect here: %s.", name, instead)
    settings.setmodule("crawler.spiders.settings", SETTINGS_PRIORITIES["default"])
    if not closest_scrapy_cfg():  # Scrapy would turn its cache off, for want of a project folder
        folder = Path(".scrapy", settings["HTTPCACHE_DIR"]).resolve()
        settings.set("HTTPCACHE_DIR", str(folder), "cmdline")
    for name, value in _FIXED.items():
        settings.delete(name, "cmdline")
        settings.set(name, value, "cmdline")


def _instead_of(name: str) -> str | None:
    for patterns, instead in _INSTEAD.items():
        if any(fnmatchcase(name, pattern) for pattern in patterns.split()):
            return instead
    return None


def _is_changed(settings: BaseSettings, name: str) -> bool:
    if _FIXED.get(name) is True and settings.getbool(name):
        return False
    return bool(settings.getpriority(name)) and hasattr(default_settings, name)
