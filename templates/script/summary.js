// The first view: the news, what the page was made from, and charts that lead to the rest.

import { href } from "./address.js";
import { barChart, changeChart, splitBar } from "./charts.js";
import { firstOf, h, joined } from "./dom.js";
import { counted, grouped, growth, percent, ranked, signed, size, sum } from "./numbers.js";
import { card, notice, prose, siteItem, tile } from "./parts.js";
import { kindGrowth } from "./reasons.js";
import { isUsual, report } from "./report.js";
import { cutNote } from "./site-filters.js";
import {
  BARS,
  ITEMS,
  changedFunctionsCard,
  measuresCard,
  programCards,
  rejectionsCard,
  sizeCard,
  sizeChangeCard,
  timeCard,
  timersCard,
} from "./summary-code.js";
import { trendCards } from "./trend.js";

export function summaryView() {
  const changed = (change) => report.changes.filter((site) => site.change === change && isUsual(site));
  const [lost, gained] = ["lost", "gained"].map(changed);
  const cards = [
    report.trend && trendCards(),
    programCards(),
    timeCard(),
    changesCard(lost, gained),
    changedFunctionsCard(),
    sizeChangeCard(),
    measuresCard(),
    timersCard(),
    rejectionsCard(),
    passCards(),
    sizeCard(),
    counterCards(),
  ];
  const content = [
    h("h1", headline(lost, gained)),
    provenance(),
    firstOf(report.warnings, 3, (warning) => notice(prose(warning))),
    cutNote() && notice(cutNote()),
    h("div.tiles", summaryTiles(lost, gained, changed("reason")).filter(Boolean).map(tile)),
    h("div.cards", cards),
    h("footer.soft.small", `Made by optstat ${report.version}. Press ? for the keys.`),
  ];
  return { node: h("div.scrolls.page", { tabindex: -1 }, content), update() {} };
}

function withOutcome(sites, outcome) {
  return sites.filter((site) => site.outcome === outcome).length;
}

function headline(lost, gained) {
  const code =
    report.bytes && (report.bytes[0] === report.bytes[1] ? "the same size" : `code ${growth(...report.bytes)}`);
  if (report.compared)
    return joined([`${counted(lost.length, "site")} lost`, `${grouped(gained.length)} gained`, code], ", ");
  if (report.base)
    return joined([`${counted(report.kinds.filter((kind) => kind.growth).length, "counter")} changed`, code], ", ");
  const sites = report.shownSites;
  if (sites.length)
    return `${counted(sites.length, "site")}: ${["accepted", "rejected"].map((it) => `${grouped(withOutcome(sites, it))} ${it}`).join(", ")}`;
  if (report.hasSites) return "No site to show";
  return `${report.bodies.length ? counted(report.functions.length, "function") : counted(report.kinds.length, "counter")}, and no sites`;
}

function provenance() {
  const side = (title, { label: name, compilers, units }) => {
    const compiler = ({ label, options }) =>
      h("span", h("strong", label), " ", options && h("span.code.soft", options));
    return h(
      "span.side",
      title && h("span.soft", title),
      h("code", name),
      firstOf(compilers, 3, compiler),
      units.length > 0 && h("span.soft", counted(units.length, "unit")),
    );
  };
  const sides = report.base ? [side("from", report.base), side("to", report.run)] : side("", report.run);
  const filters =
    report.filters.length > 0 &&
    h(
      "span.side",
      h("span.soft", "only"),
      report.filters.map((filter) => h("code", filter)),
    );
  return h("div.provenance", sides, filters);
}

