// Sorting a table by a column. Totals stay where they are.
"use strict";
/* global all, addButton */

/**
 * Figures go largest first, text from A, and cells with no figure last either way.
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 */
function sortBy(table, heading) {
  const column = heading.cellIndex;
  const isText = !table.querySelector(`tbody td:nth-child(${column + 1})[data-value]`);
  const was = heading.getAttribute("aria-sort");
  const sign = (was ? was === "descending" : isText) ? 1 : -1;
  all(table, "[aria-sort]").forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");

  /** @type {(first: HTMLTableRowElement, second: HTMLTableRowElement) => number} */
  const compare = (first, second) => {
    const [a, b] = [first.cells[column], second.cells[column]];
    if (isText) return sign * a.innerText.localeCompare(b.innerText, "en", { numeric: true });
    const [x, y] = [Number(a.dataset.value), Number(b.dataset.value)];
    return Number(isNaN(x)) - Number(isNaN(y)) || sign * (x - y) || 0;
  };
  const rows = Array.from(table.rows).slice(1);
  const sorted = rows.filter((row) => !row.matches(".sum")).sort(compare);
  table.tBodies[0].append(...rows.map((row) => (row.matches(".sum") ? row : sorted.shift() || "")));
}

/** @param {HTMLTableElement} table */
function makeSortable(table) {
  if (table.rows.length <= 2 && !table.closest(".backlog")) return;
  for (const heading of Array.from(table.rows[0].cells)) {
    const content = Array.from(heading.childNodes);
    addButton(heading, "", () => sortBy(table, heading)).append(...content);
  }
}

document.querySelectorAll("table").forEach(makeSortable);
