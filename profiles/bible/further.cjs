// Hooks that few extensions have, kept apart so that the others need not compile them.
"use strict";
/** @import { Hook, Schema, Stage } from "../../runtime/smoke/profile.js" */
/** @import { Handler, Loose } from "./types.js" */

const { isRefusal } = require("./modules.cjs");

/** `api.extensions.call` takes a list of arguments. @param {Handler} handler @returns {Partial<Hook>} */
function apiExportHook(handler) {
  return {
    call: (value) => (Array.isArray(value) ? handler(...value) : handler(value ?? undefined)),
  };
}

/**
 * For an input whose form is a guess: a throw is a failure only if the sandbox is its cause.
 * @param {Stage} stage @param {Handler} handler @param {string} skip what is said of another throw
 */
function guessing(stage, handler, skip) {
  return async (/** @type {unknown} */ input) => {
    try {
      return await handler(input);
    } catch (error) {
      if (error instanceof ReferenceError || isRefusal(error)) throw error;
      stage.unsupported(skip);
    }
  };
}

/** @param {Stage} stage @param {Handler} handler @returns {Partial<Hook>} */
function importerHook(stage, handler) {
  const skip = "it refuses this text, and the app may pass a file in another form";
  return { call: guessing(stage, handler, skip) };
}

/** @param {Stage} stage @param {Handler} handler @returns {Partial<Hook>} */
function guessedPanelHook(stage, handler) {
  const skip = "it refuses this message: list your panel's own as panelMessages in the corpus";
  return { call: guessing(stage, handler, skip), corpus: "commandArgs" };
}

/** @param {Stage} stage @param {string} kind @param {string} field @param {Handler} handler @returns {Partial<Hook>} */
function providerHook(stage, kind, field, handler) {
  const entry = { ...stage.profile.hooks[kind].returns, type: "object" };
  /** @type {Schema} */
  const returns = { type: "array", items: entry };
  switch (`${kind}.${field}`) {
    case "bibleProvider.rangeEndpoint":
    case "commentaryProvider.rangeEndpoint": {
      /** @param {Loose} range */
      const call = (range) => handler(range.startVerseId, range.endVerseId ?? range.startVerseId);
      return { call, corpus: "verseRanges", returns };
    }
    case "dictionaryProvider.searchEndpoint":
      return { call: (query) => handler(query, {}), returns };
    case "bookProvider.listEndpoint":
      entry.required = entry.required?.filter((name) => name !== "content");
      // The empty id stands for no parent, which asks for the top level.
      return { call: (parentId) => handler(parentId || undefined), returns };
    default:
      return { skip: "it is bound, but what the app passes to it is not known" };
  }
}

module.exports = { apiExportHook, guessedPanelHook, importerHook, providerHook };
