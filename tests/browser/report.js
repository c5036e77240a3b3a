// Usage: node tests/browser/report.js BUILD
// Opens real reports in Chromium, uses their controls, and compares them with results.json.
/* eslint-env node */
"use strict";

const assert = require("assert");
const { execFileSync } = require("child_process");
const fs = require("fs");
const os = require("os");
const path = require("path");
const { Browser } = require("./chromium.js");

const program = path.resolve(process.argv[2], "fleetsim");
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "fleetsim-report-"));
const browser = new Browser();

function fleetsim(line) {
  execFileSync(program, [...line.split(" "), "--quiet"], { cwd: folder });
}

function visit(name, options) {
  return browser.open(path.join(folder, name, "report.html"), options);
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
  return browser.run(() => document.querySelector("#tip:not([hidden])").textContent);
}

// What is shown must be the figure, rounded to its last digit.
function assertShows(text, wanted) {
  const UNITS = { "": 1, "%": 0.01, s: 1, min: 60, h: 3600, d: 86400 };
  const [, sign, bound, digits, unit] = /^(?:≥ )?([−+]?)(<?)([\d,.]+) ?(%|s|min|h|d|)/.exec(text);
  const size = Number(digits.replace(/,/g, "")) * UNITS[unit];
  const slack = bound ? size : 0.5001 * UNITS[unit] * 10 ** -(digits.split(".")[1] || "").length;
  assert(Math.abs((sign === "−" ? -size : size) - wanted) <= slack, `${text} is not ${wanted}`);
}

async function figuresAreThoseOfTheResults(policies) {
  await visit("demo");
  const [rows, costs] = [await readTable("policies"), await readTable("costs")];
  assert.deepStrictEqual(
    rows.map((row) => row.Policy[0]),
    policies.map((policy) => policy.label)
  );
  policies.forEach((policy, i) => {
    assertShows(rows[i].Allocated[0], policy.allocation);
    assertShows(rows[i].Busy[0], policy.replicas.utilization.mean);
    assertShows(rows[i].Fragmented[0], policy.fragmentation);
    assertShows(rows[i]["Mean wait"][0], policy.wait.mean);
    assertShows(rows[i]["p95 wait"][0], policy.wait.p95);
    assertShows(costs[i]["Longest wait"][0], policy.wait.max);
    assertShows(costs[i]["Interrupted sessions"][0], policy.costs.interruptions);
    if (!i || rows[i].Verdict[0] === "same") return;
    const versus = policy.versus_baseline["wait.mean"];
    const [change, margin] = rows[i]["Mean wait"][1].split(" ± ");
    assertShows(change, versus.difference);
    assertShows(margin, versus.high - versus.difference);
    assert.strictEqual(rows[i].Verdict[0], versus.verdict);
  });
}

async function tabsShowTheLedgerAndTheUsers(policies) {
  await visit("demo");
  await browser.click("#ledger button", "Table");
  await browser.click("#people button", "User");
  const [ledger, users] = [await readTable("ledger"), await readTable("by_user")];
  const causes = Object.keys(policies[0].ledger).filter((key) =>
    policies.some((policy) => policy.ledger[key] > 1e-9)
  );
  assert(users.length > 1);
  for (const { label, ledger: hours, by_user: groups } of policies) {
    causes.forEach((cause, i) => assertShows(ledger[i][label][0], hours[cause]));
    for (const row of users.filter((row) => row[label][0] !== "–"))
      assertShows(row[label][0], groups[row.User[0]].replicas["wait.mean"].mean);
  }
}

async function tablesSortByValue(policies) {
  await visit("demo");
  for (const sign of [-1, 1]) {
    await browser.click("#policies th button", "Mean wait");
    const shown = (await readTable("policies")).map(
      (row) => policies.find(({ label }) => label === row.Policy[0]).wait.mean
    );
    assert.deepStrictEqual(
      shown,
      [...shown].sort((a, b) => sign * (a - b))
    );
  }
}

async function barsHaveTooltips(policies) {
  await visit("demo");
  await browser.mouse("mouseMoved", await browser.locate("#ledger .bars .busy"));
  const [label, figure] = (await readTip()).split("\nBusy: ");
  assert.strictEqual(label, policies[0].label);
  assertShows(figure, policies[0].ledger.busy);
}

