// smoke.corpus.json, and how it goes over a profile's corpus.
"use strict";
/** @import { Problem, Profile, Schema } from "./profile.js" */

const { typeOf, validate } = require("./schema.cjs");

/** @typedef {unknown[] | { append?: unknown[], replace?: unknown[] }} Field */

/** @param {Profile} profile @param {unknown} own @returns {Problem[]} */
function corpusProblems({ corpusSchemas, definitions }, own) {
  /** @type {Record<string, Schema>} */
  const properties = { $schema: {}, mode: { enum: ["extend", "replace"] } };
  for (const [field, items] of Object.entries(corpusSchemas)) {
    const list = { type: "array", items };
    properties[field] =
      typeOf(Object(own)[field]) === "object"
        ? { properties: { append: list, replace: list }, additionalProperties: false }
        : { type: ["array", "object"], items };
  }
  return validate({ type: "object", properties, additionalProperties: false }, own, definitions);
}

/**
 * @param {Profile} profile @param {Record<string, unknown>} own without problems
 * @returns {Record<string, unknown[]>}
 */
function mergedCorpus(profile, own) {
  const merged = Object.keys(profile.corpusSchemas).map((name) => {
    const usual = profile.corpus[name] ?? [];
    const field = /** @type {Field} */ (own[name] ?? {});
    if (!Array.isArray(field)) return [name, field.replace ?? [...usual, ...(field.append ?? [])]];
    return [name, own.mode === "replace" ? field : [...usual, ...field]];
  });
  return Object.fromEntries(merged);
}

/** @param {Record<string, unknown[]>} corpus @param {string} place as "verseIds[3]" */
function itemAt(corpus, place) {
  const bracket = place.indexOf("[");
  const field = place.slice(0, bracket);
  return { field, item: corpus[field]?.[parseInt(place.slice(bracket + 1))] };
}

module.exports = { corpusProblems, itemAt, mergedCorpus };
