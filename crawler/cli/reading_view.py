"""How forms were understood, on a terminal."""

from collections.abc import Sequence
from textwrap import shorten

from crawler.attributes.model import Attribute, Reading
from crawler.cli.output import out, show, show_table
from crawler.operations.inspect import Inspection
from crawler.text import clip, plural

_KINDS = {
    "box": "Search box with no form",
    "opensearch": "OpenSearch description",
    "search-action": "SearchAction",
    "opds": "OPDS catalog",
    "sru": "SRU server",
    "oai-pmh": "OAI-PMH repository",
    "ogc-api": "OGC API collection",
    "openapi": "OpenAPI operation",
}
_OPTIONS = 4


def show_inspection(inspection: Inspection) -> None:
    readings = inspection.readings
    searchable = sum(reading.form.searchable for reading in readings)
    count = f"{plural(len(readings), 'form')}, {searchable} searchable"
    show(f"{inspection.source}: {count if readings else 'no forms'}", "bold")
    several_pages = len({reading.form.page_url for reading in readings}) > 1
    for reading in readings:
        show()
        _show_reading(reading, with_page=several_pages)
    show()


def _show_reading(reading: Reading, *, with_page: bool) -> None:
    form, request, width = reading.form, reading.form.request, 3 * out.width - 3
    title = _KINDS.get(form.kind, f"Form {form.index}")
    title += f' "{shorten(form.heading, 60, placeholder="…")}"' if form.heading else ""
    show(f"{title}: {_verdict(reading)}", "bold green" if form.searchable else "dim")
    if with_page:
        show(f"  On {form.page_url}")
    show(f"  {request.method} {clip(request.url, width)}")
    if request.body:
        show(f"  {clip(' '.join(request.body.split()), width)}")
    if not form.searchable:
        asked = [field.label or field.name or field.type for field in form.fields if field.asks]
        show(f"  Asks for: {clip(', '.join(asked), width) or 'nothing'}")
    elif reading.attributes:
        show()
        show_table(
            ("Attribute", "Fields", "Programmer view", "User view", "Named so because"),
            map(_attribute_row, reading.attributes),
        )


def _verdict(reading: Reading) -> str:
    form = reading.form
    if not form.searchable:
        return f"not searchable ({form.search_probability:.0%})"
    topic = f"topic {reading.topic}" if reading.topic else "no topic"
    browser = ", needs a browser" if form.needs_browser else ""
    return f"searchable ({form.search_probability:.0%}), {topic}{browser}"


def _attribute_row(attribute: Attribute) -> Sequence[str]:
    kind = attribute.type + (", required" if attribute.required else "")
    pairs = zip(attribute.fields, attribute.parts, strict=True)
    fields = "\n".join(f"{name} ({part})" if part else name for name, part in pairs)
    seen = " ".join(attribute.user_view)
    if options := attribute.options:
        more = f", +{len(options) - _OPTIONS}" if len(options) > _OPTIONS else ""
        seen += f"\n[{', '.join(option[:24] for option in options[:_OPTIONS])}{more}]"
    coded = " ".join(attribute.programmer_view)
    name = f"{attribute.name}\n  {kind}"
    return name, fields or "(no name)", coded, seen.strip(), attribute.reconciled
