"use strict";
/** @import { Channel } from "../channel.cjs" */
/** @import { Failure, Outcome } from "../protocol.js" */

const { failureOf } = require("../failure.cjs");
const { SourceMaps } = require("../source_maps.cjs");

const IDLE_OUTPUT_LIMIT = 32 * 1024;

/** @typedef {{ node: number, file: number, source: string }} Known */
/** @typedef {Mocha.Suite | Mocha.Runnable} Subject */

/** Tells assay about Mocha's suites and tests, by the numbers that they were listed under. */
class Report {
  /** @type {Set<Mocha.Test>} The wanted tests that have no verdict yet. */
  owed = new Set();
  isCutShort = false;
  hasFailed = false;
  hasTimedOut = false;
  #isMuted = false;
  /** @type {Map<Subject, Known>} */
  #known = new Map();
  /** @type {number | null} */
  #running = null;
  #idleOutput = "";

  /** @param {Channel} channel @param {string} folder */
  constructor(channel, folder) {
    this.channel = channel;
    this.maps = new SourceMaps(folder);
  }

  /** @param {Mocha.Suite | Mocha.Test} subject @param {Known} known @param {boolean} isWanted */
  know(subject, known, isWanted) {
    this.#known.set(subject, known);
    if (isWanted && !("suites" in subject)) this.owed.add(subject);
  }

  /** @param {Subject | undefined} subject @returns {number | null} */
  nodeOf(subject) {
    return (subject && this.#known.get(subject)?.node) ?? null;
  }

  /** @param {Subject} subject @returns {number | null} the suite or the file that holds it */
  groupOf(subject) {
    return this.nodeOf(subject.parent) ?? this.#known.get(subject)?.file ?? null;
  }

  /** @param {Subject | undefined} subject @returns {string | undefined} */
  sourceOf(subject) {
    return subject && (this.#known.get(subject)?.source ?? this.sourceOf(subject.parent));
  }

  /** @param {unknown} error @param {string} [source] */
  failureOf(error, source) {
    return failureOf(error, this.maps, source);
  }

  /** What the project's reporter prints is no test's output. @param {Mocha.Runner} runner */
  muteListenersOf(runner) {
    const emit = runner.emit.bind(runner);
    runner.emit = (/** @type {string} */ name, /** @type {unknown[]} */ ...values) => {
      const wasMuted = this.#isMuted;
      this.#isMuted = true;
      try {
        return emit(name, ...values);
      } finally {
        this.#isMuted = wasMuted;
      }
    };
  }

  /** @param {string} text */
  print(text) {
    if (this.#isMuted) return;
    this.channel.sendOutput(this.#running, text);
    if (this.#running === null) {
      this.#idleOutput = (this.#idleOutput + text).slice(-IDLE_OUTPUT_LIMIT);
    }
  }

  /** What has been printed outside any test, since the last group was entered. */
  get idleOutput() {
    return this.#idleOutput;
  }

  /** @param {number | null} node the group whose own code runs next */
  enter(node) {
    this.#idleOutput = "";
    this.channel.send({ type: "place", node });
  }

  /** @param {Mocha.Test} test */
  start(test) {
    this.#running = this.nodeOf(test);
    if (this.#running !== null) this.channel.send({ type: "start", node: this.#running });
  }

  /** @param {Mocha.Test} test @param {Outcome} outcome */
  end(test, outcome) {
    const node = this.nodeOf(test);
    this.hasFailed ||= outcome.verdict === "failed" || outcome.verdict === "errored";
    if (node === this.#running) this.#running = null;
    if (node !== null && this.owed.delete(test))
      this.channel.send({ type: "end", node, ...outcome });
  }

  /** @param {number | null} node @param {Failure} failure */
  broke(node, failure) {
    this.hasFailed = true;
    this.channel.send({ type: "broke", node, verdict: "errored", reason: "crash", ...failure });
  }

  /** @param {Mocha.Suite} suite @param {string} culprit @param {Failure} failure */
  keptFromRunning(suite, culprit, failure) {
    const message = `${culprit} failed: ${failure.message}`;
    let output = this.#idleOutput;
    suite.eachTest((test) => {
      if (!this.owed.has(test)) return;
      if (test.isPending()) {
        this.end(test, { verdict: "skipped" });
        return;
      }
      if (output) {
        this.start(test);
        this.channel.sendOutput(this.#running, output);
        output = "";
      }
      this.end(test, { ...failure, verdict: "errored", reason: "not-run", message });
    });
  }
}

module.exports = { Report };
