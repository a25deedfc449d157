// Starts the page, and shows the view that the address names.

import { watchAddress } from "./address.js";
import { CodeView } from "./code.js";
import { distributionsView } from "./distributions.js";
import { fill, h } from "./dom.js";
import { filesView, listedFiles } from "./files.js";
import { functionsView } from "./functions.js";
import { watchKeys } from "./keys.js";
import { Listing } from "./listing.js";
import { grouped } from "./numbers.js";
import { notice } from "./parts.js";
import { reasonsView } from "./reasons.js";
import { isUsual, loadReport, report } from "./report.js";
import { changesView, sitesView } from "./sites.js";
import { summaryView } from "./summary.js";
import { stepView } from "./trend.js";

const main = document.querySelector("main");
let showing = {};

/** The views that this report has something for. One without a title is reached through the tab it is `under`. */
function offeredViews() {
  const [files, functions] = [listedFiles().length, report.functions.length];
  return [
    { name: "summary", title: "Summary", make: summaryView },
    report.compared && {
      name: "changes",
      title: "Changes",
      count: report.changes.filter(isUsual).length,
      make: changesView,
    },
    report.hasSites && { name: "sites", title: "Sites", count: report.shownSites.length, make: sitesView },
    functions && { name: "functions", title: "Functions", count: functions, make: functionsView },
    { name: "reasons", title: report.hasSites ? "Reasons" : "Counters", count: report.kinds.length, make: reasonsView },
    files && { name: "source", title: "Source", count: files, make: filesView },
    functions && { name: "code", under: "functions", make: () => new CodeView() },
    report.trend && { name: "step", under: "summary", make: stepView },
    files && { name: "listing", under: "source", make: () => new Listing() },
    (functions || report.distributions.length) && {
      name: "distributions",
      title: "Distributions",
      make: distributionsView,
    },
  ].filter(Boolean);
}

async function show(views, state, scrolled) {
  const wanted = views.find((view) => view.name === state.view) ?? views[0];
  const isNew = showing.name !== wanted.name;
  if (isNew) {
    showing = { name: wanted.name, view: wanted.make() };
    fill(main, showing.view.node);
    markTab(views.find((view) => view.name === wanted.under) ?? wanted);
  }
  await showing.view.update(state);
  const scrolls = main.querySelector(".scrolls");
  if (scrolled !== undefined) scrolls.scrollTop = scrolled;
  if (isNew && !main.contains(document.activeElement)) scrolls.focus({ preventScroll: true });
}

function markTab({ name, title }) {
  for (const tab of document.querySelectorAll("nav a")) tab.ariaCurrent = tab.hash === `#${name}` ? "page" : null;
  document.querySelector("nav [aria-current]").scrollIntoView({ block: "nearest", inline: "nearest" });
  document.title = `${title} · ${report.run.label} · optstat`;
}

try {
  await loadReport();
  const views = offeredViews();
  const tab = ({ name, title, count }) =>
    title && h("a", { href: `#${name}` }, title, count !== undefined && h("small", grouped(count)));
  fill(document.querySelector("nav"), views.map(tab));
  watchKeys(() => showing.view);
  await watchAddress((state, scrolled) => show(views, state, scrolled));
  performance.mark("ready");
} catch (error) {
  fill(
    main,
    notice(`This page cannot be shown. The file may be cut short, or the browser older than 2024. (${error})`),
  );
  throw error;
}
