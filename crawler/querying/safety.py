"""Which forms may be submitted at all."""

from crawler.errors import InputError
from crawler.forms.model import Form
from crawler.records.paging import is_personal
from crawler.settings import Settings, flag


class NotAllowedError(InputError):
    """One of our rules forbids submitting the form."""


def check_search(form: Form) -> None:
    """No setting lifts these rules."""
    if is_personal(form):
        raise NotAllowedError("The form has a password or a file field, so it is never submitted.")
    if not form.searchable:
        raise NotAllowedError("The form was not judged to be a search, so it is never submitted.")


def check_submission(form: Form, settings: Settings) -> None:
    check_search(form)
    if form.needs_browser and not settings.browser:
        raise NotAllowedError(
            f"A script sends this form, so it needs a browser. To use one, give {flag('browser')}."
        )
    if not form.needs_browser:  # the browser refuses a POST when a script makes one
        check_method(form.request.method, settings)


def check_method(method: str, settings: Settings) -> None:
    if method != "GET" and not settings.allow_post:
        raise NotAllowedError(
            f"The search is sent by POST. To allow that, give {flag('allow_post')}."
        )
