"use strict";
/** @import { RunnerTask, RunnerTestCase, RunnerTestFile, RunnerTestSuite } from "vitest" with { "resolution-mode": "import" } */
/** @import { Channel } from "../channel.cjs" */
/** @import { Failure, Outcome } from "../protocol.js" */

const { AsyncLocalStorage } = require("node:async_hooks");
const { FORBIDDEN_FOCUS } = require("../failure.cjs");
const { listTests } = require("../listing.cjs");
const { divertOutput, tapWrites, textOf } = require("../output.cjs");
const { SourceMaps } = require("../source_maps.cjs");
const { Namesakes } = require("./namesakes.cjs");
const { failureIn } = require("./results.cjs");

/** @param {RunnerTask} task @returns {RunnerTestCase[]} */
const testsIn = (task) => (task.type === "suite" ? task.tasks.flatMap(testsIn) : [task]);
/** @param {RunnerTask} task */
const isToRun = ({ mode }) => mode === "run" || mode === "queued";

/** One file in a worker, from its loading to its last hook. */
class FileRun {
  /** @type {Map<RunnerTask, number>} */
  #numbers = new Map();
  /** @type {Set<RunnerTask>} The wanted tests that have no verdict yet. */
  #owed = new Set();
  /** @type {Set<RunnerTestCase>} */
  #running = new Set();
  /** @type {AsyncLocalStorage<RunnerTestCase>} Tells concurrent tests apart. */
  #speaker = new AsyncLocalStorage();
  /** @type {WeakMap<RunnerTestCase, number[]>} Where each attempt's errors start among the test's. */
  #attempts = new WeakMap();
  #namesakes = new Namesakes([], new Set());
  #channel;
  #node;
  #maps;
  #undos;
  /** Whether Vitest fails a test that has blocked past its timeout. */
  #isStrict;

  /**
   * @param {Channel} channel @param {number} node
   * @param {import("./runner.cjs").Settings} settings @param {Console} console
   */
  constructor(channel, node, { folder, version }, console) {
    this.#channel = channel;
    this.#node = node;
    this.#isStrict = parseInt(version) >= 4;
    // Vite has mapped the frames of what it transformed. These are for the scripts that it has not.
    this.#maps = new SourceMaps(folder);
    channel.send({ type: "place", node });
    // Vitest's console has streams of its own, which lead to `onConsoleLog`.
    const streams = [Object(console)._stdout, Object(console)._stderr].filter(
      (stream) => stream && stream !== process.stdout && stream !== process.stderr,
    );
    this.#undos = [
      divertOutput((text) => this.#print(text)),
      ...streams.map((stream) => tapWrites(stream, (chunk) => this.#print(textOf(chunk)))),
    ];
  }

  /** @param {string} text */
  #print(text) {
    const [only] = this.#running.size === 1 ? this.#running : [];
    const test = this.#speaker.getStore() ?? only;
    this.#channel.sendOutput(this.#running.has(test) ? this.#nodeOf(test) : null, text);
    return false;
  }

  /** @param {RunnerTask} task */
  #nodeOf(task) {
    return this.#numbers.get(task) ?? this.#node;
  }

  /** One for each attempt that failed. @param {RunnerTestCase} test @returns {Failure[]} */
  #failuresIn(test) {
    const starts = this.#attempts.get(test) ?? [0];
    return starts
      .map((start, index) => test.result?.errors?.slice(start, starts[index + 1]) ?? [])
      .filter((errors) => errors.length > 0)
      .map((errors) => failureIn(test, this.#maps, errors));
  }

  /** @param {RunnerTestCase} test @param {Outcome} outcome */
  #end(test, outcome) {
    this.#running.delete(test);
    if (this.#owed.delete(test)) {
      this.#channel.send({ type: "end", node: this.#nodeOf(test), ...outcome });
    } else if (this.#namesakes.counts(test) && outcome.verdict !== "passed") {
      this.#channel.send({ type: "end", node: null, ...outcome });
    }
  }

