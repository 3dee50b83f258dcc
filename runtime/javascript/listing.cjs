"use strict";
/** @import { Channel } from "./channel.cjs" */
/** @import { Entry, FileEntry } from "./protocol.js" */

const MAX_SUITE_DEPTH = 200;

/**
 * Lists a configuration's files.
 * @template Item
 * @param {Channel} channel
 * @param {Item[]} items
 * @param {(item: Item) => FileEntry} describe
 * @returns {Promise<Map<Item, number>>} the wanted ones, with their numbers
 */
async function listFiles(channel, items, describe) {
  const { first, nodes } = await channel.ask({ type: "files", files: items.map(describe) });
  return new Map(nodes.map((node) => [items[node - first], node]));
}

/**
 * Lists a file's suites and tests.
 * @template Item
 * @param {Channel} channel
 * @param {number} file
 * @param {Item[]} items
 * @param {(item: Item) => { title: string, line: number, children?: Item[] }} describe
 * @returns {Promise<{ numbers: Map<Item, number>, wanted: Set<Item> }>}
 */
async function listTests(channel, file, items, describe) {
  /** @type {Item[]} */
  const inOrder = [];
  let isTooDeep = false;
  /** @param {Item} item @param {number} depth @returns {Entry} */
  const entryOf = (item, depth) => {
    inOrder.push(item);
    const { title, line, children } = describe(item);
    isTooDeep ||= children !== undefined && depth > MAX_SUITE_DEPTH;
    const below = isTooDeep ? [] : children;
    return { title, line, children: below?.map((child) => entryOf(child, depth + 1)) };
  };
  const children = items.map((item) => entryOf(item, 1));
  if (isTooDeep) {
    const message = `its suites nest more than ${MAX_SUITE_DEPTH} deep: flatten them`;
    channel.send({ type: "broke", node: file, verdict: "errored", reason: "crash", message });
    return { numbers: new Map(), wanted: new Set() };
  }
  const { first, nodes } = await channel.ask({ type: "listing", node: file, children });
  return {
    numbers: new Map(inOrder.map((item, index) => [item, first + index])),
    wanted: new Set(nodes.map((node) => inOrder[node - first])),
  };
}

module.exports = { listFiles, listTests };
