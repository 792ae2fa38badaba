"""Failures as replies: a page for a browser, and `{"detail": sentence}` for a program."""

import json
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from crawler.errors import FormscoutError
from crawler.service.rendering import render, status_of


def wants_page(request: Request) -> bool:
    for_programs = request.scope["path"].startswith(("/api/", "/openapi.json", "/metrics"))
    return "text/html" in request.headers.get("accept", "") and not for_programs


def failure(
    request: Request, status: int, message: str, headers: Mapping[str, str] | None = None
) -> Response:
    response: Response
    if wants_page(request):
        heading = HTTPStatus(status).phrase.capitalize()
        response = render(request, "failure.html", status=status, heading=heading, message=message)
    else:
        response = Response(json.dumps({"detail": message}), status, media_type="application/json")
    response.headers.update(headers or {})
    return response


def explain_failures(app: FastAPI) -> None:
    @app.exception_handler(FormscoutError)
    def ours(request: Request, error: FormscoutError) -> Response:
        return failure(request, status_of(error), str(error))

    @app.exception_handler(HTTPException)
    def routing(request: Request, error: HTTPException) -> Response:
        message = "Nothing is at this address." if error.detail == "Not Found" else error.detail
        return failure(request, error.status_code, message, error.headers)

    @app.exception_handler(RequestValidationError)
    def invalid(request: Request, error: RequestValidationError) -> Response:
        if isinstance(error.body, bytes) or error.errors()[0]["type"] == "json_invalid":
            message = "The body must be valid JSON, sent with `Content-Type: application/json`."
            return failure(request, 422, message)
        problems = (
            f"{'.'.join(map(str, problem['loc'][1:] or problem['loc']))}: {problem['msg']}."
            for problem in error.errors()[:5]
        )
        return failure(request, 422, " ".join(problems))

    @app.exception_handler(Exception)
    def unforeseen(request: Request, _: Exception) -> Response:
        message = "Something went wrong. The service's log has the details."
        return Response(json.dumps({"detail": message}), 500, media_type="application/json")
