"""The script that marks each element of an open page with where it is drawn."""

BOX = "data-formscout-box"  # x, y, width and height, in CSS pixels from the page's corner

LOAD_ALL_IMAGES = "() => { for (const image of document.images) image.loading = 'eager'; }"

# An image that did not load is drawn as its alternative text, which says nothing of its size.
MARK_BOXES = """mark => {
    const root = document.documentElement;
    const hasText = element => [...element.childNodes].some(n => n.nodeType == 3 && n.data.trim());
    const boxes = [...document.querySelectorAll('body, body *')]
        .filter(each => each.localName == 'img' ? each.naturalWidth : hasText(each))
        .map(each => [each, each.getBoundingClientRect()])
        .map(([each, at]) => [each, [at.x + scrollX, at.y + scrollY, at.width, at.height]]);
    if (root) boxes.push([root, [0, 0, root.scrollWidth, root.scrollHeight]]);
    for (const [each, box] of boxes) each.setAttribute(mark, box.map(Math.round).join(' '));
}"""
