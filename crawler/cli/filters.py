"""The options that choose forms, shared by `search` and `export`."""

from typing import Annotated, Literal

import typer

Words = Annotated[
    list[str] | None,
    typer.Argument(help="Words that a form must have. Synonyms count.", show_default=False),
]
TopicFilter = Annotated[
    str | None, typer.Option("--topic", metavar="NAME", help="Only forms of this topic.")
]
AttributeFilter = Annotated[
    list[str] | None,
    typer.Option(
        "--attribute", metavar="NAME", help="Only forms that ask for this. Repeat it for several."
    ),
]
SiteFilter = Annotated[
    str | None, typer.Option("--site", metavar="HOST", help="Only forms on this site.")
]
StatusFilter = Annotated[
    Literal["live", "gone", "not-relevant", "all"],
    typer.Option("--status", case_sensitive=False, help="Only forms of this status."),
]
QueryableFilter = Annotated[
    bool | None,
    typer.Option(
        "--queryable/--not-queryable",
        help="Only forms that can be queried, or only those that cannot.",
        show_default=False,
    ),
]
