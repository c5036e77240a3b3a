// What the tests share: one browser, and the ways to read a page in it.
/* eslint-env node */
"use strict";

const assert = require("assert");
const { Browser } = require("./chromium.js");
const { output } = require("./pages.js");

const browser = new Browser();

function visit(name, options) {
  return browser.open(output(name, "report.html"), options);
}

// The visible table of that name, as rows of {heading: lines of the cell}.
function readTable(name) {
  return browser.run((name) => {
    const table = [...document.querySelectorAll(`table[data-name="${name}"]`)].find((each) =>
      each.checkVisibility()
    );
    const [headings, ...rows] = [...table.rows].map((row) =>
      [...row.cells].map((cell) => cell.innerText.trim().split("\n"))
    );
    return rows.map((row) =>
      Object.fromEntries(row.map((cell, i) => [headings[i].join(""), cell]))
    );
  }, name);
}

function readTip() {
  return browser.run(() => (document.querySelector("#tip:not([hidden])") || {}).textContent);
}

function readSpoken() {
  return browser.run(() => document.querySelector("[role=status]").textContent);
}

// The span that the plots over time show, as [from, to] in steps.
function readSpan() {
  return browser.run(() => {
    const { x, width } = document.querySelector(".zoomed").viewBox.baseVal;
    return [x, x + width];
  });
}

// What is shown must be the figure, rounded to its last digit.
function assertShows(text, wanted, lastDigits = 0.5001) {
  const UNITS = { "": 1, "%": 0.01, s: 1, min: 60, h: 3600, d: 86400 };
  const [, sign, bound, digits, unit] = /^(?:≥ )?([−+]?)(<?)([\d,.]+) ?(%|s|min|h|d|)/.exec(text);
  const size = Number(digits.replace(/,/g, "")) * UNITS[unit];
  const decimals = (digits.split(".")[1] || "").length;
  const slack = bound ? size : lastDigits * UNITS[unit] * 10 ** -decimals;
  assert(Math.abs((sign === "−" ? -size : size) - wanted) <= slack, `${text} is not ${wanted}`);
}

function assertQuiet() {
  assert.deepStrictEqual(browser.problems, []);
  assert.strictEqual(browser.requests.filter((url) => !url.startsWith("data:")).length, 1);
}

module.exports = {
  browser,
  visit,
  readTable,
  readTip,
  readSpoken,
  readSpan,
  assertShows,
  assertQuiet,
};
