// The files that tables download as.
/* eslint-env node */
"use strict";

const assert = require("assert");
const { KINDS, results, parseCsv } = require("./pages.js");
const { assertShows, browser, visit } = require("./reader.js");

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

// A value that only orders its column, or one without its unit, would be a wrong figure in a file.
async function everyValueIsTheFigureThatItsCellShows() {
  const FIGURE = /^(?:≥ ?)?[−+]?<?[\d,.]+ ?(%|pts|s|min|h|d|M)?(?!\w)/;
  const UNITS = { "%": "fraction", pts: "fraction", s: "seconds", min: "seconds", h: "seconds" };
  for (const name of KINDS) {
    await visit(name);
    const cells = await browser.run(() =>
      [...document.querySelectorAll("[data-value]")].map((cell) => [
        window.mainText(cell).replace(/(\d) ± [<\d.]+ pts/, "$1 pts"),
        Number(cell.dataset.value),
        cell.dataset.unit,
      ])
    );
    assert(cells.length > 0);
    for (const [text, value, unit] of cells) {
      const [figure, sign] = FIGURE.exec(text) || [];
      if (!figure) continue;
      if (UNITS[sign]) assert.strictEqual(unit, UNITS[sign], `${name}: ${text}`);
      const shown = figure.replace(/≥ ?/, "").replace(" pts", "%");
      // The rest of a sum is shown as the difference of two rounded figures.
      assertShows(shown, sign === "M" ? value / 1e6 : value, 1);
    }
  }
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
      <tbody>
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
"'-x",-0.5,"≥ −50%",60,-6,"seconds",
"a, b",,"not measured",2,,,
"'3-4",,,,,,"Total"
`
  );
}

module.exports = [
  aDownloadHasTrueValuesAndUnits,
  everyValueIsTheFigureThatItsCellShows,
  aTrendDownloadsWithItsUnits,
  namesStayTextInASpreadsheet,
  boundsWordsAndTotalsAreKeptApartFromFigures,
];
