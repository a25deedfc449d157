// The script's logic, without a browser.

import assert from "node:assert/strict";
import { it } from "node:test";
import { codeRows } from "../../templates/script/code.js";
import { growth } from "../../templates/script/numbers.js";
import { shareText } from "../../templates/script/parts.js";
import { report } from "../../templates/script/report.js";
import { matchingSites } from "../../templates/script/search.js";
import { saving } from "../../templates/script/summary-code.js";
import { movedAt } from "../../templates/script/trend.js";

const kind = (name, category) => ({ name, category, topic: "inline", pass: "inline", outcome: "rejected" });
const name = (bare) => ({ bare, full: bare, function: { key: bare } });
const site = (key, kinds, more) => ({ key, kinds, function: name("g"), at: { file: { title: "a.c" } }, ...more });
const SITES = [
  site("two", [kind("Unsafe", "alias"), kind("Endless", "trip-count")]),
  site("call", [kind("TooCostly", "too-costly")], { callee: name("f"), old: { kinds: [kind("Inlined", "other")] } }),
];
report.kindsByKey = new Map();
const found = (state) => matchingSites(SITES, state).map((site) => site.key);

it("finds a site by any of its reasons", () => {
  assert.deepEqual([found({ category: "trip-count" }), found({ category: "cold" })], [["two"], []]);
});

it("finds a row by its own words, and by what it was before", () => {
  assert.deepEqual(
    ["f into g", "inlined", "g -endless"].map((q) => found({ q })),
    [["call"], ["call"], ["call"]],
  );
});

it("ranks a small hot callee above the call that all time runs through", () => {
  const call = (share, callee) => saving({ share, callee: { function: callee } });
  assert.ok(call(0.05, { share: 0.05, bytes: 40 }) > 10 * call(0.99, { share: 0.6, bytes: 20_000 }));
  assert.deepEqual([call(0.9, {}), saving({ share: 0.3 })], [0, 0.3]);
});

it("unpacks rows of code, each at the last place that was given", () => {
  const rows = [
    { n: "mov", p: [[0, 7]] },
    { n: "add", o: "" },
    { o: "sub", p: [] },
  ];
  const unpacked = codeRows({ files: ["a.c"], rows }, true, String);
  const shown = unpacked.map(({ old, now, change, places }) => [old, now, change, places[0]?.line]);
  assert.deepEqual(shown, [
    ["mov", "mov", "", 7],
    ["", "add", "added", 7],
    ["sub", "", "removed", undefined],
  ]);
});

it("lists what moved at one step of a series", () => {
  const functions = [
    { name: 1, measures: { bytes: [9, 9, 20] } },
    { name: 2, measures: { bytes: [null, 5, 5] } },
  ];
  assert.deepEqual(
    [1, 2].map((step) => movedAt(functions, step, "bytes").map((it) => it.growth)),
    [[5], [11]],
  );
});

it("words small figures", () => {
  const texts = [
    shareText({ share: 1e-6, isEstimate: true }),
    shareText({ share: 0.5, isEstimate: true }),
    growth(4, 3),
  ];
  assert.deepEqual(texts, ["<0.01%", "~50.0%", "−25.0%"]);
});
