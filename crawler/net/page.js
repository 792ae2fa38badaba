// The functions that rendering.py runs inside an open page.
({
  // A search box waits for a pause in the typing, by a timer that it sets at each key.
  watchTimers: () => {
    const watch = window[Symbol.for("formscout")] = {typed: -Infinity, busyUntil: 0};
    addEventListener("input", () => { watch.typed = performance.now(); }, true);
    for (const name of ["setTimeout", "setInterval"]) {
      const set = window[name];
      window[name] = (work, delay, ...rest) => {
        const now = performance.now();
        if (now - watch.typed < 300 && delay <= 3000)
          watch.busyUntil = Math.max(watch.busyUntil, now + +delay);
        return set(work, delay, ...rest);
      };
    }
  },

  // It stays the same once a page has stopped changing, and is null while more is sure to come.
  // A framework may work in slices for long before it shows anything, and is then never idle.
  state: async () => {
    const idle = await new Promise(done => requestIdleCallback(done, {timeout: 300}));
    const isBlank = !document.body?.innerText.trim() && !document.body?.shadowRoot &&
      !document.querySelector("input, img");
    const waits = idle.didTimeout || performance.now() < window[Symbol.for("formscout")]?.busyUntil;
    return document.readyState != "complete" || isBlank || waits ? null : [
      location.href, document.querySelectorAll("*").length,
      document.documentElement.textContent.length,
    ];
  },

  // Web components keep their controls in shadow trees, which outerHTML leaves out.
  markup: ([limit, writtenForms, scriptedForm, mark]) => {
    const inert = document.implementation.createHTMLDocument("");
    const clickable = "a, button, input, [role=button], [role=link], [onclick], [tabindex], " +
      "[class*=next i], [class*=more i], [class*=pag i] li";
    const built = document.forms.length > writtenForms;
    let controls = 0;
    const copy = node => {
      if (mark && node.nodeType == 1) {
        if (node.matches(clickable)) node.setAttribute(mark, controls++);
        else node.removeAttribute(mark);
      }
      const twin = inert.importNode(node, false);
      if (node.localName == "form" && (built || node.getRootNode() != document))
        twin.toggleAttribute(scriptedForm, ["", "#"].includes(node.getAttribute("action") ?? ""));
      if (mark && node.nodeType == 1 && getComputedStyle(node).display == "none")
        twin.toggleAttribute("hidden", document.body?.contains(node) && node != document.body);
      for (const child of [...node.shadowRoot?.childNodes ?? [], ...node.childNodes])
        twin.appendChild(copy(child));
      return twin;
    };
    const root = document.documentElement;
    const shadowed = [...document.querySelectorAll("*")].some(element => element.shadowRoot);
    const markup = (root && (shadowed || built || mark) ? copy(root) : root)?.outerHTML ?? "";
    return [markup.slice(0, limit + 1), document.characterSet];
  },

  // Without its style sheet a list may not overflow, and then is not told that it was scrolled.
  // Going to the top first lets a marker at the list's end come into view anew.
  scrollToEnd: async () => {
    const root = document.documentElement, before = root.style.paddingTop;
    root.style.paddingTop = `${innerHeight}px`;
    scrollTo(0, 0);
    await new Promise(done => setTimeout(done, 100));
    root.style.paddingTop = before;
    const lists = [...document.querySelectorAll("body *")].filter(each => each.children.length > 2);
    const around = new Set(lists.flatMap(list => [list, list.parentElement]));
    for (const each of around) each.scrollTop = each.scrollHeight;
    scrollTo(0, root.scrollHeight);
    for (const each of around) each.dispatchEvent(new Event("scroll"));
    document.dispatchEvent(new Event("scroll", {bubbles: true}));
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
