// Zoom and read-outs for the plots over time. They all show one range, counted in steps.
"use strict";
/* global all, addButton, addButtonRow */

const DAY = 86400;
const ROUND_SECONDS = [1, 5, 15, 60, 300, 900, 3600, 10800, 21600, 43200].concat(
  [1, 2, 7, 14, 30, 100, 365, 3650].map((days) => days * DAY)
);

/** @typedef {{from: number, step: number, dates: boolean}} Clock */

/**
 * @param {Clock} clock
 * @param {number} seconds
 * @param {number} precision In seconds.
 * @returns {string}
 */
function timeLabel(clock, seconds, precision) {
  const stamp = new Date(seconds * 1000).toISOString().replace("T", " ");
  const end = precision < 60 ? 19 : 16;
  if (clock.dates) return precision >= DAY ? stamp.slice(0, 10) : stamp.slice(5, end);
  const days = `${Math.floor(seconds / DAY)} d`;
  return precision >= DAY ? days : `${days} ${stamp.slice(11, end)}`;
}

/**
 * @param {Element} axis
 * @param {Clock} clock
 * @param {number[]} range
 */
function drawAxis(axis, clock, range) {
  const [from, to] = range.map((steps) => clock.from + steps * clock.step);
  const gap = ROUND_SECONDS.find((seconds) => seconds * 6 >= to - from) || to - from;
  let ticks = "";
  for (let at = Math.ceil(from / gap) * gap; at <= to; at += gap)
    ticks += `<svg x="${(100 * (at - from)) / (to - from)}%"><line y2="100%"/>
      <text y="100%" dy="16">${timeLabel(clock, at, gap)}</text></svg>`;
  axis.innerHTML = ticks;
}

/**
 * The map's pixel is looked up in the legend.
 * @param {SVGImageElement} map
 * @param {number} step
 * @param {number} depth From 0 at the top to 1.
 * @returns {string}
 */
function readNode(map, step, depth) {
  const row = Math.floor(depth * map.height.baseVal.value);
  const canvas = /** @type {CanvasRenderingContext2D} */ (
    document.createElement("canvas").getContext("2d")
  );
  canvas.drawImage(map, -step, -row);
  const colour = `rgb(${canvas.getImageData(0, 0, 1, 1).data.slice(0, 3).join(", ")})`;
  const mark = Array.from((map.closest("figure") || document).querySelectorAll(".nodes i")).find(
    (key) => getComputedStyle(key).backgroundColor === colour
  );
  const state = mark && mark.parentElement ? mark.parentElement.textContent : "";
  return `${(map.dataset.nodes || "").split("\n")[row]}: ${state}`;
}

/**
 * @param {Element} plot
 * @param {number} step
 * @param {number} depth
 * @returns {string[]}
 */
function readPlot(plot, step, depth) {
  const map = plot.querySelector("image");
  if (map) return [readNode(map, step, depth)];
  return Array.from(
    (plot.closest("figure") || plot).querySelectorAll("path[data-name]"),
    (path) => {
      const value = parseFloat((path.getAttribute("d") || "").split("V")[step + 1]);
      return `${path.getAttribute("data-name")}: ${value.toLocaleString("en")}`;
    }
  );
}

/** @param {HTMLElement} timeline */
function makeZoom(timeline) {
  const { from, step, dates } = timeline.dataset;
  const clock = { from: Number(from), step: Number(step), dates: dates === "1" };
  const views = /** @type {SVGSVGElement[]} */ (Array.from(timeline.querySelectorAll(".zoomed")));
  const whole = views[0].viewBox.baseVal.width;
  let [left, width] = [0, whole];

  /** @type {(middle: number, wanted: number) => void} */
  const show = (middle, wanted) => {
    width = Math.min(whole, Math.max(wanted, 8));
    left = Math.min(whole - width, Math.max(0, middle - width / 2));
    views.forEach((view) => Object.assign(view.viewBox.baseVal, { x: left, width }));
    timeline.querySelectorAll(".x.axis").forEach((x) => drawAxis(x, clock, [left, left + width]));
  };

  /** @param {SVGSVGElement} view */
  function watch(view) {
    const plot = /** @type {SVGSVGElement} */ (view.ownerSVGElement);
    const band = plot.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "rect"));
    band.setAttribute("class", "selection");
    band.setAttribute("height", "100%");
    let anchor = NaN;
    /** @type {(event: PointerEvent) => number[]} */
    const place = (event) => {
      const box = plot.getBoundingClientRect();
      const shares = [(event.clientX - box.x) / box.width, (event.clientY - box.y) / box.height];
      return shares.map((share) => Math.min(0.9999, Math.max(0, share)));
    };
    plot.addEventListener("pointerdown", (event) => {
      anchor = place(event)[0];
      plot.setPointerCapture(event.pointerId);
    });
    plot.addEventListener("pointermove", (event) => {
      const [x, y] = place(event);
      const at = Math.floor(left + x * width);
      const time = timeLabel(clock, clock.from + at * clock.step, clock.step);
      plot.dataset.tip = [time, ...readPlot(plot, at, y)].join("\n");
      band.setAttribute("x", `${100 * Math.min(anchor, x) || 0}%`);
      band.setAttribute("width", `${100 * Math.abs(anchor - x) || 0}%`);
    });
    plot.addEventListener("pointerup", (event) => {
      const x = place(event)[0];
      if (Math.abs(anchor - x) > 0.01)
        show(left + (width * (anchor + x)) / 2, width * Math.abs(anchor - x));
    });
    plot.addEventListener("lostpointercapture", () => {
      anchor = NaN;
      band.setAttribute("width", "0");
    });
  }

  views.forEach(watch);
  const row = timeline.appendChild(addButtonRow(timeline));
  addButton(row, "Zoom in", () => show(left + width / 2, width / 2));
  addButton(row, "Zoom out", () => show(left + width / 2, width * 2));
  addButton(row, "Earlier", () => show(left, width));
  addButton(row, "Later", () => show(left + width, width));
  addButton(row, "Show all", () => show(0, whole));
  row.appendChild(document.createElement("small")).textContent = "or drag across a chart";
}

all(document, "#timeline").forEach(makeZoom);
