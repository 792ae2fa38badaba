"""Where a request may go: the address rule and the host lists."""

import re
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from ada_url import URL

from crawler.errors import InputError, RefusedError
from crawler.settings import Settings, variable

_ORIGIN = re.compile(r"https?://[^/?#]+", re.IGNORECASE)
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
_PROTOCOL_ASSIGNMENTS = ip_network("192.0.0.0/24")  # older Pythons take most of it for public


def check_url(url: str, settings: Settings) -> None:
    """Raise `RefusedError` if the URL alone shows that it may not be fetched."""
    if len(url) > settings.max_url_length:
        raise RefusedError(
            "url-too-long",
            f"The URL {url[:60]}... is longer than {settings.max_url_length:,} characters "
            f"({variable('max_url_length')}).",
        )
    origin = _ORIGIN.match(url)
    if not origin or not (found := _host_and_port(origin[0])):
        raise RefusedError("bad-url", f"{url[:200]!r} is not an http or https URL.")
    host, port = found
    if settings.deny_hosts and _is_listed(host, port, settings.deny_hosts):
        raise RefusedError("denied-host", f"{host} is on the deny list (--deny-hosts).")
    if settings.allow_hosts and not _is_listed(host, port, settings.allow_hosts):
        raise RefusedError("denied-host", f"{host} is not on the allow list (--allow-hosts).")
    if not settings.allow_private and _names_private_address(host):
        raise _private(host)


def check_address(ip: str | IPv4Address | IPv6Address, settings: Settings) -> None:
    """Raise `RefusedError` if a connection to `ip` may not be opened."""
    if not settings.allow_private and not is_public(ip_address(ip)):
        raise _private(str(ip))


def is_public(address: IPv4Address | IPv6Address) -> bool:
    """Whether the address is one host on the internet. IPv4 inside IPv6 is judged as IPv4."""
    if isinstance(address, IPv4Address):
        return address.is_global and not (address.is_multicast or address in _PROTOCOL_ASSIGNMENTS)
    if address in _NAT64:
        return is_public(IPv4Address(address.packed[-4:]))
    if inner := address.ipv4_mapped or address.sixtofour:
        return is_public(inner)
    return address in _GLOBAL_UNICAST and address.is_global


def _private(host: str) -> RefusedError:
    return RefusedError(
        "private-address",
        f"{host} is a loopback, private or link-local address. To fetch from it, "
        "give --allow-private.",
    )


@lru_cache(maxsize=4096)
def _host_and_port(origin: str) -> tuple[str, str] | None:
    """As a browser reads them, so that `0x7f.1` is 127.0.0.1."""
    try:
        parsed = URL(origin)
    except ValueError:
        return None
    return parsed.hostname.rstrip("."), parsed.port or (
        "443" if parsed.protocol == "https:" else "80"
    )


@lru_cache(maxsize=4096)
def _names_private_address(host: str) -> bool:
    try:
        return not is_public(ip_address(host.strip("[]")))
    except ValueError:
        # Behind a proxy no name is resolved here, but these always mean loopback (RFC 6761).
        return host.rpartition(".")[2] == "localhost"


def hosts_within(entries: tuple[str, ...], others: tuple[str, ...]) -> list[str]:
    """Those of a list's hosts that another list covers."""
    named = ((host, _host_and_port(f"http://{host}")) for host in _read_list(entries))
    return [
        host
        for host, found in named
        if found and _is_listed(found[0], found[1] if host != found[0] else "", others)
    ]


def _is_listed(host: str, port: str, entries: tuple[str, ...]) -> bool:
    listed = _read_list(entries)
    while host:
        if host in listed or f"{host}:{port}" in listed:
            return True
        host = host.partition(".")[2]
    return False


@lru_cache(maxsize=16)
def _read_list(entries: tuple[str, ...]) -> frozenset[str]:
    """Hosts as people write them: `Example.com`, `*.example.com`, a URL, or with a port."""
    listed = set()
    for entry in entries:
        authority = entry.rpartition("://")[2].partition("/")[0].lstrip("*.")
        if not (found := _host_and_port(f"http://{authority}")):
            raise InputError(f"{entry!r}, in --allow-hosts or --deny-hosts, is not a host.")
        host, port = found
        listed.add(f"{host}:{port}" if re.search(r":\d+$", authority) else host)
    return frozenset(listed)
