"""Pages from templates. All text is escaped, and only web addresses become links."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlencode

import jinja2
from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse
from markupsafe import Markup, escape

from crawler.addon_loader import addons_with
from crawler.logs import CONTROLS
from crawler.net.urls import resolve
from crawler.service.access import is_operator
from crawler.service.feature import Section, Service, Subject, service_of

_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60))


def render(request: Request, template: str, status: int = 200, /, **context: Any) -> HTMLResponse:
    service = service_of(request)
    links = (link for feature in service.features for link in feature.navigation)
    shared = {
        "request": request,
        "operator": is_operator(request, service.settings),
        "has_token": bool(service.settings.token),
        "navigation": sorted(links, key=lambda link: link.place),
        "stylesheets": [name for feature in service.features for name in feature.stylesheets],
    }
    return HTMLResponse(templates.get_template(template).render(shared | context), status)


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


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def _shortened(text: str, length: int) -> str:
    """Jinja's `truncate` cuts at a space, and so leaves little of an address or of Chinese."""
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"


def _sentence(message: object) -> Markup:
    """Our messages put commands between backticks."""
    escaped = str(escape(_inert(str(message))))
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", escaped))


def _ago(moment: datetime) -> str:
    seconds = (datetime.now(UTC) - moment).total_seconds()
    if abs(seconds) > 30 * 86400:
        return f"{moment.day} {moment:%b %Y}"
    for unit, length in _UNITS:
        if abs(seconds) >= length:
            span = counted(round(abs(seconds) / length), unit)
            return f"{span} ago" if seconds > 0 else f"in {span}"
    return "just now" if seconds > -1 else "in under a minute"


def _inert(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup):
        return CONTROLS.sub("\ufffd", value)
    return "" if value is None else value


_PACKAGES = ("crawler.service", *addons_with("templates").values())

templates = jinja2.Environment(
    loader=jinja2.ChoiceLoader([jinja2.PackageLoader(package) for package in _PACKAGES]),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    finalize=_inert,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters |= {"ago": _ago, "counted": counted, "number": "{:,}".format, "web_url": resolve}
templates.filters |= {"sentence": _sentence, "shortened": _shortened}
templates.globals["changed_url"] = changed_url
