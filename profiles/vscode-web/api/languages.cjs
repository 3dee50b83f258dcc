// vscode.languages: selectors and diagnostics. The shared part of the profile keeps the providers.
"use strict";
/** @import { Documents } from "./documents.cjs" */

const { matchesGlob } = require("./glob.cjs");
const { Disposable, inert } = require("./lifetime.cjs");

const EXACT = 10;
const WILDCARD = 5;

/** @param {any} selector @param {{ uri: { scheme: string, path: string }, languageId: string }} document @returns {number} */
function match(selector, document) {
  if (Array.isArray(selector)) return Math.max(0, ...selector.map((each) => match(each, document)));
  const { language, scheme, pattern, notebookType } =
    typeof selector === "string" ? Object({ language: selector }) : selector;
  /** @param {string} wanted @param {string} actual */
  const score = (wanted, actual) => (wanted === actual ? EXACT : wanted === "*" ? WILDCARD : 0);
  const scores = [
    ...(language ? [score(language, document.languageId)] : []),
    ...(scheme ? [score(scheme, document.uri.scheme)] : []),
    ...(pattern ? [matchesGlob(pattern, document.uri.path) ? EXACT : 0] : []),
  ];
  return notebookType || scores.includes(0) ? 0 : Math.max(0, ...scores);
}

class DiagnosticCollection {
  /** @type {Map<string, [uri: unknown, diagnostics: unknown[]]>} */
  #entries = new Map();

  constructor(name = "diagnostics") {
    this.name = name;
  }

  /** @param {unknown} first a Uri, or pairs of a Uri and its diagnostics @param {unknown[]} [diagnostics] */
  set(first, diagnostics) {
    if (!first) return this.clear();
    const pairs = Array.isArray(first) ? first : [[first, diagnostics]];
    for (const [uri] of pairs) this.delete(uri);
    for (const [uri, more] of pairs) {
      if (more) this.#entries.set(`${uri}`, [uri, [...this.get(uri), ...more]]);
      else this.delete(uri);
    }
  }

  /** @param {unknown} uri */
  get(uri) {
    return this.#entries.get(`${uri}`)?.[1] ?? [];
  }

  /** @param {unknown} uri */
  has(uri) {
    return this.#entries.has(`${uri}`);
  }

  /** @param {unknown} uri */
  delete(uri) {
    this.#entries.delete(`${uri}`);
  }

  /** @param {Function} visit @param {unknown} [self] */
  forEach(visit, self) {
    for (const [uri, diagnostics] of this) visit.call(self, uri, diagnostics, this);
  }

  clear() {
    this.#entries.clear();
  }

  dispose() {
    this.clear();
  }

  [Symbol.iterator]() {
    return this.#entries.values();
  }
}

/** @param {InstanceType<typeof Documents>} documents */
function createLanguages(documents) {
  /** @type {DiagnosticCollection[]} */
  const collections = [];
  return {
    match,
    getLanguages: async () => [...new Set(documents.languages.map(({ id }) => id))],
    setTextDocumentLanguage: documents.setLanguage.bind(documents),
    setLanguageConfiguration: () => new Disposable(),
    createLanguageStatusItem: (/** @type {string} */ id, /** @type {unknown} */ selector) =>
      inert("dispose", { id, selector, text: "" }),
    /** @param {string} [name] */
    createDiagnosticCollection(name) {
      collections.push(new DiagnosticCollection(name));
      return collections.at(-1);
    },
    getDiagnostics: (/** @type {unknown} */ uri) =>
      collections.flatMap((each) => (uri ? each.get(uri) : [...each])),
  };
}

module.exports = { createLanguages };
