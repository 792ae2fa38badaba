"""The GET searches of an OpenAPI document, of version 2 (Swagger), 3.0 or 3.1."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any
from urllib.parse import quote, unquote

import yaml

from crawler.attributes.words import split_identifier
from crawler.forms.model import Endpoint, Field, Form
from crawler.forms.templates import PLACEHOLDER
from crawler.net.urls import origin_of, resolve, site_of
from crawler.protocols.documents import count_in, items, members, objects, parse_json, string
from crawler.protocols.endpoints import (
    LARGEST_PAGE,
    MOST_FIELDS,
    PAGE_SIZE,
    choice_field,
    endpoint_form,
    keyword_field,
    label_for,
    listed,
    plain_name,
    with_placeholders,
)
from crawler.protocols.model import JSON

ACCEPT = "application/vnd.oai.openapi+json, application/json, application/yaml;q=0.9"

Json = dict[str, Any]

_LARGEST_YAML = 1_000_000  # bytes: it is slow to read
_MOST_PATHS = 2000
_MOST_PARAMETERS = 200
_MOST_SEARCHES = 20
_MOST_OPTIONS = 500
_DEEPEST_REFERENCE = 10


@dataclass(frozen=True)
class ApiParameter:
    name: str
    schema: Json
    place: str = "query"
    required: bool = False

    def is_for(self, purpose: str) -> bool:
        return plain_name(self.name) in listed("parameters", purpose)

    @property
    def type(self) -> str:
        stated = self.schema.get("type")
        return next((string(each) for each in items(stated) if each != "null"), string(stated))

    @property
    def choices(self) -> list[str]:
        values = [True, False] if self.type == "boolean" else items(self.schema.get("enum"))
        return list(filter(None, map(_spelled, values[:_MOST_OPTIONS])))

    @property
    def default(self) -> str:
        only = self.choices[0] if len(self.choices) == 1 else ""
        return _spelled(self.schema.get("default")) or only


class ApiDocument:
    def __init__(self, root: Json, url: str) -> None:
        self._root = root
        self._url = url
        self.paths = {
            path: self._resolved(item)
            for path, item in islice(members(root.get("paths")).items(), _MOST_PATHS)
            if isinstance(path, str) and path.startswith("/")
        }

    @classmethod
    def read(cls, body: bytes, url: str) -> "ApiDocument | None":
        root = parse_json(body)
        is_marked = b"openapi:" in body or b"swagger:" in body
        if root is None and is_marked and len(body) < _LARGEST_YAML:
            with suppress(yaml.YAMLError, ValueError, RecursionError):
                root = yaml.safe_load(body)
        return cls(root, url) if members(root).keys() & {"openapi", "swagger"} else None

    def server(self, path: str = "") -> str:
        """The address that paths are added to: one on the document's own site, if it has any."""
        item, root = self.paths.get(path, {}), self._root
        holders = (members(item.get("get")), item, root)
        servers = next(filter(None, (objects(each.get("servers")) for each in holders)), [])
        stated = list(map(_server_url, servers))
        if "swagger" in root:
            host = f"//{host}" if (host := string(root.get("host"))) else ""
            stated = [host + (string(root.get("basePath")) or "/")]
        urls = list(filter(None, (resolve(each or "/", self._url) for each in stated)))
        own = (url for url in urls if site_of(url) == site_of(self._url))
        return next(own, urls[0] if urls else origin_of(self._url)).rstrip("/")

    def parameters(self, path: str) -> list[ApiParameter]:
        """Of its GET. An operation's own overrule the path's."""
        item = self.paths.get(path, {})
        stated = objects(item.get("parameters")) + objects(
            members(item.get("get")).get("parameters")
        )
        spread = (part for each in stated[:_MOST_PARAMETERS] for part in self._spread(each))
        found = map(self._parameter, islice(spread, _MOST_PARAMETERS))
        return list({(each.name, each.place): each for each in found if each.name}.values())

    def searches(self, page_url: str) -> list[Form]:
        """Those with a box for keywords first."""
        forms = filter(None, (self._search(path, page_url) for path in self.paths))
        return sorted(forms, key=lambda form: form.fields[0].type != "search")[:_MOST_SEARCHES]

    def _search(self, path: str, page_url: str) -> Form | None:
        operation = members(self.paths[path].get("get"))
        words = set(split_identifier(path)) | set(
            split_identifier(string(operation.get("operationId")))[:1]
        )
        if not operation or not words.isdisjoint(listed("operations", "others")):
            return None
        parameters, media_type = self.parameters(path), self._media_type(operation)
        if not media_type or self._needs_sign_in(operation, parameters):
            return None
        fixed = {each.name: quote(each.default, "") for each in parameters if each.place == "path"}
        if not all(fixed.get(name) for name in PLACEHOLDER.findall(path)):
            return None
        address = self.server(path) + PLACEHOLDER.sub(lambda found: fixed[found[1]], path)
        template, fields, endpoint = read_parameters(address, parameters)
        is_list = endpoint.offset or endpoint.page or endpoint.cursor
        is_called_one = not words.isdisjoint(listed("operations", "searches"))
        has_box = any(field.type == "text" for field in fields)
        has_keywords = any(f.type == "search" and f.name not in ("text", "term") for f in fields)
        if not (
            has_keywords
            or (fields and (has_box or fields[0].type == "search") and (is_list or is_called_one))
        ):
            return None
        title = string(members(self._root.get("info")).get("title"))
        heading = ": ".join(filter(None, (title, string(operation.get("summary")) or path)))
        endpoint = replace(endpoint, accept=media_type, about=string(operation.get("description")))
        return endpoint_form("openapi", template, fields, endpoint, page_url, heading)

    def _media_type(self, operation: Json) -> str | None:
        """Of its results, if they can be read."""
        responses = members(operation.get("responses"))
        success = next((each for code, each in responses.items() if str(code)[:1] == "2"), None)
        produced = items(operation.get("produces", self._root.get("produces")))
        offered = list(map(string, [*members(self._resolved(success).get("content")), *produced]))
        if not offered or "*/*" in offered or JSON in offered:
            return JSON
        return next(
            (each for each in offered if each.endswith(("+json", "atom+xml", "rss+xml"))), None
        )

    def _needs_sign_in(self, operation: Json, parameters: Iterable[ApiParameter]) -> bool:
        ways = items(operation.get("security", self._root.get("security")))
        return (bool(ways) and all(ways)) or any(
            each.required and (each.place not in ("query", "path") or each.is_for("secret"))
            for each in parameters
        )

    def _spread(self, stated: Json) -> list[Json]:
        """By default, each member of an object in the query is a parameter of its own."""
        own = self._resolved(stated)
        parts = members(self._resolved(own.get("schema")).get("properties"))
        is_spread = own.get("style", "form") == "form" and own.get("explode") is not False
        if not (parts and is_spread and own.get("in") == "query"):
            return [stated]
        return [{"name": name, "in": "query", "schema": schema} for name, schema in parts.items()]

    def _parameter(self, stated: Json) -> ApiParameter:
        own = self._resolved(stated)
        if "$ref" in own:  # in another document, which is not fetched. Standards name it well
            name = string(own["$ref"]).rpartition("/")[2].partition(".")[0]
            return ApiParameter(name if name in ("q", "limit", "bbox", "datetime") else "", {})
        schema = self._resolved(own.get("schema", own))
        ways = (objects(schema.get(key)) for key in ("anyOf", "oneOf", "allOf"))
        inner = (self._resolved(each) for way in ways for each in way if each.get("type") != "null")
        schema = next(inner, {}) | schema
        if schema.get("type") == "array":
            schema = self._resolved(schema.get("items"))
        place, required = string(own.get("in")), own.get("required") is True
        return ApiParameter(string(own.get("name")), schema, place, required)

    def _resolved(self, value: Any) -> Json:
        for _ in range(_DEEPEST_REFERENCE):
            reference = string(members(value).get("$ref"))
            if not reference.startswith("#/"):
                break
            value = self._root
            for step in unquote(reference[2:]).split("/"):
                value = members(value).get(step.replace("~1", "/").replace("~0", "~"))
        return members(value)


