// Filtering as one types. Each name, file and kind is matched once for a query, however many sites have it.

import { report } from "./report.js";

/** A word is a bit of a small integer. */
const MOST_WORDS = 30;

/**
 * The words of a query. Each must be found, but for those that start with a minus, of which none may.
 * `in(text)` gives the bits of the words that a text holds, and `takes(bits)` judges them.
 */
export function wordsOf(query = "") {
  const words = query
    .toLowerCase()
    .split(/\s+/)
    .filter((word) => word && word !== "-")
    .slice(0, MOST_WORDS);
  const bare = words.map((word) => word.replace(/^-/, ""));
  const bits = (test) => bare.reduce((all, word, index) => (test(word, index) ? all | (1 << index) : all), 0);
  const wanted = bits((word, index) => word === words[index]);
  const within = (text) => {
    const lower = text.toLowerCase();
    return bits((word) => lower.includes(word));
  };
  return { bare, bits, in: within, takes: (found) => found === wanted };
}

/** The items whose text has the query's words. */
export function withWords(items, query, textOf) {
  const words = wordsOf(query);
  return words.bare.length ? items.filter((item) => words.takes(words.in(textOf(item)))) : items;
}

/** The sites that the address asks for, hidden ones too. */
export function matchingSites(sites, state) {
  const kind = report.kindsByKey.get(state.kind);
  const copies = new Set(state.copies?.split(" "));
  const isNamed = (name, key) => name?.bare === key || name?.function.key === key;
  const tests = {
    pass: (site) => site.kinds.some((kind) => kind.topic === state.pass),
    outcome: (site) => site.outcome === state.outcome,
    category: (site) => site.kinds.some((kind) => kind.category === state.category),
    change: (site) => site.change === state.change,
    kind: (site) => site.kinds.includes(kind),
    function: (site) => isNamed(site.function, state.function),
    callee: (site) => isNamed(site.callee, state.callee),
    file: (site) => site.at.file.key === state.file,
    copies: (site) => copies.has(site.key),
    unit: (site) => site.unit.name === state.unit,
    q: state.q && queryTest(state.q),
  };
  const asked = Object.keys(tests).filter((key) => state[key]);
  return asked.reduce((kept, key) => kept.filter(tests[key]), sites);
}

function queryTest(query) {
  const words = wordsOf(query);
  const once = (textOf) => {
    const known = new Map();
    return (item) => known.get(item) ?? known.set(item, item ? words.in(textOf(item)) : 0).get(item);
  };
  const inText = once(String);
  const inName = once((name) => `${name.full} ${name.bare}`);
  const inFile = once((file) => file.title);
  const inKind = once(
    (kind) => `${kind.topic} ${kind.pass}.${kind.name} ${kind.outcome === "rejected" ? kind.category : ""}`,
  );
  const pointers = words.bare.map(pointerTest);
  const pointed = pointers.some(Boolean) ? (site) => words.bits((_, index) => pointers[index]?.(site)) : () => 0;
  return (site) => {
    let found = inName(site.function) | inName(site.callee) | inFile(site.at.file) | pointed(site);
    found |= inText(site.change) | inText(site.callee && "into") | inText(site.region);
    for (const verdict of site.old ? [site, site.old] : [site]) {
      found |= inText(verdict.outcome) | inText(verdict.figures) | inText(verdict.overruled);
      for (const kind of verdict.kinds) found |= inKind(kind);
    }
    return words.takes(found);
  };
}

/** For a word that points at a site as on the command line: an id, a mangled symbol, or `file:line:column`. */
function pointerTest(word) {
  if (/^[0-9a-f]{16}$/.test(word)) return (site) => site.id === word;
  if (/^_[zr]/.test(word)) {
    const named = new Set(report.names.filter((name) => name.symbol.toLowerCase().startsWith(word)));
    return (site) => named.has(site.function) || named.has(site.callee);
  }
  const [, path, line, column] = /^([^:]*):(?!:)(\d*)(?::(\d*))?$/.exec(word) ?? [];
  if (path === undefined) return null;
  const files = new Set(report.files.filter((file) => file.path.toLowerCase().endsWith(path)));
  return ({ at }) =>
    files.has(at.file) && (!line || at.line === Number(line)) && (!column || at.column === Number(column));
}
