"use strict";

/**
 * The index of the first item that is not before what is sought.
 * @template Item @param {ArrayLike<Item>} items @param {(item: Item) => boolean} isBefore
 */
function partitionPoint(items, isBefore) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isBefore(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The lines of a text, counted from 0, without the blank ones at its end. */
class Text {
  /** @type {number[]} */
  starts = [];
  /** @type {number[]} Before the line breaks. */
  ends = [];
  /** @type {Set<number>} Those that c8's comments leave out. */
  ignored = new Set();

  /** @param {string} text */
  constructor(text) {
    let [offset, toIgnore] = [0, 0];
    const hasHints = /\/\* ([cv]8|node:coverage) /.test(text);
    for (const line of text.trimEnd().split("\n")) {
      const hint = hasHints ? hintIn(line) : undefined;
      if (toIgnore > 0 || hint !== undefined) this.ignored.add(this.starts.length);
      toIgnore = hint ?? toIgnore - 1;
      this.starts.push(offset);
      this.ends.push(offset + line.length - (line.endsWith("\r") ? 1 : 0));
      offset += line.length + 1;
    }
  }

  /** @param {number} offset */
  lineAt(offset) {
    return Math.max(partitionPoint(this.starts, (start) => start <= offset) - 1, 0);
  }

  /** @param {number} line @param {number} column */
  offsetOf(line, column) {
    return Math.min((this.starts[line] ?? Infinity) + column, this.ends[line] ?? this.end);
  }

  get end() {
    return this.ends[this.ends.length - 1];
  }

  /** As assay counts. @param {number} offset @returns {[number, number]} */
  positionOf(offset) {
    const line = this.lineAt(offset);
    return [line + 1, offset - this.starts[line]];
  }
}

/** @param {string} line @returns {number | undefined} how many lines after it are left out too */
function hintIn(line) {
  const next = /^\W*\/\* (?:[cv]8|node:coverage) ignore next(?: (\d+))?/.exec(line);
  if (next) return Number(next[1] ?? 1);
  if (/\/\* ([cv]8 ignore start|node:coverage disable)/.test(line)) return Infinity;
  return /\/\* ([cv]8 ignore (stop|next)|node:coverage (enable|ignore next))/.test(line)
    ? 0
    : undefined;
}

module.exports = { Text, partitionPoint };
