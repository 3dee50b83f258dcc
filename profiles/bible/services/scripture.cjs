// Verses that look real. Only a few have their own text, from the King James Version.
"use strict";
/** @import { Service } from "../types.js" */

const { appError } = require("../errors.cjs");
const { books, idOf, idsBetween, isVerseId, partsOf } = require("../verses.cjs");
const { verses, standIns } = require("../scripture.json");

const OLD_TESTAMENT_BOOKS = 39;
const FIRST_VERSE = 1001001;
const LAST_VERSE = 66022021;
const REFERENCE = /^([1-3]? ?[a-z][a-z ]*?)\.? ?(\d{1,3})(?: ?[:.] ?(\d{1,3})(?:[-–](\d{1,3}))?)?$/;

/** @param {number} verseId */
function verseAt(verseId) {
  if (!isVerseId(verseId)) throw appError("RpcProtocolError", "there is no verse with that id");
  const { book, chapter, verse } = partsOf(verseId);
  const text = Object(verses)[verseId] ?? standIns[(book + chapter + verse) % standIns.length];
  const reference = `${books[book - 1][0]} ${chapter}:${verse}`;
  return { verseId, reference, text, textPlain: text, wordCount: text.split(" ").length };
}

/** @type {Map<string, number>} */
const bookNumbers = new Map();

/** Zero if there is none. @param {string} name in lower case, without spaces */
function bookNumberOf(name) {
  if (bookNumbers.size === 0) {
    books.forEach(([full, short], index) => {
      bookNumbers.set(full.replaceAll(" ", "").toLowerCase(), index + 1);
      bookNumbers.set(short.toLowerCase(), index + 1);
    });
  }
  if (bookNumbers.has(name) || name.length < 2) return bookNumbers.get(name) ?? 0;
  for (const [known, number] of bookNumbers) if (known.startsWith(name)) return number;
  return 0;
}

/** @param {unknown} input */
function parseReference(input) {
  const match = REFERENCE.exec(String(input).trim().replace(/\s+/g, " ").toLowerCase());
  if (!match) return null;
  const bookNumber = bookNumberOf(match[1].replaceAll(" ", ""));
  const [chapter, startVerse, endVerse] = match
    .slice(2)
    .map((each) => (each ? Number(each) : undefined));
  /** @param {number | undefined} verse */
  const id = (verse) =>
    verse === undefined ? undefined : idOf(bookNumber, Number(chapter), verse);
  const [first = 1, last = first] = [startVerse, endVerse];
  if (last < first || ![first, last].every((verse) => isVerseId(Number(id(verse))))) return null;
  return {
    input,
    bookNumber,
    chapter,
    startVerse,
    endVerse,
    startVerseId: id(startVerse),
    endVerseId: id(endVerse),
  };
}

/** @param {number} verseId */
function getVerseTokens(verseId) {
  return [...verseAt(verseId).text.matchAll(/[\w']+/g)].map(
    ({ 0: text, index: startOffset }, index) => {
      return { index, text, startOffset, endOffset: startOffset + text.length };
    },
  );
}

function iterateVerses({
  startVerseId = FIRST_VERSE,
  endVerseId = LAST_VERSE,
  pageSize = 200,
  cursor = "",
} = {}) {
  const size = Math.max(1, Math.min(pageSize, 1000));
  const ids = idsBetween(Number(cursor) || startVerseId, endVerseId, size + 1).filter(isVerseId);
  const hasMore = ids.length > size;
  return { verses: ids.slice(0, size).map(verseAt), hasMore, nextCursor: ids[size]?.toString() };
}

/** @type {Service} */
module.exports = () => ({
  bible: {
    getVerse: verseAt,
    getRange: (first, last) => idsBetween(first, last).filter(isVerseId).map(verseAt),
    getVerseTokens,
    iterateVerses,
    parseReference,
    listBooks: () =>
      books.map(([name, shortName, chapterCount], index) => {
        const testament = index < OLD_TESTAMENT_BOOKS ? "old" : "new";
        return { bookNumber: index + 1, name, shortName, testament, chapterCount };
      }),
    listChapters: (bookNumber) =>
      Array.from({ length: books[bookNumber - 1]?.[2] ?? 0 }, (_, index) => {
        const [firstVerseId, lastVerseId] = [1, 2].map((verse) =>
          idOf(bookNumber, index + 1, verse),
        );
        return { bookNumber, chapter: index + 1, verseCount: 2, firstVerseId, lastVerseId };
      }),
  },
});
