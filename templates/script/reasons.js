// The table of kinds: how often each was counted, and how many sites it stands at.

import { href, hrefWith } from "./address.js";
import { barChart } from "./charts.js";
import { h, joined } from "./dom.js";
import { counted, grouped, growth, largest, ranked, signed } from "./numbers.js";
import { delta, facts, mark, meter, nameLink, prose, section, tile } from "./parts.js";
import { report } from "./report.js";
import { withWords } from "./search.js";
import { cutNote } from "./site-filters.js";
import { Table } from "./table.js";
import { menu } from "./workspace.js";

/** So many functions, callees or files are charted for a kind. */
const COMMONEST = 6;

export function reasonsView() {
  const all = report.kinds.toSorted((a, b) => b.sites - a.sites || Number(b.count ?? 0) - Number(a.count ?? 0));
  return new Table({
    title: "Reasons",
    placeholder: "Filter by name or meaning",
    columns: reasonColumns(all),
    answer: (state) => answerReasons(all, state),
    selects: "kind",
    find: (key) => report.kindsByKey.get(key),
    details: kindDetails,
  });
}

function answerReasons(all, state) {
  const fields = { pass: "topic", outcome: "outcome", category: "category" };
  const isAsked = (kind) => Object.entries(fields).every(([key, field]) => !state[key] || kind[field] === state[key]);
  const items = withWords(
    all.filter(isAsked),
    state.q,
    (kind) => `${kind.key} ${kind.topic} ${kind.category} ${kind.description ?? ""}`,
  );
  const controls = Object.entries(fields).map(([key, field]) =>
    menu(state, key, `Any ${key}`, all.map((kind) => kind[field]).sort()),
  );
  const note = report.sites.length > 0 && "a count has every attempt, and a site has one verdict";
  return { items, controls, status: joined([h("strong", counted(items.length, "kind")), note, cutNote()], " · ") };
}

function reasonColumns(all) {
  const most = largest(all, (kind) => kind.sites);
  const count = (title, key, corner) => {
    const width = `${Math.max(5.5, 1 + 0.72 * largest(all, (kind) => kind[key]?.length))}rem`;
    return {
      title,
      width,
      corner,
      number: (kind) => kind[key] && Number(kind[key]),
      cell: (kind) => kind[key] && grouped(kind[key]),
    };
  };
  const name = (kind) => {
    const link = h(
      "a.kind",
      { href: kind.sites ? href("sites", { kind: kind.key }) : hrefWith({ kind: kind.key }) },
      kind.name,
    );
    return h(
      "span.line",
      mark(kind.outcome),
      h("span.kinds", link),
      h("span.soft.rest", kind.description?.replaceAll("`", "")),
    );
  };
  const pass = (kind) => [kind.origin, kind.pass].filter(Boolean).join(": ");
  const sites = (kind) =>
    kind.sites > 0 &&
    h("a", { href: href("sites", { kind: kind.key }) }, meter(grouped(kind.sites), kind.sites / most, kind.outcome));
  return [
    { title: "Kind", width: "4fr", corner: "north-west", text: (kind) => kind.name, cell: name },
    { title: "Pass", width: "1.2fr", corner: "south-west", text: pass, cell: (kind) => h("span.soft", pass(kind)) },
    most > 0 && { title: "Sites", width: "7rem", corner: "north-east", number: (kind) => kind.sites, cell: sites },
    report.base && count("Before", "oldCount"),
    count("Count", "count", most > 0 ? "south-east" : "north-east"),
    report.base && { ...count("Change", "count"), number: (kind) => Number(kind.growth), cell: kindGrowth },
  ];
}

/** More rejections are worse. More of anything else may be either. */
export function kindGrowth(kind) {
  if (kind.outcome === "note") return kind.growth !== 0n && signed(kind.growth);
  return delta(kind.growth, kind.growth > 0n === (kind.outcome === "rejected"));
}

function kindDetails(kind) {
  const sites = report.shownSites.filter((site) => site.kinds.includes(kind));
  const before =
    report.base &&
    (kind.oldCount ? `was ${grouped(kind.oldCount)} ${growth(kind.oldCount, kind.count ?? 0)}` : "not in the base");
  const commonest = (title, key, valueOf, labelOf) => {
    const groups = ranked([...Map.groupBy(sites, valueOf)], ([value, same]) => (value ? same.length : 0));
    const row = ([value, { length }]) => ({
      label: labelOf(value),
      value: length,
      text: grouped(length),
      tone: kind.outcome,
      address: href("sites", { kind: kind.key, [key]: value }),
    });
    return section(title, barChart(groups.slice(0, COMMONEST).map(row)));
  };
  const isUnlisted = !kind.isVerdict && !kind.sites;
  return [
    h("p.kicker", kind.topic),
    h("h2", h("span.line", mark(kind.outcome), kind.name)),
    kind.description && h("p", prose(kind.description)),
    h(
      "div.tiles",
      kind.sites > 0 &&
        tile({
          label: "Sites",
          value: grouped(kind.sites),
          note: "list them",
          address: href("sites", { kind: kind.key }),
        }),
      tile({ label: "Count", value: kind.count ? grouped(kind.count) : "none", note: before }),
    ),
    isUnlisted &&
      h(
        "p.soft",
        prose(
          "These are no verdicts, and this page only counts them. `optstat report --all` lists those that have a place.",
        ),
      ),
    section("To change it", kind.cure && h("p.cure", prose(kind.cure))),
    commonest(
      "By callee",
      "callee",
      (site) => site.callee?.bare,
      (name) => nameLink(name),
    ),
    commonest(
      "By function",
      "function",
      (site) => site.function.bare,
      (name) => nameLink(name),
    ),
    commonest(
      "By file",
      "file",
      (site) => site.at.file.key,
      (key) => nameLink(report.filesByKey.get(key).label),
    ),
    section(
      "About",
      facts([
        ["Compiler", kind.origin],
        ["Pass", kind.pass],
        ["Outcome", kind.outcome],
        ["Category", kind.outcome === "rejected" && kind.category],
      ]),
    ),
  ];
}
