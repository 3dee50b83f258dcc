"use strict";
/** @import { Failure, Frame, Outcome } from "../protocol.js" */

const { AsyncLocalStorage } = require("node:async_hooks");
const path = require("node:path");
const { FORBIDDEN_FOCUS, failureOf, lineOfDeclaration } = require("../failure.cjs");
const { Launch } = require("../listen/launch.cjs");
const session = require("../listen/session.cjs");
const { listFiles, listTests } = require("../listing.cjs");
const { tapWrites, textOf } = require("../output.cjs");
const { sourceFinder } = require("../sources.cjs");
const { Snapshots } = require("./snapshots.cjs");

/**
 * What is used of the classes in Node's lib/internal/test_runner/test.js.
 * @typedef {object} NodeTest
 * @property {string} name
 * @property {NodeTest | null} parent
 * @property {NodeTest} root
 * @property {NodeTest[]} subtests
 * @property {Function} fn
 * @property {Promise<void>} [buildSuite]
 * @property {Record<"before" | "after" | "beforeEach" | "afterEach", unknown[]>} hooks
 * @property {string} [hookType]
 * @property {number | null} timeout
 * @property {boolean} [filtered]
 * @property {boolean} skipped
 * @property {boolean} isTodo
 * @property {boolean} passed
 * @property {string | null} message
 * @property {(Error & { failureType?: string }) | null} error
 */

/** How the frames start in which a file's process sends its events to Node's runner. */
const FRAME_START = Buffer.from([0xff, 0x0f]);

/** @param {NodeTest} item */
const isSuite = (item) => item.constructor.name === "Suite";
/** @param {NodeTest} item @returns {boolean} whether it only comes about as a test runs */
const isSubtest = ({ parent }) =>
  Boolean(parent?.parent && (!isSuite(parent) || isSubtest(parent)));
/** @param {NodeTest} item @returns {NodeTest[]} */
const testsIn = (item) => (isSuite(item) ? item.subtests.flatMap(testsIn) : [item]);

/** A suite's function may await before it declares its tests. @param {NodeTest} item */
async function built(item) {
  await item.buildSuite;
  for (const child of item.subtests.filter(isSuite)) await built(child);
}

/** The one file of a process. Its tests start while it loads, so each is listed when its turn comes. */
class FileRun {
  #launch = new Launch({ isWorker: Boolean(process.env.NODE_TEST_CONTEXT) });
  maps = this.#launch.maps;
  /** @type {Map<NodeTest, number>} */
  #numbers = new Map();
  /** @type {Map<NodeTest, number>} */
  #lines = new Map();
  /** @type {Set<NodeTest>} The wanted tests that have no verdict yet. */
  #owed = new Set();
  /** @type {Set<NodeTest>} */
  #running = new Set();
  /** @type {Set<NodeTest>} */
  #focused = new Set();
  /** @type {AsyncLocalStorage<NodeTest>} */
  #speaker = new AsyncLocalStorage();
  /** @type {Failure | undefined} Of the first error that nothing caught. */
  #stray;
  #hasFailed = false;
  #hasEnded = false;
  #source;
  #node;
  #snapshots;
  #recorder;

