"use strict";
const collator = new Intl.Collator("en", { numeric: true });

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const isNumeric = heading.classList.contains("number");
  const was = heading.getAttribute("aria-sort");
  const descends = was ? was === "ascending" : isNumeric;
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descends ? "descending" : "ascending");

  const number = (text) => parseFloat(text.replaceAll(",", "")) || 0;
  const compare = isNumeric ? (a, b) => number(a) - number(b) : collator.compare;
  const rows = [...body.rows].map((row) => [row.cells[heading.cellIndex].textContent, row]);
  rows.sort(([a], [b]) => (descends ? compare(b, a) : compare(a, b)));
  body.replaceChildren();
  for (const [, row] of rows) body.append(row);
}

for (const heading of document.querySelectorAll("th")) {
  heading.addEventListener("click", () => sortBy(heading));
}

const sites = [...document.getElementById("site-table").tBodies[0].rows].map((row) => ({
  row,
  text: [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase(),
}));
document.getElementById("filter").addEventListener("input", (event) => {
  const words = event.target.value.toLowerCase().split(/\s+/);
  for (const site of sites) site.row.hidden = !words.every((word) => site.text.includes(word));
  const shown = sites.filter((site) => !site.row.hidden).length;
  document.getElementById("shown").value = `${shown} of ${sites.length}`;
});

// Not every browser opens a closed file when a link leads into it.
document.addEventListener("click", (event) => {
  const line = event.target.hash && document.getElementById(event.target.hash.slice(1));
  line?.closest?.("details")?.setAttribute("open", "");
});
