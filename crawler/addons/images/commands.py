"""`images inspect`, `images search` and `images export`."""

from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated

import typer

from crawler.cli.exporting import Output, RowFormat, export_rows
from crawler.cli.options import FETCHING, Json, with_settings
from crawler.cli.output import say, show, show_json
from crawler.errors import InputError
from crawler.net.messages import FetchError
from crawler.settings import Settings

if TYPE_CHECKING:
    from crawler.addons.images.extract.model import Image

images = typer.Typer(name="images", help="Index images by the text around them.")
GROUPS = (images,)

Words = Annotated[
    list[str] | None,
    typer.Argument(help="Words that an image's context must have.", show_default=False),
]
Site = Annotated[str, typer.Option("--site", metavar="HOST", help="Only on this site.")]

_HOW_TO_FILL = (
    "`formscout images inspect URL --store` and `formscout crawl TOPIC --images` add some."
)


@images.command("inspect")
@with_settings("db", *FETCHING, "browser", "max_body_bytes", "max_nesting", "max_links")
def inspect_images(
    settings: Settings,
    sources: Annotated[
        list[str],
        typer.Argument(metavar="FILE|URL...", help="Pages to read. `-` is standard input."),
    ],
    url: Annotated[
        str | None, typer.Option(metavar="BASE", help="The address that the files came from.")
    ] = None,
    store: Annotated[bool, typer.Option("--store", help="Keep them in the catalog.")] = False,
    as_json: Json = False,
) -> None:
    """Show the content images of some pages, with each one's context and keywords."""
    from crawler.addons.images.extract.reader import read_images
    from crawler.addons.images.loading import DrawnSources, image_row
    from crawler.operations.page_loader import address_of

    code = 0
    with ExitStack() as stack:
        loader = stack.enter_context(DrawnSources(settings, url))
        if store:
            from crawler.addons.images.operations import keep_images
            from crawler.catalog.store import open_catalog

            catalog = stack.enter_context(open_catalog(settings.db, create=True))
        for source in sources:
            try:
                page = loader.load(source)
                found = read_images(page)
                if as_json:
                    show_json({"source": source} | image_row(each) for each in found)
                else:
                    show(f"{source}: {len(found):,} content image{'s' * (len(found) != 1)}\n")
                    for image in found:
                        _show_image(image)
                if settings.browser and address_of(source) is None:
                    say(f"{source} was not drawn: reading a file fetches nothing.", "yellow")
                if store:
                    say(f"Stored {len(keep_images(catalog, page, found)):,} from {page.url}.")
            except (InputError, FetchError) as error:
                code = max(code, 2 if isinstance(error, InputError) else 1)
                say(f"Error: {error}", "red")
    raise typer.Exit(code)


@images.command("search")
@with_settings("db")
def search(
    settings: Settings,
    words: Words = None,
    site: Site = "",
    limit: Annotated[int, typer.Option(min=1, max=1000, help="Images to list.")] = 20,
    as_json: Json = False,
) -> None:
    """Search the stored images. With no words, list the latest finds."""
    from crawler.addons.images.operations import search_images, stored_image_row
    from crawler.catalog.store import open_catalog

    with open_catalog(settings.db) as catalog:
        found = search_images(catalog, " ".join(words or ()), site, limit)
    if not found:
        say(f"No image matches. {_HOW_TO_FILL}")
    if as_json:
        show_json(map(stored_image_row, found))
        return
    for each in found:
        _show_image(each.image, each.page_url)


@images.command("export")
@with_settings("db")
def export(
    settings: Settings,
    words: Words = None,
    site: Site = "",
    format_name: RowFormat = None,
    output: Output = None,
) -> None:
    """Write the stored images for other tools. It takes the filters of `images search`."""
    from crawler.addons.images.operations import export_images

    wanted = " ".join(words or ())
    export_rows(
        settings.db, format_name, output, lambda db, chosen: export_images(db, chosen, wanted, site)
    )


def _show_image(image: "Image", page_url: str = "") -> None:
    context = image.context
    show(image.url, "bold")
    lines = {
        "Keywords": ", ".join(image.keywords),
        "Caption": context.caption,
        "Alt": context.alt,
        "Link": context.link_text,
        "Nearby": context.nearby,
        "Size": f"{image.width} x {image.height}" if image.width and image.height else "",
        "Page": page_url,
    }
    for label, text in lines.items():
        if text:
            show(f"  {label:<9} {text}")
    show()
