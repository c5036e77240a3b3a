// The files that tables download as.
/* eslint-env node */
"use strict";

const assert = require("assert");
const { results, parseCsv } = require("./pages.js");
const { browser, visit } = require("./reader.js");

function download(table) {
  return browser.download(() => browser.click(`:has(> [data-name="${table}"]) + .download`));
}

async function aDownloadHasTrueValuesAndUnits() {
  await visit("demo");
  const { name, bytes } = await download("policies");
  assert.strictEqual(name, "policies.csv");
  assert.deepStrictEqual([...bytes.subarray(0, 3)], [0xef, 0xbb, 0xbf]);
  const rows = parseCsv(bytes.subarray(3).toString());
  results("demo").policies.forEach((policy, i) => {
    assert(Math.abs(rows[i]["Mean wait (seconds)"] - policy.replicas["wait.mean"].mean) < 1e-6);
    assert(Math.abs(rows[i]["Allocated (fraction)"] - policy.replicas.allocation.mean) < 1e-11);
  });
}

async function aTrendDownloadsWithItsUnits() {
  await visit("months");
  const [first] = parseCsv((await download("Demand and recorded waits")).bytes.toString());
  assert.deepStrictEqual([first.jobs, first["mean wait (seconds)"]], ["90", "0"]);
}

async function namesStayTextInASpreadsheet() {
  await visit("odd");
  const lines = (await download("by_team")).bytes.toString().split("\n");
  for (const cell of [`"'=cmd()\\x1b[31m"`, `"""'><img src=x onerror=alert(1)>"`])
    assert(
      lines.some((line) => line.startsWith(`${cell},1,`)),
      `${cell} is not in ${lines}`
    );
}

async function boundsWordsAndTotalsAreKeptApartFromFigures() {
  await visit("odd");
  await browser.run(() => {
    const main = document.querySelector("main");
    main.innerHTML = `<div><table data-name="Équipes / 1">
      <thead><tr><th>Team<th>Idle<th>Any
      <tbody><tr class="part"><th>Teams
      <tr><th>-x<td data-value="-0.5" data-unit="fraction">≥ −50%<td data-value="60"
        data-unit="seconds">60 s<small data-name="change" data-value="-6">−6</small>
      <tr><th>a, b<td>not measured<td data-value="2">2
      <tr class="sum"><th>3-4<td>–<td>–</table></div>`.replace(/\n */g, " ");
    document.querySelectorAll("th, td").forEach((cell) => (cell.innerHTML = cell.innerHTML.trim()));
    window.offerDownload(document.querySelector("table"));
  });
  const { name, bytes } = await download("Équipes / 1");
  assert.strictEqual(name, "équipes-1.csv");
  assert.strictEqual(
    bytes.toString(),
    `\ufeff"Team","Idle (fraction)","Idle, note","Any","Any, change","Unit","Kind of row"
"'-x",-0.5,"≥ −50%",60,-6,"seconds","Teams"
"a, b",,"not measured",2,,,"Teams"
"'3-4",,,,,,"Total"
`
  );
}

module.exports = [
  aDownloadHasTrueValuesAndUnits,
  aTrendDownloadsWithItsUnits,
  namesStayTextInASpreadsheet,
  boundsWordsAndTotalsAreKeptApartFromFigures,
];
