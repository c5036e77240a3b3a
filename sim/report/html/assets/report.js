// Sorting, tabs and tooltips. Every figure is in the page already: this computes none.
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

/** @param {HTMLElement} tabs */
function makeTabs(tabs) {
  const panels = all(tabs, ":scope > details");
  const row = addButtonRow(tabs);
  /** @param {number} chosen */
  const show = (chosen) =>
    panels.forEach((panel, i) => {
      panel.toggleAttribute("open", i === chosen);
      row.children[i].setAttribute("aria-pressed", String(i === chosen));
    });
  panels.forEach((panel, i) => addButton(row, panel.children[0].textContent || "", () => show(i)));
  show(
    Math.max(
      0,
      panels.findIndex((panel) => panel.hasAttribute("open"))
    )
  );
}

const tip = document.body.appendChild(document.createElement("div"));
tip.id = "tip";
tip.hidden = true;

/** @param {PointerEvent} event */
function showTip(event) {
  const owner = event.target instanceof Element && event.target.closest("[data-tip]");
  tip.hidden = !owner;
  if (!owner) return;
  tip.textContent = owner.getAttribute("data-tip");
  const right = document.documentElement.clientWidth - tip.offsetWidth - 4;
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, right))}px`;
  tip.style.top = `${Math.max(0, event.clientY - tip.offsetHeight - 10)}px`;
}

/** @param {HTMLElement} title An SVG title, which a browser would show only after a pause. */
function makeTip(title) {
  const owner = /** @type {Element} */ (title.parentElement);
  owner.setAttribute("aria-label", title.textContent || "");
  owner.setAttribute("data-tip", (title.textContent || "").replace(/ · /g, "\n"));
  title.remove();
}

all(document, ".tabs").forEach(makeTabs);
all(document, "svg title").forEach(makeTip);
document.addEventListener("pointermove", showTip);
document.addEventListener("pointerdown", showTip);
document.addEventListener("scroll", () => (tip.hidden = true));
