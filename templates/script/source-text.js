// The text of the source files, and what is known about whether it is still what was compiled.

import { block } from "./blocks.js";
import { h } from "./dom.js";
import { notice } from "./parts.js";
import { coloured, commentStarts } from "./syntax.js";

const EDITS = {
  edited: "was edited after the build, so verdicts are not put on its lines. Record the build again.",
  suspect: "may have been edited after the build. If so, verdicts are on the wrong lines.",
};
/** Lines of an excerpt on each side of its site. */
const CONTEXT = 3;

/** `{ lines, inComment }` of a file that the page holds. */
export function textOf(file) {
  file.text ??= block(file.block).then((lines) => ({ lines, inComment: commentStarts(lines) }));
  return file.text;
}

export function editNotice(file, ...more) {
  return file.state in EDITS && notice(h("code", file.title), " ", EDITS[file.state], " ", more);
}

/** The lines around a site. They are filled in when the file is unpacked. */
export function excerpt(site) {
  const { file, line } = site.at;
  if (file.block === undefined || !line || !site.isInSource) return null;
  if (file.state === "edited") return editNotice(file);
  const node = h("div.excerpt.code", { tabindex: 0, "--digits": String(line + CONTEXT).length });
  textOf(file).then(({ lines, inComment }) => {
    for (let number = Math.max(1, line - CONTEXT); number <= Math.min(lines.length, line + CONTEXT); number++) {
      const text = coloured(lines[number - 1], inComment[number - 1], number === line ? [site] : []);
      node.append(h(`div.${number === line ? "here" : ""}`, h("span.gutter", String(number)), h("span", text)));
    }
    const marked = node.querySelector("[class*='at-']");
    if (marked) node.scrollLeft = marked.offsetLeft + marked.offsetWidth - 0.85 * node.clientWidth;
  });
  return [editNotice(file), node];
}
