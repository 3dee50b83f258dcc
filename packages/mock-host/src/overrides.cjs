// What a test puts in the place of the mock's members, or beside them.
"use strict";
/** @import { MockOptions, NamespaceDeclaration } from "../index.js" */

const { createSpy, snapshot } = require("./spy.cjs");

const OPTIONS = ["manifest", "folder", "permissions", "exports", "strictJson"];
/** Each of these names both an option and a namespace. A state or a mode holds no function. */
const CONDITIONS = ["storage", "network"];

/** A method, or an event object with its `subscribe`. @param {unknown} value */
function isMember(value) {
  return typeof value === "function" || typeof Object(value).subscribe === "function";
}

/** @param {object} given @returns {{ options: MockOptions, overrides: [string, object][] }} */
function splitOverrides(given) {
  /** @type {Record<string, unknown>} */
  const options = {};
  /** @type {[string, object][]} */
  const overrides = [];
  for (const [key, value] of Object.entries(given ?? {})) {
    if (value === undefined || value === null) continue;
    const members = Object.values(value);
    const isCondition = CONDITIONS.includes(key) && members.length > 0 && !members.some(isMember);
    if (OPTIONS.includes(key) || isCondition) options[key] = value;
    else if (typeof value === "object") overrides.push([key, value]);
    else throw new TypeError(`${key} is neither an option of createMockApi nor a namespace`);
  }
  return { options, overrides };
}

/** @param {NamespaceDeclaration} declaration */
function declaredFake({ name, methods }) {
  const members = Object.entries(methods).map(([method, { fake }]) => {
    const title = `api.${name}.${method}`;
    /** @param {string} spyName @param {unknown} result */
    const giving = (spyName, result) =>
      createSpy(spyName, async (values, standIn) => (standIn ? standIn(...values) : result));
    const result =
      fake?.kind === "disposable"
        ? { dispose: giving(`${title}().dispose`, undefined) }
        : snapshot(fake?.value);
    return [method, giving(title, result)];
  });
  return Object.fromEntries(members);
}

module.exports = { declaredFake, splitOverrides };
