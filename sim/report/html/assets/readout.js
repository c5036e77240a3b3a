// A chart's figures under the mouse, under a finger, or where the arrow keys have led.
"use strict";
/* global all, announce, clamp, placeAfter, plainKey */

/**
 * @typedef {object} Reading
 * @property {string} text
 * @property {Element} mark It has the class "current" while it is read.
 *
 * @typedef {object} Reader Each gives nothing where there is nothing to read.
 * @property {(event: PointerEvent) => Reading | undefined} point
 * @property {(key: string) => Reading | undefined} press "Home" comes with the focus.
 */

function hideTip() {
  all(document, "#tip")[0].hidden = true;
  all(document, "svg .current").forEach((mark) => mark.classList.remove("current"));
}

/**
 * The tip stands clear of a finger: above the point, or below it at the top of the window.
 * @param {Reading} reading
 * @param {PointerEvent} [pointer]
 */
function showTip({ text, mark }, pointer) {
  const [tip] = all(document, "#tip");
  hideTip();
  mark.classList.add("current");
  const box = mark.getBoundingClientRect();
  const [x, y] = pointer ? [pointer.clientX, pointer.clientY] : [box.x + box.width / 2, box.y];
  Object.assign(tip, { textContent: text, hidden: false }).style.left = "0";
  const right = document.documentElement.clientWidth - tip.offsetWidth - 6;
  const above = y - tip.offsetHeight - (pointer ? 24 : 8);
  const below = pointer ? y + 32 : box.bottom + 8;
  tip.style.left = `${scrollX + clamp(x - tip.offsetWidth / 2, 6, right)}px`;
  tip.style.top = `${scrollY + (above > all(document, "nav")[0].offsetHeight ? above : below)}px`;
  if (!pointer || pointer.type === "pointerup") announce(text.replace(/\n/g, ", "));
}

/**
 * @param {HTMLElement} chart
 * @param {string} label
 * @param {Reader} reader
 */
function makeReadable(chart, label, reader) {
  // In an application, a screen reader passes the arrow keys on to the page, but skips the text.
  chart.setAttribute("role", chart.matches(".ranges") ? "group" : "application");
  chart.setAttribute("aria-roledescription", "chart");
  chart.setAttribute("aria-label", label);
  chart.tabIndex = 0;

  /** @param {PointerEvent} event */
  const point = (event) => {
    const reading = reader.point(event);
    if (reading) showTip(reading, event);
    else hideTip();
  };
  /** @type {(key: string) => boolean} */
  const press = (key) => {
    const reading = reader.press(key);
    if (reading) reading.mark.scrollIntoView({ block: "nearest" });
    if (reading) showTip(reading);
    return Boolean(reading);
  };
  // A finger reads when it is lifted. One that scrolls the page ends in pointercancel instead.
  chart.addEventListener("pointerup", point);
  chart.addEventListener("pointermove", (event) => event.pointerType !== "touch" && point(event));
  chart.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && hideTip());
  chart.addEventListener("keydown", (event) => press(plainKey(event)) && event.preventDefault());
  chart.addEventListener("focus", () => chart.matches(":focus-visible") && press("Home"));
  chart.addEventListener("blur", () => chart.querySelector(".current") && hideTip());
}

/**
 * @param {Element} mark
 * @param {PointerEvent} event
 * @returns {number} In pixels, and 0 within its box.
 */
function distanceTo(mark, { clientX: x, clientY: y }) {
  const box = (mark.querySelector(":scope > rect") || mark).getBoundingClientRect();
  if (mark.matches("circle"))
    return Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y);
  return Math.hypot(x - clamp(x, box.left, box.right), y - clamp(y, box.top, box.bottom));
}

/**
 * For bars and points. Left and right go through all the marks, and up and down between the bars
 * or the series.
 * @param {HTMLElement} chart
 * @returns {Reader}
 */
function readerOfMarks(chart) {
  const marks = all(chart, "[data-tip]");
  const rows = Array.from(new Set(marks.map((mark) => mark.parentElement)), (parent) =>
    marks.filter((mark) => mark.parentElement === parent)
  );
  let current = marks[0];
  /** @type {(mark?: HTMLElement) => Reading | undefined} */
  const read = (mark) => mark && { mark: (current = mark), text: mark.dataset.tip || "" };
  return {
    // Marks are smaller than a finger, so the nearest is read, but never that of another bar.
    point(event) {
      const part = /** @type {Element} */ (event.target).closest("div") || chart;
      const drawing = all(part, "svg").find(
        (svg) => svg.getBoundingClientRect().bottom >= event.clientY
      );
      const near = marks.filter((mark) => (drawing || part).contains(mark));
      const distances = near.map((mark) => distanceTo(mark, event));
      return read(near[distances.lastIndexOf(Math.min(...distances))]);
    },
    press(key) {
      const step = { ArrowUp: -1, ArrowDown: 1 }[key];
      if (!step) return read(marks[placeAfter(key, marks.indexOf(current), marks.length)]);
      const at = rows.findIndex((row) => row.includes(current));
      const row = rows[clamp(at + step, 0, rows.length - 1)];
      const kind = current.classList[0];
      return read(
        row.find((mark) => kind !== "current" && mark.classList.contains(kind)) ||
          row[Math.min(rows[at].indexOf(current), row.length - 1)]
      );
    },
  };
}

/**
 * @param {HTMLElement} title Of an SVG mark. A browser would show it only to a mouse that rests.
 * @returns {HTMLElement} The mark's chart.
 */
function makeMark(title) {
  const mark = /** @type {HTMLElement} */ (title.parentElement);
  mark.dataset.tip = (title.textContent || "").replace(/ · /g, "\n");
  title.remove();
  return mark.closest(".bars, .ranges, .plot, figure") || mark;
}

for (const chart of new Set(all(document, "svg title").map(makeMark))) {
  const [caption] = all(chart.closest("figure") || chart, "figcaption");
  const label = `${caption ? caption.textContent : "Chart"}. The arrow keys read its figures.`;
  makeReadable(chart, label, readerOfMarks(chart));
}
document.addEventListener("pointerdown", hideTip);
document.addEventListener("keydown", (event) => event.key === "Escape" && hideTip());
window.addEventListener("resize", hideTip);
