// Warns of a missing global or module whose error the extension catches and only shows.
"use strict";
/** @import { Host } from "./types.js" */

const { intercept } = require("./intercept.cjs");

const DIALOGS = ["showErrorMessage", "showWarningMessage", "showInformationMessage"];
const WRITERS = ["append", "appendLine", "replace", "trace", "debug", "info", "warn", "error"];
const MAX_TEXT = 2000;

/** @param {Host["stage"]} stage @param {string} text */
function lackIn({ profile: { absentGlobals = {} }, entry, read }, text) {
  const name = /\b(\w+)'? is not defined/.exec(text)?.[1] ?? "";
  if (Object.hasOwn(absentGlobals, name)) return `${name} is not defined. ${absentGlobals[name]}`;
  const module = /Cannot (?:find|load) module '([^']+)'/.exec(text)?.[1];
  if (!module) return undefined;
  // Any other name may be made of a document's text, which a message must not show.
  const code = read(entry) ?? "";
  const isOwn = [`"${module}"`, `'${module}'`].some((each) => code.includes(each));
  return `${isOwn ? `the module '${module}'` : "a module"} cannot be loaded`;
}

/** @param {Host} host */
function watchComplaints({ stage, vscode }) {
  const warned = new Set();
  /** @param {Function} original @param {any[]} values */
  function overhear(original, ...values) {
    for (const value of values) {
      const text = typeof value === "string" ? value : (value?.message ?? value?.detail);
      const lack = typeof text === "string" && lackIn(stage, text.slice(0, MAX_TEXT));
      if (!lack || warned.has(lack)) continue;
      warned.add(lack);
      stage.warn(`the extension has caught an error and shown it: ${lack}`);
    }
    return original(...values);
  }
  for (const name of DIALOGS) intercept(vscode.window, name, overhear);
  intercept(vscode.window, "createOutputChannel", (original, ...values) => {
    const channel = original(...values);
    for (const name of WRITERS) intercept(channel, name, overhear);
    return channel;
  });
}

module.exports = { watchComplaints };
