"""The base of the JSON rows that the command line, the API, MCP and the webhook share.

A row's class gives its keys, their order and its OpenAPI schema. Users' scripts read these keys:
never rename one.
"""

from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, PlainSerializer, WithJsonSchema


def timestamp(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds")


Time = Annotated[
    datetime, PlainSerializer(timestamp), WithJsonSchema({"type": "string", "format": "date-time"})
]


class Row(BaseModel):
    # Built on first use, so that a command pays only for the rows that it prints.
    model_config = ConfigDict(frozen=True, from_attributes=True, defer_build=True)

    @classmethod
    def of(cls, source: object, /, **others: object) -> Self:
        """From a dataclass's members of the same names, with `others` added or in their place."""
        return cls.model_validate(vars(source) | others)

    def row(self) -> dict[str, Any]:
        return self.model_dump()
