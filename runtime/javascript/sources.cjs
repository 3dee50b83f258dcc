// Which source each test file was compiled from.
"use strict";
/** @import { Project } from "./protocol.js" */
/** @import { SourceMaps } from "./source_maps.cjs" */

const { existsSync, readFileSync } = require("node:fs");
const path = require("node:path");

const TEST_CALL = /(^|[^.\w$])(x?describe|suite|x?context|x?it|test|x?specify)\s*(\.\w+)?\s*\(/;
const OTHER_FRAMEWORK = /['"](vitest|node:test|@jest\/globals|@playwright\/test)['"]/;

/** @param {string} file */
const stemOf = (file) => path.basename(file, path.extname(file));
/** @param {string} file @param {string} folder */
const isWithin = (file, folder) => file.startsWith(path.join(folder, "/"));

/** @param {string} one @param {string} other @returns {number} the folders that both end in */
function likeness(one, other) {
  const [left, right] = [one, other].map((file) => path.dirname(file).split(path.sep).reverse());
  const differs = left.findIndex((name, index) => name !== right[index]);
  return differs < 0 ? left.length : differs;
}

/** @param {string[]} files */
function commonFolder(files) {
  let folder = path.dirname(files[0]);
  while (!files.every((file) => isWithin(file, folder))) folder = path.dirname(folder);
  return folder;
}

/** @param {string} file @param {Project} project */
function looksCompiled(file, { folder, sources }) {
  return (
    isWithin(file, folder) &&
    sources.some((source) => /tsx?$/.test(source)) &&
    (/(^|\/)(out|dist|build)[^/]*\//.test(path.relative(folder, file)) ||
      readFileSync(file, "utf8").includes('Object.defineProperty(exports, "__esModule"'))
  );
}

/**
 * A source in a folder that assay does not read, such as one named `coverage`.
 * @param {string} file @param {Project} project
 */
function unreadSourceOf(file, { folder }) {
  const [, ...inner] = path.relative(folder, path.dirname(file)).split(path.sep);
  return ["src", ".", "test", "tests"]
    .flatMap((top) =>
      [".ts", ".tsx", ".mts", ".cts"].map((end) =>
        path.join(folder, top, ...inner, stemOf(file) + end),
      ),
    )
    .find((source) => existsSync(source));
}

/**
 * Files with no map take the nearest source of their name that no nearer file has taken.
 * @param {string[]} files @param {string[]} sources @param {Map<string, string>} found
 */
function matchByName(files, sources, found) {
  const taken = new Set(found.values());
  const stems = new Set(files.map(stemOf));
  const candidates = sources.filter((source) => stems.has(stemOf(source)));
  const pairs = files.flatMap((file) =>
    candidates
      .filter((source) => stemOf(source) === stemOf(file))
      .map((source) => ({ file, source, score: likeness(file, source) })),
  );
  for (const { file, source } of pairs.sort((one, other) => other.score - one.score)) {
    if (!found.has(file) && !taken.has(source)) {
      found.set(file, source);
      taken.add(source);
    }
  }
}

/**
 * TypeScript tests that lie among the compiled ones, and have no output where that would be.
 * @param {Map<string, string>} found @param {Project} project
 */
function uncompiledBeside(found, project) {
  const compiled = [...found].filter(([file, source]) => file !== source && /tsx?$/.test(source));
  if (compiled.length === 0 && found.size > 0) return [];
  const from = compiled.length ? commonFolder(compiled.map(([, source]) => source)) : undefined;
  const to = compiled.length ? commonFolder(compiled.map(([file]) => file)) : "";
  const known = new Set(found.values());
  /** @param {string} source */
  const lacksOutput = (source) => {
    if (from === undefined) return true;
    const stem = path.join(to, path.relative(from, path.dirname(source)), stemOf(source));
    return isWithin(source, from) && ![".js", ".cjs", ".mjs"].some((end) => existsSync(stem + end));
  };
  return project.sources
    .filter((source) => /\.(test|spec)\.[cm]?tsx?$/.test(source) && !known.has(source))
    .filter(lacksOutput)
    .filter((source) => {
      const text = readFileSync(source, "utf8");
      return TEST_CALL.test(text) && !OTHER_FRAMEWORK.test(text);
    });
}

/**
 * @param {string[]} files what a framework is about to load
 * @param {Project} project
 * @param {SourceMaps} maps
 * @returns {{ sources: Map<string, string>, orphans: string[], uncompiled: string[] }} the source
 *   of each file in the order given; the files whose source is gone; the sources with no output
 */
function traceSources(files, project, maps) {
  const own = new Set(project.sources);
  /** @type {Map<string, string>} */
  const found = new Map();
  const orphans = new Set();
  for (const file of files) {
    const mapped = maps.sourcesOf(file)?.findLast((source) => stemOf(source) === stemOf(file));
    if (mapped && existsSync(mapped)) found.set(file, mapped);
    else if (mapped && isWithin(mapped, project.folder)) orphans.add(file);
    else if (own.has(file) || !existsSync(file)) found.set(file, file);
  }
  const unmapped = files.filter((file) => !found.has(file) && !orphans.has(file));
  matchByName(unmapped, project.sources, found);
  for (const file of unmapped.filter((each) => !found.has(each))) {
    const isBundle = (maps.sourcesOf(file)?.length ?? 0) > 1;
    const source = !isBundle && looksCompiled(file, project) ? unreadSourceOf(file, project) : file;
    if (source) found.set(file, source);
    else orphans.add(file);
  }
  const kept = files.filter((file) => found.has(file));
  return {
    sources: new Map(kept.map((file) => [file, found.get(file) ?? file])),
    orphans: [...orphans],
    uncompiled: uncompiledBeside(found, project),
  };
}

/**
 * For a framework whose files run whether or not they have a source.
 * @param {string[]} files @param {Project} project @param {SourceMaps} maps
 * @returns {(file: string) => string}
 */
function sourceFinder(files, project, maps) {
  const own = new Set(project.sources);
  const others = files.filter((file) => !own.has(file));
  const sources = others.length > 0 ? traceSources(others, project, maps).sources : undefined;
  return (file) => sources?.get(file) ?? file;
}

module.exports = { TEST_CALL, isWithin, sourceFinder, traceSources };