  /** @param {string} script */
  constructor(script) {
    const { channel, order } = this.#launch;
    this.#source = sourceFinder([script], order.project, this.maps)(script);
    const [node] = listFiles(channel, [this.#source], (file) => ({ file })).values();
    if (node === undefined) process.exit(0);
    this.#node = node;
    this.#snapshots = new Snapshots(this.#source, order.updatesSnapshots);
    if (order.seed) {
      const message =
        "the tests of node:test run in their usual order, as assay cannot shuffle them";
      channel.send({ type: "warning", message });
    }
    session.stopListening();
    channel.send({ type: "place", node });
    this.#launch.openDebugger();
    this.#recorder = this.#launch.startRecorder(false);
    for (const stream of [process.stdout, process.stderr])
      tapWrites(stream, (chunk) => this.#print(chunk));
    process.on("uncaughtExceptionMonitor", (error) => {
      if (!this.#running.has(Object(this.#speaker.getStore())))
        this.#stray ??= this.#failureOf(error);
    });
    process.prependListener("exit", (code) => this.#exit(code));
  }

  /** @param {string | Uint8Array} chunk */
  #print(chunk) {
    const isChild = Boolean(process.env.NODE_TEST_CONTEXT);
    if (isChild && typeof chunk !== "string" && FRAME_START.equals(chunk.subarray(0, 2)))
      return false;
    // Alone, its reporter prints text too, so only what a test's own code prints is that test's.
    const test = this.#speaker.getStore() ?? (isChild ? [...this.#running].at(-1) : undefined);
    const node = test && this.#running.has(test) ? this.#nodeOf(test) : null;
    if (node !== null || isChild) this.#launch.channel.sendOutput(node, textOf(chunk));
    return false;
  }

  /** @param {NodeTest | null} item */
  #nodeOf(item) {
    return (item && this.#numbers.get(item)) ?? this.#node;
  }

  /** @param {unknown} error */
  #failureOf(error) {
    const { code, cause } = Object(error);
    return failureOf(code === "ERR_TEST_FAILURE" && cause ? cause : error, this.maps, this.#source);
  }

  /** @param {NodeTest} item @param {Frame[]} frames @param {boolean} isFocused */
  declare(item, frames, isFocused) {
    if (isFocused) testsIn(item).forEach((test) => this.#focused.add(test));
    this.#lines.set(item, lineOfDeclaration(frames, this.#source));
    this.#snapshots.prepare(item.root);
    return item;
  }

  /** Lists an item with what it holds, unless that has been done. @param {NodeTest} item */
  #list(item) {
    const { parent } = item;
    if (!parent || this.#numbers.has(item) || (item.filtered && isSuite(item))) return;
    if (parent.parent) this.#list(parent);
    const isLate = isSubtest(item);
    if (this.#numbers.has(item) || (isLate && !this.#running.has(parent))) return;
    const { channel } = this.#launch;
    /** @param {NodeTest} each */
    const describe = (each) => ({
      title: each.name,
      line: () => this.#lines.get(each) ?? 0,
      children: isSuite(each) && !isLate ? each.subtests : undefined,
    });
    const { numbers, wanted } = listTests(channel, this.#nodeOf(parent), [item], describe, "more");
    for (const [each, node] of numbers) this.#numbers.set(each, node);
    for (const each of wanted) this.#owed.add(each);
    for (const test of isLate ? [item] : testsIn(item)) {
      if (this.#launch.order.forbidOnly && this.#focused.has(test))
        this.#end(test, FORBIDDEN_FOCUS);
      if (this.#owed.has(test)) continue;
      if (isLate || !this.#snapshots.needs(test)) Object.assign(test, { skipped: true, fn() {} });
    }
  }

  /** @param {NodeTest} suite @param {() => Promise<void>} run */
  async runSuite(suite, run) {
    if (isSubtest(suite)) return this.runTest(suite, run);
    // While this waits, Node must not take the suite's turn for free.
    Object(suite.parent).activeSubtests += 1;
    await built(suite);
    Object(suite.parent).activeSubtests -= 1;
    this.#list(suite);
    const tests = testsIn(suite);
    if (
      tests.some((test) => this.#numbers.has(test)) &&
      tests.every((test) => test.skipped && !this.#owed.has(test))
    ) {
      Object.assign(suite.hooks, { before: [], after: [] });
    }
    this.#launch.channel.send({ type: "place", node: this.#nodeOf(suite) });
    return run();
  }

  /** @param {NodeTest} test @param {() => Promise<void>} run */
  runTest(test, run) {
    this.#list(test);
    const { channel, order } = this.#launch;
    if (order.timeoutMs === 0) test.timeout = null;
    if (this.#owed.has(test)) {
      this.#running.add(test);
      channel.send({ type: "start", node: this.#nodeOf(test) });
    }
    const body = test.fn;
    const speaker = this.#speaker;
    /** @this {unknown} @param {unknown[]} values */
    function fn(...values) {
      return speaker.run(test, () => body.apply(this, values));
    }
    // Its number of parameters says whether it takes a callback.
    test.fn = Object.defineProperty(fn, "length", { value: body.length });
    this.#snapshots.beginTest(this.#owed.has(test));
    return run();
  }

  /** @param {NodeTest} test @returns {Outcome} */
  #outcomeOf({ skipped, isTodo, passed, message, error, timeout, parent }) {
    if ((skipped && passed) || isTodo || (parent?.parent && parent.skipped))
      return { verdict: "skipped", message: message ?? undefined };
    if (passed) return { verdict: "passed" };
    switch (error?.failureType) {
      case "subtestsFailed":
        return { verdict: "failed" };
      case "testTimeoutFailure":
        return { verdict: "errored", reason: "timeout", message: `timed out after ${timeout}ms` };
      case "cancelledByParent":
        return { ...this.#causeAbove(parent, error), verdict: "errored", reason: "not-run" };
      case "hookFailed":
        return this.#hookOutcome(error);
      default:
        return { ...this.#failureOf(error), verdict: "failed" };
    }
  }

  /** @param {Error} error @returns {Outcome} */
  #hookOutcome(error) {
    const failure = this.#failureOf(error);
    const message = `${error.message}: ${failure.message}`;
    return error.message.includes("before")
      ? { ...failure, message, verdict: "errored", reason: "not-run" }
      : { ...failure, message, verdict: "failed" };
  }

  /** @param {NodeTest | null} parent @param {Error} own @returns {Partial<Failure>} */
  #causeAbove(parent, own) {
    const error = parent?.error;
    if (!parent || !error || error.failureType === "subtestsFailed")
      return { message: own.message };
    if (error.failureType === "cancelledByParent") return this.#causeAbove(parent.parent, own);
    return error.failureType === "hookFailed" ? this.#hookOutcome(error) : this.#failureOf(error);
  }

  /** @param {NodeTest} test @param {Outcome} outcome */
  #end(test, outcome) {
    this.#running.delete(test);
    this.#hasFailed ||= outcome.verdict === "failed" || outcome.verdict === "errored";
    const node = this.#owed.delete(test) ? this.#nodeOf(test) : null;
    if (node !== null || outcome.verdict === "failed")
      this.#launch.channel.send({ type: "end", node, ...outcome });
  }

  /**
   * Node's own method cancels what is unfinished below an item, and then starts the next one.
   * @param {NodeTest} item @param {() => void} postRun
   */
  endTest(item, postRun) {
    this.#list(item);
    const parent = Object(item.parent);
    const { processPendingSubtests } = parent;
    parent.processPendingSubtests = () => {};
    try {
      postRun();
    } finally {
      parent.processPendingSubtests = processPendingSubtests;
    }
    if (isSuite(item) && !isSubtest(item)) this.#endSuite(item);
    else this.#end(item, item.filtered ? { verdict: "skipped" } : this.#outcomeOf(item));
    parent.processPendingSubtests();
  }

  /** @param {NodeTest} suite */
  #endSuite(suite) {
    const { error } = suite;
    const isOwnFault =
      error && !/^(subtestsFailed|cancelledByParent)$/.test(error.failureType ?? "");
    const isTold = error?.message.includes("before hook") && suite.subtests.length > 0;
    if (isOwnFault && !isTold && !suite.isTodo) {
      this.#hasFailed = true;
      this.#launch.broke(this.#nodeOf(suite), this.#failureOf(error));
    }
    // A filter has taken these out of the suite.
    for (const test of this.#owed) {
      for (let above = test.parent; above; above = above.parent) {
        if (above === suite) this.#end(test, { verdict: "skipped" });
      }
    }
    this.#launch.channel.send({ type: "place", node: this.#nodeOf(suite.parent) });
  }

  /** @param {NodeTest} root @param {() => void} postRun */
  endRoot(root, postRun) {
    this.#snapshots.keepThoseOfOthers();
    postRun();
    if (root.error?.failureType === "hookFailed" && !this.#hasEnded) {
      this.#hasFailed = true;
      this.#launch.broke(this.#node, this.#failureOf(root.error));
    }
    this.#hasEnded = true;
  }

  /** @param {number} code */
  #exit(code) {
    const { channel } = this.#launch;
    // Exiting in the middle is a crash, whatever the code.
    if (this.#running.size > 0) return;
    const failure = this.#stray ?? { message: `its process exited with code ${code}` };
    if (this.#lines.size === 0 && (code === 0 || !this.#source.match(/\.(test|spec)\./))) {
      this.#reportAsTest(code === 0 ? { verdict: "passed" } : { ...failure, verdict: "failed" });
    } else if (
      (code !== 0 && (this.#stray || !this.#hasFailed)) ||
      (!this.#hasEnded && this.#numbers.size < this.#lines.size)
    ) {
      this.#launch.broke(this.#node, failure);
    }
    this.#recorder?.flush();
    channel.send({ type: "listed", node: this.#node });
    channel.send({ type: "place", node: null });
  }

  /** To Node, a file that declares no test is a test itself. @param {Outcome} outcome */
  #reportAsTest(outcome) {
    const { channel } = this.#launch;
    const children = [{ title: path.basename(this.#source), line: 1 }];
    for (const node of channel.ask({ type: "more", node: this.#node, children }).nodes) {
      channel.send({ type: "end", node, ...outcome });
    }
  }
}

module.exports = { FileRun };
