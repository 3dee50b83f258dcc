// Host names, and the patterns that allow them. A realm has no URL class.
"use strict";

const PRIVATE = /^(\d+(\.\d+){3}|\[.*\]|(.*\.)?localhost)$/;

/** In lower case. A backslash ends it, as in a browser. @param {string} url with or without a scheme */
function hostOf(url) {
  const [authority] = url.replace(/^([a-z][a-z\d+.-]*:)?\/\//i, "").split(/[/\\?#]/);
  return authority
    .slice(authority.lastIndexOf("@") + 1)
    .replace(/:(\d*|\*)$/, "")
    .toLowerCase();
}

/**
 * `*.domain` covers any depth, but neither the bare domain nor an address.
 * @param {string} pattern @param {string} host
 */
function covers(pattern, host) {
  const lower = pattern.toLowerCase();
  return (
    lower === host ||
    (lower.startsWith("*.") && host.endsWith(lower.slice(1)) && !PRIVATE.test(host))
  );
}

module.exports = { covers, hostOf };
