// What happens during one call of a hook, and the outcome that comes of it.
"use strict";
/** @import { Problem, Profile, Reason } from "./profile.js" */
/** @import { Outcome } from "./protocol.js" */

const { textOf } = require("./values.cjs");

const MAX_MESSAGE = 2000;
const MAX_STACK = 8000;
const MAX_PROBLEMS = 3;

/**
 * The first that applies decides. After a skip, the code has left the path that it takes in its host.
 * @type {(Reason | "skip")[]}
 */
const PRECEDENCE = [
  "permission-violation",
  "unexpected-network",
  "skip",
  "unbound-endpoint",
  "threw",
  "timeout",
  "invalid-return",
];

/** @param {unknown} error */
function stackOf(error) {
  try {
    const { stack = "", message = "" } = Object(error);
    // V8 starts with the message, which may look like a frame.
    return String(stack).replace(`: ${message}\n`, "\n").slice(0, MAX_STACK);
  } catch {
    return "";
  }
}

/** On an error of the engine's own, to follow its message. @param {string} message @param {Profile} profile */
function adviceOn(message, profile) {
  if (!message.includes("Error: ")) return "";
  if (/^SyntaxError: unsupported keyword: (ex|im)port/.test(message)) {
    return ". The bundle must be CommonJS, not an ES module: for esbuild, that is --format=cjs";
  }
  const name = /ReferenceError: '?([\w$]+)'? is not defined/.exec(message)?.[1] ?? "";
  const { absentGlobals = {} } = profile;
  return Object.hasOwn(absentGlobals, name) ? `. ${absentGlobals[name]}` : "";
}

class Call {
  /** @type {Map<Reason | "skip", { message: string, stack: string, advice: string }>} */
  #findings = new Map();
  /** @type {string[]} */
  uses = [];

  /** @param {Profile} profile */
  constructor(profile) {
    this.profile = profile;
  }

  /** @param {string} condition */
  use(condition) {
    if (!this.uses.includes(condition)) this.uses.push(condition);
  }

  /** @param {Reason | "skip"} reason @param {string} message @param {unknown} [error] */
  find(reason, message, error) {
    if (this.#findings.has(reason)) return;
    const advice = adviceOn(message, this.profile);
    this.#findings.set(reason, { message, stack: stackOf(error), advice });
  }

  /** @param {unknown} error */
  threw(error, preface = "") {
    this.find("threw", preface + textOf(error), error);
  }

  /** @param {Problem[]} problems */
  returnedWith(problems) {
    if (problems.length === 0) return;
    const told = problems.slice(0, MAX_PROBLEMS).map(({ path, message }) => {
      return `result${path === "" || path.startsWith("[") ? "" : "."}${path} ${message}`;
    });
    this.find("invalid-return", told.join("; "));
  }

  /** @param {number} ms @param {(message: string) => string} redact @returns {Outcome} */
  outcome(ms, redact) {
    /** @type {Outcome} */
    const outcome = { type: "outcome", status: "pass", ms, uses: this.uses };
    const reason = this.#findings.size > 0 && PRECEDENCE.find((each) => this.#findings.has(each));
    const finding = reason && this.#findings.get(reason);
    if (!finding) return outcome;
    // The others are the profile's own words.
    const hasValues = reason === "threw" || reason === "unexpected-network";
    const message = finding.message.slice(0, MAX_MESSAGE);
    outcome.message = (hasValues && !finding.advice ? redact(message) : message) + finding.advice;
    outcome.stack = finding.stack;
    return { ...outcome, ...(reason === "skip" ? { status: reason } : { status: "fail", reason }) };
  }
}

module.exports = { Call, adviceOn, stackOf };
