"use strict";
/** @import { Failure, Frame, Outcome } from "./protocol.js" */
/** @import { SourceMaps } from "./source_maps.cjs" */

const { isAbsolute } = require("node:path");
const { fileURLToPath } = require("node:url");
const { inspect, stripVTControlCharacters } = require("node:util");

/** @type {Set<string>} What about this process could explain any failure in it. */
const remarks = new Set();

const MAX_FRAMES = 20;
const MAX_CAUSES = 5;

/** @param {string} file */
function isUsers(file) {
  return (
    isAbsolute(file) && !file.startsWith(__dirname) && !/\/node_modules\/|\/out\/vs\//.test(file)
  );
}

/**
 * Reads the text of a stack, since loaders such as ts-node map only that.
 * @param {string} stack @param {SourceMaps} maps
 * @returns {Frame[]} the frames of the user's own code
 */
function framesIn(stack, maps) {
  const frames = [];
  for (const text of stack.split("\n")) {
    const match =
      /^\s*at (?:async )?(?<place>(?:file:)?\/.*):(?<line>\d+):(?<column>\d+)$/.exec(text) ??
      /^\s*at (?:async )?(?<name>.*?) \((?<place>.*):(?<line>\d+):(?<column>\d+)\)$/.exec(text);
    const { name = "", place = "", line, column } = match?.groups ?? {};
    const file = place.startsWith("file:///") ? fileURLToPath(place) : place;
    if (isUsers(file)) {
      const shown = name.includes("<anonymous>") ? "" : name;
      frames.push({ name: shown, ...maps.locate(file, Number(line), Number(column)) });
    }
  }
  return frames.filter((frame) => isUsers(frame.file));
}

/** @param {unknown} value */
function shown(value) {
  const whole = { depth: 50, maxArrayLength: 10000, maxStringLength: null };
  return typeof value === "string"
    ? value
    : inspect(value, { ...whole, sorted: true, compact: false });
}

/** @param {Record<string, unknown>} error @returns {{ expected: string, actual: string } | undefined} */
function comparisonIn({ expected, actual, showDiff, operator }) {
  const isTruthTest = operator === "==" && expected === true;
  if (showDiff === false || expected === undefined || isTruthTest) return undefined;
  if (typeof expected !== typeof actual) return undefined;
  const sides = { expected: shown(expected), actual: shown(actual) };
  return sides.expected === sides.actual ? undefined : sides;
}

/** @param {unknown} thrown @param {boolean} hasDiff @returns {string} */
function messageOf(thrown, hasDiff, depth = 0) {
  const { name, message, cause, errors } = Object(thrown);
  if (typeof message !== "string") return shown(thrown);
  // Node's assert writes a diff of its own into the message.
  const own = hasDiff ? message.replace(/:?\n\+ actual - expected[^]*/, "") : message;
  const causes = depth < MAX_CAUSES ? [cause, Array.isArray(errors) ? errors : []].flat() : [];
  return [
    (name ? `${name}: ${own}` : own).trimEnd(),
    ...causes.filter(Boolean).map((each) => `caused by ${messageOf(each, false, depth + 1)}`),
  ].join("\n");
}

/**
 * A failure lies in the test's own file if the stack passes through that.
 * @param {Frame[]} frames @param {string} [testFile]
 */
function placeIn(frames, testFile) {
  const frame = frames.find(({ file }) => file === testFile) ?? frames[0];
  return { file: frame?.file, line: frame?.line, stack: frames.slice(0, MAX_FRAMES) };
}

/**
 * @param {unknown} thrown @param {SourceMaps} maps @param {string} [testFile]
 * @returns {Failure}
 */
function failureOf(thrown, maps, testFile) {
  const error = Object(thrown);
  const comparison = comparisonIn(error);
  const stack = String(error.stack ?? "");
  // A message may quote another stack. A syntax error gives its place on a line ahead of it, or
  // apart if Vite has found it.
  const { file, line } = Object(error.__vitest_rollup_error__?.loc);
  const syntax = file ? `${file}:${line}` : /^((?:file:)?\/.*:\d+)\n/.exec(stack)?.[1];
  const trace = `${syntax ? `at ${syntax}:1` : ""}\n${stack.replace(error.message, "\n")}`;
  return {
    message: [
      stripVTControlCharacters(messageOf(thrown, comparison !== undefined)),
      ...remarks,
    ].join("\n"),
    ...placeIn(framesIn(trace, maps), testFile),
    ...comparison,
  };
}

/**
 * A test that a named helper declares belongs where the helper is called.
 * @param {Frame[]} frames of its declaration @param {string} source
 */
function lineOfDeclaration(frames, source) {
  const own = frames.filter(({ file }) => file === source);
  return (own.find(({ name }) => name === "" || name.startsWith("Suite.")) ?? own[0])?.line ?? 0;
}

/** Reading a stack costs more than taking it. @param {SourceMaps} maps @returns {() => Frame[]} */
function callingFrames(maps) {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 30;
  const error = new Error();
  Error.stackTraceLimit = limit;
  return () => framesIn(String(error.stack), maps);
}

/** @type {Outcome} */
const FORBIDDEN_FOCUS = { verdict: "failed", message: "`.only` is forbidden here: remove it" };

module.exports = {
  FORBIDDEN_FOCUS,
  callingFrames,
  failureOf,
  framesIn,
  lineOfDeclaration,
  messageOf,
  remarks,
};
