// An extensionTestsPath module. Without Mocha, it is one test.
"use strict";
/** @import { Report } from "../mocha/report.cjs" */
/** @import { IndexSuite, Outcome } from "../protocol.js" */

const path = require("node:path");
const { listFiles, listTests } = require("../listing.cjs");
const { Refusal } = require("../refusal.cjs");
const { sourceFinder } = require("../sources.cjs");

/** @typedef {{ finished: Promise<undefined>, finish: () => void }} Call */

/**
 * Calls its `run` as VS Code does: a promise or a callback ends it, and a count of failures fails it.
 * @param {unknown} exported @param {IndexSuite} suite @returns {Call}
 */
function callRun(exported, { index, project }) {
  const run = Object(exported).run ?? Object(exported).default?.run;
  if (typeof run !== "function") {
    const name = path.relative(project.folder, index);
    throw new Refusal(`${name} is the extensionTestsPath, but exports no run(): add one`);
  }
  /** @type {(error?: unknown, failures?: unknown) => void} */
  let finish = () => {};
  /** @type {Promise<undefined>} */
  const finished = new Promise((resolve, reject) => {
    finish = (error, failures) => {
      if (error) reject(error);
      else if (typeof failures === "number" && failures > 0)
        reject(new Error(`run() counted ${failures} failures`));
      else resolve(undefined);
    };
    run.call(exported, index, finish)?.then?.(() => finish(), reject);
  });
  return { finished, finish: () => finish() };
}

/**
 * Only its end shows that it starts no Mocha, so it is listed after it has run.
 * @param {Report} report @param {IndexSuite} suite
 * @returns {(error?: unknown) => void} reports how it has ended
 */
function watchAsOneTest(report, { index, project }) {
  const { channel, maps } = report;
  const start = performance.now();
  const source = sourceFinder([index], project, maps)(index);
  return (error) => {
    /** @type {Outcome} */
    const outcome = error
      ? { verdict: "failed", ...report.failureOf(error, source) }
      : { verdict: "passed" };
    const file = listFiles(channel, [source], (each) => ({ file: each })).get(source);
    if (file === undefined) return;
    const { numbers, wanted } = listTests(channel, file, ["run()"], (title) => ({
      title,
      line: () => 0,
    }));
    for (const node of [...wanted].map((each) => Number(numbers.get(each)))) {
      channel.send({ type: "start", node });
      channel.sendOutput(node, report.idleOutput);
      channel.send({
        type: "end",
        node,
        ...outcome,
        durationMs: performance.now() - start,
      });
    }
  };
}

module.exports = { callRun, watchAsOneTest };
