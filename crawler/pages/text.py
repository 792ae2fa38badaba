"""The text that a person sees in a part of a page."""

from lxml import etree

Element = etree._Element

CONTROL_TAGS = ("input", "select", "textarea", "button")
UNSEEN = frozenset({"head", "script", "style", "template", "svg", "title"})
INLINE = frozenset(
    {"a", "abbr", "b", "bdi", "big", "cite", "code", "em", "font", "i", "kbd", "mark", "q", "s"}
    | {"small", "span", "strike", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr"}
)


def squeeze(text: str) -> str:
    return " ".join(text.split())


def visible_text(element: Element) -> str:
    """The words inside `element`, with a space wherever a block starts or ends."""
    if not len(element):
        return "" if element.tag in UNSEEN else squeeze(element.text or "")
    pieces: list[str] = []
    walk = etree.iterwalk(element, events=("start", "end"))
    for event, node in walk:
        if node.tag not in INLINE:
            pieces.append(" ")
        if event == "end":
            pieces.append("" if node is element else node.tail or "")
        elif node.tag in UNSEEN:
            walk.skip_subtree()
        else:
            pieces.append(node.text or "")
    return squeeze("".join(pieces))
