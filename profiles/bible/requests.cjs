// What the later generation passes to hovers, decorators and the items of a verse's menu.
"use strict";
/** @import { Hook } from "../../runtime/smoke/profile.js" */
/** @import { Handler, Loose } from "./types.js" */

const READING = { moduleId: 1, moduleAbbrev: "kjv" };

/** @param {Loose} descriptor @param {number} verseId @param {string[]} modifiers */
function hoverRequest({ scope }, verseId, modifiers) {
  const word = scope === "word" ? { word: { renderedIndex: 0, text: "For" } } : {};
  return { verseId, ...READING, ...word, modifiers };
}

/** @param {Handler} handler @returns {Partial<Hook>} */
function decoratorHook(handler) {
  /** @param {Loose} range */
  const call = ({ startVerseId, endVerseId = startVerseId }) =>
    handler({ startVerseId, endVerseId, ...READING, requestId: "request-1" });
  return { call, returns: { type: "array", items: { $ref: "targetedDecoration" } } };
}

/** @param {Handler} handler @param {object | undefined} args the item's own @returns {Partial<Hook>} */
function verseMenuHook(handler, args) {
  /** @param {unknown} verseId */
  const call = (verseId) =>
    handler({ ...args, verse: { verseId, verseIds: [verseId], module: READING.moduleAbbrev } });
  return { call, corpus: "verseIds" };
}

module.exports = { decoratorHook, hoverRequest, verseMenuHook };
