"""The expensive step in reading a form: labelling its fields and gathering classifier evidence."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from crawler.forms.captions import Captions
from crawler.forms.controls import (
    disabled_by_fieldsets,
    merge_ticks,
    read_control,
    uncheck_overruled,
)
from crawler.forms.features import FormEvidence
from crawler.forms.labels import Labeller
from crawler.forms.layout import HEADINGS, text_of
from crawler.forms.model import Field
from crawler.forms.ownership import Owner
from crawler.forms.parts import Part, Place, find_places, is_page_wide, posts_back, split
from crawler.pages.page import Page
from crawler.pages.text import Element, squeeze

_LONGEST_HEADING = 200
_HEADING_REACH = 8  # block boundaries


@dataclass(frozen=True)
class FormAnalysis:
    fields: dict[Element, Field]  # one for each control, in the page's order
    evidence: list[FormEvidence]  # for each part, or for the whole if it has none


class FormAnalyzer:
    """Holds what the forms of one page share, worked out when first needed."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self._captions = Captions(page)

    @cached_property
    def places(self) -> dict[Element, Place]:
        return find_places(self.page.root)

    @cached_property
    def _disabled(self) -> set[Element]:
        return disabled_by_fieldsets(self.page.root)

    def parts(self, owner: Owner) -> list[Part]:
        """The parts of a page-wide form. Any other form has none."""
        if not is_page_wide(owner):
            return []
        parts = split(owner.controls, self.places)
        return parts if len(parts) > 1 or posts_back(owner) else []

    def analyze(
        self, controls: Sequence[Element], parts: Sequence[Part], form: Element | None
    ) -> FormAnalysis:
        unlabelled = uncheck_overruled([read_control(c, c in self._disabled) for c in controls])
        labeller = Labeller(controls, unlabelled, self._captions)
        fields = dict(zip(controls, labeller.labelled(), strict=True))
        evidence = [_evidence(part, fields, labeller, None) for part in parts]
        evidence = evidence or [_evidence(Part([*controls]), fields, labeller, form)]
        return FormAnalysis(fields, evidence)


def _evidence(
    part: Part, fields: dict[Element, Field], labeller: Labeller, form: Element | None
) -> FormEvidence:
    """`form` is None for a part: a page-wide form's attributes describe none of its parts."""
    own = [fields[control] for control in part.controls]
    if part.trigger is not None:
        own.append(Field(part.postback, "submit", text_of(part.trigger)))
    near = [labeller.contexts[each] for each in part.controls if each in labeller.contexts]
    before = [p for first in near[:1] for p in first.before.phrases if p.breaks <= _HEADING_REACH]
    after = [p for last in near[-1:] for p in last.after.phrases if p.breaks <= 2]
    headings = (p.text for p in before if p.within(*HEADINGS) is not None)
    named = "" if form is None else squeeze(form.get("aria-label") or form.get("title", ""))
    return FormEvidence(
        fields=merge_ticks(own),
        controls=[control for control in part.controls if fields[control].type != "hidden"],
        form=form,
        heading=(named or next(headings, ""))[:_LONGEST_HEADING],
        text=" ".join(p.text[:_LONGEST_HEADING] for p in (*before[:3], *after) if not p.outside),
    )
