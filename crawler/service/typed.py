"""What was typed into a page's form, read as the body that the API takes for the same job."""

import re
from collections.abc import Mapping
from typing import Annotated, TypeVar, get_origin

from fastapi import Depends, Request
from pydantic import ValidationError

from crawler.errors import InputError
from crawler.service.rest import Body

Kind = TypeVar("Kind", bound=Body)


async def _typed(request: Request) -> dict[str, str]:
    async with request.form(max_files=0) as form:
        return {name: str(value) for name, value in form.items()}


Typed = Annotated[Mapping[str, str], Depends(_typed)]


def read_typed(kind: type[Kind], typed: Mapping[str, str], **given: object) -> Kind:
    """An empty box is left to its default. A list is typed with spaces or lines between."""
    values: dict[str, object] = {}
    for name, field in kind.model_fields.items():
        if text := typed.get(name, "").strip():
            is_list = get_origin(field.annotation) is list
            values[name] = re.split(r"[,;]?\s+", text.rstrip(",;")) if is_list else text
    try:
        return kind.model_validate(values | given, strict=False)
    except ValidationError as error:
        problem = error.errors()[0]
        label = str(problem["loc"][0]).replace("_", " ").capitalize()
        raise InputError(f"{label}: {problem['msg']}.") from None
