"""A page's forms, of every kind."""

from collections.abc import Container, Sequence
from dataclasses import replace

from crawler.forms.analysis import FormAnalyzer
from crawler.forms.boxes import read_boxes
from crawler.forms.controls import merge_ticks
from crawler.forms.features import FormEvidence
from crawler.forms.fingerprint import form_fingerprints
from crawler.forms.model import SUBMIT_TYPES, TEXT_TYPES, Field, Form
from crawler.forms.ownership import Owner, find_owners
from crawler.forms.parts import Part, posts_back
from crawler.forms.search_action import read_search_actions
from crawler.forms.searchability import SEARCHABLE_FROM, search_probability
from crawler.forms.submission import read_target, submit
from crawler.pages.page import Page


def read_forms(page: Page, skip: Container[str] = ()) -> list[Form]:
    """Every form on the page. One with a fingerprint in `skip` is left out, at little cost."""
    analyzer = FormAnalyzer(page)
    owners, loose = find_owners(page)
    forms = []
    for index, owner in enumerate(owners):
        parts = analyzer.parts(owner)
        keys = form_fingerprints(owner, parts, page)
        if not any(key in skip for key in keys):
            forms.append(_read_form(analyzer, index, owner, parts, keys))
    forms += read_boxes(analyzer, loose, skip)
    return forms + [form for form in read_search_actions(page) if form.fingerprint not in skip]


def _read_form(
    analyzer: FormAnalyzer, index: int, owner: Owner, parts: Sequence[Part], keys: Sequence[str]
) -> Form:
    analysis = analyzer.analyze(owner.controls, parts, owner.element)
    probabilities = list(map(search_probability, analysis.evidence))
    ranks = list(map(_part_rank, analysis.evidence, probabilities))
    best = ranks.index(max(ranks))
    searchable = probabilities[best] >= SEARCHABLE_FROM
    part = parts[best] if parts and searchable else None
    fields = analysis.fields
    if part is not None:
        # ASP.NET handles only the pressed button's part. Other servers read every field.
        others = [
            each
            for each, probability in zip(parts, probabilities, strict=True)
            if probability >= SEARCHABLE_FROM or not (each.submits or each.is_personal)
        ]
        kept = [part] if posts_back(owner) else [part, *others]
        inside = {control for each in kept for control in each.controls}
        fields = {
            control: replace(field, searches=control in inside or field.type == "hidden")
            for control, field in fields.items()
        }
    buttons = (
        c for c, field in fields.items() if field.type in SUBMIT_TYPES and not field.disabled
    )
    button = next(buttons, None)
    target = read_target(owner.element, button, analyzer.page)
    # Enter would press another part's button, so a script must be catching it.
    caught = (
        part is not None and not part.submits and button is not None and not fields[button].searches
    )
    return Form(
        kind="form",
        index=index,
        page_url=analyzer.page.url,
        fingerprint=keys[0],
        alias="".join(keys[1:]),
        fields=merge_ticks(list(fields.values())),
        request=submit(target, list(fields.values()), None if button is None else fields[button]),
        action=target.action,
        charset=target.charset,
        heading=analysis.evidence[best].heading,
        search_probability=probabilities[best],
        searchable=searchable,
        needs_browser=target.scripted or caught or _is_nameless(analysis.evidence[best].fields),
        postback="" if part is None else part.postback,
    )


def _part_rank(evidence: FormEvidence, probability: float) -> tuple[int, float]:
    """Prefer the searchable part with most fields: a smaller one is the site-wide search box."""
    size = sum(field.asks for field in evidence.fields) if probability >= SEARCHABLE_FROM else 0
    return size, probability


def _is_nameless(fields: Sequence[Field]) -> bool:
    """Whether what a person types, or failing that chooses, would not be sent."""
    asked = [field for field in fields if field.asks]
    typed = [field for field in asked if field.type in TEXT_TYPES]
    return bool(asked) and not any(field.name for field in typed or asked)
