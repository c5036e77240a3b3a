// A search box over the list of teams, and links that lead into it.
"use strict";
/* global all */

/**
 * Shows the entries whose name or department holds the text, and unfolds a sole one.
 * @param {HTMLElement} finder
 * @param {string} text
 * @returns {number} How many there are.
 */
function filterEntries(finder, text) {
  const wanted = text.trim().toLowerCase();
  const entries = all(finder, ".entry");
  for (const entry of entries)
    entry.hidden = !(all(entry, "summary b")[0].textContent || "").toLowerCase().includes(wanted);
  const found = entries.filter((entry) => !entry.hidden);
  entries.forEach((entry) => entry.toggleAttribute("open", found.length === 1 && !entry.hidden));
  all(finder, ".run").forEach((run) => run.toggleAttribute("open", wanted !== ""));
  finder.classList.toggle("searched", wanted !== "");
  return found.length;
}

/** @param {HTMLElement} finder */
function makeFinder(finder) {
  const label = document.createElement("label");
  const [box, status] = [document.createElement("input"), document.createElement("output")];
  box.type = "search";
  box.autocapitalize = "none";
  box.spellcheck = false;
  label.className = "search";
  label.append("Team or department ", box);
  finder.prepend(label, status);
  const search = () => {
    const [found, teams] = [filterEntries(finder, box.value), all(finder, ".entry").length];
    status.value = box.value.trim() ? `${found} of ${teams} teams` : "";
  };
  box.addEventListener("input", search);

  /** @param {string} hash */
  const reveal = (hash) => {
    const target = document.getElementById(hash.slice(1));
    if (!target || !finder.contains(target)) return;
    box.value = "";
    search();
    all(finder, "details").forEach((each) => each.toggleAttribute("open", each.contains(target)));
    target.scrollIntoView();
  };
  // A second click on one link changes no address, so hashchange alone would miss it.
  document.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLAnchorElement) reveal(target.hash);
  });
  window.addEventListener("hashchange", () => reveal(location.hash));
  window.addEventListener("load", () => reveal(location.hash));
}

all(document, ".finder").forEach(makeFinder);
