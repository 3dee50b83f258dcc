// Holds a manifest to the version of the API that it asks for.
"use strict";
/** @import { Problem } from "../../runtime/smoke/profile.js" */
/** @import { Loose, Part, Version } from "./types.js" */

const { allows } = require("./ranges.cjs");
const { knownVersions } = require("./version.cjs");

/** @param {unknown} range @param {Version} version @returns {Problem[]} */
function rangeProblems(range, { name, allowed, isFirstGeneration }) {
  const path = "engines.bibleApp";
  if (typeof range !== "string") return [];
  if (allows(range, name) === undefined) {
    return [
      { path, code: "engines.range", message: `is no range of versions, such as "^${name}"` },
    ];
  }
  if (allowed.length === 0) {
    const message = `allows none of the known versions (${knownVersions.join(" ")}), so their apps refuse it. It is tried on ${name}`;
    return [{ path, code: "engines.unknown", message, isWarning: true }];
  }
  if (!isFirstGeneration && allowed[0].startsWith("1.")) {
    const message = `allows both generations of the API, and it is tried only on the later, ${name}: write "^${name}", or "^1.0.0" for the earlier`;
    return [{ path, code: "engines.both-generations", message, isWarning: true }];
  }
  return [];
}

/** @param {Loose} manifest @param {Version} version @returns {Problem[]} */
function compatibilityProblems({ engines, permissions, contributes }, version) {
  // From this version on, the app loads a manifest without the names that it does not know.
  const isWarning = version.isFrom("0.2.0");
  /** @param {Part} part @param {string} name @param {string} path @returns {Problem[]} */
  function check(part, name, path) {
    const why = version.lacks(part, name);
    const message = `is ${name}, which ${why}${isWarning ? ": the app ignores it" : ""}`;
    return why ? [{ path, code: "api.version", message, isWarning }] : [];
  }
  return [
    ...rangeProblems(engines?.bibleApp, version),
    ...(Array.isArray(permissions) ? permissions : []).flatMap((name, index) =>
      check("permission", name, `permissions[${index}]`),
    ),
    ...Object.keys(contributes ?? {}).flatMap((key) =>
      check("contributes", key, `contributes.${key}`),
    ),
  ];
}

module.exports = { compatibilityProblems };
