// A verse id is book x 1,000,000 + chapter x 1,000 + verse.
"use strict";

const books = /** @type {[name: string, short: string, chapters: number][]} */ (
  require("./scripture.json").books
);

const LONGEST_CHAPTER = 176;
/** The lengths of chapters are not modelled. None but Psalm 117 is shorter than this. */
const SHORTEST_CHAPTER = 3;
const PSALM_117 = 19117;
const MAX_RANGE = 500;

/** @param {number} book @param {number} chapter @param {number} verse */
function idOf(book, chapter, verse) {
  return book * 1e6 + chapter * 1e3 + verse;
}

/** @param {number} id */
function partsOf(id) {
  return { book: Math.floor(id / 1e6), chapter: Math.floor(id / 1e3) % 1e3, verse: id % 1e3 };
}

/** @param {number} id */
function isVerseId(id) {
  if (!Number.isInteger(id)) return false;
  const { book, chapter, verse } = partsOf(id);
  return chapter >= 1 && chapter <= books[book - 1]?.[2] && verse >= 1 && verse <= LONGEST_CHAPTER;
}

/** Of a chapter before the last, only verses that surely exist. @param {number} first */
function idsBetween(first, last = first, limit = MAX_RANGE) {
  const ids = [];
  for (let id = first; id <= last && ids.length < limit;) {
    ids.push(id);
    const { book, chapter, verse } = partsOf(id);
    const place = Math.floor(id / 1e3);
    const length =
      place === Math.floor(last / 1e3)
        ? LONGEST_CHAPTER
        : place === PSALM_117
          ? 2
          : SHORTEST_CHAPTER;
    if (verse < length) id++;
    else id = chapter < books[book - 1]?.[2] ? idOf(book, chapter + 1, 1) : idOf(book + 1, 1, 1);
  }
  return ids;
}

module.exports = { books, idOf, idsBetween, isVerseId, partsOf };
