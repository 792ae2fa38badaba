"""Which topic a form belongs to, from its attributes, its own text and its page."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice
from weakref import WeakKeyDictionary

from crawler.attributes.clues import Clue, FieldEvidence
from crawler.attributes.field_words import SLIGHT, VAGUE
from crawler.attributes.lexicon import lexicon_of
from crawler.attributes.matching import AttributeMatch
from crawler.attributes.meaning import in_english
from crawler.attributes.model import KEYWORDS
from crawler.attributes.reconcile import best_matches
from crawler.attributes.topics import ANY, Topic, builtin_topics
from crawler.attributes.translation import ProseTranslator, possible, with_english
from crawler.attributes.words import Phrases, split_identifier, stem, stems
from crawler.forms.model import BUTTON_TYPES, Form
from crawler.net.urls import site_of
from crawler.pages.page import Page
from crawler.pages.text import UNSEEN, visible_text
from crawler.text import fold

_MIN_SCORE = 2.4
_SURE_SCORE = 3.5  # under this, a topic must also be well ahead of the next
RELATED = 0.25  # the weight of a related word, where one of the vocabulary has 1
_AHEAD = 0.7
_MENTIONED = 1.4
_FEW_WORDS = 15
_TEXT_READ = 10_000  # characters

# One list of car makes would outweigh a whole page of news.
_PASSED_OVER = UNSEEN | {"option", "textarea", "noscript"}

Scores = defaultdict[str, float]


class TopicClassifier:
    """Chooses among the built-in topics and one more, which replaces a built-in of its name."""

    def __init__(self, given: Topic) -> None:
        self._favoured = None if given.is_any or given in builtin_topics() else given
        self.topics = {t.name: t for t in (*builtin_topics(), given) if not t.is_any}
        topics = list(map(with_english, self.topics.values()))
        self._words = Phrases(
            (text, (topic.name, weight))
            for topic in topics
            for texts, weight in ((topic.vocabulary, 1.0), (topic.related, RELATED))
            for text in texts
        )
        self._prose = ProseTranslator(self._words.words)
        self._telling = Phrases(
            (text, topic.name)
            for topic in topics
            for attribute in topic.attributes
            if attribute.name in topic.telling
            for text in (attribute.name, *attribute.words, *attribute.values)
        )
        self._by_telling_word: dict[str, set[str]] = {}
        for phrase, names in self._telling.meanings.items():
            self._by_telling_word.setdefault(phrase[0], set()).update(names)
        words = {fold(text) for topic in topics for text in topic.vocabulary}
        # A short word is inside too many others: `cine` ends `medicine`.
        self._in_hosts = sorted(w for w in words if w.isalpha() and len(w) + w.endswith("s") > 4)
        self._pages: WeakKeyDictionary[Page, Scores] = WeakKeyDictionary()

    def topic_of(self, form: Form, fields: Sequence[FieldEvidence], page: Page) -> Topic | None:
        if page not in self._pages:
            self._pages[page] = self._page_scores(page)
        in_text, in_page = self._text_scores(form, fields), self._pages[page]
        mentioned = {n for n in self.topics if in_text[n] + in_page[n] >= _MENTIONED}
        in_fields = self._attribute_scores(fields, mentioned)
        scores = {
            name: in_fields[name] + (in_text[name] + in_page[name]) * _small_topic_boost(topic)
            for name, topic in self.topics.items()
        }
        # A user's topic may be a subset of a built-in one, whose larger vocabulary would win.
        if self._favoured and scores[self._favoured.name] >= _MIN_SCORE:
            return self._favoured
        # A travel site's page covers several topics, so the form's own evidence counts double.
        doubled = {n: score + in_fields[n] + in_text[n] for n, score in scores.items()}
        best = max(scores, key=lambda n: (scores[n] >= _MIN_SCORE, doubled[n]))
        second = max(score for name, score in scores.items() if name != best)
        ahead = scores[best] >= _MIN_SCORE and second < _AHEAD * scores[best]
        return self.topics[best] if ahead or scores[best] >= _SURE_SCORE else None

    def _attribute_scores(self, fields: Sequence[FieldEvidence], mentioned: set[str]) -> Scores:
        """Scores from the form's attributes. Ordinary ones count only for a `mentioned` topic."""
        texts = [c.stems for e in fields for c in (*e.user_view, *e.programmer_view)]
        texts += [choice for evidence in fields for choice in evidence.choice_stems[:6]]
        candidates = {name for text in texts for name in self._telling.meant(text)}
        said = {w for e in fields for c in e.user_view if c.foreign for w in possible(c.foreign)}
        candidates |= {name for word in said for name in self._by_telling_word.get(word, ())}
        scores: Scores = defaultdict(float)
        for name in candidates | (mentioned if len(fields) > 1 else set()):
            lexicon = lexicon_of(self.topics[name])
            found = best_matches(in_english(fields, lexicon), lexicon)
            chosen = [match for match in found if match and match.firm]
            own = [m for m in chosen if m.attribute in lexicon.own and m.attribute != KEYWORDS]
            telling = {m.attribute for m in own if _is_distinctive(m)} & self.topics[name].telling
            ordinary = {match.attribute for match in own} - telling
            if telling or (name in mentioned and len(ordinary) > 1):
                share = min(1, 0.3 + len(chosen) / len(fields))
                scores[name] = (1.4 * len(telling) + 0.5 * min(4, len(ordinary))) * share
        return scores

    def _text_scores(self, form: Form, fields: Sequence[FieldEvidence]) -> Scores:
        """The topic's words in the form's own text and address."""
        buttons = [f"{f.label} {f.value}" for f in form.fields if f.type in BUTTON_TYPES]
        texts: list[Sequence[str]] = [self._stems(text[:200]) for text in (form.heading, *buttons)]
        texts += [
            self._stems(clue.foreign, foreign=True) if clue.foreign and clue.visible else clue.stems
            for evidence in fields
            for clue in (*evidence.user_view, *evidence.programmer_view)
            if not _was_typed(clue, evidence)
        ]
        here = set(_address_words(form.page_url))
        texts.append([word for word in _address_words(form.action) if word not in here])
        return self._weigh(texts, each=2.0, most=4.0)

    def _page_scores(self, page: Page) -> Scores:
        headings = [visible_text(h1) for h1 in islice(page.root.iter("h1"), 2)]
        stated = [page.meta.get(key, "") for key in ("description", "keywords", "og:site_name")]
        site = self._weigh([self._site_words(page.url)], each=1.7, most=1.7)
        title = self._weigh(
            [self._stems(page.title[:300]), _address_words(page.url)], each=1.5, most=2.5
        )
        in_headings = self._weigh(
            [self._stems(text[:400]) for text in (*headings, *stated)], each=0.6, most=1.5
        )

        words = self._stems(prose_of(page, _TEXT_READ))
        counts = Counter(
            (phrase, *found) for phrase, all_ in self._words.find(words) for found in all_
        )
        used: Scores = defaultdict(float)
        for (_, name, weight), count in counts.items():
            used[name] += weight * (1 + math.log(count))
        scale = math.sqrt(max(len(words), 100))
        return defaultdict(
            float,
            {
                n: max(site[n], title[n]) + in_headings[n] + min(3.2, 5 * used[n] / scale)
                for n in self.topics
            },
        )

    def _stems(self, text: str, *, foreign: bool = False) -> list[str]:
        return list(map(stem, self._prose.words(text, foreign=foreign)))

    def _site_words(self, url: str) -> list[str]:
        """With the words that a host's name runs together, as in `cheapflights`."""
        labels = split_identifier(site_of(url))
        host = f" {' '.join(labels)} "
        inside = [w for w in self._in_hosts if w in host and (f" {w}" in host or f"{w} " in host)]
        return list(map(stem, labels + inside))

    def _weigh(self, texts: Sequence[Sequence[str]], *, each: float, most: float) -> Scores:
        found = {
            (phrase, *m) for text in texts for phrase, all_ in self._words.find(text) for m in all_
        }
        scores: Scores = defaultdict(float)
        for _, name, weight in found:
            scores[name] = min(most, scores[name] + each * weight)
        return scores


