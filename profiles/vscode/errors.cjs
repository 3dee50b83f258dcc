// Tells apart the kinds of error that an extension throws.
"use strict";

/** The editor takes it for "no answer". @param {unknown} error */
function isCancellation(error) {
  return Object(error).name === "Canceled";
}

/** No argument and no state would have avoided it. @param {unknown} error */
function isMissingCode(error) {
  const { name, code } = Object(error);
  return name === "ReferenceError" || /MODULE_NOT_FOUND$/.test(code);
}

/** Nobody has thrown it on purpose. @param {unknown} error */
function isMistake(error) {
  return (
    isMissingCode(error) ||
    ["TypeError", "RangeError", "InternalError"].includes(Object(error).name)
  );
}

module.exports = { isCancellation, isMissingCode, isMistake };
