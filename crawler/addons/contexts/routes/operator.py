"""For the operator: the shared linkbase, and who may read."""

from contextlib import suppress
from functools import partial
from typing import Annotated

from fastapi import Form, Query, Request, Response
from pydantic import BaseModel, Field

from crawler.addons.contexts import operations as contexts
from crawler.addons.contexts.linkbase.model import ContextRow, FiledLink, FiledPage
from crawler.addons.contexts.reader import accounts
from crawler.addons.contexts.reader.accounts import ReaderRow
from crawler.errors import InputError, NotFoundError
from crawler.service.feature import TheService
from crawler.service.rendering import go_to, own_origin, render
from crawler.service.rest import Body, Offset, Paged, Paging, api_router, one_page, page_router

api, pages = api_router("Contexts"), page_router()

_PAGE_SIZE = 30
_PAGES_OF_A_CONTEXT = 100


class WholeContext(ContextRow):
    pages: list[FiledPage] = Field(description=f"The first {_PAGES_OF_A_CONTEXT}.")


class ContextText(Body):
    title: str = ""
    text: str


class ContextMatch(BaseModel):
    context: ContextRow | None = Field(description="Null if none passes both tests.")


class ReaderName(Body):
    name: str


class ReaderInvitation(BaseModel):
    url: str = Field(description="Where the reader chooses a password. It works once.")
    existing: bool = Field(description="If true, it opens an account that was there already.")


@api.get("/contexts")
def list_contexts(service: TheService, paging: Paging) -> Paged[ContextRow]:
    """The shared linkbase's contexts, the largest first."""
    return paging.read(partial(contexts.list_contexts, service.catalog))


@api.get("/contexts/{context_id}")
def get_context(service: TheService, context_id: int) -> WholeContext:
    """One context, with its pages."""
    context, filed = contexts.get_context(service.catalog, context_id, _PAGES_OF_A_CONTEXT)
    return WholeContext.of(context, pages=filed)


@api.post("/context-matches")
def match_context(service: TheService, body: ContextText) -> ContextMatch:
    """The context of a text. Nothing is stored."""
    context = contexts.context_of_text(service.catalog, body.title, body.text)
    return ContextMatch(context=ContextRow.of(context) if context else None)


@api.get("/links")
def list_links(
    service: TheService,
    paging: Paging,
    q: Annotated[str, Query(description="Keywords that a link must have.")] = "",
    context: Annotated[int | None, Query(description="Only in this context.")] = None,
    phrase: Annotated[str, Query(description="Only those that stand on this phrase.")] = "",
) -> Paged[FiledLink]:
    """The shared linkbase's links, the best first."""
    return paging.read(partial(contexts.search_links, service.catalog, q, context, phrase))


@api.get("/readers")
def list_readers(service: TheService, paging: Paging) -> Paged[ReaderRow]:
    """The readers' accounts. Nothing of their profiles is shown."""
    return paging.cut(list(map(accounts.reader_row, accounts.list_readers(service.catalog))))


@api.post("/readers", status_code=201)
def invite_reader(request: Request, service: TheService, body: ReaderName) -> ReaderInvitation:
    """Invite a new reader, or one who has forgotten their password."""
    existing = accounts.existing_reader(service.catalog, body.name) is not None
    path = accounts.invite_reader(service.catalog, body.name)
    return ReaderInvitation(url=own_origin(request) + path, existing=existing)


@api.delete("/readers/{name}", status_code=204)
def remove_reader(service: TheService, name: str) -> None:
    """Delete a reader and their whole profile."""
    accounts.remove_reader(service.catalog, name)


@pages.get("/contexts")
def contexts_page(
    request: Request,
    service: TheService,
    q: str = "",
    context: int | None = None,
    offset: Offset = 0,
) -> Response:
    catalog = service.catalog
    if context is None and not q.strip():
        found = one_page(partial(contexts.list_contexts, catalog), _PAGE_SIZE, offset)
        return render(request, "contexts.html", words=q, **found)
    links = one_page(partial(contexts.search_links, catalog, q, context, ""), _PAGE_SIZE, offset)
    chosen, filed = contexts.get_context(catalog, context, _PAGE_SIZE) if context else (None, [])
    return render(request, "context_links.html", words=q, context=chosen, pages=filed, **links)


@pages.get("/contexts/readers")
def readers_page(request: Request, service: TheService) -> Response:
    return _readers(request, service)


@pages.post("/contexts/readers")
def invite(
    request: Request,
    service: TheService,
    name: Annotated[str, Form()] = "",
    sure: Annotated[bool, Form()] = False,
) -> Response:
    if not sure and (taken := accounts.existing_reader(service.catalog, name)):
        return _readers(request, service, taken=taken)
    try:
        invitation = invite_reader(request, service, ReaderName(name=name))
        return _readers(request, service, invitation=invitation.url)
    except InputError as error:
        return _readers(request, service, error)


@pages.post("/contexts/readers/remove")
def remove(service: TheService, name: Annotated[str, Form()] = "") -> Response:
    with suppress(NotFoundError):
        accounts.remove_reader(service.catalog, name)
    return go_to("/contexts/readers")


def _readers(
    request: Request, service: TheService, error: InputError | None = None, **outcome: object
) -> Response:
    readers, days = accounts.list_readers(service.catalog), accounts.INVITATION.days
    shown = {"readers": readers, "days": days, "invitation": "", "taken": None} | outcome
    return render(request, "readers.html", error, 200, **shown)
