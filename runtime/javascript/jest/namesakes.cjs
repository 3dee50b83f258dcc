// Jest numbers snapshots by their test's full name. Run alone, the second of two tests with one name
// would take the first one's, and update it. So the earlier ones run too, and only count theirs.
"use strict";
/** @import { JestEnvironment } from "@jest/environment" */
/** @import { Circus } from "@jest/types" */

const { readFileSync } = require("node:fs");

/** @param {Circus.DescribeBlock | Circus.TestEntry} item @returns {string} */
const fullName = ({ parent, name }) => (parent?.parent ? `${fullName(parent)} ${name}` : name);

/**
 * @param {Circus.TestEntry[]} tests all of a file's @param {Set<unknown>} wanted
 * @param {string} source @param {JestEnvironment} environment @param {Circus.State} state
 * @returns {Set<Circus.TestEntry>} those that must run though they are not wanted
 */
function countNamesakes(tests, wanted, source, environment, state) {
  /** @type {Set<Circus.TestEntry>} */
  const counters = new Set();
  const later = new Set();
  for (const test of wanted.size < tests.length ? [...tests].reverse() : []) {
    if (wanted.has(test)) later.add(fullName(test));
    else if (later.has(fullName(test))) counters.add(test);
  }
  const matchers = Object(Reflect.get(environment.global, Symbol.for("$$jest-matchers-object")));
  const snapshots = matchers.state?.snapshotState;
  // Before Jest 30, a skipped test's snapshot with a hint would count as obsolete.
  if (snapshots && wanted.size < tests.length) snapshots._uncheckedKeys.clear();
  if (counters.size === 0 || !snapshots) return new Set();
  if (
    Object.keys(snapshots._snapshotData).length === 0 &&
    !/snapshot/i.test(readFileSync(source, "utf8"))
  ) {
    return new Set();
  }
  const match = snapshots.match.bind(snapshots);
  snapshots.match = (/** @type {unknown} */ options) => {
    if (!counters.has(Object(state.currentlyRunningTest))) return match(options);
    const mode = snapshots._updateSnapshot;
    snapshots._updateSnapshot = "none";
    try {
      return { ...match(options), pass: true };
    } finally {
      snapshots._updateSnapshot = mode;
    }
  };
  return counters;
}

module.exports = { countNamesakes };
