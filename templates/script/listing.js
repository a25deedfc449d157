// One source file, with each verdict under its line.

import { amend, go, href, hrefWith } from "./address.js";
import { codeAddress } from "./code.js";
import { fill, h } from "./dom.js";
import { grouped, largest } from "./numbers.js";
import { changeTag, meter, nameLink, notice, shareText, verdictLine } from "./parts.js";
import { report } from "./report.js";
import { Scroller } from "./scroller.js";
import { siteDetails } from "./site-details.js";
import { answerSites } from "./site-filters.js";
import { editNotice, textOf } from "./source-text.js";
import { coloured } from "./syntax.js";
import { Workspace } from "./workspace.js";

/** The map beside the text has so many bands. */
const BANDS = 240;

export class Listing {
  #title = h("div.title");
  #map = h("div.map", { "aria-hidden": "true", onclick: (event) => this.#jump(event) });
  #scroller = new Scroller(
    { "aria-label": "Source" },
    (index) => this.#drawRow(index),
    (index) => this.#pick(index),
  );
  #workspace;
  #state;
  #text;
  #file;
  #query;
  /** A line's number, or the sites of one note. */
  #rows = [];
  #sitesByLine = new Map();
  #selected = -1;

  constructor() {
    const body = h("div.listing.code", this.#scroller.node, this.#map);
    this.#workspace = new Workspace({ placeholder: "Filter the verdicts", selects: "site" }, [this.#title, body]);
    this.node = this.#workspace.node;
  }

  async update(state) {
    this.#state = state;
    const site = report.sitesByKey.get(state.site);
    const file = report.filesByKey.get(state.file) ?? site?.at.file;
    const text = file?.block === undefined ? { lines: [] } : await textOf(file);
    if (state !== this.#state || !this.node.isConnected) return;
    let [line, isFiltered] = [0, false];
    if (this.#workspace.isNewQuestion(state)) {
      const top = text === this.#text && this.#lineOf(this.#rows[this.#scroller.firstInView]);
      isFiltered = Boolean(top) && state.q !== this.#query;
      [this.#query, this.#file, this.#selected] = [state.q, file, -1];
      this.#text = text;
      this.#layOut(file, state, site);
      // The selected site stays, whether it matches or not.
      const first = this.#lineOf(this.#rows.find((row) => Array.isArray(row) && !row.includes(site)));
      line = (isFiltered && first) || Number(state.line) || site?.at.line || top || first;
    }
    this.#workspace.showDetails(state, site, siteDetails);
    if (site) this.#selected = this.#rows.findIndex((row) => Array.isArray(row) && row.includes(site));
    const marked = this.#selected < 0 && state.line ? this.#rows.indexOf(Number(state.line)) : this.#selected;
    this.#scroller.select(marked);
    this.#scroller.reveal(marked < 0 || isFiltered ? this.#rows.indexOf(line) : marked);
  }

  /** Selects the next note up or down, after so many pages. */
  move(rows, pages = 0) {
    const step = Math.sign(rows || pages);
    const start = this.#selected < 0 ? this.#scroller.firstInView - step : this.#selected;
    const from = start + rows + pages * this.#scroller.rowsInView;
    const notes = [...this.#rows.keys()].filter((index) => Array.isArray(this.#rows[index]));
    const next =
      step > 0
        ? (notes.find((index) => index >= from) ?? notes.at(-1))
        : (notes.findLast((index) => index <= from) ?? notes[0]);
    if (next !== undefined) amend({ site: this.#rows[next][0].key });
  }

  enter() {
    if (this.#selected < 0) this.move(1);
    else this.#pick(this.#selected);
  }

  close() {
    this.#workspace.close();
  }

  #layOut(file, state, selected) {
    const { items, controls, status } = answerSites(file?.sites ?? [], { ...state, file: "" });
    const isPlaced = file?.state !== "edited" || state.anyway;
    const sites = selected?.at.file === file && selected && !items.includes(selected) ? [...items, selected] : items;
    this.#sitesByLine = Map.groupBy(isPlaced ? sites : [], (site) => site.at.line);
    this.#rows = this.#text.lines.flatMap((_, index) => [index + 1, ...notesOf(this.#sitesByLine.get(index + 1))]);
    const anyway = !isPlaced && h("a", { href: hrefWith({ anyway: "yes" }) }, "Put them there anyway");
    const path = h(
      "span.line",
      h("a", { href: "#source" }, "Source"),
      h("span.soft", "/"),
      h("strong.place.path", h("bdi", file?.title ?? state.file)),
    );
    const table =
      file && h("a", { href: href("sites", { ...state, file: file.key, line: "", anyway: "" }) }, "as a table");
    fill(
      this.#title,
      path,
      table,
      file?.block === undefined ? notice("This page does not hold that file.") : editNotice(file, anyway),
    );
    this.#workspace.describe(controls, status);
    this.#scroller.node.style.setProperty("--digits", String(this.#text.lines.length).length);
    this.#scroller.reset(this.#rows.length);
    this.#drawMap();
  }

  #lineOf(row) {
    return Array.isArray(row) ? row[0].at.line : row;
  }

  #drawRow(index) {
    const [row, { lines, inComment }] = [this.#rows[index], this.#text];
    if (!Array.isArray(row)) {
      const code = codeAddress(this.#file, row);
      const number = h("a.gutter", { href: hrefWith({ line: row, site: "" }) }, String(row));
      return h(
        "div.source-line",
        number,
        h("span", coloured(lines[row - 1], inComment[row - 1], this.#sitesByLine.get(row))),
        code && h("a.to-code", { href: code }, "instructions"),
      );
    }
    const indent = /^\s{0,40}/.exec(lines[row[0].at.line - 1])[0];
    return h("div.remark", h("span.gutter"), h("span.indent", indent), noteOf(row));
  }

  #pick(index) {
    const row = this.#rows[index];
    const site = Array.isArray(row) ? row[0] : this.#sitesByLine.get(row)?.[0];
    if (site) go(hrefWith({ site: site.key }));
  }

  #drawMap() {
    const bands = new Map();
    this.#rows.forEach((row, index) => {
      const band = Math.floor((BANDS * index) / this.#rows.length);
      if (Array.isArray(row) && bands.get(band) !== "rejected") bands.set(band, row[0].outcome);
    });
    fill(
      this.#map,
      [...bands].map(([band, outcome]) => h(`span.${outcome}`, { "--part": band / BANDS })),
    );
  }

  #jump({ clientY }) {
    const { top, height } = this.#map.getBoundingClientRect();
    this.#scroller.reveal(Math.floor(((clientY - top) / height) * this.#rows.length));
  }
}

/** The sites of a line, by column. Copies that inlining or a template made are one note if they agree. */
function notesOf(sites) {
  if (!sites) return [];
  const likeness = (site) =>
    [site.at.column, site.callee?.bare, site.outcome, site.change, ...site.kinds.map((kind) => kind.key)].join("\n");
  return [...Map.groupBy(sites, likeness).values()].sort((a, b) => a[0].at.column - b[0].at.column);
}

function noteOf(sites) {
  const [site] = sites;
  const link = (role) =>
    nameLink(site[role].short, href("sites", { [role]: site[role].function.key }), site[role].full);
  const copies = href("sites", { copies: sites.map((one) => one.key).join(" "), system: "show", gone: "show" });
  const hottest = sites.find((one) => one.share === largest(sites, (other) => other.share)) ?? site;
  return h(
    `span.note-box.line.${site.isOnlyOld ? "rejected" : site.outcome}`,
    changeTag(site.change),
    site.isOnlyOld && h("span.soft", "was"),
    verdictLine({ ...site, figures: sites.every((other) => other.figures === site.figures) ? site.figures : "" }),
    site.callee ? link("callee") : h("span.soft", site.topic),
    sites.length > 1
      ? h("a.tag", { href: copies }, `${grouped(sites.length)} copies`)
      : site.function.symbol && [h("span.soft", site.callee ? "into" : "in"), link("function")],
    meter(shareText(hottest) || (site.hotness > 0 && `hotness ${grouped(site.hotness)}`), 1),
  );
}
