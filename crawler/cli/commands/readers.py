"""`readers add`, `invite`, `list` and `remove`."""

import sys
from typing import Annotated

import typer

from crawler.cli.options import Json, with_settings
from crawler.cli.output import say, show, show_json, show_table
from crawler.settings import Settings

app = typer.Typer()
readers = typer.Typer(no_args_is_help=True, help="Say who may use the service's reader.")
app.add_typer(readers, name="readers", rich_help_panel="Read")

Name = Annotated[str, typer.Argument(help="The name that the reader signs in with.")]


@readers.command("add")
@with_settings("db")
def add(settings: Settings, name: Name) -> None:
    """Make a reader. The password is asked for, or read from standard input."""
    from crawler.catalog.store import open_catalog
    from crawler.operations.readers.accounts import add_reader

    if sys.stdin.isatty():
        password = typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        password = sys.stdin.readline().rstrip("\r\n")
    with open_catalog(settings.db, create=True) as catalog:
        say(f"{add_reader(catalog, name, password).name} can now sign in at the service's /read.")


@readers.command("invite")
@with_settings("db", "public_url")
def invite(settings: Settings, name: Name) -> None:
    """Print a link at which a new reader, or one who forgot theirs, chooses a password."""
    from crawler.catalog.store import open_catalog
    from crawler.operations.readers.accounts import INVITATION, invite_reader

    with open_catalog(settings.db, create=True) as catalog:
        show(settings.public_url.rstrip("/") + invite_reader(catalog, name))
    where = "" if settings.public_url else " Put the service's address before it."
    say(f"The link works once, within {INVITATION.days} days.{where}")


@readers.command("list")
@with_settings("db")
def list_all(settings: Settings, as_json: Json = False) -> None:
    """List the readers."""
    from crawler.catalog.store import open_catalog
    from crawler.operations.readers.accounts import list_readers, reader_row

    with open_catalog(settings.db) as catalog:
        found = list_readers(catalog)
    if as_json:
        show_json(map(reader_row, found))
    elif found:
        rows = (
            (r.name, "joined" if r.has_password else "invited", r.created_at.date()) for r in found
        )
        show_table(("Reader", "State", "Since"), rows)
    else:
        say("There are no readers. Invite one with `formscout readers invite NAME`.")


@readers.command("remove")
@with_settings("db")
def remove(settings: Settings, name: Name) -> None:
    """Delete a reader and their whole profile."""
    from crawler.catalog.store import open_catalog
    from crawler.operations.readers.accounts import remove_reader

    with open_catalog(settings.db) as catalog:
        remove_reader(catalog, name)
    say(f"{name} and their profile are gone.")
