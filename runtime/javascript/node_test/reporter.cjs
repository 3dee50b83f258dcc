// For `assay verify`: a reporter of node:test that writes Jest's JSON, since Node's JUnit reporter
// alters names. It is copied alone, so it uses nothing else of the runtime.
"use strict";
/** @import { TestEvent } from "node:test/reporters" */

const path = require("node:path");

/** @param {{ skip?: unknown, todo?: unknown }} test @param {boolean} hasPassed */
function statusOf({ skip, todo }, hasPassed) {
  if (skip !== undefined || todo !== undefined) return "skipped";
  return hasPassed ? "passed" : "failed";
}

/** @param {AsyncIterable<TestEvent>} events */
module.exports = async function* report(events) {
  /** @type {string[]} */
  const titles = [];
  const testResults = [];
  for await (const { type, data } of events) {
    if (type === "test:start") {
      titles.splice(data.nesting, Infinity, data.name);
    } else if ((type === "test:pass" || type === "test:fail") && data.details.type !== "suite") {
      // A file without tests, or one that fails outside them, is reported under its path.
      const isFile = data.nesting === 0 && path.resolve(data.name) === data.file;
      const test = {
        ancestorTitles: titles.slice(0, data.nesting),
        title: isFile ? path.basename(data.name) : data.name,
        status: statusOf(data, type === "test:pass"),
      };
      testResults.push(
        isFile && type === "test:fail"
          ? { name: data.file, status: "failed", assertionResults: [] }
          : { name: data.file, assertionResults: [test] },
      );
    }
  }
  yield JSON.stringify({ numTotalTests: testResults.length, testResults });
};
