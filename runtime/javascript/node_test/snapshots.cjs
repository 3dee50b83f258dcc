// node:test numbers snapshots by their test's full name, and an update writes only those that it has
// seen. Left to itself, a narrowed run would compare the wrong ones, and delete the others.
"use strict";
/** @import { NodeTest } from "./file_run.cjs" */

const { existsSync, readFileSync } = require("node:fs");

/** @param {NodeTest} item @returns {string} */
const fullName = ({ parent, name }) => (parent?.parent ? `${fullName(parent)} > ${name}` : name);
/** @param {NodeTest} item @returns {NodeTest[]} */
const allIn = (item) => [item, ...item.subtests.flatMap(allIn)];

class Snapshots {
  #source;
  #updates;
  /** @type {boolean | undefined} */
  #isUsed;
  /** @type {Set<string>} The full names of the tests that were not selected. */
  #leftOut = new Set();
  /** @type {Set<string>} The ids of the snapshots that such tests took. */
  #counted = new Set();
  #isCounting = false;
  /** @type {any} */
  #harness;

  /** @param {string} source @param {boolean} updates */
  constructor(source, updates) {
    this.#source = source;
    this.#updates = updates;
  }

  /** @param {NodeTest} root */
  prepare(root) {
    if (this.#harness) return;
    const harness = (this.#harness = Object(root).harness);
    if (!harness.config) return;
    harness.config.updateSnapshots ||= this.#updates;
    /** @type {any} */
    let manager = harness.snapshotManager;
    Object.defineProperty(harness, "snapshotManager", {
      get: () => manager,
      set: (made) => {
        manager = made;
        this.#follow(made);
      },
    });
  }

  /** @param {any} manager */
  #follow(manager) {
    const resolve = manager.resolveSnapshotFile?.bind(manager);
    manager.resolveSnapshotFile = (/** @type {string} */ entry) => {
      const file = resolve(entry);
      file.nextId = (/** @type {string} */ name) => {
        const id = Object.getPrototypeOf(file).nextId.call(file, name);
        if (this.#isCounting) this.#counted.add(id);
        return id;
      };
      return file;
    };
  }

  /** Whether a test that is not selected must run, to count its snapshots. @param {NodeTest} test */
  needs(test) {
    const name = fullName(test);
    this.#leftOut.add(name);
    this.#isUsed ??= /snapshot/i.test(readFileSync(this.#source, "utf8"));
    if (!this.#isUsed) return false;
    const namesakes = allIn(test.root).filter(
      (each) => each.name === test.name && fullName(each) === name,
    );
    return namesakes.at(-1) !== test;
  }

  /** @param {boolean} isWanted */
  beginTest(isWanted) {
    this.#isCounting = !isWanted;
  }

  /** Puts back, before they are written, the snapshots that no selected test has taken. */
  keepThoseOfOthers() {
    const manager = this.#harness?.snapshotManager;
    if (!manager?.updateSnapshots || this.#leftOut.size === 0) return;
    for (const file of manager.cache.values()) {
      if (!existsSync(file.snapshotFile)) continue;
      const taken = Object.entries(file.snapshots).filter(([id]) => !this.#counted.has(id));
      const stored = new file.constructor(file.snapshotFile);
      stored.readFile();
      file.snapshots = { __proto__: null };
      for (const [id, value] of Object.entries(stored.snapshots)) file.setSnapshot(id, value);
      Object.assign(file.snapshots, Object.fromEntries(taken));
    }
  }
}

module.exports = { Snapshots };
