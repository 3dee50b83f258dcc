// Uri, with the paths of POSIX.
"use strict";

const PARTS = /^(?:([^:/?#]+):)?(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?/s;
const ROOTED = ["file", "http", "https"];

/** @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** @param {string} text */
function encoded(text) {
  return encodeURIComponent(text).replace(
    /[!'()*]/g,
    (each) => `%${each.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

class Uri {
  constructor(scheme = "", authority = "", path = "", query = "", fragment = "") {
    this.scheme = scheme || "file";
    if (!/^\w[\w+.-]*$/.test(this.scheme))
      throw new Error("[UriError]: Scheme contains illegal characters.");
    this.authority = authority;
    this.path = ROOTED.includes(this.scheme) && !path.startsWith("/") ? `/${path}` : path;
    this.query = query;
    this.fragment = fragment;
  }

  /** @param {string} text */
  static parse(text, isStrict = false) {
    const [scheme, ...rest] = PARTS.exec(text)?.slice(1) ?? [];
    if (isStrict && !scheme) throw new Error("[UriError]: Scheme is missing.");
    return new Uri(scheme, ...rest.map((each) => decoded(each ?? "")));
  }

  /** @param {string} path */
  static file(path) {
    if (typeof path !== "string") throw new TypeError("Uri.file takes a string");
    return new Uri("file", "", path);
  }

  /** @param {Partial<Uri>} parts */
  static from({ scheme, authority, path, query, fragment }) {
    return new Uri(scheme, authority, path, query, fragment);
  }

  /** @param {Uri} base @param {string[]} segments */
  static joinPath(base, ...segments) {
    const whole = [base.path, ...segments].filter(Boolean).join("/");
    /** @type {string[]} */
    const kept = [];
    for (const part of whole.split("/")) {
      if (part === "..") kept.pop();
      else if (part !== "." && part !== "") kept.push(part);
    }
    const [before, after] = [whole.startsWith("/"), whole.endsWith("/") && kept.length > 0];
    return base.with({ path: `${before ? "/" : ""}${kept.join("/")}${after ? "/" : ""}` });
  }

  get fsPath() {
    return this.authority && this.scheme === "file" ? `//${this.authority}${this.path}` : this.path;
  }

  /** @param {Partial<Uri>} change */
  with(change) {
    const given = Object.entries(change).filter(([, value]) => value !== undefined);
    return Uri.from({
      ...this,
      ...Object.fromEntries(given.map(([key, value]) => [key, value ?? ""])),
    });
  }

  toString(skipsEncoding = false) {
    const { scheme, authority, path, query, fragment } = this;
    const encode = skipsEncoding ? String : encoded;
    const start = authority || scheme === "file" ? `//${authority.toLowerCase()}` : "";
    const end = (query && `?${encode(query)}`) + (fragment && `#${encode(fragment)}`);
    return `${scheme}:${start}${path
      .split("/")
      .map((each) => encode(each))
      .join("/")}${end}`;
  }

  toJSON() {
    return { ...this };
  }
}

module.exports = { Uri };
