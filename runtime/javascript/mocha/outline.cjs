"use strict";
/** @import { SourceMaps } from "../source_maps.cjs" */

const { callingFrames, lineOfDeclaration } = require("../failure.cjs");
const { replace } = require("../output.cjs");

/**
 * A suite or a test, as it was declared.
 * @typedef {object} Item
 * @property {Mocha.Suite | Mocha.Test} subject
 * @property {string} source
 * @property {() => number} line
 * @property {Item[]} [children] of a suite
 */

/** @param {Mocha.Suite} suite @param {"addTest" | "addSuite"} name @param {(added: any) => void} take */
function afterCall(suite, name, take) {
  const own = suite[name].bind(suite);
  replace(suite, name, (/** @type {any} */ added) => {
    const answer = own(added);
    take(added);
    return answer;
  });
}

/** Notes the order and the lines of declarations, neither of which Mocha keeps. */
class Outline {
  /** @type {Item[]} */
  items = [];
  /** @type {Map<unknown, Item>} */
  bySubject = new Map();
  /** The source of the file that is being loaded. */
  loading = "";
  #root;
  #compiled;
  #maps;

  /** @param {Mocha.Suite} root @param {Map<string, string>} sources by their compiled files @param {SourceMaps} maps */
  constructor(root, sources, maps) {
    this.#root = root;
    this.#compiled = new Map([...sources].map(([file, source]) => [source, file]));
    this.#maps = maps;
    this.#watch(root, this.items);
  }

  /** @param {Mocha.Suite} suite @param {Item[]} items @param {string} [source] of the suite */
  #watch(suite, items, source) {
    /** @param {Item} item */
    const add = (item) => {
      items.push(item);
      this.bySubject.set(item.subject, item);
    };
    // Mocha 8 has deprecated listening to a suite for these.
    afterCall(suite, "addTest", (test) => add({ subject: test, ...this.#caller(source) }));
    afterCall(suite, "addSuite", (child) => {
      /** @type {Item[]} */
      const children = [];
      const caller = this.#caller(source);
      add({ subject: child, ...caller, children });
      this.#watch(child, children, caller.source);
    });
  }

  /** @param {string | undefined} parentsSource */
  #caller(parentsSource) {
    const frames = callingFrames(this.#maps);
    const source = parentsSource ?? this.#declarer(frames().map(({ file }) => file));
    return { source, line: () => lineOfDeclaration(frames(), source) };
  }

  /**
   * A test file that another imports declares its own tests while that one loads.
   * @param {string[]} stack its files, the innermost first
   */
  #declarer(stack) {
    const sources = stack.filter((file) => this.#compiled.has(file));
    if (!this.loading) return sources[0] ?? "";
    const required = sources.find(
      (source) => require.cache[this.#compiled.get(source) ?? ""]?.loaded === false,
    );
    // The stack of an ES module does not show who imports it.
    const imported = sources.includes(this.loading) ? undefined : sources.at(-1);
    return required ?? imported ?? this.loading;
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
