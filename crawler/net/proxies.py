"""The operator's proxy for a URL, from the variables that curl reads."""

import os
import re
from contextlib import suppress
from functools import lru_cache
from ipaddress import ip_address, ip_network
from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

from ada_url import URL

from crawler.errors import InputError
from crawler.net.urls import origin_of

SOCKS = ("socks5:", "socks5h:")


def proxy_for(url: str) -> str | None:
    """For a resolved URL. Raises `InputError` if a variable names no proxy that we can use."""
    scheme, _, authority = origin_of(url).partition("://")
    for name in (f"{scheme}_proxy", "all_proxy"):
        if proxy := _environment(name):
            return (
                None if _goes_direct(authority, _environment("no_proxy")) else _checked(name, proxy)
            )
    return None


@lru_cache(maxsize=16)
def _checked(name: str, proxy: str) -> str:
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    with suppress(ValueError):
        parts = URL(proxy)
        # An @ past the host means that a / ? or # in the password has ended the host early.
        is_whole = parts.hostname and "@" not in parts.pathname + parts.search + parts.hash
        if is_whole and parts.protocol in ("http:", "https:", *SOCKS):
            return proxy
    raise InputError(  # never with the value, which may hold a password
        f"{name} must be an http, https or socks5 URL, such as http://proxy:3128."
        " Percent-encode any / ? or # in its password."
    )


@lru_cache(maxsize=4096)
def _goes_direct(authority: str, no_proxy: str) -> bool:
    listed = re.split(r"[\s,;]+", no_proxy)
    entries = [entry.removeprefix("*.").removesuffix(".") for entry in listed if entry]
    if "*" in entries or proxy_bypass_environment(authority, {"no": ",".join(entries)}):
        return True
    host = URL(f"http://{authority}").hostname.strip("[]")
    return any(_is_in_range(host, entry) for entry in entries)


def _is_in_range(host: str, entry: str) -> bool:
    """Only a host in numbers: behind a proxy, a name need not resolve here."""
    try:
        return ip_address(host) in ip_network(re.sub(r"[\[\]]", "", entry), strict=False)
    except ValueError:
        return False


def _environment(name: str) -> str:
    return os.environ.get(name, os.environ.get(name.upper(), "")).strip()
