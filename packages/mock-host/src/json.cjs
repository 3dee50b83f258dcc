// The app drops without a word what JSON lacks. A test is the place to hear of it.
"use strict";

/**
 * Throws if JSON would lose a part of the value. Its text is also sent to browsers.
 * @param {unknown} value @param {string} path @param {unknown[]} [above]
 */
function assertJson(value, path, above = []) {
  /** @param {string} what */
  const refuse = (what) => {
    throw new TypeError(`${path} is ${what}, which cannot cross as JSON`);
  };
  if (["function", "symbol", "bigint"].includes(typeof value)) refuse(`a ${typeof value}`);
  if (typeof value === "number" && !Number.isFinite(value)) refuse(String(value));
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return;
  if (typeof Object(value).toJSON === "function") return;
  if (above.includes(value)) refuse("cyclic");
  // Unlike instanceof, this holds across the contexts that Jest makes.
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (!["Object", "Array", "ArrayBuffer"].includes(kind)) refuse(`an instance of ${kind}`);
  for (const [key, member] of Object.entries(value)) {
    assertJson(member, kind === "Array" ? `${path}[${key}]` : `${path}.${key}`, [...above, value]);
  }
}

module.exports = { assertJson };
