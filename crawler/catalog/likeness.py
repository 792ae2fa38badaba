"""Whether a form is a new version of a stored one, and what changed."""

from collections.abc import Callable, Container, Hashable, Iterable

from crawler.catalog.entries import FormRow, stored_form
from crawler.catalog.model import FieldChanges
from crawler.forms.model import Field, Form

SAME_FORM = 0.5  # the least similarity between two versions of one form


def most_similar(
    form: Form, rows: Iterable[FormRow], shares_page: Callable[[FormRow], bool]
) -> FormRow | None:
    """The stored form most like `form`, of those that share its page or submit as it does."""
    alike = []
    for row in rows:
        other = stored_form(row)
        if shares_page(row) or _same_submission(form, other):
            alike.append((similarity(form, other), -row.id, row))
    score, _, best = max(alike, default=(0.0, 0, None))
    return best if score >= SAME_FORM else None


def is_among(row: FormRow, fingerprints: Container[str]) -> bool:
    return row.fingerprint in fingerprints or row.alias in fingerprints


def similarity(old: Form, new: Form) -> float:
    """From 0 to 1: the share of fields in common, lessened if the submission differs too."""
    if old.kind != new.kind:
        return 0.0
    shared = max(
        _overlap(set(_asked(old)), set(_asked(new))),
        _overlap(_labels(old), _labels(new)),  # a new framework renames fields and keeps labels
    )
    return shared if _same_submission(old, new) else 0.7 * shared


def _same_submission(old: Form, new: Form) -> bool:
    """By one method to one address, or each to its own page."""
    return old.request.method == new.request.method and (
        _place(old.action) == _place(new.action)
        or all(_place(form.action) == _place(form.page_url) for form in (old, new))
    )


def field_changes(old: Form, new: Form) -> FieldChanges:
    """Hidden fields and default values are left out: tokens and dates differ at each load."""
    before, after = _asked(old), _asked(new)
    return FieldChanges(
        added=tuple(name for name in after if name not in before),
        removed=tuple(name for name in before if name not in after),
        altered=tuple(name for name in after if before.get(name, after[name]) != after[name]),
        submission=set(old.fingerprints).isdisjoint(new.fingerprints)
        and not _same_submission(old, new),
    )


def _overlap(old: set[str], new: set[str]) -> float:
    return 2 * len(old & new) / (len(old) + len(new)) if old or new else 0.0


def _asked(form: Form) -> dict[str, Hashable]:
    asked = (field for field in form.fields if field.asks)
    return {field.name or field.label or field.type: _shape(field) for field in asked}


def _shape(field: Field) -> Hashable:
    choices = frozenset((option.value, option.text) for option in field.options)
    return field.type, field.label, field.required, field.multiple, choices


def _labels(form: Form) -> set[str]:
    return {field.label or field.name or field.type for field in form.fields if field.asks}


def _place(url: str) -> str:
    """A URL without its scheme, query or path parameters, which may hold session ids."""
    return url.partition("://")[2].removeprefix("www.").partition("?")[0].partition(";")[0]
