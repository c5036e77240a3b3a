// Finding a team, and sorting the bill.
/* eslint-env node */
"use strict";

const assert = require("assert");
const { readCsv } = require("./pages.js");
const { browser, visit, readTable, assertShows } = require("./reader.js");

// The teams that are listed, with a * after any that is unfolded.
function listed() {
  return browser.run(() =>
    [...document.querySelectorAll(".entry")]
      .filter((entry) => entry.checkVisibility())
      .map((entry) => entry.querySelector("b").firstChild.data.trim() + (entry.open ? "*" : ""))
  );
}

async function search(text) {
  await browser.click(".search", "Team or department ");
  await browser.send("Input.insertText", { text });
  return listed();
}

async function aTeamIsFoundByNameOnAPhone() {
  await visit("crowd", { width: 360 });
  assert.deepStrictEqual(await listed(), []);
  assert.deepStrictEqual(await search("LAB47"), ["lab47*"]);
  const overflows = await browser.run(() =>
    [...document.querySelectorAll("html, .entry[open] .scroll")].map(
      (each) => each.scrollWidth > each.clientWidth
    )
  );
  assert.deepStrictEqual(new Set(overflows), new Set([false]));
  await browser.click("#showback a", "lab9");
  assert.deepStrictEqual((await listed()).filter((name) => name.endsWith("*")), ["lab9*"]);
}

async function aTeamIsFoundWithScriptsOff() {
  await visit("crowd", { scripts: false });
  for (const text of ["lab40 … lab47", "lab47"])
    await browser.run((text) => {
      const lines = [...document.querySelectorAll(".run > summary, .entry b")];
      lines.find((line) => line.checkVisibility() && line.textContent === text).click();
    }, text);
  assert.strictEqual((await readTable("options of lab47")).length, 2);
}

async function aDepartmentFindsItsTeams() {
  await visit("demo");
  assert.deepStrictEqual(await search("product"), ["chat", "ranking"]);
}

async function sortingMovesOnlyTeams() {
  const teams = readCsv("demo", "teams.csv").filter((row) => row.policy === "today");
  teams.sort((a, b) => b.idle_cost - a.idle_cost);
  await visit("demo");
  await browser.click("#showback th button", "Cost of idle, EUR");
  const rows = (await readTable("showback")).filter((row) => row.Team[0] !== "Rounding");
  assert.deepStrictEqual(
    rows.map((row) => row.Team[0]),
    [...teams.map((row) => row.team), "All teams", "Held by no team", "All installed"]
  );
  teams.forEach((team, i) => assertShows(rows[i]["Cost, EUR"][0], Number(team.cost)));
}

module.exports = [
  aTeamIsFoundByNameOnAPhone,
  aTeamIsFoundWithScriptsOff,
  aDepartmentFindsItsTeams,
  sortingMovesOnlyTeams,
];
