"""The routes of a `Listing`: search, export and one row in the API, and its page."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from crawler.catalog.listing import JsonRow, Listing
from crawler.errors import FormscoutError
from crawler.exports.tabular import ROW_FORMATS, render_rows, row_format
from crawler.service.downloads import Download, download_responses
from crawler.service.feature import TheService, service_of
from crawler.service.rendering import render
from crawler.service.rest import Offset, Paged, Paging, one_page

Site = Annotated[str, Query(description="Only on this site.")]


@dataclass(frozen=True)
class ListingRoutes:
    """The page is /NOUNs, from the template NOUNs.html, which extends listing.html."""

    listing: Listing
    row_model: type[BaseModel]
    page_size: int
    words_help: str
    search_help: str
    row_help: str

    def add_to(self, api: APIRouter, pages: APIRouter) -> None:
        listing, noun = self.listing, self.listing.noun
        words = Query(description=self.words_help)

        @api.get(
            f"/{noun}s",
            name=f"list_{noun}s",
            description=self.search_help,
            response_model=Paged[self.row_model],  # type: ignore[name-defined]
        )
        def search(
            service: TheService, paging: Paging, q: Annotated[str, words] = "", site: Site = ""
        ) -> Paged[JsonRow]:
            return paging.read(partial(listing.search, service.catalog, q, site))

        @api.get(
            f"/{noun}s/export",
            name=f"export_{noun}s",
            responses=download_responses(ROW_FORMATS),
        )
        def export(
            service: TheService,
            q: Annotated[str, words] = "",
            site: Site = "",
            format: Annotated[str, Query(json_schema_extra={"enum": list(ROW_FORMATS)})] = "jsonl",
        ) -> StreamingResponse:
            """Every match of a search, streamed."""
            chosen, rows = row_format(format), listing.matches(service.catalog, q, site)
            return Download(f"{noun}s", chosen, render_rows(chosen, listing.csv_columns, rows))

        @api.get(
            f"/{noun}s/{{{noun}_id}}",
            name=f"get_{noun}",
            description=self.row_help,
            response_model=self.row_model,
        )
        def get(service: TheService, row_id: Annotated[int, Path(alias=f"{noun}_id")]) -> JsonRow:
            return listing.get(service.catalog, row_id)

        pages.get(f"/{noun}s", name=f"{noun}s_page")(self.page)

    def page(self, request: Request, q: str = "", site: str = "", offset: Offset = 0) -> Response:
        return self.render_page(request, None, self.page_context(request, q, site, offset))

    def page_context(
        self, request: Request, q: str = "", site: str = "", offset: int = 0
    ) -> dict[str, Any]:
        find = partial(self.listing.search, service_of(request).catalog, q, site)
        shown = {"q": q, "site": site, "noun": self.listing.noun, "formats": ROW_FORMATS}
        return shown | one_page(find, self.page_size, offset)

    def render_page(
        self, request: Request, error: FormscoutError | None, context: dict[str, Any]
    ) -> Response:
        return render(request, f"{self.listing.noun}s.html", error, **context)