async function timeZooms() {
  await visit("demo");
  const range = () =>
    browser.run(() => {
      const { x, width } = document.querySelector(".zoomed").viewBox.baseVal;
      return [x, width];
    });
  const [, whole] = await range();
  const assertRange = async (left, width) =>
    (await range()).forEach((got, i) => assert(Math.abs(got / whole - [left, width][i]) < 0.01));
  await browser.click("#time button", "Zoom in");
  await browser.click("#time button", "Later");
  await assertRange(0.5, 0.5);
  const plot = await browser.locate(".timed > svg");
  await browser.mouse("mousePressed", plot, 0.2);
  await browser.mouse("mouseMoved", plot, 0.4, 0.5, "left");
  await browser.mouse("mouseReleased", plot, 0.4);
  await assertRange(0.6, 0.1);
  await browser.click("#time button", "Show all");
  await assertRange(0, 1);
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

async function namesStayText() {
  await visit("odd");
  const teams = (await readTable("by_team")).map((row) => row.Team[0]);
  assert.deepStrictEqual(teams.sort(), [
    "\"'><img src=x onerror=alert(1)>",
    "</script><script>alert(1)</script>",
    "=cmd()\\x1b[31m",
  ]);
  assert.strictEqual(await browser.run(() => document.scripts.length + document.images.length), 1);
}

async function figuresAndChartsShowWithScriptsOff(policies) {
  await visit("demo", { scripts: false });
  assertShows((await readTable("policies"))[0].Allocated[0], policies[0].allocation);
  const drawn = await browser.run(() =>
    ["button", "#ledger rect", "#waits polyline", "#time path", "#time image"].map((selector) =>
      [...document.querySelectorAll(selector)].some(
        (each) => each.checkVisibility() && each.getBoundingClientRect().width > 50
      )
    )
  );
  assert.deepStrictEqual(drawn, [false, true, true, true, true]);
}

async function everyButtonWorksInANarrowWindow() {
  for (const name of ["demo", "recorded", "odd"]) {
    await visit(name, { width: 360 });
    const widest = await browser.run(() =>
      Math.max(
        ...[...document.querySelectorAll("button")].map((button) => {
          button.click();
          return document.documentElement.scrollWidth;
        })
      )
    );
    assert.strictEqual(widest, 360);
    assertQuiet();
  }
}

function assertQuiet() {
  assert.deepStrictEqual(browser.problems, []);
  assert.strictEqual(browser.requests.filter((url) => !url.startsWith("data:")).length, 1);
}

function makeReports() {
  fs.writeFileSync(
    path.join(folder, "odd.csv"),
    `submit,duration,gpus,gpu_util,team
0,3600,2,25,</script><script>alert(1)</script>
0,3600,2,25,"""'><img src=x onerror=alert(1)>"
3600,60,1,25,=cmd()\x1b[31m
`
  );
  fs.writeFileSync(path.join(folder, "odd.json"), '{"nodes": [{"names": "n[1-2]", "gpus": 4}]}');
  fleetsim("compare odd.csv -c odd.json -p bestfit -p spread -o odd");
  fleetsim("generate --days 4 --gpus 128 -o site");
  fleetsim("compare site/trace.csv -c site/cluster.json --replicas 3 -o demo");
  fleetsim("inspect site/trace.csv -c site/cluster.json -o recorded");
  return JSON.parse(fs.readFileSync(path.join(folder, "demo/results.json"))).policies;
}

const TESTS = [
  figuresAreThoseOfTheResults,
  tabsShowTheLedgerAndTheUsers,
  tablesSortByValue,
  barsHaveTooltips,
  timeZooms,
  plotsReadOutWhatWasHeld,
  namesStayText,
  figuresAndChartsShowWithScriptsOff,
  everyButtonWorksInANarrowWindow,
];

async function main() {
  const policies = makeReports();
  for (const test of TESTS) {
    await test(policies);
    assertQuiet();
    console.log(`ok ${test.name}`);
  }
}

main()
  .catch((error) => {
    console.error(error);
    process.exitCode = 1;
  })
  .finally(() => {
    fs.rmSync(folder, { recursive: true });
    return browser.close();
  });
