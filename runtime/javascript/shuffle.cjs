"use strict";

const { createHash } = require("node:crypto");

/**
 * Each item's place follows from the seed and its own name. So the items keep their order when others
 * are left out, and namesakes, whose snapshots are numbered, keep theirs among each other.
 * @template Item
 * @param {readonly Item[]} items @param {number} seed @param {(item: Item) => string} nameOf
 * @returns {Item[]}
 */
function shuffled(items, seed, nameOf) {
  const keyOf = (/** @type {Item} */ item) =>
    createHash("sha256")
      .update(`${seed} ${nameOf(item)}`)
      .digest()
      .readUInt32BE();
  return items
    .map((item) => ({ item, key: keyOf(item) }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}

/**
 * Shuffles the children of a suite, and those of each suite below, in place.
 * @template Item
 * @param {Item[]} children @param {number} seed
 * @param {(item: Item) => { name: string, lists: Item[][] }} describe
 */
function shuffleTree(children, seed, describe) {
  for (const [index, child] of shuffled(children, seed, (each) => describe(each).name).entries()) {
    children[index] = child;
    for (const list of describe(child).lists) shuffleTree(list, seed, describe);
  }
}

module.exports = { shuffleTree, shuffled };
