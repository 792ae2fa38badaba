from dataclasses import replace
from datetime import timedelta

import pytest

from crawler.addons.posts.extract.extraction import extract_post, links_in
from crawler.addons.posts.extract.induction import broken_properties, good_rules, learn_rules
from crawler.addons.posts.extract.model import PROPERTIES, FeedEntry, TrainingExample
from crawler.addons.posts.extract.rules import RuleExtractor
from crawler.pages.parse import parse_page
from tests.support.blogs import REDESIGN, THEME, examples_of, parsed, retold, stories, values_of

BODY = '<div class="text">{body}</div>'
THEMES = {
    "a byline, and a share bar inside the content": THEME,
    "tables": REDESIGN,
    "attributes": '<meta name="author" content="{author}"><abbr title="{day}">A while ago</abbr>'
    + BODY,
    "no names at all": "<div><div>{title}</div><div>{day:%m/%d/%y}</div><div>{author}</div>"
    "<div>{body}</div></div>",
    "all in one element": '<div class="post"><h1>{title}</h1><p>{author} | {day:%d %b %Y}</p>'
    '{body}<p class="tags">Filed under rivers</p></div>',
    "JSON-LD": '<script type="application/ld+json">{{"@graph": [{{"@type": "BlogPosting",'
    ' "datePublished": "{day}", "author": [{{"name": "{author}"}}]}}]}}</script>' + BODY,
    "a date in parts": '<p class="d"><span>{day:%b}</span><span>{day:%d}</span><span>{day:%Y}'
    "</span></p><p>von {author}, 3 Kommentare</p>" + BODY,
    "odd names": '<o:p class="md:flex 1st" id="a.b">{author}</o:p><time>{day}</time>' + BODY,
}


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_rules_read_the_posts_that_the_feed_does_not_list(theme):
    told = stories()
    rules = learn_rules(examples_of(told[:5], theme))
    for story in told[5:]:
        post = extract_post(parsed(story, theme), rules, generic=False)
        assert values_of(post) == story.values
        assert post.given_by == dict.fromkeys(PROPERTIES, "rule")


@pytest.mark.parametrize(
    "text",
    [
        lambda story: story.paragraphs[0][:60] + " […]",
        lambda story: f"<p>{story.paragraphs[0]}</p>",
        lambda story: "A description that the page does not have.",
        lambda story: "",
    ],
    ids=["cut short", "first paragraph", "description", "nothing"],
)
def test_a_feed_of_summaries_teaches_the_whole_content(text):
    told = stories()
    rules = learn_rules(examples_of(told[:5], text=text))
    assert values_of(extract_post(parsed(told[9]), rules, generic=False)) == told[9].values


def test_a_score_is_the_share_of_entries_that_a_rule_gets_right():
    examples = examples_of(stories()[:4])
    examples[0] = replace(examples[0], entry=replace(examples[0].entry, title="Since renamed"))
    best = good_rules(learn_rules(examples), "title")[0]
    assert (best.selector, best.score, best.examples) == ("h1.entry-title", 0.75, 4)


def test_a_page_in_utc_gives_the_feeds_day():
    told = stories()

    def themed(story):
        return f'<time datetime="{story.day - timedelta(days=1)}T15:30:00Z">then</time>' + BODY

    rules = learn_rules([examples_of([story], themed(story))[0] for story in told[:4]])
    assert extract_post(parsed(told[8], themed(told[8])), rules, generic=False).date == told[8].day


def test_coauthors_are_all_named():
    theme = '<p><a rel="author">{author}</a></p>' + BODY
    rules = learn_rules(examples_of(stories()[:4], theme))
    page = parsed(stories()[6], theme.replace("</a>", '</a> and <a rel="author">Bo Yu</a>'))
    assert extract_post(page, rules, generic=False).author == "Ann Lee, Bo Yu"


def test_a_redesign_breaks_rules():
    rules = learn_rules(examples_of(stories()[:5]))
    assert broken_properties(rules, examples_of(stories()[5:7])) == []
    assert broken_properties(rules, examples_of(stories()[5:7], REDESIGN)) == list(PROPERTIES)


def test_each_value_says_what_gave_it():
    told = stories()
    theme = THEME.replace("{author}", '<a class="author">Bo Yu</a>')
    examples = examples_of(told[:5], theme)
    rules, page = learn_rules(examples), parsed(told[7], theme)
    assert extract_post(page, rules, generic=False).author is None
    guessed = extract_post(page, rules)
    assert (guessed.author, guessed.given_by["author"]) == ("Bo Yu", "generic")
    assert guessed.given_by["title"] == "rule"
    assert extract_post(page, rules, sole_author="Ann Lee").given_by["author"] == "feed"
    listed = extract_post(examples[0].page, rules, examples[0].entry)
    assert listed.given_by == {"title": "feed", "date": "feed", "author": "feed", "content": "rule"}


def test_with_no_rules_the_generic_extractor_reads_the_post():
    story = stories()[0]
    post = extract_post(parsed(story), ())
    assert post.title == story.title
    assert story.paragraphs[1] in post.content
    assert set(post.given_by.values()) == {"generic"}


def test_code_keeps_its_layout():
    told = retold(stories(), 7, more="<pre><code>if x:\n    <b>go</b>()\n</code></pre>One<br>Two")
    post = extract_post(parsed(told[7]), learn_rules(examples_of(told[:4])), generic=False)
    assert post.content.endswith("sight.\n\nif x:\n    go()\n\nOne\nTwo")


def test_only_the_posts_own_links_are_its():
    theme = THEME.replace("friends", '<a href="//social.test">friends</a>').replace(
        "Lovely", '<a href="//spam.test">Lovely</a>'
    )
    told = retold(stories(), 7, more='<a href="//source.test">A source</a>')
    rules, page = learn_rules(examples_of(told[:4], theme)), parsed(told[7], theme)
    found = links_in(extract_post(page, rules, generic=False), page, rules)
    assert [link.url for link in found] == ["http://source.test/"]


def test_a_paragraph_that_a_series_repeats_is_content():
    more = '<div class="note"><p>As ever, keep your dog on a lead.</p></div><p>Next: {}.</p>'
    told = [replace(story, more=more.format(story.number)) for story in stories()]
    rules = learn_rules(examples_of(told[:5], text=lambda story: story.paragraphs[0][:60]))
    content = extract_post(parsed(told[9]), rules, generic=False).content
    assert content.endswith("on a lead.\n\nNext: 9.")


def test_a_post_under_900_unclosed_wrappers_is_learned():
    def example(n):
        text = " ".join(f"Wick {n}{k} burned until morning." for k in range(20))
        markup = "<div class=w><i></i>" * 900 + f"<h1>Night {n}</h1><article><p>{text}</article>"
        page = parse_page(f"http://notes.test/{n}", markup.encode())
        return TrainingExample(FeedEntry(page.url, f"Night {n}", None, "", text[:60]), page)

    rules, unseen = learn_rules([example(1), example(2)]), example(3)
    title, content = (
        RuleExtractor(unseen.page).value(good_rules(rules, wanted)[0])
        for wanted in ("title", "content")
    )
    assert title == "Night 3"
    assert content.endswith(unseen.page.root.findtext(".//p"))
