"use strict";
/** @import { Channel } from "./channel.cjs" */
/** @import { Entry, FileEntry } from "./protocol.js" */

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
  /** @param {Item} item @returns {Entry} */
  const entryOf = (item) => {
    inOrder.push(item);
    const { title, line, children } = describe(item);
    return { title, line, children: children?.map(entryOf) };
  };
  const children = items.map(entryOf);
  const { first, nodes } = await channel.ask({ type: "listing", node: file, children });
  return {
    numbers: new Map(inOrder.map((item, index) => [item, first + index])),
    wanted: new Set(nodes.map((node) => inOrder[node - first])),
  };
}

module.exports = { listFiles, listTests };
