// A view that is one table to filter, sort and walk through.

import { amend, go, hrefWith } from "./address.js";
import { fill, h } from "./dom.js";
import { Scroller } from "./scroller.js";
import { Workspace } from "./workspace.js";

const ALPHABET = new Intl.Collator("en", { numeric: true });

/**
 * `spec` has `title`, `placeholder` and `columns`, and `answer(state)`, which gives `{ items, controls, status }`.
 * Either `open(item)` gives the address of an item, or `selects`, `find(key)` and `details(item)` show it in place.
 *
 * A column has a `title`, a `width`, and `cell(item)`. It sorts by `number(item)` or `text(item)`. Where room is
 * short, it goes to one `corner` of a row of two lines, or is left out.
 */
export class Table {
  #spec;
  #columns;
  #head = h("div.head");
  #empty = h("p.empty");
  #scroller;
  #workspace;
  #items = [];
  #selected = -1;
  #sortedBy;

  constructor(spec) {
    this.#spec = spec;
    this.#columns = spec.columns.filter(Boolean);
    const drawRow = (index) =>
      h(
        "div.row",
        this.#columns.map((it) =>
          h(classOf("div", it) + (it === this.#sortedBy ? ".sorted" : ""), it.cell(this.#items[index])),
        ),
      );
    this.#scroller = new Scroller({ "aria-label": spec.title }, drawRow, (index) => go(this.#addressOf(index)), false);
    const widths = this.#columns.map(({ width }) => (width.endsWith("fr") ? `minmax(0, ${width})` : width)).join(" ");
    this.#workspace = new Workspace(
      spec,
      h("div.table", { "--columns": widths }, this.#head, this.#empty, this.#scroller.node),
    );
    this.node = this.#workspace.node;
  }

  update(state) {
    const { answer, selects, find, details } = this.#spec;
    const isNew = this.#workspace.isNewQuestion(state);
    if (isNew) {
      const { items, controls, status } = answer(state);
      this.#items = this.#sorted(items, state.sort);
      this.#workspace.describe(controls, status);
      this.#drawHead(state.sort);
      fill(this.#empty, !items.length && ["Nothing matches. ", h("a", { href: `#${state.view}` }, "Drop the filters")]);
      this.#scroller.reset(items.length);
    }
    const item = state[selects] ? find(state[selects]) : undefined;
    this.#workspace.showDetails(state, item, details);
    // With the details closed, the keys go on from the same row.
    if (isNew || item) this.#select(this.#items.indexOf(item));
  }

  /** Moves the selection by so many rows and pages. */
  move(rows, pages = 0) {
    const from = this.#selected < 0 ? this.#scroller.firstInView - Math.sign(rows) : this.#selected;
    const index = Math.min(Math.max(from + rows + pages * this.#scroller.rowsInView, 0), this.#items.length - 1);
    if (index < 0) return;
    if (this.#spec.open) this.#select(index);
    else amend({ [this.#spec.selects]: this.#items[index].key });
  }

  enter() {
    if (this.#items.length) go(this.#addressOf(Math.max(this.#selected, 0)));
  }

  close() {
    this.#workspace.close();
  }

  #addressOf(index) {
    return this.#spec.open?.(this.#items[index]) ?? hrefWith({ [this.#spec.selects]: this.#items[index].key });
  }

  #select(index) {
    this.#selected = index;
    this.#scroller.select(index);
    this.#scroller.reveal(index);
  }

  /** `sort` is a column's name, with a minus for the largest first. Ties keep the report's order. */
  #sorted(items, sort = "") {
    const column = this.#columns.find((it) => nameOf(it) === sort.replace(/^-/, ""));
    this.#sortedBy = column;
    if (!column) return items;
    let values = items.map(column.number ?? column.text);
    if (column.text) {
      const ranks = new Map([...new Set(values)].sort(ALPHABET.compare).map((text, rank) => [text, rank]));
      values = values.map((text) => ranks.get(text));
    }
    const sign = sort.startsWith("-") ? -1 : 1;
    const isUnknown = (index) => values[index] === undefined;
    const compare = (a, b) =>
      isUnknown(a) - isUnknown(b) || sign * (values[a] - values[b]) || sign * column.tie?.(items[a], items[b]) || 0;
    return [...items.keys()].sort(compare).map((index) => items[index]);
  }

  #drawHead(sort) {
    const focused = [...this.#head.children].indexOf(document.activeElement);
    const button = (column) => {
      const [up, down] = [nameOf(column), `-${nameOf(column)}`];
      const turns = column.text || column.isLeft ? [up, down, ""] : [down, up, ""];
      const onclick = () => go(hrefWith({ sort: turns[(turns.indexOf(sort) + 1) % 3] }));
      const attributes = { onclick, title: column.hint, "aria-pressed": sort === up || sort === down };
      return h(classOf("button", column), attributes, column.title, sort === up && " ↑", sort === down && " ↓");
    };
    fill(this.#head, this.#columns.map(button)).children[focused]?.focus();
  }
}

function nameOf(column) {
  return column.title.toLowerCase().replaceAll(" ", "-");
}

function classOf(tag, column) {
  return `${tag}.${column.corner ?? "wide"}.${column.number && !column.isLeft ? "numeric" : ""}`;
}
