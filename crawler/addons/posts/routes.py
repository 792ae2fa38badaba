"""Posts and the blogs that they come from: search, export, rules, and reading a blog."""

from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Annotated

from fastapi import Form, Request, Response
from pydantic import Field

from crawler.addons.posts import store
from crawler.addons.posts.reading import BlogReading
from crawler.addons.posts.store import BlogRow, PostRow
from crawler.catalog.conditions import site_named
from crawler.errors import FormscoutError
from crawler.seeding.seed_lists import parse_seed
from crawler.service.feature import Feature, NavLink, TheService, service_of
from crawler.service.listing import ListingRoutes, Site
from crawler.service.rendering import go_to, render
from crawler.service.rest import Body, Offset, Paged, Paging, api_router, one_page, page_router
from crawler.service.waiting import waits_on

api, pages = api_router("Posts"), page_router()

PAGE_SIZE = 20
PAGES_AT_ONCE = 25  # a caller waits while they are fetched


class NewBlog(Body):
    feed: str = Field(description="The URL of an RSS or Atom feed, or of a page that names one.")


ListingRoutes(
    store.POSTS,
    PostRow,
    PAGE_SIZE,
    words_help="Words that a post must have.",
    search_help="The closest matches first or, with no words, the newest posts.",
    row_help="One post.",
).add_to(api, pages)


@api.get("/blogs")
def list_blogs(service: TheService, paging: Paging, site: Site = "") -> Paged[BlogRow]:
    """Each blog, with its rules and their scores."""
    return paging.read(partial(store.list_blogs, service.catalog, site))


@api.get("/blogs/{blog_id}")
def get_blog(service: TheService, blog_id: int) -> BlogRow:
    """One blog, with its rules and their scores."""
    return store.get_blog(service.catalog, blog_id)


@api.post("/blogs")
@waits_on(lambda new, **_: site_named(new.feed) or "")
def read_blog(service: TheService, new: NewBlog) -> BlogRow:
    """Learns or checks a blog's rules, and reads some posts that the catalog lacks."""
    return get_blog(service, _read_blog(service, new.feed))


@pages.get("/posts/blogs")
def blogs_page(request: Request, offset: Offset = 0) -> Response:
    return _blogs_page(request, offset)


@pages.post("/posts/blogs")
@waits_on(lambda feed, **_: site_named(feed) or "")
def read_blog_page(
    request: Request, service: TheService, feed: Annotated[str, Form()] = ""
) -> Response:
    try:
        return go_to(f"/posts/blogs/{_read_blog(service, feed)}")
    except FormscoutError as error:
        return _blogs_page(request, 0, feed, error)


@pages.get("/posts/blogs/{blog_id}")
def blog_page(request: Request, service: TheService, blog_id: int) -> Response:
    return render(request, "posts_blog.html", blog=get_blog(service, blog_id))


@pages.get("/posts/{post_id}")
def post_page(request: Request, service: TheService, post_id: int) -> Response:
    post = store.POSTS.get(service.catalog, post_id)
    read_at = datetime.fromisoformat(post["last_seen"])
    return render(request, "posts_one.html", post=post, read_at=read_at)


def _read_blog(service: TheService, feed: str) -> int:
    most = min(PAGES_AT_ONCE, service.settings.max_site_pages)
    settings = replace(service.settings, max_site_pages=most)
    reading = BlogReading(settings, parse_seed(feed), service.catalog)
    list(reading.all_posts(only_new=True))
    return reading.blog_id


def _blogs_page(
    request: Request, offset: int, typed: str = "", error: FormscoutError | None = None
) -> Response:
    blogs = one_page(partial(store.list_blogs, service_of(request).catalog, ""), PAGE_SIZE, offset)
    return render(
        request, "posts_blogs.html", error, typed=typed, pages_at_once=PAGES_AT_ONCE, **blogs
    )


FEATURE = Feature(routers=(api, pages), navigation=(NavLink("Posts", "/posts", 60),))
