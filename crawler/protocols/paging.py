"""The address of an endpoint's next page: by its own link, or else by its parameters."""

from crawler.forms.model import Endpoint
from crawler.json_paths import name_of
from crawler.net.messages import Reply
from crawler.protocols.documents import (
    count_in,
    header_links,
    json_links,
    parse_json,
    string,
)
from crawler.protocols.endpoints import (
    listed,
    on_site,
    parameter_of,
    plain_name,
    with_parameters,
)
from crawler.records.json_replies import beside
from crawler.records.model import ResultPage, Total


def next_url(
    endpoint: Endpoint, reply: Reply, page: ResultPage, places: int, read: int
) -> str | None:
    """`places` counts this page's records. `read` counts them with those of the pages before."""
    if page.next:  # OAI-PMH allows a page with nothing but its token
        return on_site(page.next.url, reply.url)
    if page.is_last or not places or page.total == Total(read):
        return None
    data = parse_json(reply.body)
    for link in (*header_links(reply.headers.get("link", "")), *json_links(data)):
        if link.has("next") and "html" not in link.type:
            return on_site(link.href, reply.url)
    if endpoint.cursor and (cursor := _cursor(data, parameter_of(reply.url, endpoint.cursor))):
        return with_parameters(reply.url, {endpoint.cursor: cursor})
    if not (name := endpoint.offset or endpoint.page):
        return None
    stated = count_in(parameter_of(reply.url, name))
    if stated is None and read > places:  # it pages by links of another kind, and they have ended
        return None
    position = (endpoint.first if stated is None else stated) + (places if endpoint.offset else 1)
    if endpoint.offset and page.total == Total(position - endpoint.first):
        return None
    return with_parameters(reply.url, {name: position})


def _cursor(data: object, sent: str) -> str | None:
    said = {plain_name(name_of(path)): string(v) for path, v in beside({"": data}, ()).items()}
    cursors = (said.get(name) for name in listed("replies", "cursor"))
    return next((each for each in cursors if each and each != sent), None)
