"""URLs as browsers resolve them, and the site that each belongs to."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from ada_url import URL, join_url, normalize_url

if TYPE_CHECKING:
    from tldextract import TLDExtract


def resolve(reference: str, base: str | None = None) -> str | None:
    """The absolute http(s) URL that `reference` names, without its fragment; else None."""
    try:
        url = join_url(base, reference) if base else normalize_url(reference)
    except ValueError:
        return None
    return url.partition("#")[0] if url.startswith(("http://", "https://")) else None


def origin_of(url: str) -> str:
    """Scheme, host and port of a resolved URL: what one robots.txt speaks for."""
    scheme, _, authority = url.split("/", 3)[:3]
    return f"{scheme}//{authority.rpartition('@')[2]}"


def site_of(url: str) -> str:
    """Host and port of a resolved URL, `www.` aside."""
    return url.split("/", 3)[2].rpartition("@")[2].removeprefix("www.")


@lru_cache(maxsize=4096)
def registered_domain(site: str) -> str:
    """`shop.example.co.uk` gives `example.co.uk`. An address or a one-word host gives the site."""
    parts = _suffix_list()(site)
    if parts.suffix:
        return f"{parts.domain}.{parts.suffix}" if parts.domain else site
    # A suffix that is not on the public list, such as `.internal`, is taken to be one label.
    return f"{parts.subdomain.rpartition('.')[2]}.{parts.domain}" if parts.subdomain else site


def are_sisters(url: str, other: str) -> bool:
    """Whether two resolved URLs are under one registered domain, whatever their ports."""
    return len({registered_domain(URL(each).hostname) for each in (url, other)}) == 1


@cache
def _suffix_list() -> "TLDExtract":
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
