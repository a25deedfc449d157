// The frame of every list: a filter above, the list, and the details of one item beside it.

import { amend, go, hrefWith, refined } from "./address.js";
import { fill, h } from "./dom.js";

/** By item: its details as they were left, so that a step back finds the same place in them. */
const visited = new WeakMap();

export class Workspace {
  #search;
  #controls = h("div.controls");
  #status = h("p.status", { role: "status" });
  #details = h("aside.details", { tabindex: -1, "aria-label": "Details", hidden: "" });
  #selects;
  #signature = null;
  #item;

  /** `selects` is the address's key for the selected item. */
  constructor({ placeholder, selects }, list) {
    const oninput = () => amend({ q: this.#search.value });
    this.#search = h("input", { type: "search", placeholder, "aria-label": placeholder, spellcheck: "false", oninput });
    this.#selects = selects;
    const toolbar = h(
      "div.toolbar",
      { role: "search" },
      h("label.search", this.#search, h("kbd", "/")),
      this.#controls,
    );
    this.#details.addEventListener("scroll", () => {
      if (this.#item && !this.#details.hidden) visited.get(this.#item).scrolled = this.#details.scrollTop;
    });
    this.node = h("div.workspace", h("div.list", toolbar, this.#status, list), this.#details);
  }

  /** Whether more than the selection has changed since the last call. */
  isNewQuestion(state) {
    const [before, now] = [this.#signature, hrefWith({ [this.#selects]: "" })];
    this.#signature = now;
    if (this.#search.value !== (state.q ?? "")) this.#search.value = state.q ?? "";
    return before !== now;
  }

  describe(controls, status) {
    const focused = this.#controls.contains(document.activeElement) && document.activeElement.name;
    fill(this.#controls, controls);
    fill(this.#status, status);
    if (focused) this.#controls.querySelector(`[name="${focused}"]`)?.focus();
  }

  /** `item` is `undefined` if the address names none, or one that this report lacks. */
  showDetails(state, item, draw) {
    const key = state[this.#selects];
    this.#details.hidden = !key;
    if (!key || item !== this.#item || !item) {
      const close = h(
        "button.close",
        { onclick: () => this.close(), "aria-label": "Close", title: "Close (Esc)" },
        "✕",
      );
      const missing = () => h("p.soft", `This report has no ${this.#selects} `, h("code", key), ".");
      if (item && !visited.has(item)) visited.set(item, { node: h("div.content", draw(item)), scrolled: 0 });
      const { node, scrolled } = visited.get(item) ?? { node: missing(), scrolled: 0 };
      fill(this.#details, key && [close, node]).scrollTop = scrolled;
    }
    this.#item = item;
  }

  close() {
    if (!this.#details.hidden) go(hrefWith({ [this.#selects]: "" }));
    this.node.querySelector(".scroller").focus();
  }
}

/** A menu that sets one value of the address. It is left out where there is nothing to choose. */
export function menu(state, key, label, values) {
  const all = [...new Set([...values, state[key]])].filter(Boolean);
  const option = (value) => h("option", { value, selected: value === state[key] ? "" : null }, value);
  const attributes = {
    name: key,
    "aria-label": label,
    onchange: ({ target }) => go(hrefWith({ [key]: target.value })),
  };
  const options = [h("option", { value: "" }, label), all.map(option)];
  return (all.length > 1 || state[key]) && h(`select.${state[key] ? "set" : ""}`, attributes, options);
}

/** A filter that a link has set, with a way to drop it. */
export function chip(state, key, content = state[key]) {
  const drop = h("a.drop", { href: refined({ [key]: "" }), "aria-label": `Drop the filter on ${key}` }, "✕");
  return state[key] && h("span.chip", h("span.soft", key), content, drop);
}
