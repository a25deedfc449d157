// The summary's cards on the machine code, the time and the programs.

import { href } from "./address.js";
import { barChart, changeChart } from "./charts.js";
import { firstOf, h } from "./dom.js";
import { duration, grouped, growth, percent, ranked, signed, size } from "./numbers.js";
import { card, functionLink, movement, nameLink, placeLink, siteItem } from "./parts.js";
import { report } from "./report.js";

/** A chart has at most so many bars, and a list so many entries. */
export const BARS = 8;
export const ITEMS = 4;
const MOST_PROGRAMS = 24;
/** About the bytes of a call, with what it makes the callee save and restore. */
const CALL_BYTES = 32;

function functionBar(it, value, text, tone) {
  return { label: nameLink(it.label), value, text, tone, address: href("functions", { function: it.key }) };
}

function toneOf(change) {
  return change > 0 ? "rejected" : "accepted";
}

export function sizeChangeCard() {
  const most = ranked(report.functions, (it) => Math.abs(it.growth))
    .slice(0, BARS)
    .sort((a, b) => b.growth - a.growth);
  const bars = most.map((it) => functionBar(it, it.growth, signed(it.growth), toneOf(it.growth)));
  return card("Change in size, in bytes", ["all functions", href("functions", { sort: "-change" })], changeChart(bars));
}

export function sizeCard() {
  const bars = ranked(report.functions, (it) => it.bytes)
    .slice(0, BARS)
    .map((it) => functionBar(it, it.bytes, size(it.bytes), "size"));
  return card("Largest functions", ["all functions", href("functions", { sort: "-bytes" })], barChart(bars));
}

export function timeCard() {
  if (!report.time) return null;
  const { unit, total, rows } = report.time;
  const isChange = total.old !== undefined;
  const valueOf = (row) => (!isChange ? row.new : row.isNoise ? 0 : row.new - row.old);
  const bar = (row) => {
    const [{ short, function: it }, value] = [row.name, valueOf(row)];
    const where = [row.library, row.caller && `called by ${report.names[row.caller].short}`].filter(Boolean).join(", ");
    const text = isChange ? signed(value) : [h("span.soft", `${percent(value / total.new)} `), grouped(value)];
    const isOurs = row.library === undefined;
    const label = [nameLink(isOurs ? it.label : short), where && h("span.soft.rest", { title: where }, where)];
    return {
      label,
      value,
      text,
      tone: isChange ? toneOf(value) : "time",
      address: isOurs ? href("functions", { function: it.key }) : null,
    };
  };
  const bars = ranked(rows, (row) => Math.abs(valueOf(row)))
    .slice(0, BARS)
    .map(bar);
  const all = ["all functions", href("functions", { sort: isChange ? "-time-change" : "-time" })];
  return isChange
    ? card(`Change in time, in ${unit}`, all, changeChart(bars))
    : card(`Where the time goes, in ${unit}`, all, barChart(bars));
}

/**
 * About the share of the time that curing a rejection could save. A call's share is all that runs below it. Inlining
 * saves only the call itself, which is a large part of a small callee's own time, and no part of a large one's.
 */
export function saving({ share = 0, callee }) {
  if (!callee) return share;
  const { share: own = 0, bytes = Infinity } = callee.function;
  return (Math.min(share, own) * CALL_BYTES) / (CALL_BYTES + bytes);
}

export function rejectionsCard() {
  const worth = report.hasProfile ? saving : (site) => site.hotness;
  const missed = ranked(report.shownSites, (site) => (site.outcome === "rejected" ? worth(site) : 0)).slice(0, ITEMS);
  return card(
    "Rejections where a cure could save most",
    ["all rejections", href("sites", { outcome: "rejected" })],
    missed.map((site) => siteItem(site)),
  );
}

export function changedFunctionsCard() {
  const item = (it) =>
    h(
      "div.item",
      h("span.line", functionLink(it.name)),
      h("span.end", placeLink(it.at)),
      h("span.below.small.soft", it.unlike),
    );
  const totals = report.measures
    .filter((it) => !it.function && it.name !== "bytes")
    .map((it) => `${it.name} ${signed(it.growth)}`);
  return card(
    "Functions that changed",
    [],
    firstOf(report.changed, ITEMS, item),
    totals.length > 0 && h("p.soft.small", `In all: ${totals.join(", ")}`),
  );
}

/** Bounds checks, vector widths and the like. */
export function measuresCard() {
  const worse = report.measures.filter(
    (it) => it.isWorse && it.function && it.old !== undefined && it.new !== undefined,
  );
  const item = (it) =>
    h(
      "div.item",
      h("span.line", functionLink(it.function)),
      h("span.end", placeLink(it.at)),
      h("span.below.small", `${it.name} `, movement(it)),
    );
  return card(
    "Measures that got worse",
    [],
    firstOf(
      ranked(worse, (it) => Math.abs(it.growth)),
      ITEMS,
      item,
    ),
  );
}

export function timersCard() {
  const sumOf = (side) => Number(side?.figures.find(([name]) => name === "sum")[1] ?? 0);
  const change = (it) => (it.isTimer && report.base ? sumOf(it.new) - sumOf(it.old) : 0);
  const bar = (it) => ({
    label: h("span.rest", `${it.pass}.${it.kind}`),
    value: change(it),
    text: signed(change(it), duration),
    tone: toneOf(change(it)),
    address: "#distributions",
  });
  const bars = ranked(report.distributions, (it) => Math.abs(change(it)))
    .slice(0, BARS)
    .map(bar);
  return card("Change in the compiler's timers", ["all timers", "#distributions"], changeChart(bars));
}

/** One for the time, the bytes, and each measure of an embedder. */
export function programCards() {
  const { programs = [], summary = {} } = report.suite ?? {};
  const chart = ([measure, { geomean, helped, hurt, unchanged, inconclusive }]) => {
    const rated = programs
      .map((it) => [it.program, ...(it.measures[measure] ?? [])])
      .filter(([, old, now]) => old && now);
    const rows = rated.map(([name, old, now]) => ({
      label: h("span.code.rest", name),
      value: now / old - 1,
      text: growth(old, now),
    }));
    const shown = rows
      .sort((a, b) => Math.abs(b.value) - Math.abs(a.value))
      .slice(0, MOST_PROGRAMS)
      .sort((a, b) => b.value - a.value);
    const mean = geomean !== null && { label: h("strong", "geomean"), value: geomean - 1, text: growth(1, geomean) };
    const note = `${helped} helped, ${hurt} hurt, ${unchanged} unchanged${inconclusive ? "; inconclusive" : ""}`;
    const bars = [...shown, mean].filter(Boolean).map((row) => ({ ...row, tone: row === mean ? "note" : "size" }));
    return card(`Change in ${measure}, by program`, [], h("p.soft.small", note), changeChart(bars));
  };
  const isLeading = ([measure, { changed }]) =>
    changed > 0 && (["time", "bytes"].includes(measure) || measure.includes("."));
  return Object.entries(summary).filter(isLeading).map(chart);
}
