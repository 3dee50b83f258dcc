// The globals of the worker in which the editor runs web extensions.
"use strict";
/** @import { Stage } from "../../../runtime/smoke/profile.js" */
/** @import { Gaps } from "../gaps.cjs" */

const { AbortController, AbortSignal } = require("./abort.cjs");
const { TextEncoder, atob, btoa, textDecoderClass } = require("./encoding.cjs");
const UNMODELLED = require("./unmodelled.json");

const ORIGIN = "https://editor.invalid";
const PRINTING = ["dir", "dirxml", "table", "group", "groupCollapsed"];
const SILENT = ["assert", "clear", "count", "countReset", "groupEnd", "time", "timeEnd", "timeLog"];

const nothing = () => {};

/** @param {any} value @param {Map<unknown, unknown>} copies @returns {unknown} */
function clone(value, copies) {
  if (typeof value === "function" || typeof value === "symbol") {
    throw Object.assign(new Error(`a ${typeof value} could not be cloned`), {
      name: "DataCloneError",
    });
  }
  if (Object(value) !== value || value instanceof Error) return value;
  if (copies.has(value)) return copies.get(value);
  if (value instanceof Date || value instanceof RegExp)
    return new (Object(value).constructor)(value);
  if (value instanceof ArrayBuffer || ArrayBuffer.isView(value))
    return Object(value).slice?.(0) ?? value;
  /** @type {any} */
  const copy =
    value instanceof Map
      ? new Map()
      : value instanceof Set
        ? new Set()
        : Array.isArray(value)
          ? []
          : {};
  copies.set(value, copy);
  if (value instanceof Map)
    value.forEach((item, key) => copy.set(clone(key, copies), clone(item, copies)));
  else if (value instanceof Set) value.forEach((item) => copy.add(clone(item, copies)));
  else for (const key of Object.keys(value)) copy[key] = clone(value[key], copies);
  return copy;
}

/** @param {InstanceType<typeof Gaps>} gaps */
function createCrypto(gaps) {
  /** @param {number} below */
  const random = (below) => Math.floor(Math.random() * below);
  return {
    subtle: gaps.standIn("crypto.subtle"),
    randomUUID: () =>
      "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => random(16).toString(16)),
    /** @param {ArrayBufferView} view */
    getRandomValues(view) {
      const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
      bytes.set(bytes.map(() => random(256)));
      return view;
    },
  };
}

/** @param {Stage} stage @param {InstanceType<typeof Gaps>} gaps */
function addWorkerGlobals(stage, gaps) {
  const timeOrigin = Date.now();
  const href = `${ORIGIN}/worker.js`;
  for (const name of UNMODELLED) {
    if (!(name in globalThis)) Reflect.set(globalThis, name, gaps.standIn(name));
  }
  for (const name of PRINTING) Reflect.set(console, name, stage.log);
  for (const name of SILENT) Reflect.set(console, name, nothing);
  // Libraries take this one of V8's for granted.
  Error.captureStackTrace ??= (target) => void Reflect.set(target, "stack", new Error().stack);
  Object.assign(
    globalThis,
    { AbortController, AbortSignal, TextEncoder, atob, btoa },
    {
      self: globalThis,
      origin: ORIGIN,
      isSecureContext: true,
      crossOriginIsolated: false,
      location: {
        href,
        origin: ORIGIN,
        protocol: "https:",
        host: "editor.invalid",
        hostname: "editor.invalid",
        port: "",
        pathname: "/worker.js",
        search: "",
        hash: "",
        toString: () => href,
      },
      navigator: {
        userAgent: "Mozilla/5.0 (X11; Linux x86_64)",
        platform: "Linux x86_64",
        language: "en-US",
        languages: ["en-US"],
        hardwareConcurrency: 1,
        onLine: true,
      },
      performance: {
        timeOrigin,
        now: () => Date.now() - timeOrigin,
        mark: nothing,
        measure: nothing,
        clearMarks: nothing,
        clearMeasures: nothing,
      },
      crypto: createCrypto(gaps),
      TextDecoder: textDecoderClass((name) => gaps.refusal(name)),
      structuredClone: (/** @type {unknown} */ value) => clone(value, new Map()),
      // The editor disables these.
      close: nothing,
      postMessage: nothing,
      addEventListener: nothing,
      removeEventListener: nothing,
      importScripts() {
        const message =
          "importScripts is blocked in a web extension: have the bundler make one file, with no chunks";
        throw Object.assign(new Error(message), { code: "MODULE_NOT_FOUND" });
      },
    },
  );
}

module.exports = { addWorkerGlobals };
