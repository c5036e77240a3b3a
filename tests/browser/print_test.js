// What the printed PDF holds, as Poppler reads it.
/* eslint-env node */
"use strict";

const assert = require("assert");
const { execFileSync } = require("child_process");
const { browser, visit } = require("./reader.js");

function sheetsOf(file) {
  return execFileSync("pdftotext", ["-layout", file, "-"], { encoding: "utf8" }).split("\f");
}

async function foldedPartsPrintAndControlsDoNot() {
  for (const scripts of [true, false]) {
    await visit("odd", { scripts });
    const folded = await browser.run(() =>
      [...document.querySelectorAll("details:not([open]) :is(li, th, figcaption)")]
        .filter((each) => !each.closest("#timeline, .finder"))
        .map((each) => each.textContent.match(/[a-z]{4,}|$/i)[0])
    );
    const file = await browser.print();
    const text = sheetsOf(file).join("");
    assert(folded.length > 10);
    assert.deepStrictEqual(
      folded.filter((word) => !text.includes(word)),
      []
    );
    assert.match(text, /bestfit: /);
    assert.doesNotMatch(text, /Download CSV|Zoom in/);
    if (!scripts) continue;
    // The banner's or a tile's ground, which a browser drops to save ink unless it is told not to.
    const picture = execFileSync("pdftoppm", ["-r", "20", "-l", "1", file]);
    assert(picture.includes(Buffer.from("f4f6f9".repeat(8), "hex")));
  }
}

// The first and the last of the months are at the two edges of the paper.
async function aLongAndWideTableHasItsHeadingsOnEverySheet() {
  await visit("months");
  const sheets = sheetsOf(await browser.print()).filter((sheet) => /^ *t\d+ /m.test(sheet));
  assert(sheets.length > 2);
  for (const sheet of sheets) assert(/^ *team +(2024-)?01 .*12\* +change$/m.test(sheet), sheet);
}

module.exports = [foldedPartsPrintAndControlsDoNot, aLongAndWideTableHasItsHeadingsOnEverySheet];
