// A sweep's page.
/* eslint-env node */
"use strict";

const assert = require("assert");
const { browser, visit, assertQuiet } = require("./reader.js");

// The texts of each chart that touch another text, and how many labels show.
function findOverlaps() {
  const touch = (a, b) =>
    a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
  const overlaps = [];
  let labels = 0;
  for (const plot of document.querySelectorAll(".plot")) {
    const texts = [...plot.querySelectorAll("text")]
      .map((text) => ({ text, box: text.getBoundingClientRect() }))
      .filter(({ box }) => box.width);
    labels += texts.filter(({ text }) => text.matches(".label")).length;
    for (const [i, a] of texts.entries())
      for (const b of texts.slice(0, i))
        if (touch(a.box, b.box)) overlaps.push(`${a.text.textContent} | ${b.text.textContent}`);
  }
  return { overlaps, labels, width: document.documentElement.scrollWidth };
}

async function noLabelsOverlapAtAnyWidth() {
  for (const width of [360, 700, 960, 1280]) {
    await visit("sweep", { width });
    const found = await browser.run(findOverlaps);
    assert.deepStrictEqual(found.overlaps, []);
    assert(found.labels >= 20, `only ${found.labels} labels at ${width} pixels`);
    assert(found.width <= width);
    assertQuiet();
  }
}

module.exports = [noLabelsOverlapAtAnyWidth];
