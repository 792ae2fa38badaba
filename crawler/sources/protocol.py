"""An endpoint that speaks a standard protocol, and answers with data."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from crawler.attributes.topics import builtin_topics
from crawler.forms.model import Endpoint
from crawler.net.messages import Reply, Request
from crawler.protocols.paging import next_url
from crawler.protocols.queries import endpoint_request
from crawler.protocols.replies import read_results, refusal
from crawler.records.model import ReplyError, ResultPage
from crawler.records.reader import ReplyContext
from crawler.sources.base import Source
from crawler.sources.criteria import Criteria
from crawler.sources.filling import Search, asked_values


class ProtocolSource(Source):
    """As it is, for OpenSearch, OPDS and OpenAPI."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.endpoint = self.reading.form.endpoint or Endpoint()
        self._before: Counter[Request] = Counter()  # the records on the pages before each

    def first_page(self, search: Search) -> ResultPage:
        return self.next_page(search, endpoint_request(self.reading.form, search.values), 1)

    def next_page(self, search: Search, request: Request, number: int) -> ResultPage:
        reply = self._fetch(request)
        if reply.status == 404 and number > 1 and self.endpoint.page:
            return ResultPage()  # as many APIs answer past their last page
        page, places = self._read(reply, search)
        self.has_answered = True
        if not (places or page.next) and number == 1 and page.total and page.total.count:
            raise ReplyError(f"The site says that it has {page.total.count:,}, and gave none.")
        read = self._before[request] + places
        if url := next_url(self.endpoint, reply, page, places, read):
            self._before[following := Request("GET", url)] = read
            return replace(page, next=following, more_by_script=False)
        return replace(page, next=None, is_last=page.is_last or page.says_empty)

    def texts(self) -> Iterator[str]:
        yield f"{self.reading.form.heading} {self.endpoint.about}"

    def _fetch(self, request: Request) -> Reply:
        self.client.robots(request.url).check(request.url)
        self.count_request()
        return self.client.send(request, {"accept": f"{self.endpoint.accept}, */*;q=0.1"})

    def _read(self, reply: Reply, search: Search) -> tuple[ResultPage, int]:
        context = ReplyContext(
            typed=tuple(filter(None, search.typed.values())),
            form=self.reading.form,
            asked=asked_values(self.reading, search),
            topic=next((t for t in builtin_topics() if t.name == self.reading.topic), None),
        )
        if found := read_results(reply, context):
            return found
        # Only now, since data is often sent as a page. A page may be a wall, and that comes first.
        raise refusal(reply, self.land(reply, context.typed).page)


class OgcSource(ProtocolSource):
    lists_all = True

    def prepare(self, criteria: Criteria) -> Search:
        search = super().prepare(criteria)
        for key in sorted(search.typed.keys() - {"q", "bbox"}):
            search.notes.append(f"{search.set_by[key]} may have to be the whole value, as written.")
        return search
