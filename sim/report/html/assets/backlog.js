// Fills the tables of who was queued for the span that is shown. sections/backlog.c writes them
// for the worst day, with the steps that any other span is summed from.
"use strict";
/* global all, addButton, spanLabel */
/* exported makeBacklog */

/** @typedef {{name: string, gpus: number}} Mean The others have no name. */

const LEADERS = 8;

/**
 * @param {HTMLElement} backlog
 * @returns {Span}
 */
function worstDayOf(backlog) {
  return { from: Number(backlog.dataset.first), to: Number(backlog.dataset.last) + 1 };
}

/**
 * @param {string} runs Tenths of a GPU in each step, with "7*3" for "7 7 7".
 * @param {Span} span
 * @returns {number}
 */
function meanOver(runs, { from, to }) {
  let [step, sum] = [0, 0];
  for (const run of runs.trim().split(" ")) {
    const [tenths, length = 1] = run.split("*").map(Number);
    sum += tenths * Math.max(0, Math.min(step + length, Math.ceil(to)) - Math.max(step, from));
    step += length;
  }
  return sum / 10 / (to - from);
}

/**
 * Largest first.
 * @param {HTMLElement} listing
 * @param {Span | null} span Null for the worst day, of which more names are known.
 * @returns {Mean[]}
 */
function meansOf(listing, span) {
  const lines = (listing.dataset.steps || "").split("\n").map((line) => line.split("\t"));
  return lines
    .map(([name, worst, runs]) => ({ name, gpus: span ? meanOver(runs, span) : Number(worst) }))
    .filter(({ gpus }) => gpus > 0)
    .sort((a, b) => b.gpus - a.gpus);
}

/**
 * @param {Mean[]} means
 * @returns {number}
 */
function sumOf(means) {
  return means.reduce((sum, { gpus }) => sum + gpus, 0);
}

/**
 * @param {number} gpus
 * @returns {string}
 */
function gpusText(gpus) {
  const digits = { minimumFractionDigits: 1, maximumFractionDigits: 1 };
  return gpus >= 0.05 ? gpus.toLocaleString("en", digits) : gpus > 0 ? "<0.1" : "0";
}

/**
 * @param {HTMLTableSectionElement} body
 * @param {Mean} mean
 * @param {number} total
 */
function addMeanRow(body, { name, gpus }, total) {
  const row = body.insertRow();
  const heading = row.appendChild(document.createElement("th"));
  const [amount, share] = [row.insertCell(), row.insertCell()];
  Object.assign(heading, { scope: "row", textContent: name || "Others" });
  row.className = name ? "" : "sum rest";
  amount.textContent = gpusText(gpus);
  amount.dataset.value = String(Number(gpus.toFixed(4)));
  share.textContent = gpus < 0.005 * total ? "<1%" : `${Math.round((100 * gpus) / total)}%`;
  Object.assign(share.dataset, { value: Number((gpus / total).toFixed(6)), unit: "fraction" });
}

/**
 * @param {HTMLElement} listing
 * @returns {(means: Mean[], label: string) => void}
 */
function makeListing(listing) {
  const table = /** @type {HTMLTableElement} */ (listing.querySelector("table"));
  const body = table.tBodies[0] || table.createTBody();
  /** @type {Mean[]} */
  let shown = [];
  let isWhole = false;
  const more = addButton(listing, "", () => {
    isWhole = !isWhole;
    draw();
  });
  more.className = "more";
  // A download has every name, however few are shown.
  const [download] = all(listing, ".download");
  download.addEventListener("click", () => draw(true), { capture: true });
  download.addEventListener("click", () => draw());
  function draw(withAll = isWhole) {
    const named = shown.filter(({ name }) => name);
    const listed = withAll ? named : named.slice(0, LEADERS);
    const others = { name: "", gpus: sumOf(shown.filter((mean) => !listed.includes(mean))) };
    body.textContent = "";
    for (const mean of others.gpus > 0 ? [...listed, others] : listed)
      addMeanRow(body, mean, sumOf(shown));
    all(table, "[aria-sort]").forEach((heading) => heading.removeAttribute("aria-sort"));
    more.textContent = isWhole ? "Show fewer" : `Show ${named.length - LEADERS} more`;
    more.hidden = named.length <= LEADERS;
    listing.hidden = !shown.length;
  }
  return (means, label) => {
    shown = means;
    table.dataset.span = label;
    draw();
  };
}

/**
 * @param {HTMLElement} backlog
 * @param {Clock} clock
 * @returns {(span: Span) => void}
 */
function makeBacklog(backlog, clock) {
  const [heading, queued] = all(backlog, "h3, p b");
  const [worst, title] = [worstDayOf(backlog), heading.textContent];
  const listings = all(backlog, "[data-steps]");
  const fills = listings.map(makeListing);
  return (span) => {
    const isWorst = span.from === worst.from && Math.ceil(span.to) === worst.to;
    const label = spanLabel(clock, span);
    const isAll = span.to - span.from === clock.steps;
    heading.textContent = isWorst ? title : `${isAll ? "The whole window:" : "From"} ${label}`;
    listings.forEach((listing, i) => {
      const means = meansOf(listing, isWorst ? null : span);
      fills[i](means, label);
      if (listing.querySelector('[data-name="queued reasons"]'))
        queued.textContent = gpusText(sumOf(means));
    });
  };
}
