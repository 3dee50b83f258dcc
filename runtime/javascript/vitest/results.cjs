// Vitest's own results, as outcomes.
"use strict";
/** @import { RunnerTask } from "vitest" with { "resolution-mode": "import" } */
/** @import { Ended } from "../afterwards.cjs" */
/** @import { Failure, Outcome } from "../protocol.js" */
/** @import { SourceMaps } from "../source_maps.cjs" */

const { failureOf, messageOf } = require("../failure.cjs");

/**
 * The first of the errors, with the messages of all.
 * @param {RunnerTask} task @param {SourceMaps} maps @returns {Failure}
 */
function failureIn(task, maps, [first, ...others] = task.result?.errors ?? []) {
  // Vitest has turned both sides into text, and says by `diff` whether they are worth showing.
  const error = { ...first, stack: first?.stack, showDiff: Boolean(first?.diff) };
  const failure = failureOf(error, maps, (task.file ?? task).filepath);
  const messages = [failure.message, ...others.map((each) => messageOf(each, false))];
  const [frame] = first?.stacks ?? [];
  return {
    ...failure,
    ...(!failure.file && frame && { file: frame.file, line: frame.line }),
    message: [...new Set(messages)].join("\n"),
  };
}

/** @param {RunnerTask} task @param {SourceMaps} maps @returns {Outcome | undefined} */
function outcomeOf(task, maps) {
  const state = task.result?.state;
  if (task.type === "suite") {
    const isOwn = task.result?.errors?.length;
    return isOwn ? { ...failureIn(task, maps), verdict: "errored", reason: "crash" } : undefined;
  }
  if (state === "fail") return { ...failureIn(task, maps), verdict: "failed" };
  if (state === "pass") return { verdict: "passed" };
  return state === "skip" || task.mode !== "run" ? { verdict: "skipped" } : undefined;
}

/** @param {RunnerTask} task @param {SourceMaps} maps @returns {Ended} */
function endedOf(task, maps) {
  return {
    title: task.name,
    line: task.location?.line ?? 0,
    outcome: outcomeOf(task, maps),
    children: task.type === "suite" ? task.tasks.map((child) => endedOf(child, maps)) : undefined,
  };
}

module.exports = { endedOf, failureIn };
