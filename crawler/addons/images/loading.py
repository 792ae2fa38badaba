"""Reading the images of a FILE or URL. It needs no catalog."""

from dataclasses import replace

from crawler.addons.images.extract.pictures import BOX
from crawler.net.messages import Reply
from crawler.operations.page_loader import PageLoader
from crawler.settings import Settings


class MeasuringLoader(PageLoader):
    """With the browser on, every fetched page is drawn and measured, script-built or not."""

    def __init__(self, settings: Settings, base_url: str | None = None) -> None:
        super().__init__(replace(settings, browser=False), base_url)
        self._draws = settings.browser

    def fetch(self, url: str) -> Reply:
        reply = super().fetch(url)
        is_page = "html" in reply.headers.get("content-type", "html").lower()
        return self._browser.measure(url, reply, BOX) if self._draws and is_page else reply
