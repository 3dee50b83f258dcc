"use strict";

/**
 * @param {Record<string, unknown>} variables that a project sets for its tests
 * @returns {string[]} the names of those that do not just pass on an inherited value
 */
function ownVariables(variables) {
  const inherited = new Set(Object.values(process.env));
  return Object.keys(variables).filter((name) => !inherited.has(String(variables[name])));
}

/**
 * @param {Record<string, unknown>} variables
 * @returns {Record<string, string | null>} as a `Host` takes them
 */
function hostVariables(variables) {
  return Object.fromEntries(
    Object.entries(variables).map(([name, value]) => [name, value == null ? null : String(value)]),
  );
}

module.exports = { hostVariables, ownVariables };
