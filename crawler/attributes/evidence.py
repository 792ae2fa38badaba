"""Both views of each field that a person fills in."""

from crawler.attributes.clues import FieldEvidence
from crawler.attributes.lexicon import Splitter
from crawler.attributes.programmer_view import programmer_view
from crawler.attributes.shapes import shape_of
from crawler.attributes.user_view import choices, user_view
from crawler.attributes.words import stems
from crawler.forms.model import Form

_CHOICES_READ = 40


def gather_evidence(form: Form, splitter: Splitter) -> list[FieldEvidence]:
    fields = [field for field in form.fields if field.asks and field.searches]
    views = zip(fields, programmer_view(fields, splitter), user_view(fields, splitter), strict=True)
    gathered = []
    for field, programmer, user in views:
        offered = choices(field)
        stemmed = tuple(tuple(stems(text[:80])) for text in offered[:_CHOICES_READ])
        shape = shape_of(field, (*user, *programmer), offered)
        gathered.append(FieldEvidence(field, programmer, user, tuple(offered), stemmed, shape))
    return gathered
