"""`contexts cluster`, `contexts list` and `contexts links`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from crawler.cli.options import Json, with_settings
from crawler.cli.output import say, show_json, show_table
from crawler.settings import Settings

app = typer.Typer()
contexts = typer.Typer(no_args_is_help=True, help="Group pages by subject, and find their links.")
app.add_typer(contexts, name="contexts", rich_help_panel="Read")

Limit = Annotated[int, typer.Option(min=1, max=10**9, help="Rows to list.")]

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
    from crawler.contexts.clustering import cluster
    from crawler.operations.documents import read_documents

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
def list_stored(settings: Settings, limit: Limit = 50, as_json: Json = False) -> None:
    """List the shared linkbase's contexts, the largest first."""
    from crawler.catalog.store import open_catalog
    from crawler.operations.contexts import context_row, list_contexts

    with open_catalog(settings.db) as catalog:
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
    settings: Settings,
    words: Annotated[
        list[str] | None, typer.Argument(help="Keywords that a link must have.")
    ] = None,
    context: Annotated[int | None, typer.Option(help="Only in this context.")] = None,
    phrase: Annotated[str, typer.Option(help="Only those that stand on this phrase.")] = "",
    limit: Limit = 50,
    as_json: Json = False,
) -> None:
    """Find links in the shared linkbase, by context or keywords."""
    from crawler.catalog.store import open_catalog
    from crawler.operations.contexts import link_row, search_links

    with open_catalog(settings.db) as catalog:
        found = search_links(catalog, " ".join(words or ()), context, phrase, limit)
    if as_json:
        show_json(map(link_row, found))
    elif found:
        rows = ((f.context, f.phrase, "strong" if f.strong else "weak", f.url) for f in found)
        show_table(("Context", "Phrase", "Strength", "Leads to"), rows)
    else:
        say(f"No link matches. {_HOW_TO_FILL}")
