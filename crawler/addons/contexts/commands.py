"""The `contexts` and `readers` commands."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from crawler.cli.options import Json, OpenCatalog, with_settings
from crawler.cli.output import say, show, show_json, show_table
from crawler.settings import Settings

contexts = typer.Typer(name="contexts", help="Group pages by subject, and find their links.")
readers = typer.Typer(name="readers", help="Say who may use the service's reader.")
GROUPS = (contexts, readers)

Limit = Annotated[int, typer.Option(min=1, max=10**9, help="Rows to list.")]
Name = Annotated[str, typer.Argument(help="The name that the reader signs in with.")]

_HOW_TO_FILL = "`formscout crawl TOPIC --contexts` fills the linkbase."


@contexts.command("cluster")
def cluster_file(
    path: Annotated[
        Path, typer.Argument(metavar="DOCS.jsonl", help="Rows of `id`, `title` and `text`.")
    ],
    method: Annotated[
        Literal["improved", "paper"], typer.Option(help="Ours, or the paper's as it was published.")
    ] = "improved",
    as_json: Json = False,
) -> None:
    """Group a file's documents into contexts. Doubtful ones stay ungrouped."""
    from crawler.addons.contexts.analysis.clustering import cluster
    from crawler.addons.contexts.documents import read_documents

    documents = read_documents(path)
    clusters = cluster([(each.title, each.text) for each in documents], method)
    numbers = {member: n for n, found in enumerate(clusters, 1) for member in found.members}
    if as_json:
        show_json({"id": each.id, "context": numbers.get(n)} for n, each in enumerate(documents))
    elif clusters:
        rows = (
            (n, ", ".join(c.keywords[:5]), " ".join(str(documents[m].id) for m in c.members))
            for n, c in enumerate(clusters, 1)
        )
        show_table(("Context", "About", "Documents"), rows)
    say(f"Contexts: {len(clusters):,}. Documents grouped: {len(numbers):,} of {len(documents):,}.")


@contexts.command("list")
@with_settings("db")
def list_stored(catalog: OpenCatalog, limit: Limit = 50, as_json: Json = False) -> None:
    """List the shared linkbase's contexts, the largest first."""
    from crawler.addons.contexts.operations import context_row, list_contexts

    found = list_contexts(catalog, limit)
    if as_json:
        show_json(map(context_row, found))
    elif found:
        rows = ((each.id, each.size, ", ".join(each.keywords[:6])) for each in found)
        show_table(("Context", "Pages", "About"), rows)
    else:
        say(f"There are no contexts. {_HOW_TO_FILL}")


@contexts.command("links")
@with_settings("db")
def list_links(
    catalog: OpenCatalog,
    words: Annotated[
        list[str] | None, typer.Argument(help="Keywords that a link must have.")
    ] = None,
    context: Annotated[int | None, typer.Option(help="Only in this context.")] = None,
    phrase: Annotated[str, typer.Option(help="Only those that stand on this phrase.")] = "",
    limit: Limit = 50,
    as_json: Json = False,
) -> None:
    """Find links in the shared linkbase, by context or keywords."""
    from crawler.addons.contexts.operations import search_links

    found = search_links(catalog, " ".join(words or ()), context, phrase, limit)
    if as_json:
        show_json(link.row() for link in found)
    elif found:
        rows = ((f.context, f.phrase, "strong" if f.strong else "weak", f.url) for f in found)
        show_table(("Context", "Phrase", "Strength", "Leads to"), rows)
    else:
        say(f"No link matches. {_HOW_TO_FILL}")


@readers.command("add")
@with_settings("db")
def add(settings: Settings, name: Name) -> None:
    """Make a reader. The password is asked for, or read from standard input."""
    from crawler.addons.contexts.reader.accounts import add_reader
    from crawler.catalog.store import open_catalog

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
    from crawler.addons.contexts.reader.accounts import INVITATION, existing_reader, invite_reader
    from crawler.catalog.store import open_catalog

    with open_catalog(settings.db, create=True) as catalog:
        if taken := existing_reader(catalog, name):
            say(f"There is a reader named {taken.name} already. The link opens that account.")
            if sys.stdin.isatty():
                typer.confirm("Make it?", abort=True, err=True)
        show(settings.public_url.rstrip("/") + invite_reader(catalog, name))
    where = "" if settings.public_url else " Put the service's address before it."
    say(f"The link works once, within {INVITATION.days} days.{where}")


@readers.command("list")
@with_settings("db")
def list_all(catalog: OpenCatalog, as_json: Json = False) -> None:
    """List the readers."""
    from crawler.addons.contexts.reader.accounts import list_readers, reader_row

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
def remove(catalog: OpenCatalog, name: Name) -> None:
    """Delete a reader and their whole profile."""
    from crawler.addons.contexts.reader.accounts import remove_reader

    remove_reader(catalog, name)
    say(f"{name} and their profile are gone.")
