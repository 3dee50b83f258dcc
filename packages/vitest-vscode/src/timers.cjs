// The host shares its globals with the tests. Its messages to the window wait on timers, so one
// that `vi.useFakeTimers()` swallows stalls every later call of the API.
"use strict";

const { pathToFileURL } = require("node:url");

const NAMES = /** @type {const} */ (["Timeout", "Interval", "Immediate"]).flatMap(
  (kind) => /** @type {const} */ ([`set${kind}`, `clear${kind}`]),
);
const IS_SPARED = Symbol.for("assay.timers");

/** @param {Function} callee @param {string} folder */
function isCalledFrom(callee, folder) {
  const site = { stack: "" };
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 1;
  Error.captureStackTrace(site, callee);
  Error.stackTraceLimit = limit;
  return [folder, pathToFileURL(folder).href].some((each) => String(site.stack).includes(each));
}

/**
 * Whatever replaces a timer function from now on, VS Code's own calls reach the real one.
 * @param {string} appRoot where VS Code is installed
 */
function spareTheHost(appRoot) {
  if (IS_SPARED in globalThis) return;
  Reflect.set(globalThis, IS_SPARED, true);
  for (const name of NAMES) {
    const real = globalThis[name];
    /** @type {unknown} */
    let current = real;
    /** @type {ProxyHandler<Function>} */
    const handler = {
      apply: function apply(fake, self, values) {
        return Reflect.apply(isCalledFrom(apply, appRoot) ? real : fake, self, values);
      },
    };
    Object.defineProperty(globalThis, name, {
      configurable: true,
      enumerable: true,
      get: () => current,
      set(value) {
        current = value === real || typeof value !== "function" ? value : new Proxy(value, handler);
      },
    });
  }
}

module.exports = { spareTheHost };
