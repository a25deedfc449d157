// The report, as objects that point at each other. `src/render/report` writes what is read here.

import { block, entriesOf } from "./blocks.js";
import { largest, sum } from "./numbers.js";

export const CHANGES = ["lost", "gained", "reason", "added", "removed"];

/** Filled by `loadReport`. */
export const report = {};

export async function loadReport() {
  const index = await block(document.body.dataset.index);
  const [sites, bodies] = await Promise.all([index.sites, index.bodies].map(entriesOf));
  Object.assign(report, index, { bodies, functionsByName: new Map() });
  if (report.run.label === report.base?.label) for (const side of [report.run, report.base]) side.label = side.name;
  report.names.forEach(linkName);
  linkFiles();
  linkKinds();
  sites.forEach(linkSite);
  bodies.forEach(linkBody);
  report.measures.forEach(linkMeasure);
  report.changed.forEach(linkChanged);
  report.codes.forEach(linkCode);
  report.time?.rows.forEach(linkTime);

  // Two units of one name may have sites of one id.
  report.sitesByKey = keyed(
    sites,
    (site) => site.id,
    (site) => `${site.unit.name}${site.isOnlyOld ? ",old" : ""}`,
  );
  report.sites = sites.filter((site) => !site.isUnlisted);
  report.shownSites = report.sites.filter(isUsual);
  report.changes = CHANGES.flatMap((change) => sites.filter((site) => site.change === change));
  report.shownSites.forEach(countSite);
  report.functions = [...report.functionsByName.values()].filter(finishFunction);
  report.hasProfile = [report.sites, bodies].some((all) => all.some((one) => one.share !== undefined));
  report.hasHotness = report.sites.some((site) => site.hotness !== undefined);
}

/** Whether a site shows without being asked for. */
export function isUsual(site) {
  return report.showsAll || !(site.isSystem || site.isGone);
}

/** Whether `--limit` left sites out of the page. */
export function isCut() {
  return report.sites.length < report.siteTotal;
}

/** A place as it is stored, `[file, line, column]`, as an object. */
export function placeOf([file, line, column] = [0, 0, 0]) {
  return { file: report.files[file], line, column };
}

/** Gives each item a `key` for the address: its name, and where that is not enough, more. */
function keyed(items, nameOf, moreOf) {
  const byKey = new Map();
  const shared = new Set();
  for (const item of items) {
    item.key = nameOf(item);
    if (byKey.has(item.key)) shared.add(item.key);
    else byKey.set(item.key, item);
  }
  for (const item of shared.size ? items.filter(({ key }) => shared.has(key)) : []) {
    item.key += `@${moreOf(item)}`;
    while (byKey.has(item.key)) item.key += "+";
    byKey.set(item.key, item);
  }
  return byKey;
}

function tally() {
  return { accepted: 0, rejected: 0, note: 0 };
}

/** A function is a source name, with all its overloads, instances and clones. A file tells two static ones apart. */
function linkName(name) {
  name.short ??= name.symbol;
  name.full ??= name.symbol;
  name.bare ??= name.symbol;
  const key = name.file ? `${name.bare}@${name.file}` : name.bare;
  if (!report.functionsByName.has(key)) {
    const lists = { names: [], bodies: [], sites: [], callers: [], measures: [], changed: [], codes: [] };
    report.functionsByName.set(key, { key, ...lists, ...tally() });
  }
  name.function = report.functionsByName.get(key);
  name.function.names.push(name);
}

/** A file's label is the shortest end of its path that no other file has. */
function linkFiles() {
  const ends = (file) => file.path.split("/").map((_, index, parts) => parts.slice(-1 - index).join("/"));
  const uses = new Map();
  for (const end of report.files.flatMap(ends)) uses.set(end, (uses.get(end) ?? 0) + 1);
  report.filesByKey = keyed(
    report.files,
    (file) => file.path,
    (file) => file.from,
  );
  for (const file of report.files) {
    file.title = file.key === file.path ? file.path : `${file.path} (${file.from})`;
    Object.assign(file, tally(), {
      label: ends(file).find((end) => uses.get(end) === 1) ?? file.title,
      sites: [],
      codes: [],
    });
  }
}

