// Shows a spec, in the page of `assay spec --format html` and in the editor's Spec View.
// Names and messages only ever become text nodes.
/* global acquireVsCodeApi */
/** @import { Entry, Outcome, Spec, ToView, ViewState } from "./types.js" */
/** @typedef {{ entry: Entry, depth: number, isOpen: boolean | undefined, parent?: Row }} Row */
"use strict";

/** A larger spec starts with only its failures open. */
const MAX_OPEN_AT_FIRST = 1000;
const MAX_ROWS = 3000;
/** @type {Record<Outcome, { mark: string, name: string }>} */
const OUTCOMES = {
  passed: { mark: "✓", name: "passed" },
  failed: { mark: "✗", name: "failed" },
  errored: { mark: "!", name: "errored" },
  skipped: { mark: "↷", name: "skipped" },
  notRun: { mark: "·", name: "not run" },
};
const ALL_OUTCOMES = /** @type {Outcome[]} */ (Object.keys(OUTCOMES));

const editor = typeof acquireVsCodeApi === "function" ? acquireVsCodeApi() : undefined;
/** @type {ViewState} */
const state = editor?.getState() ?? { search: "", outcomes: [], open: {}, scroll: 0 };
/** @type {Spec | undefined} */
let spec;
/** @type {Row[]} */
let rows = [];

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string>} attributes @param {(Node | string)[]} children
 */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** @param {string} label @param {() => void} action */
function button(label, action) {
  const made = element("button", { type: "button" }, label);
  made.addEventListener("click", action);
  return made;
}

/** @param {Partial<ViewState>} changes */
function update(changes) {
  Object.assign(state, changes);
  editor?.setState(state);
  render();
}

