"use strict";
/** @import { SourceMaps } from "../source_maps.cjs" */

const { framesIn } = require("../failure.cjs");

/**
 * A suite or a test, as it was declared.
 * @typedef {object} Item
 * @property {Mocha.Suite | Mocha.Test} subject
 * @property {string} source
 * @property {number} line
 * @property {Item[]} [children] of a suite
 */

/** Notes the order and the lines of declarations, neither of which Mocha keeps. */
class Outline {
  /** @type {Item[]} */
  items = [];
  /** The source of the file that is being loaded. */
  loading = "";
  #root;
  #sources;
  #maps;

  /** @param {Mocha.Suite} root @param {Set<string>} sources @param {SourceMaps} maps */
  constructor(root, sources, maps) {
    this.#root = root;
    this.#sources = sources;
    this.#maps = maps;
    this.#watch(root, this.items);
  }

  /** @param {Mocha.Suite} suite @param {Item[]} items */
  #watch(suite, items) {
    suite.on("test", (test) => items.push({ subject: test, ...this.#caller() }));
    suite.on("suite", (child) => {
      /** @type {Item[]} */
      const children = [];
      items.push({ subject: child, ...this.#caller(), children });
      this.#watch(child, children);
    });
  }

  /** A test that a named helper declares belongs where the helper is called. */
  #caller() {
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = 30;
    const frames = framesIn(String(new Error().stack), this.#maps);
    Error.stackTraceLimit = limit;
    const source = this.loading || (frames.find(({ file }) => this.#sources.has(file))?.file ?? "");
    const own = frames.filter(({ file }) => file === source);
    const frame = own.find(({ name }) => name === "" || name.startsWith("Suite.")) ?? own[0];
    return { source, line: frame?.line ?? 0 };
  }

  /** @returns {Set<Mocha.Test> | undefined} the tests that `.only` leaves, if it is used */
  focused() {
    const root = Object(this.#root);
    if (!root.hasOnly()) return undefined;
    root.filterOnly();
    /** @type {Set<Mocha.Test>} */
    const tests = new Set();
    this.#root.eachTest((test) => tests.add(test));
    return tests;
  }

  /** @param {Set<Mocha.Test>} tests all that Mocha is to see */
  keepOnly(tests, suite = this.#root, items = this.items) {
    Object.assign(suite, { tests: [], suites: [], _onlyTests: [], _onlySuites: [] });
    for (const { subject, children } of items) {
      if ("suites" in subject) {
        this.keepOnly(tests, subject, children);
        if (subject.tests.length + subject.suites.length > 0) suite.suites.push(subject);
      } else if (tests.has(subject)) {
        suite.tests.push(subject);
      }
    }
  }
}

module.exports = { Outline };
