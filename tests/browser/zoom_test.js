// Zooming in on a span of time.
/* eslint-env node */
"use strict";

const assert = require("assert");
const { browser, visit } = require("./reader.js");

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

module.exports = [
  timeZooms,
];
