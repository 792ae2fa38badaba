"""What was understood of a form, as plain data. Catalogs store it: a new member needs a default."""

from dataclasses import dataclass
from typing import Literal

from crawler.forms.model import Form

ValueType = Literal["text", "number", "date", "choice", "range"]

KEYWORDS = "keywords"  # the attribute of a free-text box


@dataclass(frozen=True)
class Attribute:
    """One thing that a form asks for, through one field or several."""

    name: str
    fields: tuple[str, ...]
    type: ValueType = "text"
    parts: tuple[str, ...] = ()  # for each field: day, month, year, min, max or "" for the whole
    options: tuple[str, ...] = ()
    required: bool = False
    programmer_view: tuple[str, ...] = ()  # words from the fields' inner identifiers
    user_view: tuple[str, ...] = ()  # words from their visible text
    reconciled: str = ""  # how the two views gave the name


@dataclass(frozen=True)
class Reading:
    form: Form
    attributes: tuple[Attribute, ...] = ()
    topic: str | None = None  # the best, if any fits
