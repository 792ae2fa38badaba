"""A request as one tree of JSON values, so that a path can name any part of it.

Text that is itself JSON or a query string becomes `{JSON: ...}` or `{PAIRS: ...}`, at any depth.
"""

import json
import re
from collections.abc import Container, Iterable, Mapping
from copy import deepcopy
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlencode

from crawler.forms.call import Patch
from crawler.json_paths import JsonPath, leaves, value_at, walk
from crawler.net.messages import Request
from crawler.net.urls import origin_of

PATH, QUERY, BODY, HEADERS = "path", "query", "body", "headers"
JSON, PAIRS = "<json>", "<pairs>"

Tree = dict[str, Any]

_PAIRS = re.compile(r"[\w.%\[\]-]+=[^&\s]*(?:&[\w.%\[\]-]+=[^&\s]*)+")
_IN_PATH = "@:,;=+$!*'()"
_GAP = object()  # keeps a list's later items in their places, until it is encoded


def decode(request: Request, headers: Iterable[tuple[str, str]] = ()) -> Tree:
    path, _, query = request.url.split("/", 3)[3].partition("?")
    body: Any = request.body
    if body is not None:
        is_form = "urlencoded" in (request.content_type or "") and body[:1] not in "{["
        body = {PAIRS: _pairs(body)} if is_form else _opened(body)
    segments = [unquote(each) for each in path.split("/")]
    return {PATH: segments, QUERY: _pairs(query), BODY: body, HEADERS: dict(headers)}


def encode(tree: Tree, like: Request) -> Request:
    """With the method, the host and the content type of `like`."""
    path = "/".join(quote(segment, _IN_PATH) for segment in closed(tree[PATH]))
    query = closed({PAIRS: tree[QUERY]})
    url = f"{origin_of(like.url)}/{path}{'?' if query else ''}{query}"
    return Request(like.method, url, closed(tree[BODY]), like.content_type)


def _pairs(text: str) -> dict[str, Any]:
    values: dict[str, list[Any]] = {}
    for name, value in parse_qsl(text, keep_blank_values=True):
        values.setdefault(name, []).append(_opened(value))
    return {name: each if len(each) > 1 else each[0] for name, each in values.items()}


def _opened(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _opened(each) for name, each in value.items()}
    if isinstance(value, list):
        return [_opened(each) for each in value]
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        try:
            return {JSON: _opened(json.loads(value))}
        except (ValueError, RecursionError):
            return value
    return {PAIRS: _pairs(value)} if isinstance(value, str) and _PAIRS.fullmatch(value) else value


def closed(value: Any) -> Any:
    """A part of a tree as it is sent."""
    if isinstance(value, list):
        return [closed(each) for each in value if each is not _GAP]
    if not isinstance(value, dict):
        return value
    if JSON in value:
        return json.dumps(closed(value[JSON]), separators=(",", ":"), ensure_ascii=False)
    if PAIRS in value:
        return urlencode(closed(value[PAIRS]), doseq=True, quote_via=quote)
    return {name: closed(each) for name, each in value.items()}


def put(tree: Tree, path: JsonPath, value: Any) -> None:
    """Makes whatever is missing on the way."""
    node: Any = tree
    for step, following in zip(path, (*path[1:], None), strict=True):
        if isinstance(step, int):
            node += [_GAP] * (step + 1 - len(node))
        kind = list if isinstance(following, int) else dict
        if following is None:
            node[step] = value
        elif not isinstance(value_at(node, (step,)), kind):
            node[step] = kind()
        node = node[step]


def patched(tree: Tree, patch: Patch) -> Tree:
    copy = _copied(tree)
    for path in patch.dropped:
        parent, last = value_at(copy, path[:-1]), path[-1]
        if isinstance(parent, dict):
            parent.pop(last, None)
        elif isinstance(parent, list) and isinstance(last, int) and last < len(parent):
            parent[last] = _GAP
    for path, text in patch.added:
        put(copy, path, json.loads(text))
    return copy


def _copied(tree: Tree) -> Tree:
    return deepcopy(tree, {id(_GAP): _GAP})


def changes(before: Tree, after: Tree, ignored: Container[JsonPath] = ()) -> dict[JsonPath, Any]:
    """The leaves of `after` that are new or have another value."""
    old = leaves(before)
    return {
        path: value
        for path, value in leaves(after).items()
        if path not in ignored and old.get(path, _GAP) != value
        if value not in ({}, []) or path not in dict(walk(before))
    }


def patch_between(before: Tree, after: Tree, ignored: Container[JsonPath]) -> Patch:
    kept = dict(walk(after))
    gone = (path for path, _ in walk(before) if path not in kept and path[:-1] in kept)
    added = changes(before, after, ignored)
    return Patch(tuple((path, json.dumps(value)) for path, value in added.items()), tuple(gone))


def paths_with(tree: Tree, text: str) -> Mapping[JsonPath, str]:
    """The texts that have `text` in them, in any letter case."""
    found = leaves(tree).items()
    return {p: each for p, each in found if isinstance(each, str) and text.lower() in each.lower()}
