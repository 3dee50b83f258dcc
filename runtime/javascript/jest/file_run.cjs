"use strict";
/** @import { JestEnvironment } from "@jest/environment" */
/** @import { Circus } from "@jest/types" */
/** @import { Launch } from "../listen/launch.cjs" */
/** @import { Failure, Outcome } from "../protocol.js" */

const { AsyncLocalStorage } = require("node:async_hooks");
const { FORBIDDEN_FOCUS, framesIn, lineOfDeclaration } = require("../failure.cjs");
const { listTests } = require("../listing.cjs");
const { tapWrites, textOf } = require("../output.cjs");
const { failureAmong } = require("./failure.cjs");
const { countNamesakes } = require("./namesakes.cjs");

/** @typedef {Circus.TestEntry} Test */
/** @typedef {Circus.DescribeBlock | Test} Item */

/** @param {Item} item @returns {Test[]} */
const testsIn = (item) => (item.type === "test" ? [item] : item.children.flatMap(testsIn));

/** One file in jest-circus, from its loading to its last hook. */
class FileRun {
  /** @type {Map<Item, number>} */
  #numbers = new Map();
  /** @type {Set<Item>} The wanted tests that have no verdict yet. */
  #owed = new Set();
  /** @type {Set<Test>} */
  #running = new Set();
  /** @type {Map<Test, Outcome[]>} The attempts that failed, of tests that Jest may try again. */
  #attempts = new Map();
  /** @type {Map<Test, string>} The kind of hook that kept each from running. */
  #kept = new Map();
  /** @type {AsyncLocalStorage<Test>} Tells concurrent tests apart. */
  #speaker = new AsyncLocalStorage();
  #isInConsole = false;
  #launch;
  #file;
  #environment;
  #undos;

  /** @param {Launch} launch @param {{ node: number, source: string }} file @param {JestEnvironment} environment */
  constructor(launch, file, environment) {
    this.#launch = launch;
    this.#file = file;
    this.#environment = environment;
    launch.channel.send({ type: "place", node: file.node });
    this.#tapConsole(Object(environment.global.console));
    this.#undos = [process.stdout, process.stderr].map((stream) =>
      tapWrites(stream, (chunk) => !this.#isInConsole && this.#print(textOf(chunk))),
    );
  }

  /** All the methods of Jest's consoles end in these two. @param {Record<string, Function>} console */
  #tapConsole(console) {
    for (const name of ["_log", "_logError"].filter((each) => each in console)) {
      const own = console[name];
      console[name] = (/** @type {string} */ type, /** @type {string} */ message) => {
        if (!this.#print(`${message}\n`)) this.#launch.channel.sendOutput(null, `${message}\n`);
        this.#isInConsole = true;
        try {
          own.call(console, type, message);
        } finally {
          this.#isInConsole = false;
        }
      };
    }
  }

  /** @param {string} text @returns {boolean} whether it is a test's */
  #print(text) {
    const test = this.#speaker.getStore() ?? [...this.#running].find((each) => !each.concurrent);
    if (!test || !this.#running.has(test)) return false;
    this.#launch.channel.sendOutput(this.#nodeOf(test), text);
    return true;
  }

  /** @param {Item | undefined} item */
  #nodeOf(item) {
    return (item && this.#numbers.get(item)) ?? this.#file.node;
  }

  /** @param {Circus.Event} event @param {Circus.State} state */
  take(event, state) {
    switch (event.name) {
      case "run_start":
        return this.#select(state);
      case "run_describe_start":
        return this.#enter(event.describeBlock);
      case "run_describe_finish":
        this.#giveUpRetries(testsIn(event.describeBlock));
        return this.#enter(event.describeBlock.parent);
      case "test_start":
        return this.#begin(event.test);
      case "hook_failure":
        return this.#noteHookFailure(event);
      case "test_skip":
      case "test_todo":
        return this.#end(event.test, { verdict: "skipped" });
      case "test_done":
        return this.#conclude(event.test);
      default:
        return undefined;
    }
  }

