// The page shows the figures of results.json, and names as they were written.
/* eslint-env node */
"use strict";

const assert = require("assert");
const { results } = require("./pages.js");
const { browser, visit, readTable, assertShows } = require("./reader.js");

async function figuresAreThoseOfTheResults() {
  const { policies } = results("demo");
  await visit("demo");
  const [rows, costs] = [await readTable("policies"), await readTable("costs")];
  assert.deepStrictEqual(
    rows.map((row) => row.Policy[0]),
    policies.map((policy) => policy.label)
  );
  policies.forEach((policy, i) => {
    assertShows(rows[i].Allocated[0], policy.replicas.allocation.mean);
    assertShows(rows[i].Busy[0], policy.replicas.utilization.mean);
    assertShows(rows[i].Fragmented[0], policy.replicas.fragmentation.mean);
    assertShows(rows[i]["Mean wait"][0], policy.replicas["wait.mean"].mean);
    assertShows(rows[i]["p95 wait"][0], policy.replicas["wait.p95"].mean);
    assertShows(costs[i]["Longest wait"][0], policy.wait.max);
    assertShows(costs[i]["Interrupted sessions"][0], policy.costs.interruptions);
    const [verdict] = rows[i]["Verdict on the wait"];
    if (!i || verdict === "same") return;
    const versus = policy.versus_baseline["wait.mean"];
    const [change, margin] = rows[i]["Mean wait"][1].split(" ± ");
    assertShows(change, versus.difference);
    assertShows(margin, versus.high - versus.difference);
    const words = { better: "shorter", worse: "longer", unclear: "unclear" };
    assert.strictEqual(verdict, words[versus.verdict]);
  });
}

async function tabsShowTheLedgerAndTheUsers() {
  const { policies } = results("demo");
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

async function aLongNameLeavesTheFiguresInView() {
  await visit("odd");
  const hidden = await browser.run(() => {
    const table = document.querySelector("[data-name=holders]");
    table.querySelectorAll("td.text:not(.cause, .prose)").forEach((name) => {
      name.textContent = "long".repeat(50);
    });
    return table.closest(".scroll").scrollWidth - table.closest(".scroll").clientWidth;
  });
  assert.strictEqual(hidden, 0);
}

async function figuresAndChartsShowWithScriptsOff() {
  const { policies } = results("demo");
  await visit("demo", { scripts: false });
  assertShows((await readTable("policies"))[0].Allocated[0], policies[0].replicas.allocation.mean);
  const drawn = await browser.run(() =>
    ["button", "#ledger rect", "#waits polyline", "#time path", "#time image"].map((selector) =>
      [...document.querySelectorAll(selector)].some(
        (each) => each.checkVisibility() && each.getBoundingClientRect().width > 50
      )
    )
  );
  assert.deepStrictEqual(drawn, [false, true, true, true, true]);
}

module.exports = [
  figuresAreThoseOfTheResults,
  tabsShowTheLedgerAndTheUsers,
  namesStayText,
  aLongNameLeavesTheFiguresInView,
  figuresAndChartsShowWithScriptsOff,
];
