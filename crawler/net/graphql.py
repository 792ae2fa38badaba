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
    documents = [body, *(value for name, value in pairs if name == "query")]
    with suppress(ValueError, RecursionError):
        found = leaves(json.loads(body)).items()
        documents += (str(value) for path, value in found if name_of(path) == "query")
    return any(_MUTATION.search(_IGNORED.sub(" ", document)) for document in documents)
