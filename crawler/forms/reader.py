"""A page's forms, of every kind."""

from collections.abc import Container, Sequence
from dataclasses import replace

from crawler.forms.boxes import read_boxes
from crawler.forms.features import FormEvidence
from crawler.forms.fields import merge_ticks
from crawler.forms.fingerprint import form_fingerprints
from crawler.forms.model import SUBMIT_TYPES, TEXT_TYPES, Field, Form
from crawler.forms.ownership import Owner, find_owners
from crawler.forms.parts import Part, posts_back
from crawler.forms.search_action import read_search_actions
from crawler.forms.searchability import SEARCHABLE_FROM, search_probability
from crawler.forms.submission import read_target, submit
from crawler.forms.survey import Surveyor
from crawler.pages.page import Page


def read_forms(page: Page, skip: Container[str] = ()) -> list[Form]:
    """Every form on the page. One with a fingerprint in `skip` is left out, at little cost."""
    surveyor = Surveyor(page)
    owners, loose = find_owners(page)
    forms = []
    for index, owner in enumerate(owners):
        parts = surveyor.parts(owner)
        marks = form_fingerprints(owner, parts, page)
        if not any(mark in skip for mark in marks):
            forms.append(_read_form(surveyor, index, owner, parts, marks))
    forms += read_boxes(surveyor, loose, skip)
    return forms + [form for form in read_search_actions(page) if form.fingerprint not in skip]


def _read_form(
    surveyor: Surveyor, index: int, owner: Owner, parts: Sequence[Part], marks: Sequence[str]
) -> Form:
    survey = surveyor.survey(owner.controls, parts, owner.element)
    chances = [search_probability(evidence) for evidence in survey.evidence]
    best = max(range(len(chances)), key=lambda at: _merit(survey.evidence[at], chances[at]))
    searchable = chances[best] >= SEARCHABLE_FROM
    part = parts[best] if parts and searchable else None
    fields = survey.fields
    if part is not None:
        # ASP.NET acts on one button's part. Any other server reads all that it is sent.
        kept = (
            []
            if posts_back(owner)
            else [
                each
                for each, chance in zip(parts, chances, strict=True)
                if chance >= SEARCHABLE_FROM or not (each.submits or each.is_personal)
            ]
        )
        inside = {control for each in (part, *kept) for control in each.controls}
        fields = {
            control: replace(field, searches=control in inside or field.type == "hidden")
            for control, field in fields.items()
        }
    buttons = (
        c for c, field in fields.items() if field.type in SUBMIT_TYPES and not field.disabled
    )
    button = next(buttons, None)
    target = read_target(owner.element, button, surveyor.page)
    # Enter would press another part's button, so a script must be catching it.
    stranded = (
        part is not None and not part.submits and button is not None and not fields[button].searches
    )
    return Form(
        kind="form",
        index=index,
        page_url=surveyor.page.url,
        fingerprint=marks[0],
        alias="".join(marks[1:]),
        fields=merge_ticks(list(fields.values())),
        request=submit(target, list(fields.values()), None if button is None else fields[button]),
        action=target.action,
        charset=target.charset,
        heading=survey.evidence[best].heading,
        search_probability=chances[best],
        searchable=searchable,
        needs_browser=target.scripted or stranded or _is_nameless(survey.evidence[best].fields),
        postback="" if part is None else part.postback,
    )


def _merit(evidence: FormEvidence, chance: float) -> tuple[int, float]:
    """Of two search parts, the larger is the page's own, and the smaller is on every page."""
    return sum(field.asks for field in evidence.fields) * (chance >= SEARCHABLE_FROM), chance


def _is_nameless(fields: Sequence[Field]) -> bool:
    """Whether what a person types, or failing that chooses, would not be sent."""
    asked = [field for field in fields if field.asks]
    typed = [field for field in asked if field.type in TEXT_TYPES]
    return bool(asked) and not any(field.name for field in typed or asked)
