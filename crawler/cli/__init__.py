"""The command line. It parses, calls `operations`, and prints."""

import pkgutil
import sys
from importlib import import_module
from typing import Annotated

import typer

from crawler.cli import commands
from crawler.cli.output import say
from crawler.errors import FormscoutError, InputError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for _module in pkgutil.iter_modules(commands.__path__):
    app.add_typer(import_module(f"{commands.__name__}.{_module.name}").app)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"formscout {version('formscout')}")
        raise typer.Exit


@app.callback()
def _formscout(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    """Find a topic's search forms, catalog them and call them. Try `formscout demo`."""


def main() -> None:
    try:
        app(prog_name="formscout")
    except FormscoutError as error:
        say(f"Error: {error}", style="red")
        sys.exit(2 if isinstance(error, InputError) else 1)
