"""Telling a GraphQL request that changes data from one that reads it."""

import json
import re
from contextlib import suppress
from urllib.parse import parse_qsl

from crawler.json_paths import leaves, name_of
from crawler.net.messages import Request

_IGNORED = re.compile(r'"""(?:\\.|[^\\])*?"""|"(?:\\.|[^"\\\n])*"|#[^\n\r]*')  # strings, comments
_MUTATION = re.compile(r"(?:\A|\})[\s,\ufeff]*mutation\b[\w\s,]*+[({@]")


def is_mutation(request: Request) -> bool:
    body = request.body or ""
    pairs = parse_qsl(request.url.partition("?")[2]) + parse_qsl(body)
    with suppress(ValueError, RecursionError):
        pairs += ((name_of(path), str(value)) for path, value in leaves(json.loads(body)).items())
    documents = [body, *(value for name, value in pairs if name == "query")]
    # A stored operation is sent without its text, and only its name can tell.
    if any(name == "operationName" and value.lower().endswith("mutation") for name, value in pairs):
        return True
    return any(_MUTATION.search(_IGNORED.sub(" ", document)) for document in documents)
