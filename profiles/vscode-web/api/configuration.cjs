// Settings: the manifest's defaults, the editor's commonest, and what the extension updates.
"use strict";
/** @import { Model } from "./index.cjs" */

const { listOf } = require("../../vscode/contributions.cjs");
const { EventEmitter } = require("./lifetime.cjs");
const { settings: EDITORS } = require("./constants.json");

/** @type {Record<string, unknown>} What a setting without a default has, by its type. */
const BLANKS = { boolean: false, integer: 0, number: 0, string: "", array: [], object: {} };

/** @param {Model["stage"]} stage @returns {Map<string, unknown>} */
function defaultsOf({ manifest }) {
  const declared = listOf(manifest.contributes?.configuration).flatMap(({ properties }) =>
    Object.entries(properties ?? {}),
  );
  const own = declared.map(([key, setting]) => [
    key,
    setting?.default !== undefined ? setting.default : (BLANKS[[setting?.type].flat()[0]] ?? null),
  ]);
  return new Map([...Object.entries(EDITORS), .../** @type {[string, unknown][]} */ (own)]);
}

/** @param {Iterable<[string, unknown]>} settings */
function treeOf(settings) {
  /** @type {Record<string, any>} */
  const tree = {};
  for (const [key, value] of settings) {
    const parts = key.split(".");
    const owner = parts.slice(0, -1).reduce((above, part) => Object((above[part] ??= {})), tree);
    owner[parts[parts.length - 1]] = JSON.parse(JSON.stringify(value));
  }
  return tree;
}

/** @param {unknown} tree @param {string} key @returns {any} */
function valueAt(tree, key) {
  return key
    .split(".")
    .filter(Boolean)
    .reduce((above, part) => Object(above)[part], tree);
}

/** @param {Model} model */
function createConfiguration({ stage, gaps }) {
  const defaults = defaultsOf(stage);
  /** @type {Map<string, unknown>} */
  const updated = new Map();
  const changes = new EventEmitter();
  const editorSections = new Set(Object.keys(EDITORS).map((key) => key.split(".")[0]));

  /** @param {string} key @param {unknown} value */
  async function update(key, value) {
    const [section] = key.split(".");
    const isOwn = !editorSections.has(section) && section in treeOf(defaults);
    if (isOwn && value !== undefined && !defaults.has(key))
      throw new Error(
        `Unable to write to the settings because ${key} is not a registered configuration.`,
      );
    if (JSON.stringify(value) === JSON.stringify(updated.get(key))) return;
    if (value === undefined) updated.delete(key);
    else updated.set(key, value);
    changes.fire({
      affectsConfiguration: (/** @type {string} */ section) => `${key}.`.startsWith(`${section}.`),
    });
  }

  /** @param {string | null} [section] */
  function getConfiguration(section) {
    const tree = treeOf([...defaults, ...updated]);
    /** @param {string} key */
    const full = (key) => (section ? `${section}.${key}` : key);
    return {
      ...valueAt(tree, section ?? ""),
      /** @param {string} key @param {unknown} [fallback] */
      get(key, fallback) {
        const value = valueAt(tree, full(key));
        if (
          value === undefined &&
          fallback === undefined &&
          editorSections.has(full(key).split(".")[0])
        )
          gaps.meet("a setting of the editor's");
        return value === undefined ? fallback : value;
      },
      has: (/** @type {string} */ key) => valueAt(tree, full(key)) !== undefined,
      inspect: (/** @type {string} */ key) => ({
        key: full(key),
        defaultValue: valueAt(treeOf(defaults), full(key)),
        globalValue: updated.get(full(key)),
      }),
      update: (/** @type {string} */ key, /** @type {unknown} */ value) => update(full(key), value),
    };
  }

  return { getConfiguration, onDidChangeConfiguration: changes.event };
}

module.exports = { createConfiguration };
