"""`topics list`, `topics show` and `topics new`."""

from dataclasses import asdict
from typing import Annotated

import typer

from crawler.cli.options import Json
from crawler.cli.output import show_json, show_table

app = typer.Typer()
topics = typer.Typer(no_args_is_help=True, help="List, show and make topics.")
app.add_typer(topics, name="topics", rich_help_panel="Crawl")


@topics.command("list")
def list_topics(as_json: Json = False) -> None:
    """List the built-in topics."""
    from crawler.attributes.topics import builtin_topics

    if as_json:
        show_json(map(asdict, builtin_topics()))
        return
    show_table(
        ("Topic", "Covers", "Attributes", "Seeds"),
        ((t.name, t.description, len(t.attributes), len(t.seeds)) for t in builtin_topics()),
    )


@topics.command("show")
def show_topic(
    topic: Annotated[str, typer.Argument(help="A built-in topic's name, or a topic file.")],
    toml: Annotated[bool, typer.Option("--toml", help="Print a topic file, to edit.")] = False,
    as_json: Json = False,
) -> None:
    """Show a topic's words, attributes and seed sites."""
    from crawler.attributes.topics import load_topic, topic_to_text
    from crawler.cli.topic_view import describe_topic

    loaded = load_topic(topic)
    if as_json:
        show_json([asdict(loaded)])
    elif toml:
        print(topic_to_text(loaded), end="")
    else:
        describe_topic(loaded)
