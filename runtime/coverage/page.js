// Adds a search, keys and Copy to the page of `assay coverage --format html`, which reads the same
// without them.
"use strict";

/** @type {{ summary: string }} */
const { summary } = JSON.parse(document.getElementById("data")?.textContent ?? "");
const links = Array.from(document.links).filter((link) => link.closest("#files"));
const search = Object.assign(document.createElement("input"), {
  type: "search",
  placeholder: "Search",
  ariaLabel: "Search",
});
const copy = Object.assign(document.createElement("button"), { textContent: "Copy" });
const note = Object.assign(document.createElement("p"), {
  role: "status",
  textContent: "↑ ↓ move among the files, Enter goes to the source, / searches",
});

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const link of links) {
    const isWanted = words.every((word) => link.textContent?.toLowerCase().includes(word));
    for (const part of [link.closest("tr"), document.querySelector(link.hash)]) {
      part?.toggleAttribute("hidden", !isWanted);
    }
  }
}

async function copySummary() {
  try {
    await navigator.clipboard.writeText(summary);
    note.textContent = "Copied the coverage summary.";
  } catch {
    note.textContent = "The browser does not let this page use the clipboard.";
  }
}

/** Among the sources, the arrows scroll as usual. @param {KeyboardEvent} event */
function takeKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const shown = links.filter((link) => !link.closest("[hidden]"));
  const index = shown.findIndex((link) => link === event.target);
  const isAtTop = event.target === search || scrollY === 0;
  /** @type {Record<string, HTMLElement | false | undefined>} */
  const targets = {
    ArrowDown: (index >= 0 || isAtTop) && shown[index + 1],
    ArrowUp: index > 0 && shown[index - 1],
    Home: index >= 0 && shown[0],
    End: index >= 0 && shown.at(-1),
    "/": event.target !== search && search,
  };
  const target = targets[event.key];
  if (!target) return;
  event.preventDefault();
  target.focus();
}

const tools = document.createElement("header");
tools.append(search, copy, note);
document.getElementById("files")?.before(tools);
search.addEventListener("input", filter);
copy.addEventListener("click", copySummary);
addEventListener("keydown", takeKey);
