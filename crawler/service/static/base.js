// Conveniences only: every page works without them.

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const code = button.parentElement.querySelector("code");
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      // Browsers keep the clipboard from plain http, but for localhost.
      getSelection().selectAllChildren(code);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}

for (const box of document.querySelectorAll("[data-own-zone]")) {
  box.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
}

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) return event.preventDefault();
  const button = event.submitter;
  if (!button?.dataset.busy) return;
  const text = button.textContent;
  Object.assign(button, { textContent: button.dataset.busy, disabled: true });
  addEventListener("pagehide", () => Object.assign(button, { textContent: text, disabled: false }));
});

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}

document.addEventListener("click", (event) => closeMenus(event.target));

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeMenus(null);
  const typing = event.target.closest("input, textarea, select");
  if (event.key !== "/" || typing || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const box = document.querySelector("input[type=search]");
  if (!box) return location.assign("/");
  box.focus();
  box.select();
});

// An element with data-live and an id is replaced by its fresh copy, until that has no data-live.
async function refresh() {
  const live = document.querySelectorAll("[data-live]");
  if (!live.length) return;
  try {
    if (document.hidden) return;
    const reply = await fetch(location.href, { headers: { Accept: "text/html" } });
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    for (const old of live) {
      const fresh = page.getElementById(old.id);
      if (fresh && !fresh.isEqualNode(old)) replace(old, fresh);
    }
  } catch {
    // The service may be restarting. The next round will tell.
  } finally {
    setTimeout(refresh, 1500);
  }
}

function replace(old, fresh) {
  const stops = (root) => [...root.querySelectorAll("a, button, [tabindex]")];
  const scrollers = (root) => [...root.querySelectorAll(".scroll")];
  const focused = stops(old).indexOf(document.activeElement);
  const scrolled = scrollers(old).map((box) => box.scrollLeft);
  old.replaceWith(fresh);
  stops(fresh)[focused]?.focus({ preventScroll: true });
  scrollers(fresh).forEach((box, index) => (box.scrollLeft = scrolled[index] ?? 0));
}

setTimeout(refresh, 1000);