function linkKinds() {
  report.kindsByKey = keyed(
    report.kinds,
    (kind) => `${kind.pass}.${kind.name}`,
    (kind) => kind.origin || kind.outcome,
  );
  for (const kind of report.kinds) {
    kind.sites = 0;
    kind.growth = BigInt(kind.count ?? 0) - BigInt(kind.oldCount ?? 0);
  }
}

function linkVerdict(verdict) {
  verdict.kinds = verdict.kinds.map((kind) => report.kinds[kind]);
  verdict.figures = report.texts[verdict.figures ?? 0];
  verdict.at = placeOf(verdict.at);
  verdict.isAccepted = verdict.outcome === "accepted";
  const wasAccepted = verdict.kinds[0].outcome === "accepted";
  if (verdict.isAccepted) verdict.overruled = !wasAccepted && "done in the code";
  else verdict.overruled = wasAccepted ? "undone in the code" : verdict.inCode === false && "optimised away";
}

function linkSite(site, index) {
  linkVerdict(site);
  if (site.old) linkVerdict(site.old);
  site.index = index;
  site.unit = (site.isOnlyOld ? report.base : report.run).units[site.unit];
  site.function = report.names[site.function ?? 0];
  site.callee = site.callee ? report.names[site.callee] : null;
  site.topic = site.kinds[0].topic;
  site.isGone = !site.isAccepted && site.inCode === false;
  // A loss that only the machine code shows is marked where its line is now.
  site.isInSource = !site.isOnlyOld || (site.change === "lost" && site.lineNow > 0);
  if (site.isOnlyOld && site.isInSource) site.at.line = site.lineNow;
  if (site.isInSource && (!site.isUnlisted || site.change)) site.at.file.sites.push(site);
}

function countSite(site) {
  const within = site.function.function;
  within.sites.push(site);
  within[site.outcome]++;
  site.callee?.function.callers.push(site);
  site.at.file[site.outcome]++;
  for (const kind of site.kinds) kind.sites++;
}

function linkBody(body, index) {
  Object.assign(body, {
    index,
    name: report.names[body.name],
    unit: report.run.units[body.unit],
    at: placeOf(body.at),
  });
  body.name.function.bodies.push(body);
}

function linkMeasure(measure) {
  Object.assign(measure, { at: placeOf(measure.at), growth: (measure.new ?? 0) - (measure.old ?? 0) });
  measure.function = measure.function ? report.names[measure.function] : null;
  measure.function?.function.measures.push(measure);
}

function linkChanged(changed, index) {
  Object.assign(changed, { index, name: report.names[changed.function], at: placeOf(changed.at) });
  changed.name.function.changed.push(changed);
}

function linkCode(code, index) {
  const name = report.names[code.function];
  Object.assign(code, { index, name, at: placeOf(code.at), rank: name.function.codes.length });
  name.function.codes.push(code);
  code.at.file.codes.push(code);
}

function linkTime(row) {
  row.name = report.names[row.function];
  if (row.library !== undefined) return;
  const it = row.name.function;
  it.time = (it.time ?? 0) + row.new;
  if (row.old !== undefined) it.timeGrowth = (it.timeGrowth ?? 0) + (row.isNoise ? 0 : row.new - row.old);
}

/** Adds up a function's bodies, and says whether it is worth a row. */
function finishFunction(it) {
  const { bodies, sites, measures, changed, names } = it;
  bodies.sort((a, b) => b.bytes - a.bytes);
  const known = (key, combine) =>
    bodies.some((body) => key in body) ? combine(bodies, (body) => body[key]) : undefined;
  Object.assign(it, { bytes: known("bytes", sum), stack: known("stack", largest), share: known("share", sum) });
  it.checks = sum(bodies, (body) => body.checks);
  it.growth = sum(changed, ({ bytes }) => bytes[1] - bytes[0]);
  for (const [name, value] of bodies.flatMap((body) => body.own ?? [])) it[name] = (it[name] ?? 0) + value;
  it.label = names.length > 1 ? names[0].bare : names[0].short;
  const home = names[0].file && { file: { path: names[0].file, title: names[0].file, label: names[0].file } };
  it.at = [...bodies, ...changed, ...measures].find((one) => one.at.file.path)?.at ?? home ?? sites[0]?.at ?? placeOf();
  return it.key !== "" && bodies.length + sites.length + measures.length + changed.length > 0;
}
