"""Access checks on a request: its Host header, its origin and its credentials."""

import hashlib
import hmac
import ipaddress
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from itsdangerous import BadData, TimestampSigner
from starlette.requests import Request
from starlette.responses import Response

from crawler.errors import RefusedError
from crawler.net.guard import check_url
from crawler.net.urls import origin_of, resolve
from crawler.settings import Settings

COOKIE = "formscout_operator"
SESSION = timedelta(days=14)


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower().rstrip(".") == "localhost"


def knows_host(request: Request, settings: Settings, bound_to: str) -> bool:
    """Checks the Host header against DNS rebinding, by which a page could read our replies."""
    try:
        name = urlsplit(f"//{request.headers.get('host', '')}").hostname or ""
    except ValueError:
        return False
    if is_loopback(name) or name == urlsplit(public_origin(settings)).hostname:
        return True
    return bool(settings.token) and (name == bound_to.lower() or _address(name) is not None)


def public_origin(settings: Settings) -> str:
    url = resolve(settings.public_url)
    return origin_of(url) if url else ""


def from_another_site(request: Request, settings: Settings) -> bool:
    """Whether the request is cross-site, by headers that a page cannot forge.

    Another port of this machine is another site. A request without these headers passes: browsers
    send `Origin` with all but GET. For a GET with side effects, see `user_asked`.
    """
    if request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
        return True
    source = request.headers.get("origin") or request.headers.get("referer")
    if source is None:
        return False
    url, host = resolve(source), request.headers.get("host", "").lower()
    ours = (f"http://{host}", f"https://{host}", public_origin(settings))
    return url is None or origin_of(url) not in ours


def user_asked(request: Request, settings: Settings) -> bool:
    """Whether a GET that fetches or records something provably comes from the user.

    Over plain HTTP, off loopback, browsers send no `Sec-Fetch-Site`, and any page can withhold its
    `Referer`. A sign-in page is no proof either: it redirects wherever the link to it said.
    """
    referer = request.headers.get("referer", "")
    if from_another_site(request, settings) or referer.partition("?")[0].endswith("/sign-in"):
        return False
    return bool(referer) or "sec-fetch-site" in request.headers


def may_load(url: str, settings: Settings) -> bool:
    """A crawled page must not aim the user's browser at an address that the crawler refuses."""
    try:
        check_url(url, settings)
    except RefusedError:
        return False
    return True


def is_token(text: str, settings: Settings) -> bool:
    return hmac.compare_digest(text.strip().encode(errors="replace"), settings.token.encode())


def is_operator(request: Request, settings: Settings) -> bool:
    if not settings.token:
        return True
    scheme, _, credentials = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return is_token(credentials, settings)
    try:
        _signer(settings).unsign(request.cookies.get(COOKIE, ""), int(SESSION.total_seconds()))
    except BadData:
        return False
    return True


def sign_in(request: Request, response: Response, settings: Settings) -> None:
    """The cookie does not hold the token, and a new token ends every session."""
    signed = _signer(settings).sign("operator").decode()
    response.set_cookie(COOKIE, signed, **cookie_terms(request, settings, SESSION))


def cookie_terms(request: Request, settings: Settings, life: timedelta) -> dict[str, Any]:
    """For a session's cookie. It is secure if the browser used TLS, which may end at a proxy."""
    origin = request.headers.get("origin", "")
    proxied = origin.startswith("https://") and origin == public_origin(settings)
    secure = proxied or request.url.scheme == "https"
    seconds = int(life.total_seconds())
    return {"max_age": seconds, "httponly": True, "samesite": "lax", "secure": secure}


def _signer(settings: Settings) -> TimestampSigner:
    return TimestampSigner(settings.token, salt=COOKIE, digest_method=hashlib.sha256)


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
