// The editor's glob patterns.
"use strict";

/** @type {Record<string, string>} */
const MEANINGS = {
  "**/": "(?:.*/)?",
  "**": ".*",
  "*": "[^/]*",
  "?": "[^/]",
  "{": "(?:",
  "}": ")",
  "[!": "[^",
  "[": "[",
  "]": "]",
};

/** @param {string | { base: string, pattern: string }} glob @param {string} path */
function matchesGlob(glob, path) {
  if (typeof glob !== "string") {
    return (
      path.startsWith(`${glob.base}/`) &&
      matchesText(glob.pattern, path.slice(glob.base.length + 1))
    );
  }
  return matchesText(glob, path);
}

/** @param {string} glob @param {string} path */
function matchesText(glob, path) {
  let braces = 0;
  const source = glob.replace(/\*\*\/?|\[!|[^\w/-]/g, (token) => {
    braces += Number(token === "{") - Number(token === "}");
    return token === "," && braces > 0 ? "|" : (MEANINGS[token] ?? `\\${token}`);
  });
  try {
    return new RegExp(`^${source}$`).test(path);
  } catch {
    return false;
  }
}

module.exports = { matchesGlob };
