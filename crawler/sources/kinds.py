"""Which kind of source a catalogued form is."""

from crawler.forms.model import Form
from crawler.sources.base import Source
from crawler.sources.browser_form import BrowserFormSource
from crawler.sources.form import FormSource


def kind_of(form: Form) -> type[Source]:
    return BrowserFormSource if form.needs_browser else FormSource
