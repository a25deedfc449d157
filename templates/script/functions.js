// The table of functions: those in the machine code, and those that only their sites tell of.

import { splitBar } from "./charts.js";
import { h, joined } from "./dom.js";
import { functionDetails } from "./function-details.js";
import { counted, grouped, largest, size, sum } from "./numbers.js";
import { delta, meter, nameLink, placeLink } from "./parts.js";
import { report } from "./report.js";
import { withWords } from "./search.js";
import { cutNote } from "./site-filters.js";
import { Table } from "./table.js";
import { chip } from "./workspace.js";

/** The measures that the address can limit, as in `bytes=64..127`. */
const RANGED = ["bytes", "stack", "rejected"];

export function functionsView() {
  const weight = (it) => [it.share ?? 0, !it.at.file.isForeign, it.bytes ?? 0, it.sites.length];
  const weighed = report.functions.map((it) => [weight(it), it]);
  const all = weighed
    .sort(([a], [b]) => b.map((value, index) => value - a[index]).find(Boolean) ?? 0)
    .map(([, it]) => it);
  return new Table({
    title: "Functions",
    placeholder: "Filter by name or file",
    columns: functionColumns(all),
    answer: (state) => answerFunctions(all, state),
    selects: "function",
    find: (key) => report.functionsByName.get(key),
    details: functionDetails,
  });
}

function answerFunctions(all, state) {
  const isInRange = (it) => (key) => {
    const [from, to] = state[key].split("..").map(Number);
    return it[key] >= from && it[key] <= to;
  };
  const inRange = all.filter((it) => RANGED.filter((key) => state[key]).every(isInRange(it)));
  const items = withWords(inRange, state.q, (it) => `${it.key} ${it.label} ${it.at.file.title}`);
  const bytes = sum(items, (it) => it.bytes);
  const code = report.bodies.some((body) => body.bytes)
    ? `${size(bytes)} of code`
    : "no sizes, since this run has no machine code: optstat record reads it";
  const status = joined([h("strong", counted(items.length, "function")), code, cutNote()], " · ");
  return { items, status, controls: RANGED.map((key) => chip(state, key)) };
}

function functionColumns(all) {
  const figure = (title, key, cell, more) =>
    all.some((it) => it[key]) && {
      title,
      width: "5.5rem",
      number: (it) => it[key],
      cell: (it) => it[key] !== undefined && cell(it),
      ...more,
    };
  const [mostBytes, mostTime] = ["bytes", "time"].map((key) => largest(all, (it) => it[key]));
  const name = (it) => {
    const bodies = it.bodies.length > 1 && h("span.tag", `${it.bodies.length} bodies`);
    return h("span.line", nameLink(it.label), bodies);
  };
  const sites = (it) =>
    it.sites.length > 0 && h("span.line.spread", splitBar(it), h("span.count", grouped(it.sites.length)));
  const own = new Set(report.bodies.flatMap((body) => body.own ?? []).map(([measure]) => measure));
  return [
    { title: "Function", width: "3fr", corner: "north-west", text: (it) => it.key, cell: name },
    {
      title: "Place",
      width: "1.5fr",
      corner: "south-west",
      text: (it) => it.at.file.title,
      tie: (a, b) => a.at.line - b.at.line,
      cell: (it) => placeLink(it.at),
    },
    figure("Time", "time", (it) => meter(grouped(it.time), it.time / mostTime), {
      width: "7.5rem",
      corner: "south-east",
      hint: `Its own, in ${report.time?.unit}`,
    }),
    figure("Time change", "timeGrowth", (it) => delta(it.timeGrowth), {
      width: "7rem",
      hint: "Since the base. What sampling explains is no change",
    }),
    ...[...own].map((measure) => figure(measure, measure, (it) => grouped(it[measure]), { width: "8rem" })),
    figure("Bytes", "bytes", (it) => meter(grouped(it.bytes), it.bytes / mostBytes, "size"), { corner: "north-east" }),
    figure("Change", "growth", (it) => delta(it.growth), { width: "5rem", hint: "In bytes, since the base" }),
    figure("Stack", "stack", (it) => grouped(it.stack), { width: "4.5rem", hint: "The largest frame, in bytes" }),
    figure("Checks", "checks", (it) => it.checks > 0 && grouped(it.checks), { width: "4.5rem", hint: "Bounds checks" }),
    report.sites.length > 0 && {
      title: "Sites",
      width: "7rem",
      corner: mostTime ? undefined : "south-east",
      number: (it) => it.sites.length,
      cell: sites,
    },
  ];
}