  /** Removing a test would make its snapshots obsolete, so it is skipped. @param {Circus.State} state */
  #select(state) {
    const { channel, maps, order } = this.#launch;
    const { node, source } = this.#file;
    const all = testsIn(state.rootDescribeBlock);
    if (all.length === 0) return;
    const { children } = state.rootDescribeBlock;
    const { numbers, wanted } = listTests(channel, node, children, (item) => ({
      title: item.name,
      line: () =>
        item.type === "test"
          ? lineOfDeclaration(framesIn(String(item.asyncError.stack), maps), source)
          : 0,
      children: item.type === "test" ? undefined : item.children,
    }));
    this.#numbers = numbers;
    this.#owed = new Set(wanted);
    const focused = all.filter((test) => test.mode === "only" && wanted.has(test));
    // A test that is picked from outside the focus runs.
    if (order.forbidOnly || focused.length === 0) state.hasFocusedTests = false;
    for (const test of order.forbidOnly ? focused : []) this.#end(test, FORBIDDEN_FOCUS);
    const counters = countNamesakes(all, this.#owed, source, this.#environment, state);
    for (const test of all) {
      if (!this.#owed.has(test) && !counters.has(test)) test.mode = "skip";
      if (order.timeoutMs === 0) test.timeout = undefined;
      if (test.concurrent && test.fn?.length === 0) this.#follow(test);
    }
    if (!order.seed) return;
    require("../shuffle.cjs").shuffleTree(children, order.seed, (item) => ({
      name: item.name,
      lists: item.type === "test" ? [] : [item.children],
    }));
  }

  /** Before Jest 30, a concurrent test runs ahead of its events. @param {Test} test */
  #follow(test) {
    const body = test.fn;
    Reflect.set(test, "fn", () => {
      this.#begin(test);
      return this.#speaker.run(test, () => Reflect.apply(body, undefined, []));
    });
  }

  /** @param {Circus.DescribeBlock | undefined} block */
  #enter(block) {
    this.#launch.channel.send({ type: "place", node: this.#nodeOf(block) });
  }

  /** @param {Test} test */
  #begin(test) {
    if (!this.#owed.has(test) || this.#running.has(test)) return;
    this.#running.add(test);
    const type = this.#attempts.has(test) ? "resume" : "start";
    this.#launch.channel.send({ type, node: this.#nodeOf(test) });
  }

  /** @param {{ hook: Circus.Hook, test?: Test }} event */
  #noteHookFailure({ hook, test }) {
    if (!hook.type.startsWith("before")) return;
    for (const each of test ? [test] : testsIn(hook.parent)) this.#kept.set(each, hook.type);
  }

  /** @param {Test} test @returns {Outcome} */
  #failedOutcome(test) {
    const failure = failureAmong(test.errors, this.#launch.maps, this.#file.source);
    const timeout = /Exceeded timeout of (\d+) ms for a test/.exec(failure.message)?.[1];
    if (timeout)
      return { verdict: "errored", reason: "timeout", message: `timed out after ${timeout}ms` };
    const hook = this.#kept.get(test);
    if (!hook) return { ...failure, verdict: "failed" };
    const message = `a ${hook} hook failed: ${failure.message}`;
    return { ...failure, verdict: "errored", reason: "not-run", message };
  }

  /** @param {Test} test */
  #conclude(test) {
    if (!this.#owed.has(test)) {
      if (test.errors.length > 0)
        this.#launch.channel.send({ type: "end", node: null, verdict: "failed" });
      return;
    }
    const attempts = this.#attempts.get(test) ?? [];
    if (test.errors.length === 0) {
      const earlier = /** @type {Failure[]} */ (attempts);
      this.#end(test, {
        ...earlier[0],
        reason: undefined,
        verdict: "passed",
        flaky: earlier.length > 0,
        earlier,
      });
      return;
    }
    this.#attempts.set(test, [...attempts, this.#failedOutcome(test)]);
    this.#kept.delete(test);
    const retries = Number(Reflect.get(this.#environment.global, Symbol.for("RETRY_TIMES")) ?? 0);
    if (attempts.length >= retries) {
      this.#giveUpRetries([test]);
    } else {
      this.#running.delete(test);
      this.#launch.channel.send({ type: "pause", node: this.#nodeOf(test) });
    }
  }

  /** @param {Test[]} tests */
  #giveUpRetries(tests) {
    for (const test of tests) {
      const earlier = this.#attempts.get(test) ?? [];
      const last = earlier.pop();
      if (last) this.#end(test, { ...last, earlier: /** @type {Failure[]} */ (earlier) });
    }
  }

  /** @param {Test} test @param {Outcome} outcome */
  #end(test, outcome) {
    this.#running.delete(test);
    this.#attempts.delete(test);
    if (this.#owed.delete(test)) {
      this.#launch.channel.send({ type: "end", node: this.#nodeOf(test), ...outcome });
    }
  }

  finish() {
    this.#undos.forEach((undo) => undo());
    this.#speaker.disable();
    this.#launch.channel.send({ type: "place", node: null });
  }
}

module.exports = { FileRun };
