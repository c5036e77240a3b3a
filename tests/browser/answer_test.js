// What a director sees without scrolling.
/* eslint-env node */
"use strict";

const assert = require("assert");
const { results } = require("./pages.js");
const { browser, visit, assertShows } = require("./reader.js");

function bottomOf(selector) {
  return browser.run(
    (selector) => document.querySelector(selector).getBoundingClientRect().bottom,
    selector
  );
}

async function theFirstScreenHoldsTheGainTheChartThePayersAndTheDoubt() {
  await visit("demo", { width: 1280, height: 800 });
  for (const selector of [".gains", ".ranges", ".price"])
    assert((await bottomOf(selector)) <= 800, selector);
  await visit("demo", { width: 390, height: 844 });
  for (const selector of [".gains", ".payers"]) assert((await bottomOf(selector)) <= 844, selector);
}

async function theChartShowsEachChangeUnderItsAction() {
  await visit("demo");
  const bars = await browser.run(() =>
    [...document.querySelectorAll(".ranges > div")].map((row) => [
      row.firstChild.firstChild.textContent.trim().toLowerCase(),
      row.querySelector("b").textContent,
    ])
  );
  const singles = results("demo").policies.filter(({ action }, i) => i && !action.includes(";"));
  assert(singles.length > 3);
  for (const { action, versus_baseline: versus } of singles)
    assertShows(
      bars.find(([name]) => name === action.toLowerCase())[1],
      versus["wait.mean"].difference
    );
}

module.exports = [
  theFirstScreenHoldsTheGainTheChartThePayersAndTheDoubt,
  theChartShowsEachChangeUnderItsAction,
];
