// Every kind of page on a phone, with all its tabs and folds.
/* eslint-env node */
"use strict";

const assert = require("assert");
const { KINDS } = require("./pages.js");
const { browser, visit, assertQuiet } = require("./reader.js");

// In the page. The labels of charts that are too small, off the screen, or on top of one another.
function illegibleLabels(width) {
  const meet = (a, b) =>
    a.left + 1 < b.right && b.left + 1 < a.right && a.top + 4 < b.bottom && b.top + 4 < a.bottom;
  return [...document.querySelectorAll(".plot, .bars")].flatMap((chart) => {
    const labels = [...chart.querySelectorAll("text")].filter((text) => text.checkVisibility());
    const boxes = labels.map((text) => text.getBoundingClientRect());
    const isBad = (box, i) =>
      box.width > 0 &&
      (box.height < 11 ||
        box.left < 0 ||
        box.right > width ||
        boxes.slice(0, i).some((other) => meet(box, other)));
    return labels.filter((_, i) => isBad(boxes[i], i)).map((text) => text.textContent);
  });
}

async function nothingOverflowsAndLabelsAreLegible() {
  for (const name of [...KINDS, "odd"]) {
    await visit(name, { width: 390 });
    await browser.run(() => {
      document.querySelectorAll("details").forEach((fold) => (fold.open = true));
      document.querySelectorAll(".worst, .more").forEach((button) => button.click());
    });
    assert.strictEqual(await browser.run(() => document.documentElement.scrollWidth), 390, name);
    assert.deepStrictEqual([name, await browser.run(illegibleLabels, 390)], [name, []]);
    assertQuiet();
  }
}

module.exports = [nothingOverflowsAndLabelsAreLegible];
