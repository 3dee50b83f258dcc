// What becomes of a `require` in the bundle.
"use strict";
/** @import { Stage } from "../../runtime/smoke/profile.js" */

const ADVICE = "Bundle all that the extension needs into the one file that main names";
/** @type {WeakSet<object>} */
const refusals = new WeakSet();
/** @type {Set<unknown>} */
const warnedOf = new Set();

/** Gives the error to throw, and warns, as the extension may catch it. @param {Stage} stage @param {unknown} specifier */
function refusal(stage, specifier) {
  const call = `require(${JSON.stringify(specifier)})`;
  if (!warnedOf.has(specifier)) {
    warnedOf.add(specifier);
    const code = stage.read(stage.entry) ?? "";
    // A name that the bundle does not spell out may be an input, which no report shows unasked.
    const isSpelt = [...`"'\``].some((quote) => code.includes(quote + String(specifier) + quote));
    stage.warn(
      `${isSpelt ? call : "require"} throws in the app's sandbox, so code that catches the error ` +
        `goes on without the module. ${ADVICE}`,
    );
  }
  const error = new Error(
    `${call} cannot work: the app's sandbox has no modules, not even Node's. ${ADVICE}`,
  );
  refusals.add(error);
  return error;
}

/** @param {unknown} error */
function isRefusal(error) {
  return refusals.has(Object(error));
}

module.exports = { isRefusal, refusal };
