// A series of runs: a line for each measure, and what changed at each step.

import { href } from "./address.js";
import { lineChart } from "./charts.js";
import { fill, firstOf, h } from "./dom.js";
import { grouped, ranked } from "./numbers.js";
import { card, changeTag, functionLink, movement } from "./parts.js";
import { report } from "./report.js";

const FIRST_ROWS = 15;

/** One for each measure whose total changed. */
export function trendCards() {
  const { titles, totals } = report.trend;
  const point = (measure) => (value, step) => ({
    label: titles[step],
    value,
    text: value === null ? "unknown" : grouped(value),
    address: step > 0 && href("step", { to: titles[step], measure }),
  });
  const changed = Object.entries(totals).filter(([, values]) => new Set(values).size > 1);
  return changed.map(([measure, values]) => card(measure, [], lineChart(values.map(point(measure)))));
}

/** The functions whose measure changed at a step, the largest change first. */
export function movedAt(functions, step, measure) {
  const moved = functions.map((it) => {
    const [old, now] = [step - 1, step].map((at) => it.measures[measure]?.[at] ?? undefined);
    return { name: it.name, old, new: now, growth: (now ?? 0) - (old ?? 0), isWorse: (now ?? 0) > (old ?? 0) };
  });
  return ranked(moved, (it) => Math.abs(it.growth));
}

export function stepView() {
  const node = h("div.scrolls.page", { tabindex: -1 });
  const update = ({ to, measure = "bytes" }) => {
    const { titles, functions, sites } = report.trend;
    const step = Math.max(titles.indexOf(to), 1);
    const functionItem = (it) =>
      h("div.item", h("span.line", functionLink(report.names[it.name])), h("span.end", movement(it)));
    const turned = sites.filter(
      ({ outcomes }) => outcomes[step] && outcomes[step - 1] && outcomes[step] !== outcomes[step - 1],
    );
    const siteItem = ({ title, outcomes }) =>
      h(
        "div.item",
        h(
          "span.line",
          changeTag(outcomes[step] === "accepted" ? "gained" : "lost"),
          h("span.code.rest", { title }, title),
        ),
      );
    const cards = [
      card(`Change in ${measure}`, [], firstOf(movedAt(functions, step, measure), FIRST_ROWS, functionItem)),
      card("Lost and gained", [], firstOf(turned, FIRST_ROWS, siteItem)),
    ];
    fill(
      node,
      h("h1", `From ${titles[step - 1]} to ${titles[step]}`),
      cards.some(Boolean) ? h("div.cards", cards) : h("p.soft", "No function's figure and no verdict changed."),
    );
  };
  return { node, update };
}
