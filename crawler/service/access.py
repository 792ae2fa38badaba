"""Access checks on a request: its Host header, its origin and its credentials."""

import ipaddress
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from crawler.errors import RefusedError
from crawler.net.guard import check_url
from crawler.net.urls import origin_of, resolve
from crawler.service import grants
from crawler.service.feature import service_of
from crawler.service.guesses import PAUSE_SECONDS
from crawler.settings import Settings

COOKIE = "formscout_operator"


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


def is_token(request: Request, text: str) -> bool:
    service = service_of(request)
    return service.guesses.is_right(_client(request), text, service.settings.token)


def is_operator(request: Request) -> bool:
    """It may read the catalog, once for a request."""
    if not hasattr(request.state, "is_operator"):
        request.state.is_operator = False  # for the error's page, if the catalog fails
        request.state.is_operator = _has_credentials(request)
    return bool(request.state.is_operator)


def refusal_of(request: Request) -> HTTPException:
    """For a request that is not the operator's."""
    if service_of(request).guesses.must_wait(_client(request)):
        message = "Too many wrong tokens have come from your address. Try again in a minute."
        return HTTPException(429, message, {"Retry-After": str(PAUSE_SECONDS)})
    message = "Sign in, or send the header `Authorization: Bearer TOKEN`."
    return HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


def sign_in(request: Request, response: Response) -> None:
    service = service_of(request)
    terms = cookie_terms(request, service.settings, grants.SESSION)
    response.set_cookie(COOKIE, grants.start_session(service), **terms)


def sign_out(request: Request, response: Response) -> None:
    grants.end_session(service_of(request), request.cookies.get(COOKIE, ""))
    response.delete_cookie(COOKIE)


def cookie_terms(request: Request, settings: Settings, life: timedelta) -> dict[str, Any]:
    """For a session's cookie. It is secure if the browser used TLS, which may end at a proxy."""
    origin = request.headers.get("origin", "")
    proxied = origin.startswith("https://") and origin == public_origin(settings)
    secure = proxied or request.url.scheme == "https"
    seconds = int(life.total_seconds())
    return {"max_age": seconds, "httponly": True, "samesite": "lax", "secure": secure}


def _has_credentials(request: Request) -> bool:
    service = service_of(request)
    if not service.settings.token:
        return True
    scheme, _, credentials = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return is_token(request, credentials)
    return grants.is_granted(service, "session", request.cookies.get(COOKIE, ""))


def _client(request: Request) -> str:
    """Behind a proxy on this machine, uvicorn takes it from `X-Forwarded-For`."""
    return request.client.host if request.client else ""


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
