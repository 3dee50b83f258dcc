// How values cross between an extension and its host, and how they are shown.
"use strict";

const MAX_DEPTH = 64;
const MAX_SIZE = 8 * 1024 * 1024;
const MAX_ITEMS = 200_000;
const MAX_SHOWN_ITEMS = 2000;
const MAX_SHOWN_TEXT = 64 * 1024;

/**
 * A copy as JSON would carry it, with binary data kept.
 * @template Value @param {Value} whole @returns {Value}
 */
function cross(whole) {
  if (whole === undefined || Number.isFinite(whole)) return whole;
  let size = 0;
  let items = 0;
  /** @param {unknown} value @param {number} depth @returns {unknown} */
  function copy(value, depth) {
    const isObject = typeof value === "object" && value !== null;
    const isBinary = isObject && (ArrayBuffer.isView(value) || value instanceof ArrayBuffer);
    size += typeof value === "string" ? value.length : isBinary ? value.byteLength : 1;
    if (size > MAX_SIZE || ++items > MAX_ITEMS) {
      throw new TypeError("it is larger than 8 MiB, or holds more than 200,000 values");
    }
    if (typeof value === "bigint") throw new TypeError("it holds a BigInt, which JSON lacks");
    if (typeof value === "function" || typeof value === "symbol") return undefined;
    if (typeof value === "number") return Number.isFinite(value) ? value : null;
    if (!isObject) return value;
    if (depth >= MAX_DEPTH) throw new TypeError(`it is cyclic, or deeper than ${MAX_DEPTH} levels`);
    const object = Object(value);
    if (isBinary) return object.slice?.(0) ?? object;
    if (typeof object.toJSON === "function") return copy(object.toJSON(), depth + 1);
    if (Array.isArray(value)) return Array.from(value, (item) => copy(item, depth + 1) ?? null);
    const members = { ...object };
    for (const key of Object.keys(members)) {
      members[key] = copy(members[key], depth + 1);
      if (members[key] === undefined) delete members[key];
    }
    return members;
  }
  return /** @type {Value} */ (copy(whole, 0));
}

/**
 * As JSON of a bounded size, with a placeholder for what JSON lacks.
 * @param {unknown} whole @returns {string | undefined}
 */
function shown(whole) {
  let items = 0;
  /** @param {unknown} value @param {unknown[]} above @returns {unknown} */
  function plain(value, above) {
    if (typeof value === "string") {
      return value.length > MAX_SHOWN_TEXT ? `${value.slice(0, MAX_SHOWN_TEXT)}[cut]` : value;
    }
    if (["function", "symbol", "bigint"].includes(typeof value)) return `[${typeof value}]`;
    if (typeof value !== "object" || value === null) return value;
    if (above.includes(value)) return "[cycle]";
    if (above.length >= MAX_DEPTH || items > MAX_SHOWN_ITEMS) return "[cut]";
    if (ArrayBuffer.isView(value)) return `[${value.byteLength} bytes]`;
    if (value instanceof Error) return String(value);
    const object = Object(value);
    const path = [...above, value];
    if (typeof object.toJSON === "function") return plain(object.toJSON(), path);
    const list = (Array.isArray(value) ? value : Object.entries(value)).slice(0, MAX_SHOWN_ITEMS);
    items += list.length;
    return Array.isArray(value)
      ? list.map((item) => plain(item, path))
      : Object.fromEntries(list.map(([key, item]) => [key, plain(item, path)]));
  }
  try {
    return JSON.stringify(plain(whole, []));
  } catch {
    return '"[unreadable]"';
  }
}

/** What a console prints for a value. @param {unknown} value @returns {string} */
function textOf(value) {
  try {
    const { name, message } = Object(value);
    if (typeof message === "string" && typeof name === "string") return `${name}: ${message}`;
    return typeof value === "object" ? String(shown(value)) : String(value);
  } catch {
    return "[unreadable]";
  }
}

module.exports = { cross, shown, textOf };
