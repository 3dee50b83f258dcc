// Reads extension.json, with the checks of `assay smoke`.
"use strict";
/** @import { Loose } from "../../../../profiles/bible/types.js" */
/** @import { LoadedManifest, Manifest, ManifestProblem } from "./types.js" */

const { statSync } = require("node:fs");
const { join, resolve } = require("node:path");
const { readText } = require("../api.cjs");
const engine = require("../engine.cjs");
const { qualifyIds } = require("./hooks.cjs");

class ManifestLoadError extends Error {
  name = "ManifestLoadError";

  /** @param {string} message @param {ManifestProblem[]} [errors] */
  constructor(message, errors = []) {
    super(message);
    this.errors = errors;
  }
}

/** @param {string} path */
function has(path) {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** @type {Loose} The part of a platform that checking needs. The engine changes what it requires. */
const platform = {
  has,
  read: (/** @type {string} */ path) => (has(path) ? readText(path) : undefined),
  require: (/** @type {string} */ path) => ({ ...require(path) }),
};

/** A test may run before the build, so no other file stops it. @param {ManifestProblem} problem */
function isFatal({ code, path, file, isWarning }) {
  const isAboutFiles = code === "file.missing" || (code === "required" && path === "main");
  return !isWarning && !isAboutFiles && (file ?? "extension.json") === "extension.json";
}

/** @param {string} folder @returns {LoadedManifest} */
function loadManifest(folder) {
  const extensionRoot = resolve(folder);
  const manifestPath = join(extensionRoot, "extension.json");
  const subject = { folder: extensionRoot, profile: engine.profileFolder, corpusFile: null };
  const extension = new engine.Extension(platform, subject);
  const { manifest } = extension.package;
  if (manifest === undefined) {
    throw new ManifestLoadError(`${manifestPath} ${extension.problems[0].message}`);
  }
  const problems = extension.manifestProblems();
  const errors = problems.filter(isFatal);
  if (errors.length > 0) {
    const lines = errors.map(({ path, message }) => `\n  ${path && `${path} `}${message}`);
    throw new ManifestLoadError(`${manifestPath} is not valid:${lines.join("")}`, errors);
  }
  qualifyIds(manifest);
  return {
    manifest,
    extensionRoot,
    manifestPath,
    ...(problems.length > 0 && { warnings: problems }),
  };
}

/** @param {Manifest} manifest @returns {ReadonlySet<string>} */
function declaredPermissions({ permissions }) {
  return new Set(permissions);
}

module.exports = { ManifestLoadError, declaredPermissions, loadManifest };
