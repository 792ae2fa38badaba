"""Indexes the content images of the pages that a visit fetches. It fetches nothing itself."""

from sqlalchemy import Connection

from crawler.addons.images.extract.model import Image
from crawler.addons.images.extract.reader import best_of_each, may_be_indexed, read_images
from crawler.addons.images.store import store_image
from crawler.pages.page import Page
from crawler.spiders.hooks import VisitContext

_REMEMBERED = 5000


class ImagesHook:
    def __init__(self, _: VisitContext) -> None:
        self._unsaved: list[tuple[Image, str, str]] = []
        self._seen: set[int] = set()  # a sidebar's teasers come again on every page

    async def read(self, page: Page) -> None:
        if not may_be_indexed(page):
            return
        if len(self._seen) > _REMEMBERED:
            self._seen.clear()
        for image in best_of_each(read_images(page)):
            if (sighting := hash((image.url, image.context))) not in self._seen:
                self._seen.add(sighting)
                self._unsaved.append((image, page.url, page.title))

    async def finish(self) -> None:
        """Nothing is left to do."""

    def save(self, connection: Connection) -> None:
        for image, page_url, page_title in self._unsaved:
            store_image(connection, image, page_url, page_title)
        self._unsaved = []


hook = ImagesHook
