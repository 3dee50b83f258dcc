"use strict";
/** @import { Failure } from "../protocol.js" */
/** @import { SourceMaps } from "../source_maps.cjs" */

const { stripVTControlCharacters } = require("node:util");
const { failureOf } = require("../failure.cjs");

/** Those whose two sides are meant to be the same. */
const COMPARING = /^to(Be|Equal|StrictEqual|Match(Inline)?Snapshot)$/;

/**
 * Circus pairs what was thrown with an error that has the stack of the test's declaration.
 * @param {unknown} recorded @param {SourceMaps} maps @param {string} source
 * @returns {Failure}
 */
function failureIn(recorded, maps, source) {
  const [thrown, declaration] = Array.isArray(recorded) ? recorded : [recorded];
  if (!Object(thrown).stack) {
    const place = failureOf(declaration, maps, source);
    return { ...place, message: thrown ? failureOf(thrown, maps).message : place.message };
  }
  const { matcherResult: match, message, stack } = thrown;
  if (!match) return failureOf(thrown, maps, source);
  const text = stripVTControlCharacters(message);
  const sides = COMPARING.test(match.name) &&
    !match.pass && { expected: match.expected, actual: match.actual };
  const failure = failureOf({ message, stack, ...sides }, maps, source);
  return { ...failure, message: failure.expected === undefined ? text : text.split("\n")[0] };
}

/** @param {unknown[]} errors @param {SourceMaps} maps @param {string} source @returns {Failure} */
function failureAmong(errors, maps, source) {
  const all = errors.map((each) => failureIn(each, maps, source));
  return { ...all[0], message: [...new Set(all.map(({ message }) => message))].join("\n") };
}

module.exports = { failureAmong };
