"""`posts extract`, `posts rules`, `posts search` and `posts export`."""

from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated, Any

import typer

from crawler.cli.listing import Site, add_listing_commands
from crawler.cli.options import FETCHING, Json, OpenCatalog, with_settings
from crawler.cli.output import say, show, show_json, show_table
from crawler.errors import FormscoutError, InputError
from crawler.settings import Settings
from crawler.text import plural

if TYPE_CHECKING:
    from crawler.addons.posts.reading import BlogReading

posts = typer.Typer(name="posts", help="Read blogs by rules that their own feeds teach.")
GROUPS = (posts,)

_HOW_TO_FILL = "`formscout posts extract --feed URL` and `formscout crawl TOPIC --posts` add some."
_EXCERPT = 200


@posts.command("extract")
@with_settings("db", *FETCHING, "max_site_pages")
def extract_posts(
    settings: Settings,
    feed: Annotated[
        str, typer.Option(metavar="URL", help="An RSS or Atom feed, or a page that names one.")
    ],
    urls: Annotated[
        list[str] | None,
        typer.Argument(metavar="[POST_URL]...", help="With none, the blog's posts are looked for."),
    ] = None,
    generic: Annotated[
        bool, typer.Option(help="Ask the generic extractor for what no rule gives.")
    ] = True,
    store: Annotated[bool, typer.Option(help="Keep the rules and posts in the catalog.")] = True,
    only_new: Annotated[
        bool, typer.Option("--new", help="Look only for posts that the catalog lacks.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Learn a blog's rules from its feed, and read its posts with them."""
    from crawler.addons.posts.extract.model import post_row
    from crawler.addons.posts.reading import BlogReading
    from crawler.catalog.store import open_catalog
    from crawler.seeding.seed_lists import parse_seed

    source, addresses = parse_seed(feed), [parse_seed(url) for url in urls or ()]
    if only_new and (addresses or not store):
        raise InputError("--new goes with neither the URLs of posts nor --no-store.")
    with open_catalog(settings.db, create=True) if store else nullcontext() as catalog:
        reading = BlogReading(
            settings, source, catalog, generic=generic, on_failure=lambda e: say(e, "yellow")
        )
        _report_rules(reading)
        found = reading.posts_at(addresses) if addresses else reading.all_posts(only_new=only_new)
        count = 0
        for row in map(post_row, found):
            count += 1
            if as_json:
                show_json([row])
            else:
                _show_post(row)
    if not count and not only_new:
        raise FormscoutError("No post could be read.")
    say(f"Read {plural(count, 'post')}.")
    if reading.out_of_budget and not addresses:
        go_on = ", or go on with --new" if store else ""
        say(f"It stopped at {reading.pages:,} pages. Raise --max-site-pages{go_on}.")


@posts.command("rules")
@with_settings("db")
def show_rules(catalog: OpenCatalog, site: Site = "", as_json: Json = False) -> None:
    """Show each blog's stored rules, with their scores."""
    from crawler.addons.posts.store import list_blogs

    blogs = [blog.row() for blog in list_blogs(catalog, site)]
    if not blogs:
        say(f"No blog matches. {_HOW_TO_FILL}")
    if as_json:
        show_json(blogs)
        return
    for blog in blogs:
        show(blog["title"] or blog["site"], "bold")
        learned = f"learned {blog['learned_at'][:10]}" if blog["learned_at"] else "no rules yet"
        show(f"{blog['feed_url']}, {learned}, posts: {blog['posts']:,}")
        rows = (
            (
                *(rule[key] for key in ("property", "kind", "selector", "reads")),
                f"{rule['score']:.2f} on {rule['examples']}{'' if rule['used'] else ', unused'}",
            )
            for rule in blog["rules"]
        )
        show_table(("For", "Kind", "Selector", "Reads", "Score"), rows)
        show()


def _report_rules(reading: "BlogReading") -> None:
    from crawler.addons.posts.extract.induction import good_rules
    from crawler.addons.posts.extract.model import PROPERTIES

    training, blog = reading.training, reading.blog
    if training.broken:
        say(f"The stored rules no longer give the {', '.join(training.broken)}.")
    best = ((name, good_rules(blog.rules, name)) for name in PROPERTIES)
    scores = (f"{name} {f'{rules[0].score:.2f}' if rules else 'none'}" for name, rules in best)
    if blog.newly_learned:
        say(f"Rules learned from {blog.feed.url}: {', '.join(scores)}.")
    elif blog.rules:
        say(f"Stored rules for {blog.feed.url}: {', '.join(scores)}.")
    else:
        say(f"No rules were learned: {blog.feed.url} lists no page that could be read.", "yellow")


def _show_post(row: dict[str, Any]) -> None:
    text = " ".join((row["content"] or "").split())
    show(row["title"] or "(no title)", "bold")
    show(" · ".join(row[key] for key in ("date", "author", "url") if row[key]))
    show(text[:_EXCERPT] + "…" * (len(text) > _EXCERPT))
    show(", ".join(f"{name}: {source}" for name, source in row["given_by"].items()), "dim")
    show()


add_listing_commands(
    posts,
    f"{__package__}.store:POSTS",
    _show_post,
    words_help="Words that a post must have.",
    newest="newest",
    no_match=f"No post matches. {_HOW_TO_FILL}",
)
