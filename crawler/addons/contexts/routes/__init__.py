"""The operator's view of the shared linkbase, and the reader's pages and API."""

from crawler.addons.contexts.routes import account, api, bookmarks, interests, operator, reading
from crawler.addons.contexts.routes.common import run_fetcher
from crawler.service.feature import Feature, NavLink

FEATURE = Feature(
    routers=(operator.api, operator.pages),
    open_routers=(reading.pages, account.pages, api.api, bookmarks.pages, interests.pages),
    open_files=("reader.css",),
    navigation=(NavLink("Contexts", "/contexts", 70),),
    layouts={"/read": "reader/base.html"},
    background=(run_fetcher,),
)
