// One function: its measures, what was inlined into each of its bodies, and its sites.

import { href } from "./address.js";
import { entryOf } from "./blocks.js";
import { fill, firstOf, h, joined } from "./dom.js";
import { counted, grouped, percent, signed, size, sum } from "./numbers.js";
import { delta, facts, functionLink, meter, movement, nameLink, placeLink, section, siteItem, tile } from "./parts.js";
import { isCut, placeOf, report } from "./report.js";

/** So many entries of a list show at first. */
const FIRST_FEW = 12;

export function functionDetails(it) {
  const rejectedFirst = (sites) =>
    sites.toSorted((a, b) => (b.share ?? 0) - (a.share ?? 0) || Boolean(a.isAccepted) - Boolean(b.isAccepted));
  const siteList = (sites) => firstOf(rejectedFirst(sites), FIRST_FEW / 2, (site) => siteItem(site));
  const changes = report.changes.filter(
    (site) => site.function.function === it && ["lost", "gained"].includes(site.change),
  );
  return [
    h("p.kicker", "function"),
    h("h2", nameLink(it.label)),
    h("p.whole", placeLink(it.at)),
    h("div.tiles", functionTiles(it).filter(Boolean).map(tile)),
    section("Instructions", firstOf(it.codes, FIRST_FEW, codeLink)),
    report.base &&
      section(
        `Since ${report.base.label}`,
        firstOf(it.changed, 3, (changed) => account(changed, changes.length > 0)),
        measureChanges(it),
        firstOf(changes, FIRST_FEW / 2, (site) => siteItem(site, "changes")),
      ),
    section(
      it.bodies.length > 1 ? `Inline trees of ${it.bodies.length} bodies` : "Inline tree",
      firstOf(
        it.bodies.filter((body) => !body.own),
        FIRST_FEW,
        bodyTree,
      ),
    ),
    report.bodies.length > 0 && !it.bodies.length && h("p.soft", "It has no body of its own in the machine code."),
    section("Sites in it", siteList(it.sites)),
    section("Calls of it", siteList(it.callers)),
  ];
}

function functionTiles(it) {
  const inlined = it.callers.filter((site) => site.isAccepted).length;
  return [
    it.bytes !== undefined && { label: "Code", value: size(it.bytes), note: delta(it.growth, it.growth > 0, size) },
    it.stack !== undefined && { label: "Stack", value: size(it.stack) },
    it.time > 0 && {
      label: "Own time",
      value: percent(it.time / report.time.total.new),
      note: delta(it.timeGrowth ?? 0) || grouped(it.time),
    },
    ...(it.bodies[0]?.own ?? []).map(([name]) => ({ label: name, value: grouped(it[name]) })),
    it.checks > 0 && { label: "Bounds checks", value: grouped(it.checks) },
    {
      label: "Sites in it",
      value: grouped(it.sites.length),
      note: isCut() ? "of those that --limit kept" : `${grouped(it.rejected)} rejected`,
      address: href("sites", { function: it.key }),
    },
    {
      label: "Calls of it",
      value: grouped(it.callers.length),
      note: isCut() ? "of those that --limit kept" : `${grouped(inlined)} inlined`,
      address: href("sites", { callee: it.key }),
    },
  ];
}

function codeLink({ name, rank }) {
  const address = href("code", { function: name.function.key, body: rank });
  return h(
    "p.line",
    h("a", { href: address }, report.base ? "Old beside new" : "With their source lines"),
    name.function.codes.length > 1 && nameLink(name.short),
  );
}

