// A finger on a phone's screen.
/* eslint-env node */
"use strict";

const assert = require("assert");
const { results, readCsv } = require("./pages.js");
const { browser, visit, readTip, readSpan, assertShows } = require("./reader.js");

const PHONE = { width: 390, height: 800, touch: true };

async function aTapReadsTheStepUnderTheFinger() {
  await visit("demo", PHONE);
  const timeline = readCsv("demo", "today/timeline.csv");
  const [, steps] = await readSpan();
  const plot = await browser.locate(".timed > svg");
  for (const step of [300, 70, 150]) {
    await browser.touch(plot, [(step + 0.5) / steps, 0.5]);
    const [time, ...lines] = (await readTip()).split("\n");
    const [days, hours, minutes] = time.match(/\d+/g).map(Number);
    const since = timeline[step].start - timeline[0].start;
    assert.strictEqual(((days * 24 + hours) * 60 + minutes) * 60, since);
    const figures = Object.fromEntries(lines.map((line) => line.split(": ")));
    assertShows(figures.Allocated, timeline[step].allocated);
    assertShows(figures.Queued, timeline[step].queued);
  }
  await browser.touch(await browser.locate("#time h2"), [0.5, 0.5]);
  assert.strictEqual(await readTip(), undefined);
}

async function aTapReadsABarAPointAndANode() {
  await visit("demo", PHONE);
  await browser.touch(await browser.locate("#ledger .bars .busy"), [0.5, 0.5]);
  assertShows((await readTip()).split("\nBusy: ")[1], results("demo").policies[0].ledger.busy);
  const point = ".series:last-of-type circle:nth-of-type(3)";
  await browser.touch(await browser.locate(point), [0.5, 1.2]);
  const wanted = await browser.run((point) => document.querySelector(point).dataset.tip, point);
  assert.strictEqual(await readTip(), wanted);

  await visit("odd", PHONE);
  await browser.touch(await browser.locate(".map > svg"), [0.25, 0.75]);
  assert.match(await readTip(), /\nn2: Empty or down$/);
}

// The row's own bar is short, and that of a neighbour is nearer.
async function aTapBesideABarReadsItsOwnRow() {
  await visit("demo", PHONE);
  await browser.touch(await browser.locate("#waits .bars > svg:last-of-type"), [0.6, 0.1]);
  assert.match(await readTip(), /^all\n/);
  await browser.touch(await browser.locate(".ranges > div"), [0.9, 0.95]);
  const first = await browser.run(() => document.querySelector(".ranges [data-tip]").dataset.tip);
  assert.strictEqual(await readTip(), first);
}

async function aSwipeSidewaysZoomsAndOneUpwardsScrolls() {
  await visit("demo", PHONE);
  const [, steps] = await readSpan();
  const plot = await browser.locate(".timed > svg");
  await browser.touch(plot, [0.25, 0.5], [0.4, 0.52], [0.75, 0.55]);
  const span = await readSpan();
  span.forEach((end, i) => assert(Math.abs(end - [0.25, 0.75][i] * steps) <= 1, String(span)));

  const top = await browser.run(() => scrollY);
  await browser.touch(plot, [0.5, 0.9], [0.51, 0.6], [0.6, 0.1]);
  assert((await browser.run(() => scrollY)) > top + 30);
  assert.deepStrictEqual([await readSpan(), await readTip()], [span, undefined]);
}

module.exports = [
  aTapReadsTheStepUnderTheFinger,
  aTapReadsABarAPointAndANode,
  aTapBesideABarReadsItsOwnRow,
  aSwipeSidewaysZoomsAndOneUpwardsScrolls,
];
