"""The parts of a crawl that learn, and keeping what they learn in the catalog."""

from sqlalchemy import Connection

from crawler.attributes.builder import AttributeBuilder
from crawler.attributes.topics import Topic
from crawler.catalog.corrections import rejected_forms
from crawler.catalog.ranker_state import load_ranker_state, save_ranker_state
from crawler.forms.model import Form
from crawler.ranking.link_ranking import LinkRanker
from crawler.ranking.site_ranking import SiteRanker

_TWIN_FIELDS = 4  # fewer names than this are alike by chance, not because one program made both


class Learning:
    def __init__(self, connection: Connection, topic: Topic) -> None:
        self._topic = topic
        self._stored = load_ranker_state(connection, topic.name)
        self.links = LinkRanker(topic, self._stored.states.get("links"))
        self.sites = SiteRanker(topic, self._stored.states.get("sites"))
        self.attributes = AttributeBuilder(topic, self._stored.states.get("attributes"))
        rejected = (entry.reading.form for entry in rejected_forms(connection, topic.name))
        self._rejected = {key for form in rejected for key in _identities(form)}

    def is_rejected(self, form: Form) -> bool:
        """Whether the operator took this form, or its twin on another site, out of the topic."""
        return not self._rejected.isdisjoint(_identities(form))

    def save(self, connection: Connection) -> None:
        """Store what was learned here, and load what other processes have stored meanwhile."""
        states = {
            "links": self.links.state(),
            "sites": self.sites.state(),
            "attributes": self.attributes.state(),
        }
        stored = save_ranker_state(connection, self._topic.name, self._stored, states)
        if stored.version != self._stored.version + 1:
            self.links.load(stored.states["links"])  # in place: running explorers hold it
            self.sites.load(stored.states["sites"])
            self.attributes = AttributeBuilder(self._topic, stored.states["attributes"])
        self._stored = stored


def _identities(form: Form) -> list[str | frozenset[str]]:
    names = frozenset(field.name for field in form.fields if field.name)
    return [form.fingerprint, names] if len(names) >= _TWIN_FIELDS else [form.fingerprint]
