"""Response models for the JSON rows that `exports.rows` makes."""

from pydantic import BaseModel, ConfigDict, Field

from crawler.attributes.model import Attribute
from crawler.catalog.model import ChangeKind, Correction, Entry, Obstacle, Probe, Status
from crawler.exports.rows import form_row
from crawler.forms import model as forms
from crawler.net.messages import Request
from crawler.service.rest import Time


class FormRow(BaseModel):
    """The same row as `formscout search --json` prints."""

    model_config = ConfigDict(extra="allow")

    id: int
    site: str
    title: str = Field(description="The title of its page.")
    kind: forms.Kind
    index: int | None = Field(description="Among the form elements of its page.")
    page_url: str
    heading: str
    searchable: bool
    search_probability: float
    needs_browser: bool
    topic: str | None = Field(description="The best of its topics, after any correction.")
    action: str
    charset: str
    request: Request = Field(description="What a browser sends for the untouched form.")
    fields: list[forms.Field]
    attributes: list[Attribute]
    topics: list[str]
    status: Status
    reason: str = Field(description="Why the crawl kept it.")
    trail: list[str] = Field(description="The pages that led to it.")
    noindex: bool
    first_seen: Time
    last_seen: Time
    queryable: bool
    obstacle: Obstacle | None = Field(description="Why it cannot be queried.")
    probe: Probe | None
    correction: Correction | None

    @classmethod
    def of(cls, entry: Entry) -> "FormRow":
        return cls.model_validate(form_row(entry))


class ChangeRow(BaseModel):
    id: int
    kind: ChangeKind
    at: Time
    form: int
    site: str
    page_url: str
    topic: str | None
    crawl: int | None
    added: list[str] = Field(description="The names of fields, as are `removed` and `altered`.")
    removed: list[str]
    altered: list[str]
    submission_changed: bool
