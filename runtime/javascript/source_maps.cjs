"use strict";

const { readFileSync } = require("node:fs");
const { SourceMap } = require("node:module");
const path = require("node:path");
const { fileURLToPath } = require("node:url");
const { readJson } = require("./packages.cjs");

/** @typedef {{ sources: string[], payload: import("node:module").SourceMapPayload, isInline: boolean, map?: SourceMap }} Loaded */

/**
 * It throws if the script names a map that is missing or damaged.
 * @param {string} file @param {string} text its code @param {string} folder the project's
 * @returns {Loaded | undefined}
 */
function readMap(file, text, folder) {
  const comment = text.slice(text.lastIndexOf("//# sourceMappingURL="));
  // Other comments may follow, such as a debug id or Vitest's cache key.
  const address = /^\/\/# sourceMappingURL=(.*\S)(?:\s*\n\/\/.*)*\s*$/.exec(comment)?.[1];
  if (!address) return undefined;
  const inline = /^data:[^,]*base64,(.*)/.exec(address)?.[1];
  const mapFile = inline ? file : path.resolve(path.dirname(file), decodeURI(address));
  const payload = inline ? JSON.parse(Buffer.from(inline, "base64").toString()) : readJson(mapFile);
  /** @param {string} source */
  const resolve = (source) => {
    const bundled = /^webpack:\/\/(?:@[^/]+\/)?[^/]*\/(.*)/.exec(source)?.[1];
    if (bundled) return path.resolve(folder, bundled);
    if (source.startsWith("file:")) return fileURLToPath(source);
    return path.resolve(path.dirname(mapFile), payload.sourceRoot ?? "", source);
  };
  return { payload, sources: payload.sources.map(resolve), isInline: Boolean(inline) };
}

/** Reads the source maps of scripts. It remembers them, so it serves one run only. */
class SourceMaps {
  /** @type {Map<string, Loaded | undefined>} */
  #loaded = new Map();
  #folder;

  /** @param {string} folder the project's, from which webpack counts its paths */
  constructor(folder) {
    this.#folder = folder;
  }

  /** @param {string} file @returns {string[] | undefined} */
  sourcesOf(file) {
    return this.#load(file)?.sources;
  }

  /**
   * Lines and columns start at 1.
   * @param {string} file @param {number} line @param {number} column
   * @returns {{ file: string, line: number }}
   */
  locate(file, line, column) {
    const loaded = this.#load(file);
    if (loaded) {
      loaded.map ??= new SourceMap({ ...loaded.payload, sources: loaded.sources });
      const entry = loaded.map.findEntry(line - 1, column - 1);
      if ("originalSource" in entry && entry.originalSource) {
        return { file: entry.originalSource, line: entry.originalLine + 1 };
      }
    }
    return { file, line };
  }

  /** @param {string} file @returns {string} the code that runs for it */
  textOf(file) {
    return /\.[cm]?js$/.test(file) ? readFileSync(file, "utf8") : "";
  }

  /** @param {string} file */
  #load(file) {
    if (!this.#loaded.has(file)) {
      try {
        this.#loaded.set(file, readMap(file, this.textOf(file), this.#folder));
      } catch {
        // A script with a missing or damaged map stands for itself.
        this.#loaded.set(file, undefined);
      }
    }
    return this.#loaded.get(file);
  }
}

module.exports = { SourceMaps, readMap };
