// Where the ranges of a script lie in its sources. All places are offsets.
"use strict";

const { partitionPoint } = require("./text.cjs");
/** @import { Text } from "./text.cjs" */

/** @typedef {{ source: number, start: number, end: number }} Span */
/**
 * @typedef {object} Segment
 * @property {number} at in the script
 * @property {number} source
 * @property {number} start in the source
 * @property {number} end where the source's next segment starts
 */
/**
 * @typedef {object} Mapping
 * @property {(start: number, end: number) => Span | undefined} spanOf as c8 maps a range
 * @property {(start: number, end: number) => Span | undefined} firstIn its first code
 * @property {(start: number, end: number, isEntry: boolean) => Span[]} piecesOf all its code
 */

/** @type {Mapping} For a script that is its own source. */
const IDENTITY = {
  spanOf: (start, end) => ({ source: 0, start, end }),
  firstIn: (start, end) => ({ source: 0, start, end }),
  piecesOf: (start, end) => [{ source: 0, start, end }],
};

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** Node's own reader cannot list the segments. @param {string} field @returns {number[]} */
function numbersIn(field) {
  const numbers = [];
  let [value, shift] = [0, 0];
  for (const character of field) {
    const digit = DIGITS.indexOf(character);
    if (digit < 0) throw new Error("its mappings are damaged");
    value += (digit & 31) * 2 ** shift;
    shift += 5;
    if (digit < 32) {
      numbers.push(value % 2 ? -Math.floor(value / 2) : value / 2);
      [value, shift] = [0, 0];
    }
  }
  return numbers;
}

/** @implements {Mapping} */
class SourceMapping {
  /** @type {Segment[]} */
  #segments = [];
  #script;
  #sources;

  /** @param {string} mappings @param {Text} script @param {(Text | undefined)[]} sources */
  constructor(mappings, script, sources) {
    this.#script = script;
    this.#sources = sources;
    let [source, line, column] = [0, 0, 0];
    for (const [index, group] of mappings.split(";").entries()) {
      let at = script.starts[index] ?? script.end;
      for (const numbers of group.split(",").filter(Boolean).map(numbersIn)) {
        at += numbers[0];
        if (numbers.length < 4) continue;
        [source, line, column] = [source + numbers[1], line + numbers[2], column + numbers[3]];
        const start = sources[source]?.offsetOf(line, column) ?? 0;
        this.#segments.push({ at, source, start, end: sources[source]?.end ?? 0 });
      }
    }

    this.#segments.sort((one, other) => one.at - other.at);
    const ordered = [...this.#segments].sort((a, b) => b.source - a.source || b.start - a.start);
    for (const [index, segment] of ordered.entries()) {
      const next = ordered[index - 1];
      if (next?.source === segment.source) {
        segment.end = next.start > segment.start ? next.start : next.end;
      }
    }
  }

  /** @param {number} offset */
  #indexOf(offset) {
    return partitionPoint(this.#segments, ({ at }) => at < offset);
  }

  /** The segment that holds an offset, else the next, but only on its line. @param {number} offset */
  #around(offset) {
    const line = this.#script.lineAt(offset);
    const after = this.#indexOf(offset + 1);
    const found = [this.#segments[after - 1], this.#segments[after]].find(
      (each) => each && this.#script.lineAt(each.at) === line,
    );
    const first = this.#segments[this.#indexOf(this.#script.starts[line])];
    const isLater =
      found &&
      first.at === this.#script.starts[line] &&
      this.#sourceLine(first) > this.#sourceLine(found);
    return isLater ? first : found;
  }

  /** @param {Segment} segment */
  #sourceLine({ source, start }) {
    return this.#sources[source]?.lineAt(start) ?? 0;
  }

  /** @param {number} start @param {number} end */
  spanOf(start, end) {
    const lineStart = this.#script.starts[this.#script.lineAt(end)];
    const lineEnd = this.#script.ends[this.#script.lineAt(end)];
    const first = this.#around(start);
    const last = this.#around(Math.min(Math.max(end - 1, lineStart + 1), lineEnd));
    const text = first && this.#sources[first.source];
    if (!text || last?.source !== first.source) return undefined;
    const limit = text.ends[text.lineAt(last.start)];
    return { source: first.source, start: first.start, end: Math.min(last.end, limit) };
  }

  /** @param {number} start @param {number} end */
  firstIn(start, end) {
    const first = this.#segments[this.#indexOf(start)];
    return first?.at < end ? first : undefined;
  }

  /**
   * A coarse map may have no segment for a function, which is then a part of the one before.
   * @param {number} start @param {number} end @param {boolean} isEntry
   */
  piecesOf(start, end, isEntry) {
    const own = this.#segments.slice(this.#indexOf(start), this.#indexOf(end));
    const before = isEntry && own[0]?.at !== start ? this.#around(start) : undefined;
    /** @type {Span[]} */
    const pieces = [];
    for (const { source, start: from, end: to } of before ? [before, ...own] : own) {
      const last = pieces.at(-1);
      if (last?.source === source && last.start <= from && from <= last.end) {
        last.end = Math.max(last.end, to);
      } else {
        pieces.push({ source, start: from, end: to });
      }
    }
    return pieces;
  }
}

module.exports = { IDENTITY, SourceMapping };