def read_parameters(
    address: str, parameters: Sequence[ApiParameter]
) -> tuple[str, list[Field], Endpoint]:
    """The URL template, the fields for what selects records, and how to page by the others."""
    rest = [
        each
        for each in parameters
        if each.place == "query" and "{" not in each.name and "}" not in each.name
    ]

    def take(purpose: str, *types: str) -> ApiParameter | None:
        names = listed("parameters", purpose)
        fitting = (
            p
            for p in rest
            if p.is_for(purpose)
            and p.type in types
            and p.schema.get("format") not in ("date", "date-time")
        )
        if best := min(fitting, key=lambda p: names.index(plain_name(p.name)), default=None):
            rest.remove(best)
        return best

    templates, fields = {}, []
    if output := take("format", "string", ""):
        name = next((each for each in output.choices if each.lower() == "json"), "")
        if name or output.required:
            templates[output.name] = quote(name or output.default or "json", "")
    if size := take("size", "integer", "number", ""):
        most = count_in(string(size.schema.get("maximum")).removesuffix(".0"))
        templates[size.name] = str(min(most or PAGE_SIZE, LARGEST_PAGE))
    offset, page = take("offset", "integer", "number"), take("page", "integer", "number", "string")
    cursor, first = take("cursor", "string"), 0
    if position := offset or page:
        stated = (
            count_in(string(position.schema.get(key)).removesuffix(".0"))
            for key in ("default", "minimum")
        )
        first = next((each for each in stated if each is not None), 0 if offset else 1)
        if position.required:
            templates[position.name] = str(first)
    if box := take("keywords", "string", ""):
        templates[box.name] = f"{{{box.name}}}"
        fields.append(keyword_field(box.name, required=box.required))
    for each in islice(_selecting(rest), MOST_FIELDS):
        fields.append(_field(each))
        templates[each.name] = f"{{{each.name}}}{_time_of_day(each)}"
    endpoint = Endpoint(
        JSON,
        offset=offset.name if offset else "",
        page=page.name if page and not offset else "",
        first=first,
        cursor=cursor.name if cursor else "",
    )
    return with_placeholders(address, templates), fields, endpoint


