// Vitest numbers snapshots by their test's full name, in the order in which they are taken. Run
// alone, the second of two tests with one name would take the first one's, and update it. So the
// earlier ones run too, unreported, and only count their snapshots.
"use strict";
/** @import { RunnerTask, RunnerTestCase } from "vitest" with { "resolution-mode": "import" } */

const { existsSync, readFileSync } = require("node:fs");

/** @param {RunnerTask} task @returns {string} */
const fullName = ({ suite, name }) =>
  suite?.name && !("filepath" in suite) ? `${fullName(suite)} > ${name}` : name;

class Namesakes {
  /** @type {Map<RunnerTestCase, RunnerTestCase[]>} For a wanted test, the unwanted ones before it. */
  #before = new Map();
  /** @type {Set<RunnerTask>} */
  #counters = new Set();
  /** @type {RunnerTestCase | undefined} Before Vitest 3, a snapshot does not name its test. */
  current;
  #isWhole;

  /** @param {RunnerTestCase[]} tests those that a whole run would run @param {Set<RunnerTask>} wanted */
  constructor(tests, wanted) {
    this.#isWhole = tests.every((test) => wanted.has(test));
    /** @type {Map<string, RunnerTestCase[]>} */
    const unwanted = new Map();
    for (const test of tests) {
      const name = fullName(test);
      const others = unwanted.get(name) ?? [];
      unwanted.set(name, others);
      if (!wanted.has(test)) others.push(test);
      // Concurrent ones can come in any order, so it shares the list that still grows.
      else this.#before.set(test, test.concurrent ? others : [...others]);
    }
    for (const [test, others] of this.#before) if (others.length === 0) this.#before.delete(test);
  }

  /**
   * Has them run, unless nothing suggests that the file takes snapshots.
   * @param {string} file @param {() => Promise<string>} snapshotFile
   */
  async enlist(file, snapshotFile) {
    if (this.#before.size === 0) return;
    if (/snapshot/i.test(readFileSync(file, "utf8")) || existsSync(await snapshotFile())) {
      this.#counters = new Set([...this.#before.values()].flat());
    }
  }

  /** Whether it is to run though it is not wanted. @param {RunnerTask} task */
  counts(task) {
    return this.#counters.has(task);
  }

  /** @param {() => object} stateOfFile gives Vitest's SnapshotState */
  guard(stateOfFile) {
    if (this.#isWhole) return;
    const state = Object(stateOfFile());
    // Before Vitest 3, a skipped test's snapshot with a hint would count as obsolete.
    state._uncheckedKeys?.clear();
    if (this.#before.size === 0) return;
    const tests = new Map(
      [...this.#before.keys(), ...this.#counters].map((each) => [each.id, each]),
    );
    for (const test of this.#counters) state.markSnapshotsAsCheckedForTest(fullName(test));
    for (const method of ["match", "processDomainSnapshot"].filter((name) => name in state)) {
      const compare = state[method].bind(state);
      state[method] = (/** @type {{ testId: string }} */ options) => {
        const test = tests.get(options.testId ?? this.current?.id);
        if (!test || this.#isNumberedRightly(test)) return compare(options);
        const mode = state._updateSnapshot;
        state._updateSnapshot = "none";
        try {
          const result = compare(options);
          const wouldBeNew = mode !== "none" && result.expected === undefined;
          return { ...result, pass: result.pass || wouldBeNew || this.counts(test) };
        } finally {
          state._updateSnapshot = mode;
        }
      };
    }
  }

  /** One before it that has failed, or skipped itself, may not have taken all its snapshots. @param {RunnerTask} test */
  #isNumberedRightly(test) {
    const before = test.type === "test" ? this.#before.get(test) : undefined;
    const isCutShort = (/** @type {RunnerTestCase} */ { mode, result }) =>
      mode === "skip" || result?.state === "fail" || result?.state === "skip";
    return before?.every((each) => this.counts(each) && !isCutShort(each)) ?? false;
  }
}

module.exports = { Namesakes };
