// Sorting tables.
/* eslint-env node */
"use strict";

const assert = require("assert");
const { results } = require("./pages.js");
const { browser, visit, readTable } = require("./reader.js");

async function tablesSortByValue() {
  const { policies } = results("demo");
  await visit("demo");
  for (const sign of [-1, 1]) {
    await browser.click("#policies th button", "Mean wait");
    const shown = (await readTable("policies")).map(
      (row) => policies.find(({ label }) => label === row.Policy[0]).replicas["wait.mean"].mean
    );
    assert.deepStrictEqual(
      shown,
      [...shown].sort((a, b) => sign * (a - b))
    );
  }
}

async function partsSortApartAndTotalsStay() {
  await visit("odd");
  const order = await browser.run(() => {
    const row = (name, value, kind = "") =>
      `<tr class="${kind}"><th>${name}<td data-value="${value}">`;
    const table = document.createElement("table");
    table.innerHTML = `<thead><tr><th><th><tbody><tr class="part"><th>Teams
      ${row("a", 1)}${row("b", 3)}${row("all", 4, "sum")}
      <tbody><tr class="part"><th>Departments${row("c", 2)}${row("d", 9)}`;
    window.sortBy(table, table.rows[0].cells[1]);
    return [...table.rows].slice(1).map((each) => each.cells[0].textContent.trim());
  });
  assert.deepStrictEqual(order, ["Teams", "b", "a", "all", "Departments", "d", "c"]);
}

module.exports = [
  tablesSortByValue,
  partsSortApartAndTotalsStay,
];
