// The functions that rendering.py runs inside an open page.
({
  // It stays the same once a page has stopped changing.
  state: () => [
    location.href, document.readyState, document.querySelectorAll("*").length,
    document.documentElement?.textContent.length,
  ],

  // Web components keep their controls in shadow trees, which outerHTML leaves out.
  markup: limit => {
    const inert = document.implementation.createHTMLDocument("");
    const copy = node => {
      const twin = inert.importNode(node, false);
      for (const child of [...node.shadowRoot?.childNodes ?? [], ...node.childNodes])
        twin.appendChild(copy(child));
      return twin;
    };
    const root = document.documentElement;
    const shadowed = [...document.querySelectorAll("*")].some(element => element.shadowRoot);
    const markup = (shadowed ? copy(root) : root)?.outerHTML ?? "";
    return [markup.slice(0, limit + 1), document.characterSet];
  },

  // Keeps a control from opening another tab. Returns whether it is a text box.
  aimAtThisTab: control => {
    for (const owner of [control.form, control.closest("a")]) owner?.setAttribute("target", "_self");
    return control.matches("textarea, input:not([type=submit], [type=button], [type=image])");
  },

  loadAllImages: () => { for (const image of document.images) image.loading = "eager"; },

  // An image that did not load is drawn as its alternative text, which says nothing of its size.
  markBoxes: mark => {
    const root = document.documentElement;
    const hasText = element => [...element.childNodes].some(n => n.nodeType == 3 && n.data.trim());
    const boxes = [...document.querySelectorAll("body, body *")]
      .filter(each => each.localName == "img" ? each.naturalWidth : hasText(each))
      .map(each => [each, each.getBoundingClientRect()])
      .map(([each, at]) => [each, [at.x + scrollX, at.y + scrollY, at.width, at.height]]);
    if (root) boxes.push([root, [0, 0, root.scrollWidth, root.scrollHeight]]);
    for (const [each, box] of boxes) each.setAttribute(mark, box.map(Math.round).join(" "));
  },
})
