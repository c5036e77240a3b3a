// The times and the figures of the plots over time. Their x is counted in steps.
"use strict";
/* global all, clamp, placeAfter */
/* exported drawAxis, readerOfSteps */

const DAY = 86400;
const ROUND_SECONDS = [1, 5, 15, 60, 300, 900, 3600, 10800, 21600, 43200].concat(
  [1, 2, 7, 14, 30, 100, 365, 3650].map((days) => days * DAY)
);

/**
 * @typedef {{from: number, step: number, steps: number, dates: boolean}} Clock
 * @typedef {{from: number, to: number}} Span In steps. The window's last may be a part of one.
 */

/**
 * @param {Clock} clock
 * @param {number} seconds
 * @param {number} precision In seconds.
 * @returns {string}
 */
function timeLabel(clock, seconds, precision) {
  const stamp = new Date(Math.round(seconds * 1000)).toISOString();
  const day = clock.dates ? stamp.slice(0, 10) : `${Math.floor(seconds / DAY)} d`;
  return precision >= DAY ? day : `${day} ${stamp.slice(11, precision < 60 ? 19 : 16)}`;
}

/**
 * @param {Clock} clock
 * @param {Span} span
 * @returns {string}
 */
function spanLabel(clock, { from, to }) {
  return [from, Math.min(to, clock.steps)]
    .map((steps) => timeLabel(clock, clock.from + steps * clock.step, Math.min(clock.step, 60)))
    .join(" to ");
}

/**
 * @param {Element} axis
 * @param {Clock} clock
 * @param {Span} span
 */
function drawAxis(axis, clock, span) {
  const [from, to] = [span.from, span.to].map((steps) => clock.from + steps * clock.step);
  const gap = ROUND_SECONDS.find((seconds) => seconds * 6 >= to - from) || to - from;
  let ticks = "";
  for (let at = Math.ceil(from / gap) * gap; at <= to; at += gap) {
    const label = timeLabel(clock, at, gap).slice(clock.dates && gap < DAY ? "2000-".length : 0);
    ticks += `<svg x="${(100 * (at - from)) / (to - from)}%"><line y2="100%"/>
      <text y="100%" dy="16">${label}</text></svg>`;
  }
  axis.innerHTML = ticks;
}

/**
 * The map's pixel is looked up in the legend.
 * @param {SVGImageElement} map
 * @param {number} step
 * @param {number} row
 * @returns {string}
 */
function readNode(map, step, row) {
  const canvas = /** @type {CanvasRenderingContext2D} */ (
    document.createElement("canvas").getContext("2d")
  );
  canvas.drawImage(map, -step, -row);
  const colour = `rgb(${canvas.getImageData(0, 0, 1, 1).data.slice(0, 3).join(", ")})`;
  const mark = all(map.closest("figure") || document, ".nodes i").find(
    (key) => getComputedStyle(key).backgroundColor === colour
  );
  const state = mark && mark.parentElement ? mark.parentElement.textContent : "";
  return `${(map.dataset.nodes || "").split("\n")[row]}: ${state}`;
}

/**
 * @param {Element} view
 * @param {number} step
 * @returns {string[]}
 */
function readCurves(view, step) {
  return all(view.closest("figure") || view, "path[data-name]").map((path) => {
    const value = parseFloat((path.getAttribute("d") || "").split("V")[step + 1]);
    return `${path.dataset.name}: ${value.toLocaleString("en")}`;
  });
}

/**
 * How far across and down a plot the pointer is, each from 0 to just under 1.
 * @param {SVGSVGElement} view
 * @param {PointerEvent} event
 * @returns {number[]}
 */
function placeIn(view, event) {
  const box = (view.ownerSVGElement || view).getBoundingClientRect();
  const shares = [(event.clientX - box.x) / box.width, (event.clientY - box.y) / box.height];
  return shares.map((share) => clamp(share, 0, 1 - 1e-9));
}

/**
 * Left and right go from step to step, and on the map up and down go from node to node.
 * @param {SVGSVGElement} view
 * @param {Zoom} zoom
 * @returns {Reader}
 */
function readerOfSteps(view, zoom) {
  const map = view.querySelector("image");
  const rows = map ? map.height.baseVal.value : 1;
  const mark = view.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "rect"));
  mark.classList.add("cursor");
  let [step, row] = [0, 0];

  const read = () => {
    const box = { x: step, y: row, width: 1, height: view.viewBox.baseVal.height / rows };
    Object.entries(box).forEach(([name, value]) => mark.setAttribute(name, String(value)));
    const figures = map ? [readNode(map, step, row)] : readCurves(view, step);
    const time = spanLabel(zoom.clock, { from: step, to: step + 1 });
    return { mark, text: [time, ...figures].join("\n") };
  };
  return {
    point(event) {
      const [x, y] = placeIn(view, event);
      step = Math.floor(zoom.span.from + x * (zoom.span.to - zoom.span.from));
      row = Math.floor(y * rows);
      return read();
    },
    press(key) {
      const [from, count] = [zoom.span.from, Math.ceil(zoom.span.to) - zoom.span.from];
      const along = placeAfter(key, step - from, count);
      const down = map && { ArrowUp: -1, ArrowDown: 1 }[key];
      const leap = { PageUp: -1, PageDown: 1 }[key];
      const factor = { "+": 0.5, "=": 0.5, "-": 2, 0: Infinity }[key];
      if (factor) zoom.show(step + 0.5, count * factor);
      else if (down) row = clamp(row + down, 0, rows - 1);
      else if (leap) step = clamp(step + leap * Math.ceil(count / 10), from, from + count - 1);
      else if (!isNaN(along)) step = from + along;
      else return undefined;
      return read();
    },
  };
}
