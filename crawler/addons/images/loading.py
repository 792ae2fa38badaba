"""Reading the images of a FILE or URL. It needs no catalog."""

from crawler.addons.images.extract.pictures import BOX
from crawler.net.messages import Reply
from crawler.operations.page_loader import PageLoader
from crawler.pages.page import Page


class MeasuringLoader(PageLoader):
    """With the browser on, every fetched page is drawn and measured, script-built or not."""

    def _in_browser(self, url: str, reply: Reply, page: Page) -> Reply | None:
        return self._browser.measure(url, reply, BOX) if self.settings.browser else None
