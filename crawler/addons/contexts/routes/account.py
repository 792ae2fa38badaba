"""A reader's sign-in, private mode, settings, export and erasure."""

from typing import Annotated

from fastapi import Form, Request, Response

from crawler.addons.contexts.reader import accounts, profile
from crawler.addons.contexts.reader.passwords import SHORTEST_PASSWORD
from crawler.addons.contexts.routes import common
from crawler.errors import InputError
from crawler.service.feature import TheService
from crawler.service.rendering import go_to
from crawler.service.rest import page_router

pages = page_router()

Typed = Annotated[str, Form()]
Ticked = Annotated[bool, Form()]


@pages.get("/read/sign-in")
def reader_sign_in_page(request: Request, next: str = "") -> Response:
    return common.show(request, None, "sign_in", next=next, name="")


@pages.post("/read/sign-in", dependencies=common.HASHES_A_PASSWORD)
def reader_sign_in(
    request: Request, service: TheService, name: Typed = "", password: Typed = "", next: Typed = ""
) -> Response:
    try:
        token = accounts.sign_in(service.catalog, name, password)
    except InputError as error:
        return common.show(request, None, "sign_in", error, next=next, name=name)
    return common.with_session(request, common.go_back(next), token)


@pages.post("/read/sign-out")
def reader_sign_out(request: Request, service: TheService) -> Response:
    accounts.sign_out(service.catalog, request.cookies.get(common.COOKIE, ""))
    response = go_to(common.address("/sign-in"))
    response.delete_cookie(common.COOKIE, path=common.HOME)
    return response


@pages.get("/read/join")
def join_page(request: Request, service: TheService, invitation: str = "") -> Response:
    return _join_form(request, service, invitation)


@pages.post("/read/join", dependencies=common.HASHES_A_PASSWORD)
def join(
    request: Request, service: TheService, invitation: Typed = "", password: Typed = ""
) -> Response:
    try:
        token = accounts.accept_invitation(service.catalog, invitation, password)
    except InputError as error:
        return _join_form(request, service, invitation, error)
    return common.with_session(request, go_to(common.HOME), token)


@pages.post("/read/mode")
def set_mode(
    service: TheService, reader: common.TheReader, private: Ticked, back: Typed = ""
) -> Response:
    profile.set_private(service.catalog, reader, private)
    # Going back to a page that was read in private would be a public visit to it.
    return common.go_back(common.in_private(back) if private else "")


@pages.get("/read/profile")
def profile_page(request: Request, reader: common.TheReader, done: str = "") -> Response:
    return common.show(request, reader, "profile", done=done, shortest=SHORTEST_PASSWORD)


@pages.post("/read/profile")
def set_profile(
    service: TheService, reader: common.TheReader, repeat_visits: Annotated[int, Form()]
) -> Response:
    profile.set_repeat_visits(service.catalog, reader, repeat_visits)
    return go_to(common.address("/profile", done="saved"))


@pages.post("/read/profile/password", dependencies=common.HASHES_A_PASSWORD)
def change_password(
    request: Request,
    service: TheService,
    reader: common.TheReader,
    old: Typed = "",
    new: Typed = "",
) -> Response:
    try:
        token = accounts.change_password(service.catalog, reader, old, new)
    except InputError as error:
        return common.show(request, reader, "profile", error, done="", shortest=SHORTEST_PASSWORD)
    return common.with_session(request, go_to(common.address("/profile", done="saved")), token)


@pages.get("/read/profile.json")
def export_profile(service: TheService, reader: common.TheReader) -> Response:
    headers = {"Content-Disposition": 'attachment; filename="profile.json"'}
    exported = profile.export_profile(service.catalog, reader)
    return Response(exported, headers=headers, media_type="application/json")


@pages.post("/read/profile/erase")
def erase_profile(
    service: TheService, reader: common.TheReader, sure: Ticked = False, account: Ticked = False
) -> Response:
    if not sure:
        raise InputError("Tick the box to confirm: an erased profile cannot be brought back.")
    if account:
        accounts.remove_reader(service.catalog, reader.name)
        return go_to(common.address("/sign-in"))
    profile.erase_profile(service.catalog, reader)
    return go_to(common.address("/profile", done="erased"))


def _join_form(
    request: Request, service: TheService, invitation: str, error: InputError | None = None
) -> Response:
    name = accounts.invited_reader(service.catalog, invitation).name
    return common.show(
        request, None, "join", error, name=name, invitation=invitation, shortest=SHORTEST_PASSWORD
    )
