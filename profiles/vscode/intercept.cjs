// Puts the profile between an extension and its API object.
"use strict";

/** The functions that register and listen, where the profile has put its own. */
const replacements = new Set();

/** @param {unknown} value */
const isReplacement = (value) => replacements.has(value);

/** @param {object} owner @param {string} name @param {unknown} value */
function replace(owner, name, value) {
  if (/^(register|on)/.test(name)) replacements.add(value);
  Object.defineProperty(owner, name, {
    value,
    writable: true,
    configurable: true,
    enumerable: true,
  });
}

/**
 * @param {object} owner @param {string} name
 * @param {(original: (...values: any[]) => any, ...values: any[]) => unknown} wrapper
 */
function intercept(owner, name, wrapper) {
  const original = Reflect.get(owner, name)?.bind(owner);
  if (original)
    replace(owner, name, (/** @type {unknown[]} */ ...values) => wrapper(original, ...values));
}

/**
 * Keeps a registration in `registry` for as long as the editor has it.
 * @template Item @template {{ dispose(): unknown }} Handle
 * @param {Map<string, Item>} registry @param {string} name @param {Item} item @param {Handle} handle
 */
function record(registry, name, item, handle) {
  registry.set(name, item);
  intercept(handle, "dispose", (dispose) => {
    if (registry.get(name) === item) registry.delete(name);
    return dispose();
  });
  return handle;
}

module.exports = { intercept, isReplacement, record, replace };
