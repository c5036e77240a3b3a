// The plots over time, and the tables under them, all show one span of whole steps.
"use strict";
/* global all, addButton, addButtonRow, announce, clamp, drawAxis, hideTip, makeBacklog */
/* global makeReadable, placeIn, readerOfSteps, spanLabel, worstDayOf */

// A finger that taps moves by a few pixels too.
const LEAST_DRAG = 12;

class Zoom {
  /** @param {HTMLElement} timeline */
  constructor(timeline) {
    const { from, step, dates } = timeline.dataset;
    this.timeline = timeline;
    this.views = /** @type {SVGSVGElement[]} */ (Array.from(timeline.querySelectorAll(".zoomed")));
    const steps = parseFloat((this.views[0].getAttribute("viewBox") || "").split(" ")[2]);
    this.clock = { from: Number(from), step: Number(step), steps, dates: dates === "1" };
    this.span = { from: 0, to: steps };
    this.fills = all(timeline, ".backlog").map((backlog) => makeBacklog(backlog, this.clock));
    this.fills.forEach((fill) => fill(this.span));
  }

  /**
   * @param {number} middle
   * @param {number} wanted The width. Both are in steps.
   */
  show(middle, wanted) {
    const whole = Math.ceil(this.clock.steps);
    const width = clamp(Math.round(wanted), 1, whole);
    const from = clamp(Math.round(middle - width / 2), 0, whole - width);
    const span = (this.span = { from, to: Math.min(from + width, this.clock.steps) });
    for (const view of this.views)
      Object.assign(view.viewBox.baseVal, { x: from, width: span.to - from });
    all(this.timeline, ".x.axis").forEach((axis) => drawAxis(axis, this.clock, span));
    this.fills.forEach((fill) => fill(span));
    hideTip();
    announce(`Showing ${spanLabel(this.clock, span)}`);
  }

  /**
   * @param {number} shift In widths of the span.
   * @param {number} factor
   */
  change(shift, factor) {
    const width = Math.ceil(this.span.to) - this.span.from;
    this.show(this.span.from + width * (0.5 + shift), width * factor);
  }
}

/**
 * A drag sideways picks a span. The plot's touch-action leaves a drag up or down to the browser.
 * @param {SVGSVGElement} view
 * @param {Zoom} zoom
 */
function zoomByDragging(view, zoom) {
  const plot = /** @type {SVGSVGElement} */ (view.ownerSVGElement);
  const band = plot.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "rect"));
  band.setAttribute("class", "selection");
  band.setAttribute("height", "100%");
  let anchor = NaN;
  plot.addEventListener("pointerdown", (event) => {
    anchor = event.isPrimary && !event.button ? placeIn(view, event)[0] : NaN;
    plot.setPointerCapture(event.pointerId);
  });
  plot.addEventListener("pointermove", (event) => {
    const [x] = placeIn(view, event);
    band.setAttribute("x", `${100 * Math.min(anchor, x) || 0}%`);
    band.setAttribute("width", `${100 * Math.abs(anchor - x) || 0}%`);
  });
  plot.addEventListener("pointerup", (event) => {
    const [x] = placeIn(view, event);
    const [from, width] = [zoom.span.from, zoom.span.to - zoom.span.from];
    if (!(Math.abs(anchor - x) * plot.clientWidth > LEAST_DRAG)) return;
    zoom.show(from + (width * (anchor + x)) / 2, width * Math.abs(anchor - x));
    event.stopPropagation();
  });
  plot.addEventListener("lostpointercapture", () => {
    anchor = NaN;
    band.setAttribute("width", "0");
  });
}

/** @param {Zoom} zoom */
function addZoomButtons(zoom) {
  const row = addButtonRow(zoom.timeline);
  all(zoom.timeline, "[role=tablist]")[0].after(row);
  row.classList.add("zoom");
  if (zoom.timeline.querySelector(".worst_day"))
    addButton(row, "The worst day", () => {
      const { from, to } = worstDayOf(all(zoom.timeline, "[open] > .backlog")[0]);
      zoom.show((from + to) / 2, to - from);
    }).className = "worst";
  addButton(row, "Zoom in", () => zoom.change(0, 0.5));
  addButton(row, "Zoom out", () => zoom.change(0, 2));
  addButton(row, "Earlier", () => zoom.change(-0.5 - 1e-9, 1));
  addButton(row, "Later", () => zoom.change(0.5, 1));
  addButton(row, "Show all", () => zoom.change(0, Infinity));
  row.appendChild(document.createElement("small")).textContent = "or drag across a chart";
}

for (const zoom of all(document, "#timeline").map((timeline) => new Zoom(timeline))) {
  addZoomButtons(zoom);
  for (const view of zoom.views) {
    const title = (view.ownerSVGElement || view).getAttribute("aria-label");
    makeReadable(
      /** @type {HTMLElement} */ (view.closest(".plot")),
      `${title}. The arrow keys read its figures, and plus and minus zoom.`,
      readerOfSteps(view, zoom)
    );
    zoomByDragging(view, zoom);
  }
}