function summaryTiles(lost, gained, reasons) {
  const change = (label, name, sites, note, tone) =>
    report.compared && {
      label,
      value: grouped(sites.length),
      note,
      tone: sites.length ? tone : "",
      address: href("changes", { change: name }),
    };
  const sites = report.shownSites;
  const outcome = (label, name) => {
    const count = withOutcome(sites, name);
    return (
      !report.compared &&
      sites.length > 0 && {
        label,
        value: grouped(count),
        note: `${percent(count / sites.length)} of sites`,
        address: href("sites", { outcome: name }),
      }
    );
  };
  const bytes = sum(report.bodies, (body) => body.bytes);
  const hidden = report.sites.length - sites.length;
  const sitesNote = hidden
    ? `and ${grouped(hidden)} hidden`
    : `${percent(withOutcome(sites, "accepted") / sites.length)} accepted`;
  const { old, new: now, isNoise } = report.time?.total ?? {};
  return [
    report.time && {
      label: `Time, in ${report.time.unit}`,
      value: old === undefined ? grouped(now) : isNoise ? "no change" : growth(old, now),
      note: old !== undefined && `${grouped(old)} → ${grouped(now)}`,
      tone: old === undefined || isNoise ? "" : now > old ? "worse" : "better",
      address: href("functions", { sort: old === undefined ? "-time" : "-time-change" }),
    },
    change("Lost", "lost", lost, "accepted before", "worse"),
    change("Gained", "gained", gained, "rejected before", "better"),
    change("Another reason", "reason", reasons, "still rejected"),
    report.sites.length > 0 && { label: "Sites", value: grouped(sites.length), note: sitesNote, address: "#sites" },
    outcome("Accepted", "accepted"),
    outcome("Rejected", "rejected"),
    bytes > 0 && {
      label: "Code",
      value: size(report.bytes?.[1] ?? bytes),
      note: report.bytes
        ? `${signed(report.bytes[1] - report.bytes[0])} bytes`
        : `in ${counted(report.bodies.length, "body", "bodies")}`,
      address: href("functions", { sort: report.bytes ? "-change" : "-bytes" }),
    },
  ];
}

function changesCard(lost, gained) {
  const cause = ({ at, callee }) => [at.file.key, at.line, callee?.bare].join();
  const [losses, gains] = [lost, gained].map((all) => [...Map.groupBy(all, cause).values()].map(([first]) => first));
  const sites = [...losses.slice(0, Math.max(ITEMS - gains.length, ITEMS / 2)), ...gains].slice(0, ITEMS);
  return card(
    "Lost and gained",
    ["all changes", "#changes"],
    sites.map((site) => siteItem(site, "changes")),
  );
}

/** A card for each pass that rejects, and one for all the others. */
function passCards() {
  const passes = ranked([...Map.groupBy(report.shownSites, (site) => site.topic)], ([, sites]) => sites.length);
  const rejects = ([, sites]) => sites.some((site) => site.outcome === "rejected");
  const bar = (label, value, tone, address) => ({
    label: h("span.rest", { title: label }, label),
    value,
    text: grouped(value),
    tone,
    address,
  });
  const passCard = ([pass, sites]) => {
    const kinds = ranked(report.kinds, (kind) => (kind.topic === pass ? kind.sites : 0));
    const bars = kinds
      .slice(0, BARS - 1)
      .map((kind) =>
        bar(
          kinds.some((other) => other !== kind && other.name === kind.name)
            ? `${kind.name} (${kind.origin || kind.pass})`
            : kind.name,
          kind.sites,
          kind.outcome,
          href("sites", { kind: kind.key }),
        ),
      );
    const [accepted, rejected] = ["accepted", "rejected"].map((outcome) => withOutcome(sites, outcome));
    const split = h(
      "a.line.spread",
      { href: href("sites", { pass }) },
      splitBar({ accepted, rejected }),
      h("span.soft.small", `${grouped(accepted)} of ${grouped(sites.length)} accepted`),
    );
    return card(pass, [counted(kinds.length, "reason"), href("reasons", { pass })], split, barChart(bars));
  };
  const others = passes
    .filter((pass) => !rejects(pass))
    .map(([pass, sites]) => bar(pass, sites.length, sites[0].outcome, href("sites", { pass })));
  return [passes.filter(rejects).map(passCard), card("Passes that report no rejection", [], barChart(others))];
}

/** Without sites, the counters are all that there is. */
function counterCards() {
  const bar = (kind, value, text) => ({
    label: h("span.rest", { title: kind.key }, kind.key),
    value,
    text,
    tone: kind.outcome,
    address: href("reasons", { kind: kind.key }),
  });
  const moved = ranked(report.kinds, (kind) => Math.abs(Number(kind.growth)))
    .slice(0, BARS)
    .map((kind) => bar(kind, Number(kind.growth), kindGrowth(kind)));
  const most = ranked(report.kinds, (kind) => Number(kind.count ?? 0))
    .slice(0, BARS)
    .map((kind) => bar(kind, Number(kind.count), grouped(kind.count)));
  return [
    report.base &&
      !report.compared &&
      card("Counters that changed most", ["all counters", href("reasons", { sort: "-change" })], changeChart(moved)),
    !report.sites.length && card("Largest counters", ["all counters", "#reasons"], barChart(most)),
  ];
}