def _selecting(parameters: Iterable[ApiParameter]) -> Iterator[ApiParameter]:
    for each in parameters:
        is_idle = each.type == "object" or each.is_for("idle") or each.is_for("secret")
        if each.required or not is_idle:
            yield each


def _field(parameter: ApiParameter) -> Field:
    name = parameter.name
    label = label_for(name)
    if parameter.choices:
        field = choice_field(name, label, ((each, each) for each in parameter.choices))
    elif parameter.schema.get("format") in ("date", "date-time"):
        field = Field(name, "date", label)
    else:
        field = Field(name, "number" if parameter.type in ("integer", "number") else "text", label)
    default = parameter.default if parameter.required else ""
    return replace(field, value=default, required=parameter.required and not default)


def _time_of_day(parameter: ApiParameter) -> str:
    if parameter.schema.get("format") != "date-time":
        return ""
    is_end = not set(split_identifier(parameter.name)).isdisjoint(listed("parameters", "latest"))
    return "T23:59:59Z" if is_end else "T00:00:00Z"


def _server_url(server: Json) -> str:
    variables = members(server.get("variables"))
    return PLACEHOLDER.sub(
        lambda found: string(members(variables.get(found[1])).get("default")),
        string(server.get("url")),
    )


def _spelled(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else string(value)
