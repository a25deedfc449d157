// The filters of the views that list sites, and the line that says what they leave out.

import { href, refined } from "./address.js";
import { h, joined } from "./dom.js";
import { counted, grouped } from "./numbers.js";
import { nameLink } from "./parts.js";
import { CHANGES, report } from "./report.js";
import { matchingSites } from "./search.js";
import { chip, menu } from "./workspace.js";

const HIDDEN = [
  { key: "system", is: (site) => site.isSystem, words: "in system headers" },
  { key: "gone", is: (site) => site.isGone, words: "optimised away" },
];

/** `{ items, controls, status }` for those of `sites` that the address asks for. */
export function answerSites(sites, state, noun = "site") {
  const matching = matchingSites(sites, state);
  const isShown = ({ key }) => (state[key] ? state[key] === "show" : report.showsAll);
  const hidden = HIDDEN.filter((group) => !isShown(group));
  const items = matching.filter((site) => !hidden.some((group) => group.is(site)));
  const toggle = (group) => {
    const others = hidden.filter((other) => other !== group);
    const count = matching.filter((site) => group.is(site) && !others.some((other) => other.is(site))).length;
    const action = isShown(group) ? "hide" : "show";
    return (
      count > 0 &&
      h("a.toggle", { href: refined({ [group.key]: action }) }, `${action} ${grouped(count)} ${group.words}`)
    );
  };
  const part = (key) => (value) => {
    const count = items.filter((site) => site[key] === value).length;
    return (
      count > 0 &&
      count < items.length &&
      h(
        "a",
        { href: refined({ [key]: value }) },
        `${grouped(count)} ${value === "reason" ? "for another reason" : value}`,
      )
    );
  };
  const parts = noun === "change" ? CHANGES.map(part("change")) : ["accepted", "rejected"].map(part("outcome"));
  const status = joined([h("strong", counted(items.length, noun)), ...parts, ...HIDDEN.map(toggle), cutNote()], " · ");
  return { items, controls: siteControls(sites, state), status };
}

/** Says so if `--limit` left sites out of the page. */
export function cutNote() {
  const [held, all] = [report.sites.length, report.siteTotal];
  return held < all && h("span.worse", `--limit kept ${grouped(held)} of the run's ${counted(all, "site")}`);
}

function siteControls(sites, state) {
  const present = (key) => [...sites.reduce((values, site) => values.add(site[key]), new Set())].sort();
  const kinds = new Set(sites.flatMap((site) => site.kinds));
  const changes = report.changes.map((site) => site.change);
  const functionChip = (key) =>
    state[key] && chip(state, key, nameLink(state[key], href("functions", { function: state[key] })));
  const kind = report.kindsByKey.get(state.kind);
  return [
    menu(
      state,
      "change",
      "Any change",
      CHANGES.filter((change) => changes.includes(change)),
    ),
    menu(state, "pass", "Any pass", [...kinds].map((kind) => kind.topic).sort()),
    menu(state, "outcome", "Any outcome", present("outcome")),
    menu(
      state,
      "category",
      "Any category",
      [...kinds]
        .filter((kind) => kind.outcome === "rejected")
        .map((kind) => kind.category)
        .sort(),
    ),
    chip(state, "kind", kind && h("a", { href: href("reasons", { kind: kind.key }) }, kind.name)),
    ["function", "callee"].map(functionChip),
    state.view !== "listing" && chip(state, "file", report.filesByKey.get(state.file)?.label),
    chip(state, "copies", "of one site"),
    chip(state, "unit"),
  ];
}
