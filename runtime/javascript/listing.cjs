"use strict";
/** @import { Channel } from "./channel.cjs" */
/** @import { Entry, FileEntry } from "./protocol.js" */

const MAX_SUITE_DEPTH = 200;

/**
 * Lists the files that a framework is about to run.
 * @template Item
 * @param {Channel} channel
 * @param {Item[]} items
 * @param {(item: Item) => FileEntry} describe
 * @returns {Map<Item, number>} the wanted ones, with their numbers
 */
function listFiles(channel, items, describe) {
  const { first, nodes } = channel.ask({ type: "files", files: items.map(describe) });
  return new Map(nodes.map((node) => [items[node - first], node]));
}

/**
 * As `listFiles`, for a framework whose projects can share a file.
 * @template Item
 * @param {Channel} channel
 * @param {Item[]} items
 * @param {(item: Item) => Required<FileEntry>} describe
 */
function listVariants(channel, items, describe) {
  const entries = new Map(items.map((item) => [item, describe(item)]));
  /** @type {Map<string, number>} */
  const uses = new Map();
  for (const { file } of entries.values()) uses.set(file, (uses.get(file) ?? 0) + 1);
  const keys = new Map([...entries].map(([item, each]) => [item, `${each.file}\0${each.variant}`]));
  const sorted = [...items].sort((a, b) => (String(keys.get(a)) < String(keys.get(b)) ? -1 : 1));
  return listFiles(channel, sorted, (item) => {
    const { file, variant } = describe(item);
    return { file, variant: uses.get(file) === 1 ? undefined : variant };
  });
}

/**
 * Lists all of a file's suites and tests, or with "more", some that a node has gained.
 *
 * A line takes a stack trace to find, so assay only asks for them if the source does not show them.
 * @template Item
 * @param {Channel} channel
 * @param {number} node
 * @param {Item[]} items
 * @param {(item: Item) => { title: string, line: () => number, tags?: string[], children?: Item[] }} describe
 * @param {"listing" | "more"} type
 * @returns {{ numbers: Map<Item, number>, wanted: Set<Item> }}
 */
function listTests(channel, node, items, describe, type = "listing") {
  /** @type {Map<Item, Entry>} Parents first. */
  const entries = new Map();
  let isTooDeep = false;
  /** @param {Item} item @param {number} depth @returns {Entry} */
  const entryOf = (item, depth) => {
    const { title, tags, children } = describe(item);
    /** @type {Entry} */
    const entry = { title, tags };
    entries.set(item, entry);
    isTooDeep ||= children !== undefined && depth > MAX_SUITE_DEPTH;
    entry.children = (isTooDeep ? [] : children)?.map((child) => entryOf(child, depth + 1));
    return entry;
  };
  const children = items.map((item) => entryOf(item, 1));
  if (isTooDeep) {
    const message = `its suites nest more than ${MAX_SUITE_DEPTH} deep: flatten them`;
    channel.send({ type: "broke", node, verdict: "errored", reason: "crash", message });
    return { numbers: new Map(), wanted: new Set() };
  }
  let answer = type === "listing" && channel.ask({ type, node, children, lacksLines: true });
  if (!answer || answer.needsLines) {
    for (const [item, entry] of entries) entry.line = describe(item).line();
    answer = channel.ask({ type, node, children });
  }
  const { first, nodes } = answer;
  const inOrder = [...entries.keys()];
  return {
    numbers: new Map(inOrder.map((item, index) => [item, first + index])),
    wanted: new Set(nodes.map((each) => inOrder[each - first])),
  };
}

module.exports = { listFiles, listTests, listVariants };