/** @param {number} count @param {string} noun */
function countOf(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * An entry with only what the filters keep below it.
 * @param {Entry} entry @param {string[]} words those of the search that nothing above it has
 * @param {Outcome[]} outcomes
 * @returns {Entry[]}
 */
function filtered(entry, words, outcomes) {
  const isWanted = outcomes.length === 0 || outcomes.includes(entry.verdict ?? "notRun");
  // The totals count a fuzz target once, so its verdict stands for its seeds.
  const isTarget = entry.kind === "fuzz";
  if (isTarget && !isWanted) return [];
  const text = `${entry.title} ${entry.label}`.toLowerCase();
  const missing = words.filter((word) => !text.includes(word));
  const children = entry.children.flatMap((child) =>
    filtered(child, missing, isTarget ? [] : outcomes),
  );
  const speaksForItself = isTarget || entry.children.length === 0 || entry.failedAt !== undefined;
  return children.length > 0 || (speaksForItself && isWanted && missing.length === 0)
    ? [{ ...entry, children }]
    : [];
}

/** @param {Spec} shown @returns {Row[]} */
function visibleRows({ totals, projects }) {
  const words = state.search.toLowerCase().split(/\s+/).filter(Boolean);
  const isFiltered = words.length + state.outcomes.length > 0;
  const isSmall = ALL_OUTCOMES.reduce((sum, each) => sum + totals[each], 0) <= MAX_OPEN_AT_FIRST;
  /** @type {Row[]} */
  const found = [];
  /** @param {Entry} entry @param {Row} [parent] */
  const add = (entry, parent) => {
    const isBad = entry.verdict === "failed" || entry.verdict === "errored";
    const isOpen = state.open[entry.id] ?? state.allOpen ?? (isFiltered || isSmall || isBad);
    const depth = parent ? parent.depth + 1 : 0;
    const row = { entry, depth, isOpen: entry.children.length > 0 ? isOpen : undefined, parent };
    found.push(row);
    if (isOpen) for (const child of entry.children) add(child, row);
  };
  const kept = isFiltered
    ? projects.flatMap((each) => filtered(each, words, state.outcomes))
    : projects;
  for (const entry of kept) add(entry);
  return found;
}

/** @param {Entry} entry @param {Set<string | undefined>} buildErrors those that are shown already */
function failureElements({ message, reason, expected, actual, failedAt }, buildErrors) {
  if (!failedAt || buildErrors.has(message)) return [];
  if (reason === "build") buildErrors.add(message);
  const { file, line } = failedAt;
  const lines = [
    message,
    expected !== undefined && `expected: ${expected.replaceAll("\n", "\n          ")}`,
    actual !== undefined && `actual:   ${actual.replaceAll("\n", "\n          ")}`,
  ].filter(Boolean);
  return [
    ...(lines.length > 0 ? [element("pre", {}, lines.join("\n"))] : []),
    ...(file ? [element("div", { class: "place" }, `at ${file}${line ? `:${line}` : ""}`)] : []),
  ];
}

/** @param {Row} row @param {Set<string | undefined>} buildErrors */
function rowElement({ entry, depth, isOpen }, buildErrors) {
  const outcome = entry.verdict ?? "notRun";
  const { mark, name } = OUTCOMES[outcome];
  const remarks = [
    entry.seeds !== undefined && countOf(entry.seeds, "seed"),
    entry.flaky && "flaky",
    entry.stale && isOpen === undefined && "stale",
  ];
  const item = element(
    "div",
    { role: "treeitem", "aria-level": `${depth + 1}`, tabindex: "-1" },
    element("span", { class: "twisty", "aria-hidden": "true" }),
    element(
      "span",
      { class: `mark ${outcome}${entry.stale ? " stale" : ""}`, role: "img", "aria-label": name },
      mark,
    ),
    element("span", { class: "title", title: entry.label }, entry.title),
    ...(entry.kind === "fuzz" ? [element("span", { class: "badge" }, "FUZZ")] : []),
    element("span", { class: "remark" }, remarks.filter(Boolean).join(", ")),
    ...failureElements(entry, buildErrors),
  );
  item.style.setProperty("--depth", `${depth}`);
  if (isOpen !== undefined) item.setAttribute("aria-expanded", `${isOpen}`);
  return item;
}

function render() {
  if (!spec) return;
  const all = visibleRows(spec);
  rows = all.slice(0, MAX_ROWS);
  const hadFocus = tree.contains(document.activeElement);
  const buildErrors = new Set();
  tree.replaceChildren(...rows.map((row) => rowElement(row, buildErrors)));
  goTo(Math.max(0, focusedIndex()), hadFocus && { preventScroll: true });

  for (const [outcome, filter] of filters) {
    filter.textContent = `${OUTCOMES[outcome].mark} ${spec.totals[outcome]} ${OUTCOMES[outcome].name}`;
    filter.setAttribute("aria-pressed", `${state.outcomes.includes(outcome)}`);
    filter.hidden = spec.totals[outcome] === 0 && !state.outcomes.includes(outcome);
  }
  footnote.textContent = [
    all.length === 0 && (spec.projects.length === 0 ? "No tests were found." : "Nothing matches."),
    all.length > rows.length && `${all.length - rows.length} more rows: search or collapse.`,
    spec.totals.fuzzTargets > 0 &&
      `The totals include ${countOf(spec.totals.fuzzTargets, "fuzz target")}.`,
    spec.totals.stale > 0 && `${spec.totals.stale} stale: the code has changed since they ran.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function focusedIndex() {
  return rows.findIndex(({ entry }) => entry.id === state.focused);
}

/** Makes a row the tree's one tab stop. @param {number} index @param {FocusOptions | false} focus */
function goTo(index, focus = {}) {
  const item = tree.children[index];
  if (!(item instanceof HTMLElement)) return;
  tree.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
  item.tabIndex = 0;
  state.focused = rows[index].entry.id;
  if (focus) item.focus(focus);
}

/** @param {Row} row */
function toggle({ entry, isOpen }) {
  if (isOpen !== undefined) update({ open: { ...state.open, [entry.id]: !isOpen } });
}

/** @param {Row} row @param {Entry["failedAt"]} place */
function activate(row, place = row.entry) {
  const { file, line } = place;
  if (editor && file) editor.postMessage({ type: "reveal", file, line });
  else toggle(row);
}

/** @param {KeyboardEvent} event */
function takeKey(event) {
  // A long message scrolls by itself.
  if (event.target instanceof HTMLPreElement) return;
  const index = focusedIndex();
  const row = rows[index];
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    ArrowDown: () => goTo(index + 1),
    ArrowUp: () => goTo(index - 1),
    Home: () => goTo(0),
    End: () => goTo(rows.length - 1),
    ArrowRight: () => (row.isOpen ? goTo(index + 1) : toggle(row)),
    ArrowLeft: () => (row.isOpen ? toggle(row) : goTo(rows.indexOf(row.parent ?? row))),
    Enter: () => activate(row),
    " ": () => toggle(row),
  };
  const action = actions[event.key];
  if (row && action && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    action();
  }
}

/** @param {MouseEvent} event */
function takeClick({ target }) {
  const item =
    target instanceof Element && !target.closest("pre") && target.closest("[aria-level]");
  if (!item) return;
  const index = Array.from(tree.children).indexOf(item);
  goTo(index);
  const row = rows[index];
  if (target.matches(".twisty")) toggle(row);
  else activate(row, target.matches(".place") ? row.entry.failedAt : row.entry);
}

/** These work before anything has the focus. @param {KeyboardEvent} event */
function takePageKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/" && event.target !== search) search.focus();
  else if (event.key === "ArrowDown" && event.target === document.body) goTo(focusedIndex());
  else return;
  event.preventDefault();
}

async function copy() {
  if (editor) return editor.postMessage({ type: "copy" });
  try {
    await navigator.clipboard.writeText(page.markdown);
    footnote.textContent = "Copied the spec as Markdown.";
  } catch {
    footnote.textContent = "The browser does not let this page use the clipboard.";
  }
}

function legend() {
  const marks = ALL_OUTCOMES.map((outcome) => {
    const { mark, name } = OUTCOMES[outcome];
    return element("li", {}, element("span", { class: outcome }, mark), ` ${name}`);
  });
  const notes = ["a dim mark is stale", "↑ ↓ move", "← → collapse and expand", "/ search"];
  const attributes = { class: "legend", "aria-label": "Legend" };
  return element("ul", attributes, ...marks, ...notes.map((note) => element("li", {}, note)));
}

/** @type {{ spec: Spec, markdown: string }} What the HTML page holds. */
const page = JSON.parse(document.getElementById("data")?.textContent ?? "{}");
const search = element("input", { type: "search", placeholder: "Search", "aria-label": "Search" });
const tree = element("div", { role: "tree", "aria-label": "Specification" });
const footnote = element("p", { role: "status" });
const filters = new Map(
  ALL_OUTCOMES.map((outcome) => [
    outcome,
    button("", () => {
      const others = state.outcomes.filter((each) => each !== outcome);
      update({ outcomes: others.length < state.outcomes.length ? others : [...others, outcome] });
    }),
  ]),
);

document.body.querySelector("pre")?.remove();
document.body.append(
  ...(editor ? [] : [legend()]),
  element(
    "header",
    {},
    search,
    ...filters.values(),
    button("Expand all", () => update({ allOpen: true, open: {} })),
    button("Collapse all", () => update({ allOpen: false, open: {} })),
    button("Copy", copy),
    ...(editor ? [button("Clear", () => editor.postMessage({ type: "clear" }))] : []),
  ),
  tree,
  footnote,
);
search.value = state.search;
search.addEventListener("input", () =>
  update({ search: search.value, allOpen: undefined, open: {} }),
);
search.addEventListener("keydown", ({ key }) => key === "ArrowDown" && goTo(0));
addEventListener("keydown", takePageKey);
tree.addEventListener("keydown", takeKey);
tree.addEventListener("click", takeClick);

if (editor) {
  addEventListener("message", (/** @type {MessageEvent<ToView>} */ { data }) => {
    const isFirst = !spec;
    spec = JSON.parse(data.text);
    update({ folder: data.folder });
    if (isFirst) scrollTo(0, state.scroll);
  });
  addEventListener("scrollend", () => editor.setState(Object.assign(state, { scroll: scrollY })));
  editor.postMessage({ type: "ready" });
} else {
  spec = page.spec;
  render();
}