  /** @param {RunnerTask} task @param {Failure} failure */
  #broke(task, failure) {
    const node = this.#nodeOf(task);
    this.#channel.send({ type: "broke", node, verdict: "errored", reason: "crash", ...failure });
  }

  /**
   * @param {RunnerTestFile} file @param {boolean} mayBeEmpty
   * @param {() => Promise<string>} snapshotFile
   */
  async select(file, mayBeEmpty, snapshotFile) {
    if (file.result?.state === "fail") {
      this.#broke(file, failureIn(file, this.#maps));
    } else if (file.tasks.length === 0 && !mayBeEmpty) {
      this.#broke(file, { message: "the file holds no test: add one, or exclude it" });
    } else {
      const { numbers, wanted } = listTests(this.#channel, this.#node, file.tasks, (task) => ({
        title: task.name,
        line: () => task.location?.line ?? 0,
        tags: task.type === "suite" ? undefined : task.tags,
        children: task.type === "suite" ? task.tasks : undefined,
      }));
      this.#numbers = numbers;
      this.#owed = wanted;
      this.#namesakes = new Namesakes(testsIn(file).filter(isToRun), wanted);
      await this.#namesakes.enlist(file.filepath, snapshotFile);
      const isWhole = testsIn(file).every((test) => wanted.has(test));
      for (const task of isWhole && !mayBeEmpty ? numbers.keys() : []) {
        if (task.type === "suite" && task.tasks.length === 0 && isToRun(task)) {
          this.#broke(task, {
            message: "the suite holds no test, which Vitest fails: add one, or use describe.todo",
          });
        }
      }
    }
    this.#narrow(file);
  }

  /** @param {RunnerTask} task */
  #narrow(task) {
    // What has failed before it ran is a forbidden `.only`.
    const isRefused = task.result?.state === "fail";
    if (isRefused || !isToRun(task)) {
      for (const test of testsIn(task)) {
        this.#end(test, isRefused ? FORBIDDEN_FOCUS : { verdict: "skipped" });
      }
    }
    if (task.type === "suite") task.tasks.forEach((child) => this.#narrow(child));
    const isNeeded = this.#owed.has(task) || this.#namesakes.counts(task);
    if (!(task.type === "suite" ? task.tasks.some(isToRun) : isNeeded)) task.mode = "skip";
  }

  /** @param {() => object} stateOfFile gives Vitest's SnapshotState */
  guardSnapshots(stateOfFile) {
    this.#namesakes.guard(stateOfFile);
  }

  /** Vitest calls no hook of the runner for a test that skips itself. */
  #sweep() {
    for (const test of [...this.#running].filter(({ result }) => result?.state === "skip")) {
      if (test.mode === "skip")
        this.#end(test, { verdict: "skipped", message: Object(test.result).note });
    }
  }

  /** @param {RunnerTestSuite} suite */
  beginSuite(suite) {
    this.#sweep();
    if (isToRun(suite)) this.#channel.send({ type: "place", node: this.#nodeOf(suite) });
  }

  /** @param {RunnerTestSuite} suite */
  endSuite(suite) {
    this.#sweep();
    if (suite.result?.errors?.length) {
      const failure = failureIn(suite, this.#maps);
      const kept = testsIn(suite).filter((test) => this.#owed.has(test));
      const message = `a hook of "${suite.name}" failed: ${failure.message}`;
      for (const test of kept) {
        this.#end(test, { ...failure, verdict: "errored", reason: "not-run", message });
      }
      if (kept.length === 0) this.#broke(suite, failure);
    }
    this.#channel.send({ type: "place", node: this.#nodeOf(suite.suite ?? suite.file) });
  }

  /** @param {RunnerTestCase} test */
  beginTest(test) {
    this.#namesakes.current = test;
    this.#sweep();
    if (isToRun(test) && this.#owed.has(test)) {
      this.#running.add(test);
      this.#channel.send({ type: "start", node: this.#nodeOf(test) });
    }
  }

  /** @param {RunnerTestCase} test */
  beginRetry(test) {
    const starts = this.#attempts.get(test) ?? [0];
    this.#attempts.set(test, [...starts, test.result?.errors?.length ?? 0]);
  }

  /**
   * Vitest cannot stop an endless loop, so assay is told the limit.
   * @param {RunnerTestCase} test @param {() => unknown} body
   */
  async runBody(test, body) {
    if (this.#namesakes.counts(test)) return void (await body());
    const node = this.#nodeOf(test);
    const ms = this.#isStrict && Number.isFinite(test.timeout) ? test.timeout : 0;
    this.#channel.send({ type: "limit", node, ms });
    try {
      // Following what a test awaits slows every promise.
      await (test.concurrent ? this.#speaker.run(test, body) : body());
    } finally {
      this.#channel.send({ type: "limit", node, ms: 0 });
    }
  }

  /** @param {RunnerTestCase} test */
  endTest(test) {
    const earlier = this.#failuresIn(test);
    if (test.result?.state === "pass") {
      this.#end(test, { ...earlier[0], verdict: "passed", flaky: earlier.length > 0, earlier });
      return;
    }
    const failure = earlier.pop();
    const timeout = /^(?:\w+: )?Test timed out in (\d+ms)/.exec(failure?.message ?? "")?.[1];
    if (timeout) {
      const message = `timed out after ${timeout}`;
      this.#end(test, { verdict: "errored", reason: "timeout", message, earlier });
    } else {
      this.#end(test, { ...failure, verdict: "failed", earlier });
    }
  }

  finish() {
    this.#sweep();
    this.#undos.forEach((undo) => undo());
    this.#speaker.disable();
    this.#channel.send({ type: "place", node: null });
  }
}

module.exports = { FileRun };
