"""`images inspect`, `images search` and `images export`."""

from contextlib import ExitStack
from typing import Annotated, Any

import typer

from crawler.cli.listing import add_listing_commands
from crawler.cli.options import FETCHING, BaseUrl, Json, PageSources, with_settings
from crawler.cli.output import for_each, say, show, show_json
from crawler.settings import Settings
from crawler.text import plural

images = typer.Typer(name="images", help="Index images by the text around them.")
GROUPS = (images,)

_HOW_TO_FILL = (
    "`formscout images inspect URL --store` and `formscout crawl TOPIC --images` add some."
)


@images.command("inspect")
@with_settings("db", *FETCHING, "browser", "max_body_bytes", "max_nesting", "max_links")
def inspect_images(
    settings: Settings,
    sources: PageSources,
    url: BaseUrl = None,
    store: Annotated[bool, typer.Option("--store", help="Keep them in the catalog.")] = False,
    as_json: Json = False,
) -> None:
    """Show the content images of some pages, with each one's context and keywords."""
    from crawler.addons.images.extract.model import image_row
    from crawler.addons.images.extract.reader import read_images
    from crawler.addons.images.loading import MeasuringLoader
    from crawler.operations.page_loader import address_of

    def show_source(source: str) -> None:
        page = loader.load(source)
        found = read_images(page)
        if as_json:
            show_json({"source": source} | image_row(each) for each in found)
        else:
            show(f"{source}: {plural(len(found), 'content image')}\n")
            for image in found:
                _show_image(image_row(image))
        if settings.browser and address_of(source) is None:
            say(f"{source} was not drawn: reading a file fetches nothing.", "yellow")
        if store:
            say(f"Stored {len(keep_images(catalog, page, found)):,} from {page.url}.")

    with ExitStack() as stack:
        loader = stack.enter_context(MeasuringLoader(settings, url))
        if store:
            from crawler.addons.images.store import keep_images
            from crawler.catalog.store import open_catalog

            catalog = stack.enter_context(open_catalog(settings.db, create=True))
        for_each(sources, show_source)


def _show_image(row: dict[str, Any]) -> None:
    show(row["url"], "bold")
    lines = {
        "Keywords": ", ".join(row["keywords"]),
        "Caption": row["caption"],
        "Alt": row["alt"],
        "Link": row["link_text"],
        "Nearby": row["nearby"],
        "Size": f"{row['width']} x {row['height']}" if row["width"] and row["height"] else "",
        "Page": row.get("page_url"),
    }
    for label, text in lines.items():
        if text:
            show(f"  {label:<9} {text}")
    show()


add_listing_commands(
    images,
    f"{__package__}.store:IMAGES",
    _show_image,
    words_help="Words that an image's context must have.",
    newest="latest finds",
    no_match=f"No image matches. {_HOW_TO_FILL}",
)
