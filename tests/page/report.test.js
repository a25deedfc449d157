// Uses the report as a person would, in each browser. `tests/cli/report.rs` writes the pages and runs this there.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, before, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { launch } from "./browsers.js";

const WIDE = { width: 1300, height: 700 };
const NARROW = { width: 360, height: 700 };

for (const name of ["chromium", "firefox"]) describe(name, () => usesTheReport(name));

function usesTheReport(browserName) {
  let browser, page;
  const complaints = [];

  /** Waits until some element that `selector` finds has text that matches. */
  const sees = (selector, pattern) => {
    const isThere = (selector, source) =>
      [...document.querySelectorAll(selector)].some((node) => new RegExp(source, "s").test(node.textContent));
    return page.waitForFunction(isThere, { polling: 20, timeout: 20_000 }, selector, pattern.source).catch(async () => {
      assert.fail(
        `no ${selector} matches ${pattern}: ${await page.$$eval(selector, (all) => all.map((node) => node.textContent))}`,
      );
    });
  };
  const open = async (file, address) => {
    const url = pathToFileURL(file).href;
    if (!page.url().startsWith(url)) await page.goto(url);
    await sees("nav", /Summary/);
    await page.evaluate((address) => (location.hash = address), address);
    await page.waitForFunction(
      (view) => document.querySelector(`nav [aria-current][href='#${view}']`),
      { polling: 20 },
      address.split("?")[0].replace("listing", "source").replace("code", "functions").replace("step", "summary"),
    );
  };
  const click = async (selector, text) => {
    await sees(selector, new RegExp(text));
    const find = (selector, text) =>
      [...document.querySelectorAll(selector)].find((node) => new RegExp(text).test(node.textContent));
    await (await page.evaluateHandle(find, selector, text)).click();
  };
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const count = (selector) => page.$$eval(selector, (all) => all.length);

  before(async () => {
    browser = await launch(browserName);
    [page] = await browser.pages();
    await page.setViewport(WIDE);
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  });
  afterEach(() => assert.deepEqual(complaints.splice(0), []));
  after(() => browser?.close());

  it("leads with the news, both runs and the filters", async () => {
    await open("large.html", "summary");
    await sees("h1", /^3 sites lost, 0 gained$/);
    await sees(".provenance", /from.*old.*to.*new.*--exclude pass=licm/);
  });

  it("finds all sites of a function as one types, and draws few", async () => {
    await press("/");
    await page.keyboard.type("stage_14");
    await sees(".status", /^180 sites · 60 accepted · 120 rejected/);
    assert.ok((await count(".row")) < 50);
    await page.keyboard.type(" -acc");
    await sees(".status", /^120 sites/);
  });

  it("is walked by keyboard, and comes back after a reload", async () => {
    await press("Enter", "End", "k");
    await sees(".details h2", /step_2698/);
    // The address follows the selection a moment later.
    await page.waitForFunction(() => {
      const id = /site=([0-9a-f]{16})/.exec(location.hash)?.[1];
      return document.querySelector(".details").textContent.includes(id) && history.state?.scrolled > 0;
    });
    await page.reload();
    await sees(".row[aria-selected=true]", /step_2698/);
    await sees(".status", /^120 sites/);
    await press("s");
    await sees(".remark[aria-selected=true]", /TooCostly.*step_2698/);
    await sees(".source-line .at-rejected", /^step_2698$/);
    await page.evaluate(() => history.back());
    await sees(".row[aria-selected=true]", /step_2698/);
    await press("Escape");
    assert.equal(await count(".details[hidden]"), 1);
    await sees(".row[aria-selected=true]", /step_2698/);
  });

  it("leads from a reason, a function and a callee to their sites", async () => {
    await open("large.html", "summary");
    await click(".chart a", "^Inlined");
    await sees(".chip", /kindInlined/);
    await sees(".status", /^900 sites/);
    await click(".row .name", "^stage_0$");
    await sees(".details h2", /into.*stage_0/);
    await sees(".status", /^900 sites/);
    await click(".details h2 .name", "^stage_0$");
    await sees(".status", /^180 sites/);
  });

  it("gives a change both verdicts and the cure", async () => {
    await open("large.html", "changes?change=lost&pass=inline");
    await press("j");
    await sees(".details", /Before.*Inlined.*Now.*TooCostly.*To change it.*What the compiler said/);
  });

  it("sorts by a column", async () => {
    await open("large.html", "sites?function=stage_0");
    await click(".head button", "^Place");
    await click(".head button", "^Place ↑");
    await sees("#row-0", /step_179/);
  });

  it("tells apart two files of one name", async () => {
    await open("large.html", "source?q=util");
    await click(".row .path", "util.c \\(right/");
    await sees(".source-line", /on_the_right/);
  });

  it("keeps names and source as text", async () => {
    await open("large.html", "sites?q=onerror");
    await press("j", "s");
    await sees(".source-line", /<\/script><img src=x/);
    await sees(".details h2", /<\/script><img src=x/);
    assert.equal(await count("img"), 0);
  });

  it("says so when an address names what is not there", async () => {
    await open("large.html", "sites?site=0123456789abcdef&function=nobody");
    await sees(".details", /has no site 0123456789abcdef/);
    await sees(".empty", /Nothing matches/);
  });

  it("fits a narrow window", async () => {
    await page.setViewport(NARROW);
    const isCutOff = (node) => node.getBoundingClientRect().right > innerWidth + 1;
    for (const address of ["summary", "changes", "sites?file=odd.c", "functions?function=g", "reasons", "source"]) {
      await open("large.html", address);
      const cutOff = await page.evaluate(
        `[...document.querySelectorAll("nav a, select, .row > *, .card, .item > *")].filter(${isCutOff}).length`,
      );
      assert.equal(cutOff, 0, address);
      assert.ok(await page.$eval(".scrolls", (node) => node.scrollWidth <= node.clientWidth), address);
    }
    await page.setViewport(WIDE);
  });

  it("turns from light to dark", async () => {
    const colours = () =>
      page.$eval("body", (body) => [getComputedStyle(body).color, getComputedStyle(body).backgroundColor]);
    const brightness = (colour) => Number(colour.match(/\d+/)[0]);
    const [ink, ground] = (await colours()).map(brightness);
    await press("t");
    const [otherInk, otherGround] = (await colours()).map(brightness);
    assert.ok((ground - ink) * (otherGround - otherInk) < -150 * 150);
  });

  it("shows counters as counters, and their distributions", async () => {
    await open("counters.html", "summary");
    await sees("h1", /^1 counter, and no sites$/);
    await sees("nav", /^SummaryCounters1Distributions$/);
    await press("3");
    await sees(".figures", /samples3sum220least10median10/);
    assert.equal(await count(".histogram .size"), 2);
  });

  it("shows sizes, time and inline trees, and warns of edited source", async () => {
    await open("recorded.html", "summary");
    await sees("h1", /^3 sites lost, 0 gained, code [+−]/);
    await sees(".provenance", /clang 19.*clang 19/);
    await sees(".card", /^Change in size.*clamp\+\d/);
    await sees(".card", /^Change in time, in instructions.*[+−]\d/);
    await open("recorded.html", "functions?function=blend");
    await sees(".tree", /clamp.*1 call/);
    await open("recorded.html", "listing?file=main.c");
    await sees(".title .notice", /main.c was edited after the build/);
    assert.equal(await count(".remark"), 0);
  });

  it("agrees with the command line on every choice of every menu", async () => {
    const expected = JSON.parse(readFileSync("counts.json", "utf8"));
    await open("recorded.html", "sites");
    const choices = await page.$$eval("select:not([name=change]) option[value]:not([value=''])", (all) =>
      all.map((option) => `${option.parentNode.name}=${option.value}`),
    );
    assert.ok(choices.length > 5, String(choices));
    for (const choice of choices) {
      await open("recorded.html", `sites?${choice}`);
      await sees(".status strong", new RegExp(`^${expected[choice]} sites?$`));
    }
  });

  it("tells why a function changed, and leads between its instructions and its source", async () => {
    await open("recorded.html", "functions?function=blend");
    await sees(".details", /Bytes, by what was inlined.*clamp.*Calls.*optstat explain before after blend/);
    await click(".details a", "Old beside new");
    await sees(".instructions .added", /<clamp>/);
    await click(".instructions .added", "<clamp>");
    await sees(".source-line[aria-selected=true]", /clamp/);
    await click(".source-line[aria-selected=true] .to-code", "instructions");
    await sees(".instructions .row[aria-selected=true]", /image\.c/);
  });

  it("keeps apart two static functions, and charts programs and versions", async () => {
    await open("series.html", "functions?q=twin");
    await sees(".status", /^2 functions/);
    await open("series.html", "summary");
    await sees(".card", /^Change in bytes, by program1 helped, 1 hurt.*geomean/);
    await click(".line-chart a", "v2");
    await sees("h1", /^From v1 to v2$/);
    await sees(".item", /^twin.*\+/);
  });

  it("shows the time of a profile by perf", async () => {
    await open("sampled.html", "summary");
    await sees(".card", /^Where the time goes.*\d%/);
  });

  it("goes to the first match in the source, and drops the selection from the status line", async () => {
    await open("large.html", "listing?file=big.c");
    await press("j", "/");
    await page.keyboard.type("step_2600");
    await sees(".remark", /step_2600/);
    assert.equal(await count(".status a[href*='site=']"), 0);
  });

  it("keeps the old verdict and the list in view where room is short", async () => {
    await page.setViewport({ width: 700, height: 700 });
    await open("large.html", "changes?change=lost");
    await press("j");
    await sees(".details h2", /./);
    const [row, details] = await page.$$eval("#row-0, .details", (all) =>
      all.map((node) => node.getBoundingClientRect().toJSON()),
    );
    assert.ok(row.bottom <= details.top);
    assert.match(await page.$eval("#row-0", (node) => node.innerText), /(Inlined|Vectorized).*→/s);
    await page.setViewport(WIDE);
  });

  it("has a name for each control", async () => {
    for (const address of [
      "summary",
      "changes",
      "functions?function=blend",
      "code?function=blend",
      "reasons",
      "distributions",
    ]) {
      await open("recorded.html", address);
      const isNameless = (node) =>
        !(node.ariaLabel || node.title || (node.matches("a, button") && node.textContent.trim()));
      const nameless = await page.evaluate(
        `[...document.querySelectorAll("a, button, input, select, [role=grid], [role=img]")].filter(${isNameless}).map((node) => node.outerHTML)`,
      );
      assert.deepEqual(nameless, [], address);
    }
  });
}
