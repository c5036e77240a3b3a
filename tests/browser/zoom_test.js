// Zooming in on a span of time, and its figures against the CSV files.
/* eslint-env node */
"use strict";

const assert = require("assert");
const { parseCsv, readCsv } = require("./pages.js");
const { browser, visit, readTable, readSpan } = require("./reader.js");

const GPUS_A_NODE = 8;

function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

// The mean over `span` of the GPUs of each name, from rows of [name, from, to, gpus].
function meansOf(rows, [from, to]) {
  const means = {};
  for (const [name, start, end, gpus] of rows) {
    const share = (Math.min(end, to) - Math.max(start, from)) / (to - from);
    if (share > 0) means[name] = (means[name] || 0) + gpus * share;
  }
  return means;
}

function sizeOf({ gpus }) {
  const most = 2 ** Math.ceil(Math.log2(gpus));
  return gpus < 1 ? "share" : most <= 2 ? String(most) : `${most / 2 + 1}-${most}`;
}

function leftOver(runs) {
  const changes = runs.flatMap(({ node, start, end, gpus }) => [
    [node, Number(start), Number(gpus)],
    [node, Number(end), -gpus],
  ]);
  const nodes = {};
  return changes
    .sort((a, b) => a[1] - b[1])
    .map(([node, time, gpus]) => {
      const [since, held] = nodes[node] || [time, 0];
      nodes[node] = [time, held + gpus];
      return [node, since, time, held > 1e-6 ? GPUS_A_NODE - held : 0];
    });
}

// In these policies' replays no job is interrupted, so each waits once, up to its start.
function waitsOf(policy, nameOf) {
  const jobs = readCsv("demo", `${policy}/jobs.csv`);
  return jobs.map((job) => [nameOf(job), job.start - job.wait, job.start, job.gpus]);
}

function timesOf(policy, [from, to]) {
  const timeline = readCsv("demo", `${policy}/timeline.csv`);
  return [timeline[from].start, timeline[Math.ceil(to) - 1].end];
}

async function assertTablesAreThoseOf(policy, steps) {
  const timeline = readCsv("demo", `${policy}/timeline.csv`);
  const span = timesOf(policy, steps);
  const TABLES = {
    "queued teams": waitsOf(policy, (job) => job.team),
    "queued users": waitsOf(policy, (job) => job.user),
    "queued sizes": waitsOf(policy, sizeOf),
    "fragmented nodes": leftOver(readCsv("demo", `${policy}/runs.csv`)),
  };
  const shown = async (table) =>
    (await readTable(table)).map((row) => Object.values(row).map(([text]) => text));
  const assertNear = (text, wanted, slack) =>
    assert(Math.abs(text.replace(/[,<]/g, "") - wanted) <= slack, `${text} is not ${wanted}`);
  for (const [table, rows] of Object.entries(TABLES)) {
    const wanted = meansOf(rows, span);
    const listed = await shown(table);
    const named = listed.filter(([name]) => name !== "Others");
    const total = sum(Object.values(wanted));
    assert(named.length > 1, table);
    assertNear(named[0][1], Math.max(...Object.values(wanted)), 0.1);
    for (const [name, gpus, share] of listed) {
      const mean = name === "Others" ? total - sum(named.map(([n]) => wanted[n])) : wanted[name];
      assertNear(gpus, mean, 0.1);
      assertNear(share.slice(0, -1), (100 * mean) / total, 1);
    }
  }
  const { all } = meansOf(
    timeline.map((step) => ["all", step.start, step.end, step.queued]),
    span
  );
  const queued = await browser.run(() => document.querySelector("[open] > .backlog b").innerText);
  const reasons = (await shown("queued reasons")).map(([, gpus]) => parseFloat(gpus) || 0);
  assertNear(queued, all, 0.1);
  assertNear(queued, sum(reasons), 0.3);
}

// As [from, to] in steps.
function worstDay(policy) {
  const timeline = readCsv("demo", `${policy}/timeline.csv`);
  const length = 86400 / (timeline[0].end - timeline[0].start);
  const hours = timeline.map((step) => step.queued * (step.end - step.start));
  const days = hours.slice(length - 1).map((_, i) => sum(hours.slice(i, i + length)));
  const first = days.indexOf(Math.max(...days));
  return [first, first + length];
}

async function oneClickShowsEachPolicysWorstDay() {
  await visit("demo");
  for (const policy of ["today", "fairshare"]) {
    await browser.click("#time button", policy);
    await browser.click("#time button", "The worst day");
    const span = await readSpan();
    assert.deepStrictEqual(span.map(Math.ceil), worstDay(policy));
    await assertTablesAreThoseOf(policy, span);
  }
}

async function theWorstDayDownloadsWithEveryUser() {
  await visit("demo");
  await browser.click("#time button", "The worst day");
  const { bytes } = await browser.download(() =>
    browser.click(':has(> [data-name="queued users"]) + .download')
  );
  const rows = parseCsv(bytes.subarray(3).toString());
  const wanted = meansOf(
    waitsOf("today", (job) => job.user),
    timesOf("today", worstDay("today"))
  );
  assert.deepStrictEqual(rows.map((row) => row.User).sort(), Object.keys(wanted).sort());
  for (const row of rows) assert(Math.abs(row["GPUs queued"] - wanted[row.User]) < 1e-4);
}

async function theWorstDayShowsWithScriptsOff() {
  await visit("demo", { scripts: false });
  await assertTablesAreThoseOf("today", worstDay("today"));
}

async function theTablesFollowTheButtonsAndADrag() {
  await visit("demo");
  const [, whole] = await readSpan();
  const assertSpan = async (...shares) => {
    const span = await readSpan();
    span.forEach((got, i) => assert(Math.abs(got / whole - shares[i]) < 0.01, String(span)));
    await assertTablesAreThoseOf("today", span);
  };
  await browser.click("#time button", "Zoom in");
  await browser.click("#time button", "Later");
  await assertSpan(0.5, 1);
  const plot = await browser.locate(".timed > svg");
  await browser.mouse("mousePressed", plot, 0.2);
  await browser.mouse("mouseMoved", plot, 0.4, 0.5, "left");
  await browser.mouse("mouseReleased", plot, 0.4);
  await assertSpan(0.6, 0.7);
  await browser.click("#time button", "Show all");
  await browser.click("#time .more");
  assert((await readTable("queued users")).length > 9);
  await assertSpan(0, 1);
}

module.exports = [
  oneClickShowsEachPolicysWorstDay,
  theWorstDayDownloadsWithEveryUser,
  theWorstDayShowsWithScriptsOff,
  theTablesFollowTheButtonsAndADrag,
];
