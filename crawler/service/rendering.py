"""Pages from templates, and failures as replies.

All text is escaped, and only web addresses become links. A failure is a page for a browser, and
`{"detail": sentence}` for a program.
"""

import json
import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

import jinja2
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, RedirectResponse
from markupsafe import Markup, escape
from starlette.exceptions import HTTPException

from crawler.addon_loader import addons_with
from crawler.catalog.failures import CatalogError
from crawler.errors import FetchError, FormscoutError, InputError, NotFoundError, RefusedError
from crawler.net.urls import resolve
from crawler.service.access import is_operator, public_origin
from crawler.service.feature import Section, Service, Subject, service_of
from crawler.service.wording import LABELS, reworded
from crawler.text import CONTROLS, clip, plural

_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60))
# The first match wins. Any other error, such as a crawl that already runs, is a conflict.
_STATUSES = (
    (CatalogError, 503),
    (NotFoundError, 404),
    (InputError, 400),
    (RefusedError, 403),
    (FetchError, 502),
    (FormscoutError, 409),
)


def status_of(error: FormscoutError) -> int:
    return next(status for kind, status in _STATUSES if isinstance(error, kind))


def render(
    request: Request,
    template: str,
    error: FormscoutError | None = None,
    /,
    status: int = 200,
    **context: Any,
) -> HTMLResponse:
    """An `error` sets the status, and is the template's `problem`."""
    service = service_of(request)
    links = (link for feature in service.features for link in feature.navigation)
    shared = {
        "request": request,
        "problem": str(error or ""),
        "operator": is_operator(request),
        "has_token": bool(service.settings.token),
        "navigation": sorted(links, key=lambda link: link.place),
        "stylesheets": [name for feature in service.features for name in feature.stylesheets],
    }
    html = templates.get_template(template).render(shared | context)
    return HTMLResponse(html, status_of(error) if error else status)


def render_sections(
    service: Service, sections: Iterable[Section[Subject]], subject: Subject, **shared: Any
) -> list[Markup]:
    return [
        Markup(templates.get_template(section.template).render(shared | dict(context)))
        for section in sorted(sections, key=lambda section: section.place)
        if (context := section.context(service, subject)) is not None
    ]


def go_to(path: str) -> RedirectResponse:
    """After a form, so that reloading the page does not send it again."""
    return RedirectResponse(path, 303)


def changed_url(request: Request, path: str | None = None, /, **changes: object) -> str:
    """This address with other parameters, on its first page. None takes a parameter away."""
    pairs: list[tuple[str, object]] = [
        (name, value)
        for name, value in request.query_params.multi_items()
        if value and name not in (*changes, "offset")
    ]
    pairs += [(name, value) for name, value in changes.items() if value is not None]
    path = path or request.scope["raw_path"].decode("latin-1")
    return f"{path}?{urlencode(pairs, doseq=True)}".removesuffix("?")


def own_origin(request: Request) -> str:
    """For addresses that are used from outside: in feeds, invitations and the bookmarklet."""
    return public_origin(service_of(request).settings) or str(request.base_url).rstrip("/")


def _sentence(message: object) -> Markup:
    """Our messages put commands between backticks."""
    escaped = str(escape(_inert(reworded(str(message)))))
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", escaped))


def _ago(moment: datetime) -> str:
    seconds = (datetime.now(UTC) - moment).total_seconds()
    if abs(seconds) > 30 * 86400:
        return f"{moment.day} {moment:%b %Y}"
    for unit, length in _UNITS:
        if abs(seconds) >= length:
            span = plural(round(abs(seconds) / length), unit)
            return f"{span} ago" if seconds > 0 else f"in {span}"
    return "just now" if seconds > -1 else "in under a minute"


def _inert(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup):
        return CONTROLS.sub("\ufffd", value.replace("\r\n", "\n"))  # as browsers send lines
    return "" if value is None else value


def wants_page(request: Request) -> bool:
    for_programs = request.scope["path"].startswith(("/api/", "/openapi.json", "/metrics"))
    return "text/html" in request.headers.get("accept", "") and not for_programs


def failure(
    request: Request, status: int, message: str, headers: Mapping[str, str] | None = None
) -> Response:
    response: Response
    if wants_page(request):
        heading = HTTPStatus(status).phrase.capitalize()
        layout = own_layout(request)
        shown = {"heading": heading, "message": message, "layout": layout or "base.html"}
        response = render(request, "failure.html", None, status, **shown)
    else:
        response = Response(json.dumps({"detail": message}), status, media_type="application/json")
    response.headers.update(headers or {})
    return response


def own_layout(request: Request) -> str | None:
    """That of an area, such as the reader, whose visitors are not the operator."""
    area = request.scope["path"].partition("/")[2].partition("/")[0]
    layouts = (each.layouts.get(f"/{area}") for each in service_of(request).features)
    return next(filter(None, layouts), None)


def explain_failures(app: FastAPI) -> None:
    @app.exception_handler(FormscoutError)
    def ours(request: Request, error: FormscoutError) -> Response:
        return failure(request, status_of(error), str(error))

    @app.exception_handler(HTTPException)
    def routing(request: Request, error: HTTPException) -> Response:
        message = "Nothing is at this address." if error.detail == "Not Found" else error.detail
        return failure(request, error.status_code, message, error.headers)

    @app.exception_handler(RequestValidationError)
    def invalid(request: Request, error: RequestValidationError) -> Response:
        if isinstance(error.body, bytes) or error.errors()[0]["type"] == "json_invalid":
            message = "The body must be valid JSON, sent with `Content-Type: application/json`."
            return failure(request, 422, message)
        problems = (
            f"{'.'.join(map(str, problem['loc'][1:] or problem['loc']))}: {problem['msg']}."
            for problem in error.errors()[:5]
        )
        return failure(request, 422, " ".join(problems))

    @app.exception_handler(Exception)
    def unforeseen(request: Request, _: Exception) -> Response:
        message = "Something went wrong. The service's log has the details."
        return Response(json.dumps({"detail": message}), 500, media_type="application/json")


_PACKAGES = ("crawler.service", *addons_with("templates").values())

templates = jinja2.Environment(
    loader=jinja2.ChoiceLoader([jinja2.PackageLoader(package) for package in _PACKAGES]),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    finalize=_inert,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters |= {"ago": _ago, "counted": plural, "number": "{:,}".format, "web_url": resolve}
templates.filters |= {"sentence": _sentence, "shortened": clip}
templates.globals |= {"changed_url": changed_url, "labels": LABELS}
