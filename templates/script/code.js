// One function's instructions, old beside new, with their costs and their source lines.

import { go, href } from "./address.js";
import { entryOf } from "./blocks.js";
import { fill, h, joined } from "./dom.js";
import { counted, grouped } from "./numbers.js";
import { nameLink, notice, placeLink } from "./parts.js";
import { report } from "./report.js";
import { Scroller } from "./scroller.js";
import { textOf } from "./source-text.js";

/** Stored rows as `{ old, now, change, places, costs, startsLine }`. `fileOf(path)` gives a file of the report. */
export function codeRows({ files, rows }, hasBase, fileOf) {
  let places = [];
  return rows.map(({ n: now, o: old, p: placed, c: costs = [0, 0] }) => {
    if (placed) places = placed.map(([file, line]) => ({ file: fileOf(files[file]), line, column: 0 }));
    const change = now === undefined ? "removed" : old === "" ? "added" : "";
    return { old: old ?? (hasBase ? now : ""), now: now ?? "", change, places, costs, startsLine: Boolean(placed) };
  });
}

/** The address of the code of a line, if the page holds a function that is written there. */
export function codeAddress(file, line) {
  const code = file.codes.findLast(({ at, lastLine }) => at.line <= line && line <= lastLine);
  return code && href("code", { function: code.name.function.key, body: code.rank, line });
}

export class CodeView {
  #title = h("div.title");
  #status = h("p.status", { role: "status" });
  #head = h("div.head");
  #scroller = new Scroller(
    { "aria-label": "Instructions" },
    (index) => this.#drawRow(index),
    (index) => this.#open(index),
  );
  #rows = [];
  #lines = new Map();
  #selected = -1;
  #state;

  constructor() {
    const table = h(`div.table.instructions.${report.base ? "paired" : ""}`, this.#head, this.#scroller.node);
    this.node = h("div.workspace", h("div.list", this.#title, this.#status, table));
  }

  async update(state) {
    this.#state = state;
    const it = report.functionsByName.get(state.function);
    const code = it?.codes[Number(state.body ?? 0)];
    const fileOf = (path) =>
      path === code.at.file.path
        ? code.at.file
        : (report.filesByKey.get(path) ?? { path, title: path, label: path.split("/").at(-1) });
    const rows = code ? codeRows(await entryOf(report.codeRows, code.index), Boolean(report.base), fileOf) : [];
    const files = [...new Set(rows.map((row) => row.places[0]?.file))].filter((file) => file?.state === "held");
    const texts = await Promise.all(files.map(async (file) => [file, (await textOf(file)).lines]));
    if (state !== this.#state) return;
    [this.#rows, this.#lines] = [rows, new Map(texts)];
    const name = nameLink(code?.name.short ?? state.function ?? "", href("functions", { function: state.function }));
    fill(
      this.#title,
      h("span.line", h("a", { href: "#functions" }, "Functions"), h("span.soft", "/"), name),
      !code && notice("This page does not hold that function's instructions."),
    );
    const count = (change) => rows.filter((row) => row.change === change).length;
    const changes =
      report.base &&
      `${grouped(count("removed"))} removed, ${grouped(count("added"))} added; ↓ goes to the next change`;
    const instructions = rows.filter((row) => row.now && !row.now.endsWith(":")).length;
    fill(this.#status, joined([h("strong", counted(instructions, "instruction")), changes], " · "));
    fill(
      this.#head,
      [report.base?.label, report.run.label, "Source"].filter(Boolean).map((title) => h("span.soft", title)),
    );
    this.#scroller.reset(rows.length);
    const isAsked = (row) => row.places.some((at) => at.file === code.at.file && at.line === Number(state.line));
    this.#select(rows.findIndex(state.line ? isAsked : (row) => row.change));
  }

  /** In a diff, a step goes to the next group of changes. */
  move(rows, pages = 0) {
    const starts = [...this.#rows.keys()].filter((index) => this.#rows[index].change && !this.#rows[index - 1]?.change);
    const next =
      rows === 1
        ? starts.find((at) => at > this.#selected)
        : rows === -1
          ? starts.findLast((at) => at < this.#selected)
          : undefined;
    const plain = this.#selected + rows + pages * this.#scroller.rowsInView;
    this.#select(next ?? Math.min(Math.max(plain, 0), this.#rows.length - 1));
  }

  enter() {
    this.#open(this.#selected);
  }

  #select(index) {
    this.#selected = index;
    this.#scroller.select(index);
    this.#scroller.reveal(index);
  }

  #open(index) {
    const at = this.#rows[index]?.places[0];
    if (at?.file.block !== undefined) go(href("listing", { file: at.file.key, line: at.line }));
  }

  #drawRow(index) {
    const { old, now, change, places, costs, startsLine } = this.#rows[index];
    const side = (text, cost, isChanged) =>
      h(
        `div.code.${isChanged ? change : ""}`,
        { title: text },
        h("span.sign", isChanged && (change === "added" ? "+" : "−")),
        h("span.rest", text),
        cost > 0 && h("span.cost", grouped(cost)),
      );
    const [own, inlined] = startsLine ? places : [];
    const text = own && this.#lines.get(own.file)?.[own.line - 1]?.trim();
    return h(
      "div.row",
      report.base && side(old, costs[0], change === "removed"),
      side(now, costs[1], change === "added"),
      h(
        "div.line",
        own && placeLink(own),
        inlined && [h("span.soft", "›"), placeLink(inlined)],
        text && h("span.code.soft.rest", text),
      ),
    );
  }
}
