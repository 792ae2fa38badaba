"""The operator's sign-in and sign-out."""

import re
from typing import Annotated

from fastapi import Form, Request, Response

from crawler.service import access
from crawler.service.feature import Feature, TheService
from crawler.service.rendering import go_to, render
from crawler.service.rest import page_router

open_pages = page_router()

_OWN_PATH = re.compile(r"/(?!/)[!-\[\]-~]*")  # browsers read a backslash as a slash


@open_pages.get("/sign-in")
def sign_in_page(request: Request, next: str = "/") -> Response:
    if access.is_operator(request):
        return go_to(_own_path(next))
    return render(request, "sign_in.html", next=next)


@open_pages.post("/sign-in")
def sign_in(
    request: Request,
    service: TheService,
    token: Annotated[str, Form()] = "",
    next: Annotated[str, Form()] = "/",
) -> Response:
    response = go_to(_own_path(next))
    if not service.settings.token:
        return response
    if not access.is_token(request, token):
        if (refusal := access.refusal_of(request)).status_code == 429:
            raise refusal
        problem = "That is not the token."
        return render(request, "sign_in.html", status=403, next=next, problem=problem)
    access.sign_in(request, response)
    return response


@open_pages.post("/sign-out")  # open, so that a second press is no error
def sign_out(request: Request) -> Response:
    response = go_to("/sign-in")
    access.sign_out(request, response)
    return response


def _own_path(path: str) -> str:
    return path if _OWN_PATH.fullmatch(path) else "/"


FEATURE = Feature(open_routers=(open_pages,), open_files=("base.css", "icon.svg", "once.js"))
