// The table of all sites, and the table of those that changed.

import { h, joined } from "./dom.js";
import { counted, grouped, largest } from "./numbers.js";
import { changeTag, meter, placeLink, shareText, subject, verdictLine } from "./parts.js";
import { CHANGES, report } from "./report.js";
import { siteDetails } from "./site-details.js";
import { answerSites } from "./site-filters.js";
import { Table } from "./table.js";

const SITE_COLUMN = {
  title: "Site",
  width: "3fr",
  corner: "north-west",
  text: (site) => (site.callee ?? site.function).bare,
  cell: (site) => h("span.line", changeTag(site.change), subject(site)),
};
const PASS_COLUMN = {
  title: "Pass",
  width: "7.5rem",
  text: (site) => site.topic,
  cell: (site) => h("span.soft", site.topic),
};
const PLACE_COLUMN = {
  title: "Place",
  width: "1.3fr",
  corner: "south-east",
  text: (site) => site.at.file.title,
  tie: (a, b) => a.at.line - b.at.line || a.at.column - b.at.column,
  cell: (site) => placeLink(site.at, site),
};

export function sitesView() {
  const columns = [SITE_COLUMN, verdictColumn("Verdict", (site) => site, "south-west"), PASS_COLUMN, PLACE_COLUMN];
  return siteTable("Sites", columns, (state) =>
    answerSites(state.change || state.copies ? withChanges() : report.sites, state),
  );
}

/** A change may be of a site that only the base reports. */
function withChanges() {
  return [...report.sites, ...report.changes.filter((site) => site.isUnlisted)];
}

export function changesView() {
  const columns = [
    { ...SITE_COLUMN, text: (site) => `${CHANGES.indexOf(site.change)} ${SITE_COLUMN.text(site)}` },
    { ...verdictColumn("Before", (site) => (site.isOnlyOld ? site : apartFrom(site.old, site))), width: "2.2fr" },
    {
      ...verdictColumn("Now", (site) => (site.isOnlyOld ? undefined : apartFrom(site, site.old)), "south-west"),
      width: "2.6fr",
      cell: (site) => {
        const [old, now] = site.isOnlyOld ? [site] : [site.old, site];
        const before = old && h("span.line.when-narrow", verdictLine({ ...apartFrom(old, now), figures: "" }), "→");
        return h("span.line", before, now ? verdictLine(apartFrom(now, old)) : h("span.soft", "not reported"));
      },
    },
    PLACE_COLUMN,
  ];
  const answer = (state) => {
    const { status, ...rest } = answerSites(report.changes, state, "change");
    return { ...rest, status: joined([status, unlistedChanges()], " · ") };
  };
  return siteTable("Changes", columns, answer);
}

/** A verdict with the reasons that the other lacks in front, since a row has room for few. */
function apartFrom(verdict, other) {
  if (!verdict || !other) return verdict;
  return { ...verdict, kinds: verdict.kinds.toSorted((a, b) => other.kinds.includes(a) - other.kinds.includes(b)) };
}

function unlistedChanges() {
  const { onlyMoved, onlyFigures, optimisedAway } = report.compared;
  const parts = [
    [onlyMoved, "only moved"],
    [onlyFigures, "only changed their figures"],
    [optimisedAway, "were optimised away"],
  ];
  const words = parts.filter(([count]) => count).map(([count, what]) => `${counted(count, "site")} ${what}`);
  return words.length > 0 && `not listed: ${words.join(", ")}`;
}

function verdictColumn(title, verdictOf, corner) {
  const text = (site) => (verdictOf(site) ? `${verdictOf(site).outcome} ${verdictOf(site).kinds[0].name}` : "");
  const cell = (site) => (verdictOf(site) ? verdictLine(verdictOf(site)) : h("span.soft", "not reported"));
  return { title, width: "3fr", corner, text, cell };
}

function siteTable(title, columns, answer) {
  const weight = (name, key, textOf, hint) => {
    const most = largest(report.sites, (site) => site[key]);
    const cell = (site) => meter(textOf(site), site[key] / most);
    return { title: name, hint, width: "6rem", corner: "north-east", number: (site) => site[key], cell };
  };
  const hotness =
    report.hasHotness && weight("Hotness", "hotness", (site) => site.hotness !== undefined && grouped(site.hotness));
  const time = report.hasProfile && weight("Time", "share", shareText, "Its share of the profile. ~ marks an estimate");
  return new Table({
    title,
    placeholder: "Filter by name, reason or file:line",
    columns: [...columns, hotness && time ? { ...hotness, corner: undefined } : hotness, time],
    answer,
    selects: "site",
    find: (key) => report.sitesByKey.get(key),
    details: siteDetails,
  });
}
