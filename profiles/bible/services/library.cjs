// An entry of a commentary, a dictionary or a book for whatever could have one.
"use strict";
/** @import { Service } from "../types.js" */

const { isVerseId } = require("../verses.cjs");

/** @param {string} moduleId @param {number} startVerseId */
function commentOn(moduleId, startVerseId, endVerseId = startVerseId) {
  if (!isVerseId(startVerseId)) return null;
  return {
    id: String(startVerseId),
    moduleId,
    startVerseId,
    endVerseId,
    content: "A comment on the passage.",
  };
}

/** @type {Service} */
module.exports = () => ({
  commentary: {
    getEntry: (moduleId, verseId) => commentOn(moduleId, verseId),
    getEntriesForRange: (moduleId, first, last) =>
      [commentOn(moduleId, first, last)].filter(Boolean),
  },
  dictionary: {
    lookup: (moduleId, key) =>
      key ? { key, moduleId, headword: key, content: "What the word means." } : null,
  },
  book: {
    getSection: (moduleId, id) =>
      id
        ? {
            id,
            moduleId,
            title: "A section",
            depth: 0,
            hasChildren: false,
            order: 0,
            content: "Its text.",
          }
        : null,
  },
});
