// Pointing at charts.
/* eslint-env node */
"use strict";

const assert = require("assert");
const { results } = require("./pages.js");
const { browser, visit, readTip, assertShows } = require("./reader.js");

async function barsHaveTooltips() {
  const { policies } = results("demo");
  await visit("demo");
  await browser.mouse("mouseMoved", await browser.locate("#ledger .bars .busy"));
  const [label, figure] = (await readTip()).split("\nBusy: ");
  assert.strictEqual(label, policies[0].label);
  assertShows(figure, policies[0].ledger.busy);
}

// On the hand-made cluster: under bestfit n1 is full throughout, and under spread half full.
async function plotsReadOutWhatWasHeld() {
  await visit("odd");
  await browser.mouse("mouseMoved", await browser.locate(".timed > svg"), 0.25);
  assert.match(await readTip(), /Allocated: 4\nBusy: 1\nQueued: 0$/);
  for (const [policy, first, second] of [
    ["bestfit", "Fully held", "Empty or down"],
    ["spread", "Up to half held", "Up to half held"],
  ]) {
    await browser.click("#time button", policy);
    const map = await browser.locate(".map > svg");
    await browser.mouse("mouseMoved", map, 0.25, 0.25);
    assert.strictEqual((await readTip()).split("\n")[1], `n1: ${first}`);
    await browser.mouse("mouseMoved", map, 0.25, 0.75);
    assert.strictEqual((await readTip()).split("\n")[1], `n2: ${second}`);
  }
}

module.exports = [
  barsHaveTooltips,
  plotsReadOutWhatWasHeld,
];
