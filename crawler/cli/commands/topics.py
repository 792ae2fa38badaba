"""`topics list`, `topics show` and `topics new`."""

import sys
from dataclasses import asdict
from pathlib import Path
from shlex import quote
from typing import Annotated

import typer

from crawler.cli.options import FETCHING, Json, with_settings
from crawler.cli.output import say, show_json, show_table
from crawler.settings import Settings

app = typer.Typer()
topics = typer.Typer(no_args_is_help=True, help="List, show and make topics.")
app.add_typer(topics, name="topics", rich_help_panel="Crawl")


@topics.command("list")
@with_settings("db")
def list_topics(settings: Settings, as_json: Json = False) -> None:
    """List the built-in topics, and any that are kept in the catalog."""
    from crawler.attributes.topics import builtin_topics
    from crawler.catalog.failures import NoCatalogError
    from crawler.catalog.store import open_catalog
    from crawler.operations.saved_topics import all_topics

    try:
        with open_catalog(settings.db) as catalog:
            known = all_topics(catalog)
    except NoCatalogError:
        known = list(builtin_topics())
    if as_json:
        show_json(map(asdict, known))
        return
    show_table(
        ("Topic", "Covers", "Attributes", "Seeds"),
        ((t.name, t.description, len(t.attributes), len(t.seeds)) for t in known),
    )


@topics.command("show")
@with_settings("db")
def show_topic(
    settings: Settings,
    topic: Annotated[str, typer.Argument(help="A topic's name, or a topic file.")],
    toml: Annotated[bool, typer.Option("--toml", help="Print a topic file, to edit.")] = False,
    as_json: Json = False,
) -> None:
    """Show a topic's words, attributes and seed sites."""
    from crawler.attributes.topics import topic_to_text
    from crawler.catalog.topics import read_topic
    from crawler.cli.topic_view import describe_topic

    loaded = read_topic(topic, settings.db)
    if as_json:
        show_json([asdict(loaded)])
    elif toml:
        sys.stdout.buffer.write(topic_to_text(loaded).encode())  # TOML is UTF-8 in any locale
    else:
        describe_topic(loaded)


@topics.command("new")
@with_settings(*FETCHING, "browser")
def new_topic(
    settings: Settings,
    name: Annotated[str, typer.Argument(help="The topic's name, such as wines.")],
    more: Annotated[
        list[str] | None,
        typer.Argument(metavar="[WORD|URL...]", help="Words and example sites, in any order."),
    ] = None,
    words: Annotated[
        list[str] | None,
        typer.Option("--words", metavar="TEXT", help="Words and phrases, with commas between."),
    ] = None,
    examples: Annotated[
        list[str] | None,
        typer.Option(
            "--example", metavar="URL|FILE", help="A site of the topic, or a saved page. Repeat it."
        ),
    ] = None,
    description: Annotated[str, typer.Option(help="One line on what the topic covers.")] = "",
    output: Annotated[
        Path | None, typer.Option(metavar="PATH", help="The file to write. By default NAME.toml.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Write an editable topic file from a few words, a few example sites, or both."""
    from crawler.attributes.topics import topic_name
    from crawler.cli.topic_view import describe_topic
    from crawler.operations.page_loader import address_of
    from crawler.operations.topics import check_writable, make_topic, write_topic

    path = output or Path(f"{topic_name(name)}.toml")
    check_writable(path, overwrite=force)
    sites = [each for each in more or () if address_of(each) or each.endswith((".html", ".htm"))]
    draft = make_topic(
        name,
        [*(each for each in more or () if each not in sites), *(words or ())],
        [*sites, *(examples or ())],
        settings,
        description=description,
        allow_files=True,
        progress=lambda text: say(text, "dim"),
    )
    write_topic(draft.topic, path)
    describe_topic(draft.topic)
    for note in draft.notes:
        say(note, "yellow")
    seeds = "" if draft.topic.seeds else " --seed URL"
    say(f"\nWrote {path}. Look it over, then: formscout crawl {quote(str(path))}{seeds}")
