// Follows node:test in the process of one test file.
//
// Its reporters hear of a test only after it has ended, and its filters are not exact. Each test is an
// async resource, though, so an async hook gets hold of the classes, whose methods can be followed.
"use strict";
/** @import { NodeTest } from "./file_run.cjs" */

const { createHook } = require("node:async_hooks");
const { callingFrames } = require("../failure.cjs");
const { FileRun } = require("./file_run.cjs");

/**
 * @param {object} prototype @param {string} name
 * @param {(test: NodeTest, own: () => any, values: unknown[]) => unknown} substitute
 */
function surround(prototype, name, substitute) {
  const own = Reflect.get(prototype, name);
  /** @this {NodeTest} @param {unknown[]} values */
  function method(...values) {
    return substitute(this, () => own.apply(this, values), values);
  }
  Reflect.set(prototype, name, method);
}

/** Hooks are tests with no parent, and `run()` makes a test of each file. @param {NodeTest} test */
const isDeclared = (test) => test.parent !== null && test.constructor.name !== "FileTest";

/** @param {object} prototype @param {() => FileRun} fileRun */
function followTests(prototype, fileRun) {
  surround(prototype, "createSubtest", (_parent, own, values) => {
    if (Object(values[0]).name === "FileTest") return own();
    const frames = callingFrames(fileRun().maps)();
    // Node 20 sets `only` on every test that no focus leaves out.
    const isFocused = values.some((each) => typeof each === "object" && Object(each).only);
    return fileRun().declare(own(), frames, isFocused);
  });
  surround(prototype, "run", (test, own) =>
    isDeclared(test) ? fileRun().runTest(test, own) : own(),
  );
  surround(prototype, "postRun", (test, own) => {
    if (isDeclared(test)) return fileRun().endTest(test, own);
    const isRoot = !test.parent && !test.hookType;
    return isRoot && test.subtests.some(isDeclared) ? fileRun().endRoot(test, own) : own();
  });
}

/** @param {string} script */
function attach(script) {
  // A script that only calls node:test's `run()` is no test file, and its children are followed.
  let run = process.env.NODE_TEST_CONTEXT ? new FileRun(script) : undefined;
  const fileRun = () => (run ??= new FileRun(script));
  const followed = new Set();
  const hook = createHook({
    init(_id, type, _trigger, resource) {
      const prototype = type === "Test" && Object.getPrototypeOf(resource);
      if (!prototype || followed.has(prototype)) return;
      followed.add(prototype);
      if (prototype.constructor.name === "Test") {
        followTests(prototype, fileRun);
      } else if (prototype.constructor.name === "Suite") {
        surround(prototype, "run", (suite, own) => fileRun().runSuite(suite, own));
        hook.disable();
      }
    },
  });
  hook.enable();
}

module.exports = { attach };
