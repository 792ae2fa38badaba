"""Options that commands share. Flags for settings are made from the table of settings."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from crawler.settings import TABLE, Settings, flag

Command = Callable[..., None]

Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]

CrawlTopic = Annotated[str, typer.Argument(help="A built-in topic, a topic file, or `any`.")]
SeedUrls = Annotated[
    list[str] | None, typer.Option(metavar="URL", help="A site to start from. Repeatable.")
]

FETCHING = ("delay", "allow_private", "contact")  # on every command that fetches
CRAWLING = (
    *FETCHING,
    *("max_pages", "max_site_pages", "max_subdomains", "seed_sites_only", "concurrency"),
    *("allow_hosts", "deny_hosts", "skip_nofollow", "browser", "posts", "images", "contexts"),
    *("max_body_bytes", "download_timeout", "max_redirects", "max_url_length"),
    *("max_nesting", "max_links", "max_controls"),
)


def with_settings(*names: str) -> Callable[[Command], Command]:
    """Give a command a flag for each named setting, and pass it the result as `settings`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**arguments: Any) -> None:
            flags = {name: arguments.pop(name) for name in names}
            command(settings=Settings.load(**flags), **arguments)

        own = [p for p in inspect.signature(command).parameters.values() if p.name != "settings"]
        parameters = [*own, *map(_parameter, names)]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def _parameter(name: str) -> inspect.Parameter:
    default, text = TABLE[name].default, TABLE[name].metadata["description"]
    kind: Any = str if isinstance(default, tuple) else type(default)
    option = typer.Option(
        flag(name),
        help=f"{text} Separate them with commas." if isinstance(default, tuple) else text,
        show_default=str(default) if default else False,
        rich_help_panel="Settings",
    )
    annotation = Annotated[kind | None, option]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )
