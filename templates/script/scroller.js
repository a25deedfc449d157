// A list of any length, of which only the rows in view exist. All rows are as high as the style's `--row`.

import { h } from "./dom.js";

/** Browsers cap an element's height. In a longer list, a pixel of scrolling moves further. */
const MOST_PIXELS = 8_000_000;
/** So many rows are drawn beyond each edge. */
const SPARE_ROWS = 8;

export class Scroller {
  #rows = h("div.rows");
  #extent = h("div.extent", this.#rows);
  #drawn = new Map();
  #drawRow;
  #count = 0;
  #selected = -1;
  #rowHeight = 1;

  /** `drawRow(index)` makes a row. `onPick(index)` is called when one is clicked, but not on a link if it `hasLinks`. */
  constructor(attributes, drawRow, onPick, hasLinks = true) {
    const pick = (event) => {
      const [row, selection] = [event.target.closest("[aria-rowindex]"), getSelection()];
      const isSelecting = !selection.isCollapsed && this.node.contains(selection.anchorNode);
      if (!row || (event.target.closest("a") && (hasLinks || event.ctrlKey || event.metaKey))) return;
      event.preventDefault();
      if (!isSelecting) onPick(row.getAttribute("aria-rowindex") - 1);
    };
    const listeners = { onscroll: () => this.#draw(), onclick: pick };
    this.node = h("div.scrolls.scroller", { tabindex: 0, role: "grid", ...attributes, ...listeners }, this.#extent);
    this.#drawRow = drawRow;
    const resize = () => {
      const before = this.#rowHeight;
      this.#measure();
      if (this.#rowHeight !== before) this.reveal(this.#selected);
    };
    new ResizeObserver(resize).observe(this.node);
  }

  /** Starts again at the top, with so many rows. */
  reset(count) {
    this.#count = count;
    this.#drawn.clear();
    this.#rows.replaceChildren();
    this.node.setAttribute("aria-rowcount", count);
    this.node.scrollTop = 0;
    this.#measure();
  }

  /** Marks a row, or with -1 none. */
  select(index) {
    this.#selected = index;
    this.#draw();
  }

  /** Scrolls as little as shows a row. One that is far away is put near the top third. */
  reveal(index) {
    this.#measure();
    const [top, height, at] = [this.#top(), this.node.clientHeight, index * this.#rowHeight];
    const nearest = Math.min(at, Math.max(top, at + this.#rowHeight - height));
    if (index < 0 || nearest === top) return;
    const wanted = Math.abs(nearest - top) > 3 * this.#rowHeight ? at - height / 3 : nearest;
    this.node.scrollTop = (wanted > top ? Math.ceil : Math.floor)(wanted / this.#stretch());
    this.#draw();
  }

  get firstInView() {
    return Math.ceil(this.#top() / this.#rowHeight);
  }

  get rowsInView() {
    return Math.max(1, Math.floor(this.node.clientHeight / this.#rowHeight));
  }

  #measure() {
    if (!this.node.isConnected) return;
    this.#rowHeight = parseFloat(getComputedStyle(this.node).getPropertyValue("--row"));
    this.#extent.style.height = `${Math.min(this.#count * this.#rowHeight, MOST_PIXELS)}px`;
    this.#draw();
  }

  #stretch() {
    const [whole, view] = [this.#count * this.#rowHeight, this.node.clientHeight];
    return whole > MOST_PIXELS ? (whole - view) / (MOST_PIXELS - view) : 1;
  }

  #top() {
    return this.node.scrollTop * this.#stretch();
  }

  /** Rows that stay in view stay the same elements, so that a selection of text survives scrolling. */
  #draw() {
    const first = Math.max(0, this.firstInView - SPARE_ROWS);
    const end = Math.min(this.#count, this.firstInView + this.rowsInView + SPARE_ROWS);
    for (const [index, row] of this.#drawn) {
      if (index >= first && index < end) continue;
      row.remove();
      this.#drawn.delete(index);
    }
    this.node.removeAttribute("aria-activedescendant");
    for (let index = end - 1; index >= first; index--) {
      if (!this.#drawn.has(index)) this.#add(index);
      this.#drawn.get(index).setAttribute("aria-selected", index === this.#selected);
      if (index === this.#selected) this.node.setAttribute("aria-activedescendant", `row-${index}`);
    }
    this.#rows.style.top = `${first * this.#rowHeight - this.#top() + this.node.scrollTop}px`;
  }

  #add(index) {
    const row = this.#drawRow(index);
    row.id = `row-${index}`;
    row.setAttribute("role", "row");
    row.setAttribute("aria-rowindex", index + 1);
    for (const cell of row.children) cell.setAttribute("role", "gridcell");
    // The details have the same links, and Tab should reach them in one step.
    for (const link of row.querySelectorAll("a")) link.tabIndex = -1;
    this.#rows.insertBefore(row, this.#drawn.get(index + 1) ?? null);
    this.#drawn.set(index, row);
  }
}
