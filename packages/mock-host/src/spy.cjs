// A spy that the assertions of both Jest and Vitest take for their own. These functions use nothing
// but each other, as their text is also sent to browsers.
"use strict";
/** @import { Handler, Loose } from "../../../profiles/bible/types.js" */

/**
 * The value as it is now. Functions and instances of other classes stay themselves.
 * @param {Loose} value @param {Map<unknown, unknown>} [copies] @returns {Loose}
 */
function snapshot(value, copies = new Map()) {
  if (typeof value !== "object" || value === null) return value;
  if (copies.has(value)) return copies.get(value);
  // Unlike instanceof, these hold across the contexts that Jest makes.
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  const prototype = Object.getPrototypeOf(value);
  if (kind === "Date") return new Date(value);
  if (kind === "ArrayBuffer") return value.slice(0);
  if (ArrayBuffer.isView(value) && kind !== "DataView") return prototype.constructor.from(value);
  if (kind !== "Array" && prototype && Object.getPrototypeOf(prototype)) return value;
  const copy = Object.setPrototypeOf(kind === "Array" ? [...value] : { ...value }, prototype);
  copies.set(value, copy);
  for (const key of Object.keys(copy)) copy[key] = snapshot(copy[key], copies);
  return copy;
}

/** @param {Loose} mock @param {unknown} context @param {unknown[]} values @param {() => Loose} work */
function recordCall(mock, context, values, work) {
  const result = { type: "incomplete", value: /** @type {unknown} */ (undefined) };
  const settled = { ...result };
  const order = Symbol.for("assay.mock-host.calls");
  const counters = Object(globalThis);
  mock.calls.push((mock.lastCall = snapshot(values)));
  mock.contexts.push(context);
  mock.invocationCallOrder.push((counters[order] = (counters[order] ?? 0) + 1));
  mock.results.push(result);
  mock.settledResults.push(settled);
  /** @param {unknown} value */
  const fulfil = (value) => Object.assign(settled, { type: "fulfilled", value }).value;
  /** @param {unknown} value */
  const reject = (value) => {
    throw Object.assign(settled, { type: "rejected", value }).value;
  };
  try {
    const given = work();
    // The caller gets the derived promise, so that a rejection which it ignores is still reported.
    const value = typeof given?.then === "function" ? given.then(fulfil, reject) : fulfil(given);
    return Object.assign(result, { type: "return", value }).value;
  } catch (value) {
    return reject(Object.assign(result, { type: "throw", value }).value);
  }
}

/**
 * @param {string} name
 * @param {(values: Loose[], standIn: Handler | undefined) => unknown} answer gets what a test has set
 * @returns {Loose}
 */
function createSpy(name, answer) {
  /** @type {Handler | undefined} */
  let standIn;
  /** @type {Handler[]} */
  let queued = [];
  /** @type {Loose} */
  const spy = /** @this {unknown} @param {unknown[]} values */ function (...values) {
    return recordCall(spy.mock, this, values, () => answer(values, queued.shift() ?? standIn));
  };
  /** @type {Record<string, (value: Loose) => Handler>} */
  const makers = {
    mockImplementation: (implementation) => implementation,
    mockReturnValue: (value) => () => value,
    mockResolvedValue: (value) => () => Promise.resolve(value),
    mockRejectedValue: (error) => () => Promise.reject(error),
  };
  for (const [method, make] of Object.entries(makers)) {
    spy[method] = (/** @type {unknown} */ value) => ((standIn = make(value)), spy);
    spy[`${method}Once`] = (/** @type {unknown} */ value) => (queued.push(make(value)), spy);
  }
  spy._isMockFunction = true;
  spy.getMockName = () => name;
  spy.getMockImplementation = () => standIn;
  spy.mockName = (/** @type {string} */ text) => ((name = text), spy);
  spy.mockClear = () => {
    spy.mock = {
      calls: [],
      contexts: [],
      invocationCallOrder: [],
      results: [],
      settledResults: [],
    };
    return spy;
  };
  spy.mockReset = spy.mockRestore = () => {
    standIn = undefined;
    queued = [];
    return spy.mockClear();
  };
  return spy.mockClear();
}

module.exports = { createSpy, recordCall, snapshot };
