// A text, and the TextDocument through which an extension reads it.
"use strict";
/** @import { TextEdit } from "./edits.cjs" */
/** @import { Uri } from "./uri.cjs" */

const { Position, Range } = require("./geometry.cjs");

/** @typedef {InstanceType<typeof Position>} Point */
/** @typedef {InstanceType<typeof Range>} Span */

const LF = 1;
const CRLF = 2;
const LINE_BREAK = /\r\n|\r|\n/g;
const WORD = /-?\d*\.\d\w*|[^\s`~!@#$%^&*()\-=+[{\]}\\|;:'",.<>/?]+/g;

class Text {
  version = 1;
  isDirty = false;
  /** @type {string[]} */
  lines = [];
  /** @type {number[]} */
  starts = [];
  whole = "";

  /** @param {InstanceType<typeof Uri>} uri @param {string} languageId @param {string} text @param {(text: Text) => Promise<boolean>} save */
  constructor(uri, languageId, text, save) {
    this.uri = uri;
    this.languageId = languageId;
    this.eol = text.includes("\r\n") ? CRLF : LF;
    this.saved = text;
    this.#hold(text);
    this.document = documentOf(this, () => save(this));
  }

  /** @param {string} text */
  #hold(text) {
    const lineBreak = this.eol === CRLF ? "\r\n" : "\n";
    this.lines = text.split(LINE_BREAK);
    this.whole = this.lines.join(lineBreak);
    let offset = 0;
    this.starts = this.lines.map(
      ({ length }) => (offset += length + lineBreak.length) - length - lineBreak.length,
    );
  }

  /** @param {Point} position */
  clamp(position) {
    if (!(position instanceof Position)) throw new Error("Invalid argument");
    const line = Math.min(position.line, this.lines.length - 1);
    const { length } = this.lines[line];
    return new Position(line, position.line > line ? length : Math.min(position.character, length));
  }

  /** @param {Point} position */
  offsetAt(position) {
    const { line, character } = this.clamp(position);
    return this.starts[line] + character;
  }

  /** @param {number} offset */
  positionAt(offset) {
    const wanted = Math.max(0, Math.floor(offset) || 0);
    let line = 0;
    for (let above = this.starts.length; above - line > 1;) {
      const middle = (line + above) >> 1;
      if (this.starts[middle] <= wanted) line = middle;
      else above = middle;
    }
    return this.clamp(new Position(line, wanted - this.starts[line]));
  }

  /** Gives the changes, last first, or nothing if they overlap. @param {InstanceType<typeof TextEdit>[]} edits */
  apply(edits) {
    const changes = edits
      .map(({ range, newText }) => {
        const rangeOffset = this.offsetAt(range.start);
        return {
          range: this.document.validateRange(range),
          rangeOffset,
          rangeLength: this.offsetAt(range.end) - rangeOffset,
          text: newText ?? "",
        };
      })
      .sort(
        (first, second) =>
          first.rangeOffset - second.rangeOffset || first.rangeLength - second.rangeLength,
      );
    let result = "";
    let done = 0;
    for (const { rangeOffset, rangeLength, text } of changes) {
      if (rangeOffset < done) return undefined;
      result += this.whole.slice(done, rangeOffset) + text;
      done = rangeOffset + rangeLength;
    }
    this.eol = edits.findLast(({ newEol }) => newEol)?.newEol ?? this.eol;
    this.#hold(result + this.whole.slice(done));
    this.version++;
    this.isDirty = true;
    return changes.reverse();
  }
}

/** @param {Text} text @param {number | Point} place */
function lineAt({ lines }, place) {
  const lineNumber = place instanceof Position ? place.line : place;
  const text = typeof lineNumber === "number" ? lines[lineNumber] : undefined;
  if (text === undefined) throw new Error("Illegal value for `line`");
  const range = new Range(lineNumber, 0, lineNumber, text.length);
  const indent = text.length - text.trimStart().length;
  return {
    lineNumber,
    text,
    range,
    rangeIncludingLineBreak:
      lineNumber < lines.length - 1 ? new Range(lineNumber, 0, lineNumber + 1, 0) : range,
    firstNonWhitespaceCharacterIndex: indent,
    isEmptyOrWhitespace: indent === text.length,
  };
}

/** @param {Text} text @param {Point} position @param {RegExp} word */
function wordRangeAt(text, position, word) {
  if (word.test(""))
    throw new Error("[getWordRangeAtPosition]: the regular expression matches the empty string");
  const { line, character } = text.clamp(position);
  const everywhere = new RegExp(word.source, `${word.flags.replace(/[gy]/g, "")}g`);
  for (const { 0: found, index } of text.lines[line].matchAll(everywhere)) {
    if (index > character) break;
    if (character <= index + found.length)
      return new Range(line, index, line, index + found.length);
  }
  return undefined;
}

/** Its methods work without `this`, as the editor's do. @param {Text} text @param {() => Promise<boolean>} save */
function documentOf(text, save) {
  /** @param {Span} range */
  function validateRange(range) {
    if (!(range instanceof Range)) throw new Error("Invalid argument");
    return new Range(text.clamp(range.start), text.clamp(range.end));
  }
  const document = {
    uri: text.uri,
    fileName: text.uri.fsPath,
    isUntitled: text.uri.scheme === "untitled",
    isClosed: false,
    encoding: "utf8",
    get lineCount() {
      return text.lines.length;
    },
    save,
    validateRange,
    validatePosition: (/** @type {Point} */ position) => text.clamp(position),
    offsetAt: (/** @type {Point} */ position) => text.offsetAt(position),
    positionAt: (/** @type {number} */ offset) => text.positionAt(offset),
    lineAt: (/** @type {number | Point} */ place) => lineAt(text, place),
    getWordRangeAtPosition: (/** @type {Point} */ position, word = WORD) =>
      wordRangeAt(text, position, word),
    /** @param {Span} [range] */
    getText(range) {
      if (!range) return text.whole;
      const { start, end } = validateRange(range);
      return text.whole.slice(text.offsetAt(start), text.offsetAt(end));
    },
  };
  for (const name of ["languageId", "version", "isDirty", "eol"]) {
    Object.defineProperty(document, name, { enumerable: true, get: () => Reflect.get(text, name) });
  }
  return Object.freeze(document);
}

module.exports = { Text };
