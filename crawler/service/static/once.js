// A form that changes something is sent once, however often its button is pressed.

const PATIENCE = 5000; // milliseconds; after that, the user may have stopped the first attempt
const sentAt = new Map();

addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  if (event.timeStamp - sentAt.get(form) < PATIENCE) return event.preventDefault();
  sentAt.set(form, event.timeStamp);
});

addEventListener("pageshow", () => sentAt.clear());
