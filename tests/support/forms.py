"""Markup to forms, for tests that need no server."""

from crawler.forms.reader import read_forms
from crawler.pages.parse import parse_page

URL = "http://shop.test/books/list"


def page_of(markup, url=URL):
    return parse_page(url, markup.encode(), {"content-type": "text/html; charset=utf-8"})


def forms_of(markup, url=URL, skip=()):
    return read_forms(page_of(markup, url), skip)


def form_of(markup, url=URL):
    [form] = forms_of(markup, url)
    return form
