// What would leave a panel blank: a missing file, or what its content security policy blocks.
"use strict";
/** @import { Package, Problem } from "../../runtime/smoke/profile.js" */

const { hostOf } = require("./hosts.cjs");

/** A comment, or a start tag with its name and attributes. */
const MARKUP = /<!--[^]*?(?:-->|$)|<([a-z][\w-]*)((?:"[^"]*"|'[^']*'|[^'">])*)>/gi;
const ATTRIBUTE = /([^\s=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?/g;
const CSS_URL = /\/\*[^]*?\*\/|(@import\s*(?:url\(\s*)?|url\(\s*)["']?([^"')\s;]+)/gi;
const RAW_TEXT = ["script", "style", "textarea", "title"];
const RUNS = /^(|module|importmap|(text|application)\/(java|ecma)script)$/i;
/** The schema reports a path that leaves the package. */
const OUTSIDE = /^$|^[\\/]|^[a-z]:|(^|[\\/])\.\.([\\/]|$)/i;
/** @type {Record<string, string>} */
const DIRECTIVES = {
  "script src": "script-src",
  "img src": "img-src",
  "video poster": "img-src",
  "video src": "media-src",
  "audio src": "media-src",
  "source src": "media-src",
  "track src": "media-src",
  "iframe src": "frame-src",
  "embed src": "object-src",
  "object data": "object-src",
};

/** @param {Package} extension @param {unknown} file @param {string} path @returns {Problem[]} */
function missingFile(extension, file, path) {
  if (typeof file !== "string" || OUTSIDE.test(file) || extension.has(file)) return [];
  return [{ path, code: "file.missing", message: `names ${file}, which the package lacks` }];
}

/** @param {string} from a file @param {string} url relative to it */
function resolved(from, url) {
  const parts = url.startsWith("/") ? [] : from.split("/").slice(0, -1);
  for (const part of url
    .replace(/[?#].*/, "")
    .replaceAll("%20", " ")
    .split("/")) {
    if (part === "..") parts.pop();
    else parts.push(part);
  }
  return parts.filter((part) => part !== "" && part !== ".").join("/");
}

/** A page or a style sheet. */
class Source {
  /** @param {Package} extension @param {string} file @param {Problem[]} problems @param {Set<string>} seen */
  constructor(extension, file, problems, seen) {
    this.extension = extension;
    this.file = file;
    this.problems = problems;
    this.seen = seen.add(file);
    this.text = extension.read(file) ?? "";
  }

  /** @param {number} offset @param {string} code @param {string} message */
  add(offset, code, message, isWarning = false) {
    const line = this.text.slice(0, offset).split("\n").length;
    this.problems.push({
      file: this.file,
      path: "",
      code,
      message: `has at line ${line} ${message}`,
      isWarning,
    });
  }

  /** @param {number} offset @param {string} directive @param {string} url */
  checkUrl(offset, directive, url) {
    const isScript = directive === "script-src";
    if (/^(https?:)?\/\//i.test(url)) {
      // The policy is the same for every extension: `webviews.csp` does not widen it.
      const message = `a URL on ${hostOf(url)}, which the CSP blocks: put the file in the package`;
      this.add(offset, "csp.outside-url", message);
    } else if (!/^($|#|[a-z][a-z\d+.-]*:)/i.test(url)) {
      const file = resolved(this.file, url);
      if (!this.extension.has(file)) {
        this.add(offset, "file.missing", `a link to ${file}, which the package lacks`, !isScript);
      } else if (directive === "style-src" && !this.seen.has(file)) {
        const sheet = new Source(this.extension, file, this.problems, this.seen);
        sheet.checkCss(0, sheet.text);
      }
    }
  }

  /** @param {number} offset @param {string} css */
  checkCss(offset, css) {
    for (const { 1: opening, 2: url, index } of css.matchAll(CSS_URL)) {
      if (!url) continue;
      const isFont = /\.(woff2?|[ot]tf|eot)([?#]|$)/i.test(url);
      this.checkUrl(
        offset + index,
        opening[0] === "@" ? "style-src" : isFont ? "font-src" : "img-src",
        url,
      );
    }
  }

  /** @param {number} offset @param {string} tag @param {Map<string, string>} attributes */
  checkAttributes(offset, tag, attributes) {
    for (const [name, value] of attributes) {
      const isLink = ["href", "src", "action"].includes(name);
      if (/^on[a-z]{3,}$/.test(name) || (isLink && /^javascript:/i.test(value))) {
        const message = `an inline handler (${name}), which the CSP blocks: use addEventListener in a script file`;
        this.add(offset, "csp.inline-handler", message);
      } else if (name === "style") {
        this.checkCss(offset, value);
      } else if (tag === "link" && name === "href") {
        if (/stylesheet/i.test(attributes.get("rel") ?? ""))
          this.checkUrl(offset, "style-src", value);
      } else if (DIRECTIVES[`${tag} ${name}`]) {
        this.checkUrl(offset, DIRECTIVES[`${tag} ${name}`], value);
      }
    }
  }

  checkHtml() {
    const markup = new RegExp(MARKUP);
    for (let match; (match = markup.exec(this.text));) {
      if (!match[1]) continue;
      const tag = match[1].toLowerCase();
      const attributes = new Map(
        [...match[2].matchAll(ATTRIBUTE)].map(([, name, ...values]) => [
          name.toLowerCase(),
          values.join("").trim(),
        ]),
      );
      this.checkAttributes(match.index, tag, attributes);
      if (!RAW_TEXT.includes(tag)) continue;
      const [body] = this.text.slice(markup.lastIndex).split(new RegExp(`</${tag}`, "i"), 1);
      if (tag === "style") this.checkCss(markup.lastIndex, body);
      if (
        tag === "script" &&
        body.trim() &&
        !attributes.has("src") &&
        RUNS.test(attributes.get("type") ?? "")
      ) {
        this.add(
          match.index,
          "csp.inline-script",
          "an inline script, which the CSP blocks: move it to a file",
        );
      }
      markup.lastIndex += body.length;
    }
  }
}

/** @param {Package} extension @param {string} uiEntry @param {string} path of its field @returns {Problem[]} */
function panelProblems(extension, uiEntry, path) {
  const file = uiEntry.replace(/[?#].*/, "");
  const problems = missingFile(extension, file, path);
  new Source(extension, file, problems, new Set()).checkHtml();
  return problems;
}

module.exports = { missingFile, panelProblems };
