// Samples under the names, and with the ids, that tests for the app expect. Verses are from the
// King James Version.
"use strict";

const JOHN_3_16 = 43003016;
const THEN = 1_700_000_000_000;
const DATES = { createdAt: THEN, updatedAt: THEN };
const VERSES_OF_JOHN = [
  51, 25, 36, 54, 47, 71, 53, 59, 41, 42, 57, 50, 38, 31, 27, 33, 26, 40, 42, 31, 25,
];

/** @param {number} verseId @param {string} text @param {object} [formattingData] */
function verse(verseId, text, formattingData) {
  const wordCount = text.split(" ").length;
  return { verseId, text, textPlain: text, wordCount, ...(formattingData && { formattingData }) };
}

/** @param {string} id @param {string} abbreviation @param {string} name */
function library(id, abbreviation, name, more = {}) {
  return { id, abbreviation, name, language: "en", ...more };
}

/** @param {number} bookNumber @param {string} shortName @param {string} name @param {number} chapterCount */
function book(bookNumber, shortName, name, chapterCount) {
  return { bookNumber, shortName, name, testament: bookNumber < 40 ? "old" : "new", chapterCount };
}

/** @param {string} key @param {string} headword @param {string} pronunciation @param {string} content */
function greek(key, headword, pronunciation, content) {
  const moduleId = "dictionary_strongs";
  return { key, moduleId, headword, pronunciation, language: "el", content, strongsNumber: key };
}

/** @type {Record<string, object>} */
const GREEK_WORDS = {
  beginning: { strongsNumber: "G746", lemma: "arche" },
  Word: { strongsNumber: "G3056", lemma: "logos" },
};
const LOVED =
  "For God so loved the world, that he gave his only begotten Son, that whosoever believeth in him should not perish, but have everlasting life.";
const VERSE_GEN_1_1 = verse(1001001, "In the beginning God created the heaven and the earth.", {
  paragraphStart: true,
});

module.exports = {
  VERSE_GEN_1_1,
  VERSE_JOHN_3_16: verse(JOHN_3_16, LOVED, { wordsOfChrist: [{ start: 0, end: LOVED.length }] }),
  VERSE_PSALM_23_1: verse(19023001, "The LORD is my shepherd; I shall not want.", {
    poetry: { isPoetry: true, indentLevel: 0 },
  }),
  VERSE_ROM_8_28: verse(
    45008028,
    "And we know that all things work together for good to them that love God, to them who are the called according to his purpose.",
  ),
  VERSE_REV_22_21: verse(66022021, "The grace of our Lord Jesus Christ be with you all. Amen."),
  VERSES_GEN_1_1_3: [
    VERSE_GEN_1_1,
    verse(
      1001002,
      "And the earth was without form, and void; and darkness was upon the face of the deep. And the Spirit of God moved upon the face of the waters.",
    ),
    verse(1001003, "And God said, Let there be light: and there was light.", {
      paragraphStart: true,
    }),
  ],
  MODULE_KJV: library("bible_kjv", "KJV", "King James Version", {
    version: "1769",
    textDirection: "ltr",
  }),
  MODULE_ESV: library("bible_esv", "ESV", "English Standard Version", {
    version: "2016",
    textDirection: "ltr",
  }),
  MODULE_HEBREW: library("bible_wlc", "WLC", "Westminster Leningrad Codex", {
    language: "he",
    isOriginalLanguage: true,
    textDirection: "rtl",
  }),
  BOOKS_SAMPLE: [
    book(1, "Gen", "Genesis", 50),
    book(2, "Exo", "Exodus", 40),
    book(19, "Psa", "Psalms", 150),
    book(43, "Jhn", "John", 21),
    book(45, "Rom", "Romans", 16),
    book(66, "Rev", "Revelation", 22),
  ],
  CHAPTERS_JOHN: VERSES_OF_JOHN.map((verseCount, index) => {
    const start = 43_000_000 + (index + 1) * 1000;
    return {
      bookNumber: 43,
      chapter: index + 1,
      verseCount,
      firstVerseId: start + 1,
      lastVerseId: start + verseCount,
    };
  }),
  COMMENTARY_MODULE_SAMPLE: library("commentary_mhc", "MHC", "Matthew Henry Complete"),
  COMMENTARY_ENTRY_JOHN_3_16: {
    id: `mhc-${JOHN_3_16}`,
    moduleId: "commentary_mhc",
    startVerseId: JOHN_3_16,
    endVerseId: JOHN_3_16,
    title: "John 3:16",
    content: "<p>A comment on the verse.</p>",
    isHtml: true,
  },
  DICTIONARY_MODULE_SAMPLE: library("dictionary_strongs", "Strong", "Strong's Concordance"),
  DICTIONARY_ENTRY_AGAPE: greek("G26", "agape", "ag-ah-pay", "Love."),
  DICTIONARY_ENTRY_LOGOS: greek("G3056", "logos", "log-os", "A word."),
  NOTE_SAMPLE: {
    id: "note-001",
    type: "general",
    title: "On John 3:16",
    content: "A note on one verse.",
    linkedVerses: [JOHN_3_16],
    tags: ["gospel", "love"],
    ...DATES,
  },
  NOTE_SERMON: {
    id: "note-002",
    type: "sermon",
    title: "On Psalm 23",
    content: "# Psalm 23\n\nThe outline of a sermon.",
    linkedVerses: [1, 2, 3, 4, 5, 6].map((number) => 19023000 + number),
    tags: ["sermon", "psalms"],
    createdAt: THEN + 100_000_000,
    updatedAt: THEN + 200_000_000,
  },
  HIGHLIGHT_SAMPLE: { id: "hl-001", range: { verseId: JOHN_3_16 }, styleId: "yellow", ...DATES },
  BOOKMARK_SAMPLE: {
    id: "bm-001",
    verseId: JOHN_3_16,
    collectionId: "col-001",
    label: "John 3:16",
    createdAt: THEN,
  },
  COLLECTION_SAMPLE: { id: "col-001", name: "Favorites", count: 5, createdAt: THEN },
  TOKENS_JOHN_1_1: [..."In the beginning was the Word".matchAll(/\w+/g)].map(
    ({ 0: text, index: startOffset }, index) => {
      return {
        index,
        text,
        ...GREEK_WORDS[text],
        startOffset,
        endOffset: startOffset + text.length,
      };
    },
  ),
  PARSED_REF_JOHN_3_16: {
    input: "John 3:16",
    bookNumber: 43,
    chapter: 3,
    startVerse: 16,
    startVerseId: JOHN_3_16,
  },
  PARSED_REF_GEN_1: {
    input: "Genesis 1",
    bookNumber: 1,
    chapter: 1,
    startVerseId: 1001001,
    endVerseId: 1001031,
  },
  PARSED_REF_ROM_8_28_30: {
    input: "Romans 8:28-30",
    bookNumber: 45,
    chapter: 8,
    startVerse: 28,
    endVerse: 30,
    startVerseId: 45008028,
    endVerseId: 45008030,
  },
  PANEL_BIBLE: {
    panelId: "panel-bible-1",
    contentType: "bible",
    title: "KJV - John 3",
    state: { module: "bible_kjv", chapter: 43003 },
  },
  PANEL_COMMENTARY: {
    panelId: "panel-commentary-1",
    contentType: "commentary",
    title: "Matthew Henry - John 3:16",
    state: { module: "commentary_mhc", verseId: JOHN_3_16 },
  },
};
