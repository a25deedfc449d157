// The table of source files.

import { href } from "./address.js";
import { splitBar } from "./charts.js";
import { h, joined } from "./dom.js";
import { counted, grouped } from "./numbers.js";
import { report } from "./report.js";
import { withWords } from "./search.js";
import { cutNote } from "./site-filters.js";
import { Table } from "./table.js";

const FILE_STATES = {
  edited: "edited since",
  suspect: "may be edited",
  missing: "not found",
  omitted: "not in the page",
};

function sitesIn(file) {
  return file.accepted + file.rejected + file.note;
}

export function listedFiles() {
  const listed = report.files.filter((file) => file.path && (sitesIn(file) || file.block !== undefined));
  return listed.sort((a, b) => Boolean(a.isForeign) - Boolean(b.isForeign) || sitesIn(b) - sitesIn(a));
}

export function filesView() {
  const all = listedFiles();
  const open = (file) => href(file.block === undefined ? "sites" : "listing", { file: file.key });
  const name = (file) => {
    const state = file.state in FILE_STATES && h("span.tag.reason", FILE_STATES[file.state]);
    return h("span.line", h("a.place.path", { href: open(file), title: file.title }, h("bdi", file.title)), state);
  };
  const count = (title, outcome, corner) => {
    const cell = (file) =>
      file[outcome] > 0 && h("a", { href: href("sites", { file: file.key, outcome }) }, grouped(file[outcome]));
    return { title, width: "6rem", corner, number: (file) => file[outcome], cell };
  };
  const sites = (file) =>
    h(
      "a.line.spread",
      { href: href("sites", { file: file.key }) },
      splitBar(file),
      h("span.count", grouped(sitesIn(file))),
    );
  const answer = (state) => {
    const items = withWords(all, state.q, (file) => file.title);
    const missing = items.filter((file) => file.state === "missing").length;
    const hint = missing > 0 && `${grouped(missing)} not found: --source-root says where to look`;
    return { items, status: joined([h("strong", counted(items.length, "file")), hint, cutNote()], " · ") };
  };
  const columns = [
    { title: "File", width: "1fr", corner: "north-west", text: (file) => file.title, cell: name },
    count("Accepted", "accepted"),
    count("Rejected", "rejected"),
    { title: "Sites", width: "11rem", corner: "south-west", number: sitesIn, cell: sites },
  ];
  return new Table({ title: "Source files", placeholder: "Filter by path", columns, answer, open });
}
