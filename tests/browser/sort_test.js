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

async function totalsStayAndDepartmentsAreNotAmongTheirTeams() {
  await visit("demo");
  const names = async () => (await readTable("showback")).map((row) => row.Team[0]);
  const before = await names();
  await browser.click("[data-name=showback] th button", "Team");
  const teams = Object.keys(results("demo").policies[0].by_team).sort();
  assert.deepStrictEqual(await names(), [...teams, ...before.slice(teams.length)]);
  assert(before.includes("All teams") && !before.includes("research"));
}

module.exports = [
  tablesSortByValue,
  totalsStayAndDepartmentsAreNotAmongTheirTeams,
];