/** What changed in one body. It is unpacked now. */
function account(changed, hasCause) {
  const node = h("div");
  const table = (title, rows) => {
    const row = ([name, [old, now]]) =>
      h(
        "tr",
        h("th", name || "its own lines"),
        h("td", grouped(old)),
        h("td", grouped(now)),
        h("td", signed(now - old)),
      );
    return (
      rows.length > 0 &&
      h(
        "table.figures",
        h("caption", title),
        rows.slice(0, FIRST_FEW).map(row),
        rows.length > FIRST_FEW && rest(rows.slice(FIRST_FEW)).map(row),
      )
    );
  };
  const rest = (rows) => [[`${grouped(rows.length)} others`, [0, 1].map((side) => sum(rows, (row) => row[1][side]))]];
  entryOf(report.accounts, changed.index).then(({ measures, calls, bytes, command }) => {
    const canExplain = changed.bytes.some(Boolean);
    const advice = [!hasCause && "No verdict in it changed, so no cause is known. ", "This names the pass:"];
    fill(
      node,
      changed.name.function.changed.length > 1 && h("p", nameLink(changed.name.short, null, changed.name.full)),
      facts(measures.map(([name, [old, now]]) => [name, `${grouped(old)} → ${grouped(now)}`])),
      table("Bytes, by what was inlined", bytes),
      table("Calls", calls),
      canExplain && [h("p.soft", advice), h("p.cure", h("code.select", command))],
    );
  });
  return node;
}

/** Those of its loops. */
function measureChanges({ measures }) {
  const line = (measure) => facts([[measure.name, [movement(measure), h("p.soft.small", placeLink(measure.at))]]]);
  return firstOf(
    measures.filter((measure) => measure.isOfLoop),
    FIRST_FEW,
    line,
  );
}

function bodyTree(body, index) {
  const isAlone = body.name.function.bodies.length === 1;
  const draw = (node) => entryOf(report.trees, body.index).then((tree) => fill(node, branches(grown(tree), body)));
  if (isAlone) {
    const node = h("div.tree");
    draw(node);
    return node;
  }
  const figures = [
    body.stack !== undefined && `stack ${size(body.stack)}`,
    body.share > 0 && `${percent(body.share)} of the time`,
  ];
  const about = h(
    "p.soft.small",
    joined([h("code", body.name.full), placeLink(body.at), `unit ${body.unit.name}`, ...figures], " · "),
  );
  const label = [nameLink(body.name.short, null, body.name.full), h("span.end", size(body.bytes))];
  return h(
    "div.tree",
    folding(label, (node) => draw(node).then(() => node.prepend(about)), index === 0),
  );
}

/** The root of a stored tree. A frame or a call names the frame that it is `within`. */
function grown({ inlined, calls }) {
  const frames = inlined.map((frame) => ({ ...frame, frames: [], calls: [] }));
  const root = { frames: [], calls: [] };
  for (const frame of frames) (frames[frame.within] ?? root).frames.push(frame);
  for (const call of calls) (frames[call.within] ?? root).calls.push(call);
  return root;
}

/** What was inlined into a frame, the largest first, and then the calls that it still makes. */
function branches({ frames, calls }, body) {
  if (!frames.length && !calls.length) return h("p.soft", "Nothing was inlined into it, and it makes no call.");
  const inlinedRow = (frame) => {
    const label = [
      functionLink(report.names[frame.name]),
      placeLink(placeOf(frame.at)),
      h("span.end", meter(size(frame.bytes), frame.bytes / body.bytes, "size")),
    ];
    return frame.frames.length + frame.calls.length
      ? folding(label, (node) => fill(node, branches(frame, body)))
      : h("div.leaf", label);
  };
  const callRow = ([name, same]) => {
    const callee = name ? functionLink(report.names[name]) : h("span.soft", "through a pointer");
    return h("div.leaf.call", callee, placeLink(placeOf(same[0].at)), h("span.end.soft", counted(same.length, "call")));
  };
  const byCallee = [...Map.groupBy(calls, (call) => call.name)].sort((a, b) => b[1].length - a[1].length);
  return [
    firstOf(
      frames.toSorted((a, b) => b.bytes - a.bytes),
      FIRST_FEW,
      inlinedRow,
    ),
    firstOf(byCallee, FIRST_FEW / 2, callRow),
  ];
}

/** A branch whose content is drawn when it first opens. */
function folding(label, draw, isOpen = false) {
  const content = h("div.branch");
  const node = h("details", h("summary", label), content);
  node.addEventListener("toggle", () => draw(content), { once: true });
  node.open = isOpen;
  return node;
}
