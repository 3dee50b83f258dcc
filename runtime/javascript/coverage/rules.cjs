// Which sources are measured.
"use strict";
/** @import { CoverageFilter, CoverageRules } from "../protocol.js" */

const path = require("node:path");
const { isWithin } = require("../sources.cjs");

const NEVER =
  /(^|\/)(node_modules|\.vscode-test|\.assay|__tests__)\/|[.-](test|spec|d)\.[cm]?[jt]sx?$/;
/** After c8's own defaults. */
const USUALLY_NOT =
  /^(coverage|tests?|(packages\/[^/]+|src)\/tests?)\/|^test(-[^/]*)?\.\w+$|(\.config|(^|\/)\.[\w-]+)\.\w+$/;

/** @param {string} source @param {CoverageRules} rules @param {string} script that holds it */
function isMeasured(source, { folder, base = folder, include = [], exclude }, script = source) {
  const inner = path.relative(folder, source);
  if (
    !isWithin(source, folder) ||
    NEVER.test(inner) ||
    !/\.([cm]?[jt]sx?|vue|svelte)$/.test(inner)
  ) {
    return false;
  }
  const names = [source, script].flatMap((file) => [file, path.relative(base, file)]);
  /** @param {string} pattern */
  const matches = (pattern) => names.some((name) => new RegExp(pattern).test(name));
  return (
    (include.length === 0 || include.some(matches)) &&
    !(exclude ? exclude.some(matches) : USUALLY_NOT.test(inner))
  );
}

/**
 * A pattern that names a folder means all that is in it.
 * @param {{ include?: string | string[], exclude?: string | string[] }} settings
 * @param {(glob: string) => RegExp | false} compile
 * @returns {Pick<CoverageFilter, "include" | "exclude">}
 */
function patternsOf({ include, exclude }, compile) {
  /** @param {string | string[] | undefined} globs */
  const all = (globs) =>
    globs === undefined
      ? undefined
      : [globs]
          .flat()
          .map((glob) => glob.replace(/^\.\/|\/$/g, ""))
          .flatMap((glob) => [compile(glob), compile(`${glob}/**`)])
          .flatMap((pattern) => (pattern ? [pattern.source] : []));
  return { include: all(include), exclude: all(exclude) };
}

module.exports = { isMeasured, patternsOf };
