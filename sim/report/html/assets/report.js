// What the scripts share, and the tabs. The build joins the scripts in the order of their names.
/* exported announce */
"use strict";

/**
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
function all(root, selector) {
  return Array.from(root.querySelectorAll(selector));
}

/**
 * @param {Element} parent
 * @param {string} text
 * @param {() => void} action
 * @returns {HTMLButtonElement}
 */
function addButton(parent, text, action) {
  const button = parent.appendChild(document.createElement("button"));
  button.textContent = text;
  button.addEventListener("click", action);
  return button;
}

/**
 * @param {Element} parent
 * @returns {HTMLElement}
 */
function addButtonRow(parent) {
  const row = parent.insertBefore(document.createElement("div"), parent.firstChild);
  row.className = "buttons";
  return row;
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 * @returns {number}
 */
function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

/** @param {string} text For a screen reader to say. */
function announce(text) {
  all(document, "#spoken")[0].textContent = text;
}

/**
 * Where an arrow, Home or End leads among so many things in a row. NaN for another key.
 * @param {string} key
 * @param {number} at
 * @param {number} count
 * @returns {number}
 */
function placeAfter(key, at, count) {
  const place = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: count - 1 }[key];
  return clamp(Number(place), 0, count - 1);
}

/**
 * @param {KeyboardEvent} event
 * @returns {string} "" for a shortcut of the browser's.
 */
function plainKey(event) {
  return event.altKey || event.ctrlKey || event.metaKey ? "" : event.key;
}

/** @param {HTMLElement} tabs */
function makeTabs(tabs) {
  const panels = all(tabs, ":scope > details");
  const row = addButtonRow(tabs);
  const buttons = panels.map((panel, i) =>
    addButton(row, panel.children[0].textContent || "", () => show(i))
  );
  /** @type {(chosen: number) => void} */
  const show = (chosen) =>
    buttons.forEach((button, i) => {
      panels[i].toggleAttribute("open", i === chosen);
      button.setAttribute("aria-selected", String(i === chosen));
      button.tabIndex = i === chosen ? 0 : -1;
    });
  row.setAttribute("role", "tablist");
  buttons.forEach((button, i) => {
    button.setAttribute("role", "tab");
    button.addEventListener("keydown", (event) => {
      const next = buttons[placeAfter(plainKey(event), i, buttons.length)];
      if (!next) return;
      event.preventDefault();
      next.focus();
      next.click();
    });
  });
  const open = panels.findIndex((panel) => panel.hasAttribute("open"));
  show(Math.max(0, open));
}

all(document, ".tabs").forEach(makeTabs);
