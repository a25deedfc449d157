// Charts, made of plain elements so that they wrap, scale and take the theme. A bar leads to what it counts.

import { h } from "./dom.js";
import { grouped, largest } from "./numbers.js";

/** Rows of `{ label, value, text, tone, address }`. An `old` value is drawn as a tick. */
export function barChart(rows) {
  const most = largest(rows, (row) => Math.max(row.value, row.old ?? 0));
  const bar = ({ value, old, tone }) => [
    h(`span.bar.${tone}`, { "--part": value / most }),
    old !== undefined && h("span.tick", { "--part": old / most }),
  ];
  return chartOf(rows, bar);
}

/** The same, for values on either side of zero. */
export function changeChart(rows) {
  const [below, above] = [-1, 1].map((sign) => largest(rows, (row) => sign * row.value));
  const part = (value) => value / (below + above) || 0;
  const bar = ({ value, tone }) => [
    h(`span.bar.${tone}`, { "--from": part(below + Math.min(value, 0)), "--part": part(Math.abs(value)) }),
    h("span.axis", { "--part": part(below) }),
  ];
  return chartOf(rows, bar);
}

function chartOf(rows, barOf) {
  const draw = (row) =>
    h(
      row.address ? "a" : "div",
      { href: row.address },
      h("span.line", row.label),
      h("span.track", barOf(row)),
      h("span.figure", row.text),
    );
  return rows.length > 0 && h("div.chart", rows.map(draw));
}

/** Points of `{ label, value, text, address }`, joined by a line. One without a value leaves a gap. */
export function lineChart(points) {
  const values = points.map((point) => point.value).filter((value) => value !== null);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const part = (point) => (point?.value === null ? undefined : point && (point.value - least) / (most - least || 1));
  const draw = (point, index) => {
    const [from, to] = [points[index - 1], point].map(part);
    const marks = [
      from !== undefined && to !== undefined && h("span.slope", { "--from": from }),
      to !== undefined && h("span.dot"),
    ];
    const attributes = { href: point.address || null, "--part": to ?? 0 };
    return h(
      point.address ? "a" : "div",
      attributes,
      h("span.figure", point.text),
      h("span.plot", marks),
      h("small.rest", point.label),
    );
  };
  return h("div.line-chart", points.map(draw));
}

/** One bar, split by outcome. */
export function splitBar({ accepted, rejected }) {
  const part = (outcome, count) => count > 0 && h(`span.${outcome}`, { "--part": count / (accepted + rejected) });
  const title = `${grouped(accepted)} accepted, ${grouped(rejected)} rejected`;
  const parts = [part("accepted", accepted), part("rejected", rejected)];
  return accepted + rejected > 0 && h("span.split", { role: "img", "aria-label": title, title }, parts);
}

/**
 * Columns that each double the one before. Each of `series` is `{ buckets: [[value, count]], tone }`.
 * `addressOf(from, to)` may give a column a link.
 */
export function histogram(series, format, addressOf) {
  const binOf = (value) => (value < 1 ? 0 : Math.floor(Math.log2(value)) + 1);
  const counts = series.map(({ buckets }) => {
    const bins = new Map();
    for (const [value, count] of buckets) bins.set(binOf(value), (bins.get(binOf(value)) ?? 0) + count);
    return bins;
  });
  const used = counts.flatMap((bins) => [...bins.keys()]);
  if (!used.length) return null;
  const [first, last] = [Math.min(...used), Math.max(...used)];
  const most = Math.max(...counts.flatMap((bins) => [...bins.values()]));
  const labelEvery = Math.ceil((last - first + 1) / 6);
  const column = (_, index) => {
    const [from, to] = [Math.floor(2 ** (first + index - 1)), 2 ** (first + index) - 1];
    const heights = counts.map((bins) => bins.get(first + index) ?? 0);
    const title = `${from === to ? "" : `${format(from)} to `}${format(to)}: ${heights.map(grouped).join(" → ")}`;
    const bars = heights.map((count, side) => h(`span.${count ? series[side].tone : ""}`, { "--part": count / most }));
    const address = heights.some(Boolean) ? addressOf?.(from, to) : null;
    const attributes = { href: address, title, "aria-label": title, role: address ? null : "img" };
    const label = index % labelEvery === 0 && h("small", format(from));
    return h(address ? "a" : "span", attributes, h("span.columns", bars), label);
  };
  return h("div.histogram", { "data-most": grouped(most) }, Array.from({ length: last - first + 1 }, column));
}
