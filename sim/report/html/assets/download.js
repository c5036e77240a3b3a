// A table as a CSV file: the true values, with their units in the headings.
"use strict";
/* global all, addButton */

/** @typedef {{text: string, unit?: string}} Field */

// A figure that says no more than its value does, unlike "≥ 31%" or "+3 min for “vision”".
const BARE_FIGURE = /^[−+-]?[<>]?[\d,.]+(%| s| min| h| d| pts| M)?$/;

/**
 * What an element says, without the small print under it.
 * @param {Element} element
 * @returns {string}
 */
function mainText(element) {
  const copy = /** @type {Element} */ (element.cloneNode(true));
  all(copy, "small").forEach((small) => small.remove());
  return (copy.textContent || "").replace(/\u00a0/g, " ").replace(/\n$/, "");
}

/**
 * A cell's fields, by what follows the heading in the name of their column.
 * @param {HTMLElement} cell
 * @param {boolean} amongFigures Then words go into the note, so that the column can be summed.
 * @returns {Map<string, Field>}
 */
function fieldsOf(cell, amongFigures) {
  const fields = new Map();
  /** @type {string[]} */
  const notes = [];
  for (const part of [cell, ...all(cell, "small")]) {
    const { name, value, unit } = part.dataset;
    const text = mainText(part);
    if (value) fields.set(name ? `, ${name}` : "", { text: value, unit: unit || "" });
    else if (part === cell && !amongFigures) fields.set("", { text: text === "–" ? "" : text });
    else if (text && text !== "–") notes.push(text);
    if (value && text && !BARE_FIGURE.test(text.replace(` ${unit}`, ""))) notes.push(text);
  }
  return notes.length ? fields.set(", note", { text: notes.join("; ") }) : fields;
}

/**
 * The columns that one column of the page becomes, each with its heading first.
 * @param {HTMLTableCellElement} heading
 * @param {HTMLTableRowElement[]} rows
 * @returns {Field[][]}
 */
function columnsOf(heading, rows) {
  const cells = rows.map((row) => row.cells[heading.cellIndex]);
  const hasFigures = cells.some((cell) => cell.dataset.value);
  const fields = cells.map((cell) => fieldsOf(cell, hasFigures));
  const endings = new Set([""]);
  fields.forEach((ofCell) => ofCell.forEach((_, ending) => endings.add(ending)));
  return Array.from(endings, (ending) => [
    { text: mainText(heading) + ending },
    ...fields.map((ofCell) => ofCell.get(ending) || { text: "" }),
  ]);
}

/**
 * @param {Field[]} fields
 * @returns {string[]}
 */
function unitsOf(fields) {
  const figures = fields.filter((field) => field.unit !== undefined);
  return Array.from(new Set(figures.map((field) => field.unit || "")));
}

/**
 * @param {HTMLTableElement} table
 * @returns {string[][]}
 */
function recordsOf(table) {
  const [headings, ...rows] = Array.from(table.rows);
  const columns = /** @type {Field[][]} */ ([]).concat(
    ...Array.from(headings.cells, (heading) => columnsOf(heading, rows))
  );
  for (const column of columns) {
    const [unit, ...others] = unitsOf(column);
    if (unit && !others.length && !column[0].text.includes(unit)) column[0].text += ` (${unit})`;
  }
  const records = [headings, ...rows].map((_, i) => columns.map((column) => column[i].text));

  // Where each row is another figure, the unit belongs to the row.
  const mixed = columns.filter((column) => unitsOf(column).length > 1);
  if (mixed.length)
    records.forEach((record, i) =>
      record.push(i ? unitsOf(mixed.map((column) => column[i])).join("; ") : "Unit")
    );
  // Whoever sums a column must be able to leave out its totals.
  const kinds = rows.map((row) => (row.matches(".sum:not(.rest)") ? "Total" : ""));
  if (kinds.includes("Total")) ["Kind of row", ...kinds].forEach((x, i) => records[i].push(x));
  return records;
}

/**
 * As in sim/base/csv_writer.c, an apostrophe keeps a spreadsheet from running text as a formula.
 * It also keeps the size of job "3-4" from becoming a date.
 * @param {string} text
 * @returns {string}
 */
function csvCell(text) {
  if (/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text) || !text) return text;
  const guard = /^'*\s*[-=+@]|^\d\d?-\d\d?$/.test(text) ? "'" : "";
  return `"${guard}${text.replace(/"/g, '""')}"`;
}

/**
 * The table's name, those of the tabs that it is in, and the span of time that it is zoomed to.
 * @param {HTMLTableElement} table
 * @returns {string}
 */
function tableName(table) {
  const tabs = [];
  for (let at = table.parentElement; at; at = at.parentElement)
    if (at.matches(".tabs > details")) tabs.unshift(at.children[0].textContent);
  const { name, span } = table.dataset;
  return [name, ...tabs, span].join(" ").trim();
}

/** @param {HTMLTableElement} table */
function download(table) {
  const lines = recordsOf(table).map((record) => `${record.map(csvCell).join(",")}\n`);
  // Excel reads a file as UTF-8 only if it begins with the byte order mark.
  const file = new Blob(["\ufeff", ...lines], { type: "text/csv" });
  const link = document.createElement("a");
  link.download = `${(tableName(table).toLowerCase().match(/[\p{L}\d]+/gu) || []).join("-")}.csv`;
  link.href = URL.createObjectURL(file);
  link.click();
}

/** @param {HTMLTableElement} table */
function offerDownload(table) {
  const frame = /** @type {HTMLElement} */ (table.parentElement);
  const button = addButton(frame, "Download CSV", () => download(table));
  button.className = "download";
  button.setAttribute("aria-label", `Download CSV: ${tableName(table)}`);
  frame.after(button);
}

document.querySelectorAll("table").forEach(offerDownload);
