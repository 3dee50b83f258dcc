// Turns V8's ranges for one script into regions of its sources.
"use strict";
/** @import { Profiler } from "node:inspector" */
/** @import { CoverageRules, CoveredSource } from "../protocol.js" */
/** @import { Mapping } from "./mapping.cjs" */

const { existsSync, readFileSync } = require("node:fs");
const { basename } = require("node:path");
const { readMap } = require("../source_maps.cjs");
const { IDENTITY, SourceMapping } = require("./mapping.cjs");
const { isMeasured } = require("./rules.cjs");
const { Text } = require("./text.cjs");

/** What Vitest, and Jest before 30, put around each module. Its map does not count that. */
const WRAPPERS = [
  { start: /^'use strict';async \([^)]*\)=>\{\{/, end: "\n}}" },
  { start: /^\(\{"Object\.<anonymous>":function\([^)]*\)\{/, end: "\n}});" },
];
/** Vitest maps its own first line to the source's, for debuggers to stop on. */
const FIRST_LINE_STAND_IN = /^AAAA,CAAA(?=;)/;
/** Longer lines on average are those of a minifier, which folds functions into their callers. */
const MINIFIED_LINE = 500;

/** @typedef {{ start: number, end: number, count: number, isEntry: boolean }} Interval */

/** @param {string} text */
const plain = (text) => text.replace(/^\uFEFF|\r/g, "");

/** @param {Interval[]} ranges nested @returns {Interval[]} what ran, side by side */
function flatten(ranges) {
  /** @type {Interval[]} */
  const flat = [];
  /** @type {Interval[]} */
  const open = [];
  let at = 0;
  /** @param {number} limit */
  const advance = (limit) => {
    for (let top; (top = open.at(-1)) && at < limit;) {
      const end = Math.min(top.end, limit);
      if (top.count > 0 && at < end) {
        flat.push({ ...top, start: at, end, isEntry: top.isEntry && at === top.start });
      }
      at = Math.max(at, end);
      if (top.end <= limit) open.pop();
    }
    at = limit;
  };
  for (const range of ranges.sort((one, other) => one.start - other.start || other.end - one.end)) {
    advance(range.start);
    open.push(range);
  }
  advance(Infinity);
  return flat;
}

class Script {
  /** @type {string[]} */
  #files;
  /** @type {(Text | undefined)[]} Those of the files that are measured. */
  #texts;
  /** @type {Mapping} */
  #mapping = IDENTITY;
  #shift;
  #length;
  isMinified = false;

  /**
   * It throws if the script's map is of no use.
   * @param {string} file @param {string} text as it runs @param {CoverageRules} rules
   */
  constructor(file, text, rules) {
    const wrapper = WRAPPERS.find(({ start }) => start.test(text));
    this.#shift = wrapper?.start.exec(text)?.[0].length ?? 0;
    const code = wrapper ? text.slice(this.#shift, -wrapper.end.length) : text;
    this.#length = code.length;
    const map = readMap(file, code, rules.folder);
    this.#files = map?.sources ?? [file];
    this.#texts = this.#files.map((source, index) => {
      if (!isMeasured(source, rules, file) || !existsSync(source)) return undefined;
      const own = readFileSync(source, "utf8");
      const mapped = map?.isInline ? undefined : map?.payload.sourcesContent?.[index];
      const ran = map ? (mapped ?? own) : code.replace(/\n\/\/# vitestCache=.*$/, "");
      if (plain(ran) !== plain(own)) {
        throw new Error(map ? `it is not of ${source} as that is now` : "its loader gives none");
      }
      return new Text(map ? own.replace(/^\uFEFF/, "") : ran);
    });
    if (map && this.#texts.some(Boolean)) {
      const script = new Text(code.slice(0, code.lastIndexOf("//# sourceMappingURL=")));
      const mappings = map.payload.mappings.replace(this.#shift > 0 ? FIRST_LINE_STAND_IN : "", "");
      this.#mapping = new SourceMapping(mappings, script, this.#texts);
      this.isMinified = script.end / script.starts.length > MINIFIED_LINE;
    }
  }

  /** @param {Profiler.CoverageRange} range @returns {[number, number]} */
  #extentOf({ startOffset, endOffset }) {
    return [
      Math.max(startOffset - this.#shift, 0),
      Math.min(endOffset - this.#shift, this.#length),
    ];
  }

  /** @param {Profiler.FunctionCoverage} entry */
  #isTop({ functionName, ranges }) {
    const [start, end] = this.#extentOf(ranges[0]);
    return ["", "Object.<anonymous>"].includes(functionName) && start === 0 && end === this.#length;
  }

  /** Whether the script's top level ran. @param {Profiler.FunctionCoverage[]} functions */
  loadsIn(functions) {
    return (
      this.#texts.some(Boolean) &&
      functions.some((entry) => this.#isTop(entry) && entry.ranges[0].count > 0)
    );
  }

  /**
   * As in c8, a line has the count of the last range that holds all of it.
   * @param {Profiler.FunctionCoverage[]} functions @returns {(number[] | undefined)[]}
   */
  #lineCounts(functions) {
    const base = Number(this.loadsIn(functions));
    const counts = this.#texts.map((text) => text?.starts.map(() => base));
    for (const range of functions.flatMap((each) => each.ranges.slice(this.#isTop(each) ? 1 : 0))) {
      const span = this.#mapping.spanOf(...this.#extentOf(range));
      const [text, lines] = span ? [this.#texts[span.source], counts[span.source]] : [];
      if (!span || !text || !lines) continue;
      for (let line = text.lineAt(span.start); text.ends[line] <= span.end; line += 1) {
        if (span.start <= text.starts[line] && !text.ignored.has(line)) lines[line] = range.count;
      }
    }
    return counts;
  }

  /** @param {Profiler.FunctionCoverage} entry @param {(CoveredSource | undefined)[]} covered */
  #addParts(entry, covered) {
    for (const [index, range] of entry.ranges.entries()) {
      const extent = this.#extentOf(range);
      const first = index > 0 || !this.#isTop(entry) ? this.#mapping.firstIn(...extent) : undefined;
      const [text, into] = first ? [this.#texts[first.source], covered[first.source]] : [];
      if (!first || !text || !into || text.ignored.has(text.lineAt(first.start))) continue;
      const start = text.positionOf(first.start);
      if (entry.isBlockCoverage || range.count === 0) into.branches.push(...start);
      // A bundler wraps each module in a function that has the file's name.
      const isModule = basename(entry.functionName) === basename(this.#files[first.source]);
      if (index === 0 && /^[^<]/.test(entry.functionName) && !isModule) {
        const end = Math.max(this.#mapping.spanOf(...extent)?.end ?? 0, first.start + 1);
        const place = [...start, ...text.positionOf(end), range.count];
        into.functions.push({ name: entry.functionName, place });
      }
    }
  }

  /** @param {Profiler.FunctionCoverage[]} functions @returns {CoveredSource[]} */
  cover(functions) {
    if (!this.#texts.some(Boolean)) return [];
    /** @type {(CoveredSource | undefined)[]} */
    const covered = this.#lineCounts(functions).map(
      (counts, source) =>
        counts && {
          file: this.#files[source],
          length: counts.length,
          lines: counts.flatMap((count, line) => (count > 0 ? [line + 1, count] : [])),
          functions: [],
          branches: [],
          stretches: [],
        },
    );
    functions.forEach((entry) => this.#addParts(entry, covered));
    const ranges = functions.flatMap((entry) =>
      entry.ranges.map((range, index) => {
        const [start, end] = this.#extentOf(range);
        return { start, end, count: range.count, isEntry: index === 0 && !this.#isTop(entry) };
      }),
    );
    for (const { start, end, count, isEntry } of flatten(ranges)) {
      for (const piece of this.#mapping.piecesOf(start, end, isEntry)) {
        const text = this.#texts[piece.source];
        if (!text) continue;
        const place = [...text.positionOf(piece.start), ...text.positionOf(piece.end)];
        covered[piece.source]?.stretches.push(...place, count);
      }
    }
    return covered.filter((each) => each !== undefined);
  }
}

module.exports = { Script };
