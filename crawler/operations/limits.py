"""The service's limits, laid over the settings that a crawl or a schedule has stored."""

from dataclasses import replace

from crawler.errors import InputError
from crawler.net.guard import hosts_within
from crawler.settings import TABLE, Settings

# A service that leaves one of these at its default sets no limit by it.
_CEILINGS = (
    *("max_subdomains", "max_body_bytes", "download_timeout", "max_redirects"),
    *("max_url_length", "max_nesting", "max_links", "max_controls", "max_options", "max_elements"),
)


def within_limits(own: Settings, service: Settings) -> Settings:
    """The stricter of each limit, and the service's contact. Page budgets are not limits."""
    ceilings = {
        name: min(getattr(own, name), ceiling)
        for name in _CEILINGS
        if (ceiling := getattr(service, name)) != TABLE[name].default
    }
    return replace(
        own,
        contact=service.contact or own.contact,
        concurrency=min(filter(None, (own.concurrency, service.concurrency)), default=0),
        delay=max(own.delay, service.delay),
        deny_hosts=tuple(sorted({*own.deny_hosts, *service.deny_hosts})),
        allow_hosts=_allowed_by_both(own.allow_hosts, service.allow_hosts),
        skip_nofollow=own.skip_nofollow or service.skip_nofollow,
        seed_sites_only=own.seed_sites_only or service.seed_sites_only,
        **ceilings,
    )


def _allowed_by_both(one: tuple[str, ...], other: tuple[str, ...]) -> tuple[str, ...]:
    """An empty list allows every host."""
    if not (one and other):
        return one or other
    if both := {*hosts_within(one, other), *hosts_within(other, one)}:
        return tuple(sorted(both))
    raise InputError("The service's allow list has none of the hosts that this crawl may fetch.")
