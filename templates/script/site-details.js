// The story of one site, as `optstat why` tells it.

import { href } from "./address.js";
import { entryOf } from "./blocks.js";
import { codeAddress } from "./code.js";
import { fill, h, joined } from "./dom.js";
import { grouped } from "./numbers.js";
import {
  changeTag,
  facts,
  functionLink,
  kindLink,
  mark,
  placeLink,
  placeText,
  prose,
  section,
  shareText,
  subject,
  verdictLine,
} from "./parts.js";
import { placeOf, report } from "./report.js";
import { excerpt } from "./source-text.js";

export function siteDetails(site) {
  const cures = (site.cures ?? []).map((cure) => h("p.cure", prose(report.texts[cure])));
  const code = site.isInSource && codeAddress(site.at.file, site.at.line);
  const kicker = h(
    "p.kicker",
    changeTag(site.change),
    h("a", { href: href("sites", { pass: site.topic }) }, site.topic),
  );
  return [
    kicker,
    h("h2", subject(site)),
    h(
      "p.whole",
      placeLink(site.at, site),
      !site.isInSource && h("span.soft", " in the base"),
      code && [" · ", h("a", { href: code }, "its instructions")],
    ),
    excerpt(site),
    site.change ? bothVerdicts(site) : section("Verdict", verdictCard(site)),
    section("To change it", cures),
    !site.isOnlyOld && attempts(site),
    section("About", siteFacts(site)),
  ];
}

function bothVerdicts(site) {
  const [old, now] = site.isOnlyOld ? [site, null] : [site.old, site];
  const card = (verdict) =>
    verdict ? verdictCard(verdict) : h("div.verdict", h("p.soft", "Nothing is reported here."));
  const because = site.because && h("p", h("strong", "Why: "), prose(site.because));
  const doubt = site.isAmbiguous && h("p.soft", "It may be the same as a site that went the other way.");
  return [
    section(`Before · ${report.base.label}`, card(old)),
    section(`Now · ${report.run.label}`, card(now), because, doubt),
  ];
}

function verdictCard(verdict) {
  const { kinds, outcome, evidence, caveat } = verdict;
  const meaning = (kind) =>
    kind.description && h("p.soft", kinds.length > 1 && `${kind.name}: `, prose(kind.description));
  const shown = evidence && h("p", h("strong", "How we know: "), prose(report.texts[evidence]));
  return h(
    `div.verdict.${outcome}`,
    verdictLine(verdict),
    kinds.map(meaning),
    caveat && h("p.soft.small", prose(report.texts[caveat])),
    shown,
  );
}

function attempts(site) {
  const node = h("div");
  entryOf(report.histories, site.index).then((history) => {
    fill(node, section("What the compiler said", history.length > 0 && h("ol.attempts", history.map(attempt))));
  });
  return node;
}

function attempt({ kind: number, message, notes = [], places = [] }) {
  const kind = report.kinds[number];
  const pointers = places.map(([label, at]) => h("span", `${label} `, placeLink(placeOf(at))));
  const more = joined([...pointers, ...notes], " · ");
  return h(
    "li",
    h("span.line", mark(kind.outcome), kindLink(kind)),
    message && h("p", message),
    more.length > 0 && h("p.soft.small", more),
  );
}

function siteFacts(site) {
  const named = (name) =>
    name?.symbol && [functionLink(name), name.full !== name.short && h("p.soft.small.code", name.full)];
  const categories = new Set(site.kinds.filter((kind) => kind.outcome === "rejected").map((kind) => kind.category));
  const category =
    categories.size > 0 &&
    joined(
      [...categories].map((it) => h("a", { href: href("sites", { category: it }) }, it)),
      ", ",
    );
  const unit = site.isOnlyOld
    ? site.unit.name
    : h("a", { href: href("sites", { unit: site.unit.name }) }, site.unit.name);
  const hasMoved = site.old && placeText(site.old.at) !== placeText(site.at);
  return facts([
    ["Function", named(site.function)],
    ["Callee", named(site.callee)],
    ["Region", site.region],
    ["Time", site.share && `${shareText(site)} of the profile${site.isEstimate ? ", estimated" : ""}`],
    ["Hotness", site.hotness !== undefined && grouped(site.hotness)],
    ["Category", category],
    ["Machine code", site.inCode !== undefined && (site.inCode ? "still has it" : "no longer has it")],
    ["Place", placeText(site.at)],
    ["Was at", hasMoved && placeText(site.old.at)],
    ["Unit", unit],
    ["Decided by", `${site.unit.compiler}, pass ${site.kinds[0].pass}`],
    ["Id", h("code.select", site.id)],
  ]);
}
