// The pages on a narrow screen.
/* eslint-env node */
"use strict";

const assert = require("assert");
const { browser, visit, assertQuiet } = require("./reader.js");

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

module.exports = [
  everyButtonWorksInANarrowWindow,
];
