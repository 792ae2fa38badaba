"""The operator's sign-in and sign-out."""

import re
from typing import Annotated

from fastapi import Form, Request, Response

from crawler.service import access
from crawler.service.feature import Feature, TheService
from crawler.service.rendering import go_to, render
from crawler.service.rest import page_router

open_pages = page_router()
pages = page_router()

_OWN_PATH = re.compile(r"/(?!/)[!-\[\]-~]*")  # browsers read a backslash as a slash


@open_pages.get("/sign-in")
def sign_in_page(request: Request, service: TheService, next: str = "/") -> Response:
    if access.is_operator(request, service.settings):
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
    if not access.is_token(token, service.settings):
        problem = "That is not the token."
        return render(request, "sign_in.html", status=403, next=next, problem=problem)
    access.sign_in(request, response, service.settings)
    return response


@pages.post("/sign-out")
def sign_out() -> Response:
    response = go_to("/sign-in")
    response.delete_cookie(access.COOKIE)
    return response


def _own_path(path: str) -> str:
    return path if _OWN_PATH.fullmatch(path) else "/"


FEATURE = Feature(routers=(pages,), open_routers=(open_pages,), open_files=("base.css", "icon.svg"))
