"""Posts and rules as JSON."""

from typing import Any

from crawler.addons.posts.extract.model import GOOD_SCORE, Post, Rule
from crawler.addons.posts.extract.rules import OWN_TEXT


def post_row(post: Post) -> dict[str, Any]:
    return {
        "url": post.url,
        "title": post.title,
        "date": post.date and post.date.isoformat(),
        "author": post.author,
        "content": post.content,
        "given_by": dict(post.given_by),
    }


def rule_row(rule: Rule) -> dict[str, Any]:
    return {
        "property": rule.property,
        "kind": rule.kind,
        "selector": rule.selector,
        "reads": _reads(rule),
        "score": rule.score,
        "examples": rule.examples,
        "used": rule.score >= GOOD_SCORE,
    }


def _reads(rule: Rule) -> str:
    """What the rule takes from what it selects, in words."""
    parts = {"": "text", OWN_TEXT: "own text"}
    wholes = {"url": "the address", "json-ld": "value"}
    said = [wholes.get(rule.kind) or parts.get(rule.attribute, f"{rule.attribute} attribute")]
    said += [f"after “{rule.before}”"] * bool(rule.before)
    said += [f"before “{rule.after}”"] * bool(rule.after)
    said += [f"without {', '.join(rule.without)}"] * bool(rule.without)
    said += [{"mdy": "month first", "ymd": "year first"}.get(rule.date_order, "")]
    return ", ".join(filter(None, said))
