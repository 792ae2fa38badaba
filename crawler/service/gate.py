"""The checks that every request passes, and the headers that every reply carries."""

from urllib.parse import urlencode

from fastapi.routing import iter_route_contexts
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from crawler.catalog.failures import CatalogError
from crawler.service import access
from crawler.service.feature import Service
from crawler.service.rendering import failure, go_to, own_layout, wants_page

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
    " form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

# A route that sets one of these itself keeps its own.
HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",  # under no-referrer our own forms would send Origin: null
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}

_READING = ("GET", "HEAD")


def with_headers(app: ASGIApp) -> ASGIApp:
    async def call(scope: Scope, receive: Receive, send: Send) -> None:
        is_file = scope.get("path", "").startswith("/static/")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if is_file:
                    headers["Cache-Control"] = "private, no-cache"
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await app(scope, receive, send_with_headers)

    return call


class Gate:
    """It stands before the router, so that what no feature has opened is closed."""

    def __init__(self, app: ASGIApp, service: Service, bound_to: str) -> None:
        self._app, self._settings, self._bound_to = app, service.settings, bound_to
        self._open_files = {f"/static/{name}" for f in service.features for name in f.open_files}
        self._open_routes = [
            route
            for feature in service.features
            for router in feature.open_routers
            for route in iter_route_contexts(router.routes)
        ]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = await self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    async def _refusal(self, request: Request) -> Response | None:
        """Checking a session reads the catalog, as does any page, so those run on threads."""
        if not access.knows_host(request, self._settings, self._bound_to):
            message = "The service does not answer to this host name. Give it with --public-url."
            return await run_in_threadpool(failure, request, 400, message)
        if access.from_another_site(request, self._settings) and not _is_followed_link(request):
            message = "This request came from another site, so it was refused."
            return await run_in_threadpool(failure, request, 403, message)
        if not self._settings.token or self._is_open(request):
            return None
        return await run_in_threadpool(_unless_operator, request)

    def _is_open(self, request: Request) -> bool:
        path = request.scope["path"]
        return (request.method in _READING and path in self._open_files) or any(
            request.method in (route.methods or ()) and route.path_regex.fullmatch(path)
            for route in self._open_routes
        )


def _unless_operator(request: Request) -> Response | None:
    try:
        if access.is_operator(request):
            return None
    except CatalogError:
        return failure(request, 503, "The catalog cannot be read.")
    if wants_page(request) and own_layout(request):
        return failure(request, 404, "Nothing is at this address.")
    if request.method in _READING and wants_page(request):
        wanted = request.scope["raw_path"] + b"?" + request.scope["query_string"]
        return go_to(f"/sign-in?{urlencode({'next': wanted.removesuffix(b'?')})}")
    refusal = access.refusal_of(request)
    return failure(request, refusal.status_code, refusal.detail, refusal.headers)


def _is_followed_link(request: Request) -> bool:
    """Other sites may link to us. They may not load us as an image, a script or a frame."""
    purpose = request.headers.get("sec-fetch-dest", "document")
    return request.method in _READING and purpose == "document"
