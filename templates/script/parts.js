// The small pieces that all views show alike. Every name is a link.

import { href } from "./address.js";
import { h, joined } from "./dom.js";
import { grouped, percent, signed } from "./numbers.js";

const MARKS = { accepted: "✓", rejected: "✕", note: "i" };

export function mark(outcome) {
  return h(`span.mark.${outcome}`, { role: "img", "aria-label": outcome, title: outcome }, MARKS[outcome]);
}

export function changeTag(change) {
  return change && h(`span.tag.${change}`, change);
}

/** Where room is short, a name loses its scopes before the part that names it. */
export function nameLink(text, address, title = text) {
  const start = lastScopeEnd(text);
  const scopes = start > 0 && h("span.scopes", text.slice(0, start));
  return h(address ? "a.name" : "span.name", { href: address, title }, scopes, h("span", text.slice(start)));
}

function lastScopeEnd(text) {
  let [depth, end] = [0, 0];
  for (const { 0: piece, index } of text.matchAll(/::(?![{<])|->|[<>()]|\boperator\b/g)) {
    if (piece === "operator" && depth === 0) break;
    if (piece === "::" && depth === 0) end = index + 2;
    depth += Number("<(".includes(piece)) - Number(">)".includes(piece));
  }
  return end;
}

export function functionLink(name) {
  return nameLink(name.short, href("functions", { function: name.function.key }), name.full);
}

/** `callee into caller`, or the function that holds a loop or region. Each name leads to its sites. */
export function subject(site) {
  const link = (role) =>
    nameLink(site[role].short, href("sites", { [role]: site[role].function.key }), site[role].full);
  const within = site.function.symbol ? link("function") : h("span.soft", "unknown function");
  const region = site.region && h("span.soft.rest", site.region);
  return h("span.line", site.callee && [link("callee"), h("span.soft", "into")], within, region);
}

export function kindLink(kind) {
  const address = href(kind.sites ? "sites" : "reasons", { kind: kind.key });
  return h("a.kind", { href: address, title: kind.description }, kind.name);
}

/** As in `✕ TooCostly cost 325, threshold 225`. */
export function verdictLine({ outcome, kinds, figures, overruled }) {
  const names = h("span.kinds", joined(kinds.map(kindLink), ", "));
  return h(
    "span.line",
    mark(outcome),
    overruled && h("span.soft", `${overruled}, after`),
    names,
    figures && h("span.soft.rest", { title: figures }, figures),
  );
}

export function placeText({ file, line, column }, path = file.title) {
  return [path, line, line && column].filter(Boolean).join(":");
}

/** A link if the page holds the file. `site` is selected on arrival. */
export function placeLink(at, site) {
  if (!at.file.path) return null;
  const title = placeText(at);
  const text = placeText({ ...at, column: 0 }, at.file.label);
  const hasSource = at.file.block !== undefined && (!site || site.isInSource);
  const address = href("listing", { file: at.file.key, ...(site ? { site: site.key } : { line: at.line }) });
  return h(hasSource ? "a.place" : "span.place", { title, href: hasSource ? address : null }, h("bdi", text));
}

export function shareText({ share, isEstimate }) {
  const text = share ? percent(share) : "";
  return isEstimate && /^\d/.test(text) ? `~${text}` : text;
}

/** A figure in front of a bar of this length, from 0 to 1. */
export function meter(text, part, tone = "time") {
  return text && h(`span.meter.${tone}`, { "--part": Math.min(part, 1) || 0 }, text);
}

/** A change, coloured by whether it is welcome. */
export function delta(change, isWorse = change > 0, format = grouped) {
  return Number(change) !== 0 && h(`span.${isWorse ? "worse" : "better"}`, signed(change, format));
}

/** How a measure moved, as in `120 → 180 +60`. */
export function movement(measure) {
  const sides = [measure.old, measure.new].map((value) => (value === undefined ? "none" : grouped(value)));
  return h("span", `${sides.join(" → ")} `, delta(measure.growth, Boolean(measure.isWorse)));
}

/** A list of terms and what they stand for. Pairs without a value are left out. */
export function facts(pairs) {
  const given = pairs.filter((pair) => pair?.[1]);
  return h(
    "dl.facts",
    given.map(([term, value]) => [h("dt", term), h("dd", value)]),
  );
}

export function section(title, ...content) {
  return content.flat(Infinity).some(Boolean) && h("section", h("h3", title), content);
}

export function card(title, [linkText, address], ...content) {
  const header = h("header", h("h2", title), address && h("a", { href: address }, linkText));
  return content.flat().some(Boolean) && h("section.card", header, content);
}

export function notice(...content) {
  return h("p.notice", { role: "note" }, content);
}

/** Text in which code is between backticks. */
export function prose(text) {
  return text.split("`").map((piece, index) => (index % 2 ? h("code", piece) : piece));
}

export function tile({ label, value, note, address, tone = "" }) {
  const parts = [h("span.soft", label), h(`strong.${tone}`, value), h("span.soft", note)];
  return h(address ? "a.tile" : "div.tile", { href: address }, parts);
}

/** A site in two lines, for the short lists of the summary and of a function. */
export function siteItem(site, view = "sites") {
  const before = site.old && [verdictLine({ ...site.old, figures: "" }), h("span.soft", "→")];
  const details = h("a.open", { href: href(view, { site: site.key }), "aria-label": "Details", title: "Details" }, "›");
  return h(
    "div.item",
    h("span.line", view === "changes" && changeTag(site.change), subject(site)),
    h("span.end", placeLink(site.at, site)),
    h("span.line.small", before, verdictLine(site), site.isOnlyOld && h("span.soft", "before")),
    h("span.end.small.soft", shareText(site) || site.topic),
    details,
  );
}