def _was_typed(clue: Clue, evidence: FieldEvidence) -> bool:
    """Whether a box's value is an earlier query. A prompt has filler such as `your`."""
    filled = clue.source == "prompt" and evidence.is_text_box and not evidence.field.placeholder
    return filled and clue.words == clue.content


def _small_topic_boost(topic: Topic) -> float:
    """A topic with a small vocabulary matches fewer words, so each counts for more."""
    return 1.4 if len(topic.vocabulary) < _FEW_WORDS else 1.0


def _is_distinctive(match: AttributeMatch) -> bool:
    """Whether the field names the attribute in words that other topics would not use."""
    common = lexicon_of(ANY)
    return match.by_options or any(
        set(stems(words)) - VAGUE - SLIGHT and not common.firmly_meant(words)
        for words in (match.user_word, match.programmer_word)
    )


def _address_words(url: str) -> list[str]:
    return list(map(stem, split_identifier(url.partition("?")[0][:300])))


def prose_of(page: Page, most: int) -> str:
    """The first `most` characters. Unlike `page.text`, it stops there and leaves out options."""
    pieces, size = [], 0
    for element in page.root.iter():
        for piece in (None if element.tag in _PASSED_OVER else element.text, element.tail):
            if piece and (piece := piece.strip()):
                pieces.append(piece)
                size += len(piece)
        if size > most:
            break
    return " ".join(pieces)[:most]
