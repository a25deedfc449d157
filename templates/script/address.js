// All that a view shows is in the address, as `#view?key=value`. Values are names and ids, never positions, so an
// address means the same in the next report.

/** Browsers refuse to rewrite an address more often than about this, in milliseconds. */
const PAUSE = 120;

let current = {};
let onState = () => {};
let pending = null;

/** The address of a view. Empty values are left out. */
export function href(view, values = {}) {
  const given = Object.entries(values).filter(([key, value]) => key !== "view" && value);
  const query = String(new URLSearchParams(given)).replaceAll("%2F", "/").replaceAll("%3A", ":");
  return `#${view}${query && `?${query}`}`;
}

/** The present address, with some values changed. */
export function hrefWith(changes) {
  return href(current.view, { ...current, ...changes });
}

/** The same, for a link that outlasts the selection. It selects nothing. */
export function refined(changes) {
  const selects = { functions: "function", reasons: "kind" }[current.view] ?? "site";
  return hrefWith({ [selects]: "", line: "", ...changes });
}

/** A step that the back button undoes. */
export function go(address) {
  save();
  if (address !== location.hash) history.pushState(null, "", address);
  current = parse();
  onState(current);
}

/** A change that is too small for a step of its own, such as a typed letter. */
export function amend(changes) {
  current = { ...current, ...changes };
  saveSoon();
  onState(current);
}

/** Calls `listener` with each state. After a reload or a step back, it also gets how far the view was scrolled. */
export function watchAddress(listener) {
  const arrive = () => {
    clearTimeout(pending);
    pending = null;
    current = parse();
    return listener(current, history.state?.scrolled);
  };
  onState = listener;
  addEventListener("popstate", arrive);
  document.addEventListener("scroll", saveSoon, true);
  document.addEventListener("click", follow);
  return arrive();
}

function follow(event) {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.getAttribute("href"));
}

function parse() {
  const [, view, query] = /^#?([^?]*)\??(.*)$/s.exec(location.hash);
  return { ...Object.fromEntries(new URLSearchParams(query)), view: view || "summary" };
}

function saveSoon() {
  pending ??= setTimeout(save, PAUSE);
}

function save() {
  if (pending === null) return;
  clearTimeout(pending);
  pending = null;
  history.replaceState({ scrolled: document.querySelector(".scrolls")?.scrollTop }, "", hrefWith({}));
}
