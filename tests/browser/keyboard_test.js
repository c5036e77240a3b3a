// The pages with no pointer at all.
/* eslint-env node */
"use strict";

const assert = require("assert");
const { KINDS, results, readCsv } = require("./pages.js");
const reader = require("./reader.js");

const { browser, visit, readTable, readTip, readSpoken, readSpan, assertShows } = reader;

// Presses Tab until the focus is on a match, which must then show that it has it.
async function tabTo(selector) {
  const isThere = () => browser.run((css) => document.activeElement.matches(css), selector);
  for (let presses = 0; !(await isThere()); presses++) {
    assert(presses < 60, `Tab does not reach ${selector}`);
    await browser.press("Tab");
  }
  const outline = await browser.run(() => getComputedStyle(document.activeElement).outlineStyle);
  assert.strictEqual(outline, "solid");
}

async function goToSection(id) {
  await visit("demo");
  await tabTo(`nav [href="#${id}"]`);
  await browser.press("Enter");
}

async function arrowsReadTheBars() {
  const { policies } = results("demo");
  await goToSection("ledger");
  await tabTo("#ledger .bars");
  await browser.press("ArrowDown", "ArrowRight");
  const [label, figure] = (await readTip()).split("\nIdle interactive sessions: ");
  assert.strictEqual(label, policies[1].label);
  assertShows(figure, policies[1].ledger.idle_interactive);
  assert.strictEqual(await readSpoken(), (await readTip()).replace("\n", ", "));
  await browser.press("End");
  assert.match(await readTip(), /^all\nFree: no demand/);
  await browser.press("Home");
  assert.match(await readTip(), /^today\nBusy/);
  await browser.press("Escape");
  assert.strictEqual(await readTip(), undefined);
}

async function arrowsReadTheStepsAndNodesAndPlusZooms() {
  const timeline = readCsv("demo", "today/timeline.csv");
  const assertAt = async (step) =>
    assertShows(/Allocated: (.*)/.exec(await readTip())[1], timeline[step].allocated);
  await goToSection("time");
  await tabTo(".timed");
  await browser.press("End", "ArrowLeft");
  await assertAt(timeline.length - 2);
  await browser.press("+", "+", "Home", "ArrowRight");
  const [from] = await readSpan();
  assert.strictEqual(from, timeline.length - Math.round(Math.round(timeline.length / 2) / 2));
  await assertAt(from + 1);
  await browser.press("0");
  assert.strictEqual((await readSpan())[0], 0);
  await tabTo(".map");
  await browser.press("ArrowDown", "ArrowDown");
  assert.match(await readSpoken(), /, gpu003: /);
}

async function theRightArrowPassesEveryMarkOfEveryPage() {
  for (const name of KINDS) {
    await visit(name);
    const [marks, passed] = await browser.run(() => {
      const seen = new Set();
      for (const chart of document.querySelectorAll("[aria-roledescription][tabindex='0']"))
        chart.querySelectorAll("[data-tip]").forEach((_, i) => {
          chart.dispatchEvent(new KeyboardEvent("keydown", { key: i ? "ArrowRight" : "Home" }));
          seen.add(document.querySelector("svg .current"));
        });
      return [document.querySelectorAll("[data-tip], svg title").length, seen.size];
    });
    assert(marks > 0 && passed === marks, `${name}: ${passed} of ${marks}`);
  }
}

async function keysChooseATabSortAndDownload() {
  await goToSection("ledger");
  await tabTo("#ledger [role=tab]");
  await browser.press("End");
  await tabTo("[data-name=ledger] th:nth-child(2) button");
  await browser.press("Enter");
  const { ledger } = results("demo").policies[0];
  assertShows((await readTable("ledger"))[0].today[0], Math.max(...Object.values(ledger)));
  await tabTo(".download");
  const { name } = await browser.download(() => browser.press("Enter"));
  assert.strictEqual(name, "ledger-table.csv");
}

module.exports = [
  arrowsReadTheBars,
  arrowsReadTheStepsAndNodesAndPlusZooms,
  theRightArrowPassesEveryMarkOfEveryPage,
  keysChooseATabSortAndDownload,
];
