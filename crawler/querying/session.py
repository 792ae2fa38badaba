"""Submitting one form, and following its pages of results."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Self

from crawler.attributes.model import Reading
from crawler.errors import FetchError, FormscoutError, InputError, RefusedError
from crawler.forms.model import Form
from crawler.net.browser import Browser
from crawler.net.client import Client
from crawler.net.messages import Reply, Request
from crawler.net.urls import origin_of
from crawler.pages.barriers import wall_of
from crawler.pages.page import Page
from crawler.pages.parse import parse_page
from crawler.querying.buttons import search_request
from crawler.querying.criteria import field_key, keyword_box
from crawler.querying.filling import FilledForm, fill
from crawler.querying.in_browser import submit_in
from crawler.querying.model import Criteria
from crawler.querying.refresh import find_again, has_token
from crawler.querying.safety import NotAllowedError, check_search, check_submission
from crawler.records.model import ReplyError, ResultPage, ResultPaths
from crawler.records.outline import NONSENSE, Outline
from crawler.records.reader import ReplyContext
from crawler.records.replies import read_baseline, read_reply, status_error
from crawler.settings import Settings, flag


class OutOfRequestsError(FormscoutError):
    """The session has sent as many requests as it may."""


class FormSession:
    """A context manager, for one thread. It sends nothing that `safety` forbids."""

    def __init__(
        self,
        reading: Reading,
        settings: Settings,
        paths: ResultPaths | None = None,
        max_requests: float = math.inf,
    ) -> None:
        check_submission(reading.form, settings)
        self.reading = reading  # as last loaded
        self.paths = paths  # as last learned
        self.requests = 0  # robots.txt and redirects aside
        self.has_answered = False  # to any submission, with anything but an error
        self.page_text = ""  # of the form's page, once it has been loaded
        self._settings = settings
        self._max_requests = max_requests
        self._cleanup = ExitStack()
        # Its own cookies, because a site may keep the query in its session.
        self._client = Client(settings)
        self._running_browser: Browser | None = None
        self._baselines: dict[frozenset[str], Outline | None] = {}
        self._has_fresh_tokens = reading.form.kind in ("opensearch", "search-action")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def fill(self, criteria: Criteria) -> FilledForm:
        """The form is loaded again first, as it may have choices that the catalog lacks."""
        try:
            filling = fill(self.reading, criteria)
        except InputError:
            if not any(field.options for field in self.reading.form.fields):
                raise
            try:
                self._reload()
            except FetchError:
                return fill(self.reading, criteria)
        else:
            self._check_robots(filling)
            self._reload()
        return fill(self.reading, criteria)

    def pages(self, filling: FilledForm) -> Iterator[ResultPage]:
        """Each is fetched only when it is asked for."""
        # First, since a site that keeps the query in its session pages through the latest one.
        baseline_page = self._baseline(filling)
        sent_to, reply = self._submit(filling.values)
        typed = tuple(filling.typed.values())
        context = ReplyContext(typed, sent_to, baseline_page, self.paths, form=self.reading.form)
        followed: set[Request] = set()
        while True:
            page = self._read(reply, context)
            self.has_answered = True
            self._learn(page, context.number)
            if page.next in followed or (page.next and not self._may_send(page.next)):
                page = replace(page, next=None)
            yield page
            if page.next is None:
                return
            followed.add(page.next)
            reply = self._send(page.next, reply.url)
            context = replace(context, sent_to="", paths=self.paths, number=context.number + 1)

    def _may_send(self, request: Request) -> bool:
        return request.method == "GET" or self._settings.allow_post

    def _check_robots(self, filling: FilledForm) -> None:
        """Checked first, so that nothing is fetched for a search that robots.txt forbids."""
        if not self.reading.form.needs_browser:
            url = search_request(self.reading.form, filling.values).url
            self._client.robots(url).check(url)

    def _learn(self, page: ResultPage, number: int) -> None:
        """Paths learned from a single record are unreliable, so they never replace known ones."""
        if page.paths and number == 1 and (self.paths is None or len(page.records) > 1):
            paging = page.paths.paging or (self.paths.paging if self.paths else None)
            self.paths = replace(page.paths, paging=paging)

    def _baseline(self, filling: FilledForm) -> Outline | None:
        box = keyword_box(self.reading)
        boxes = frozenset(filling.typed or ([field_key(self.reading.form, box)] if box else []))
        if boxes and boxes not in self._baselines:
            self._baselines[boxes] = None
            try:
                _, reply = self._submit(filling.values | {key: [NONSENSE] for key in boxes})
                self._baselines[boxes], worked = read_baseline(reply, self._settings)
                self.has_answered |= worked
            except RefusedError:  # the real query may be redirected elsewhere, so try it anyway
                return None
        return self._baselines.get(boxes)

    def _submit(self, values: Mapping[str, Sequence[str]]) -> tuple[str, Reply]:
        self._reload()
        form = self.reading.form
        if form.needs_browser:
            return "", self._submit_in_browser(values)
        self._has_fresh_tokens = not has_token(form)
        names = {field.name for field in form.fields}
        request = search_request(form, {name: v for name, v in values.items() if name in names})
        return request.url, self._send(request, form.page_url)

    def _submit_in_browser(self, values: Mapping[str, Sequence[str]]) -> Reply:
        stored = self.reading.form
        self._count()
        if stored.kind in ("opensearch", "search-action"):
            return self._browser().render(
                search_request(replace(stored, needs_browser=False), values).url
            )
        with self._browser().open(stored.page_url) as tab:
            if (form := find_again(stored, self._parse(tab.read()))) is None:
                raise _gone(stored)
            check_search(form)
            return submit_in(tab, form, values, self._settings.allow_post)

    def _reload(self) -> None:
        """Load the form's page for its cookies and tokens, unless those in hand are still good."""
        stored = self.reading.form
        if self._has_fresh_tokens or stored.needs_browser:
            return
        reply = self._send(Request("GET", stored.page_url))
        page = self._parse(reply)
        form, self.page_text = find_again(stored, page), page.text
        if form is None and self._settings.browser and reply.status < 400:
            form = find_again(stored, self._parse(self._browser().render(reply.url, reply)))
        if form is not None:
            check_submission(form, self._settings)
            self.reading = replace(self.reading, form=form)
        elif stored.request.method != "GET" or has_token(stored):
            raise status_error(reply) if reply.status >= 400 else _gone(stored)
        self._has_fresh_tokens = True

    def _send(self, request: Request, came_from: str = "") -> Reply:
        self._count()
        headers = {}
        if came_from and origin_of(came_from) == origin_of(request.url) and came_from.isascii():
            headers["referer"] = came_from  # sites' CSRF checks ask for these
            if request.method != "GET":
                headers["origin"] = origin_of(came_from)
        return self._client.send(request, headers)

    def _count(self) -> None:
        if self.requests >= self._max_requests:
            raise OutOfRequestsError(f"All {self.requests:,} requests have been used.")
        self.requests += 1

    def _read(self, reply: Reply, context: ReplyContext) -> ResultPage:
        results = read_reply(reply, context, self._settings)
        if results.records or results.says_empty or self.reading.form.needs_browser:
            return results
        if self._settings.browser:
            return read_reply(self._browser().render(reply.url, reply), context, self._settings)
        if results.needs_scripts:
            message = f"A script shows this form's results. To run it, give {flag('browser')}."
            raise NotAllowedError(message)
        return results

    def _parse(self, reply: Reply) -> Page:
        return parse_page(reply.url, reply.body, reply.headers, self._settings)

    def _browser(self) -> Browser:
        if self._running_browser is None:
            browser = Browser(self._settings, wall_of, self._client)
            self._running_browser = self._cleanup.enter_context(browser)
        return self._running_browser


def _gone(form: Form) -> ReplyError:
    return ReplyError(f"The form is no longer on {form.page_url}")
