// The open documents, and their events.
"use strict";
/** @import { TextEdit } from "./edits.cjs" */
/** @import { Model } from "./index.cjs" */
/** @import { createFiles } from "./files.cjs" */

const { listOf } = require("../../vscode/contributions.cjs");
const ENDINGS = require("../../vscode/languages.json");
const { TextEncoder, decodeUtf8 } = require("../worker/encoding.cjs");
const { Text } = require("./document.cjs");
const { TextDocumentSaveReason } = require("./enums.json");
const { EventEmitter } = require("./lifetime.cjs");
const { Uri } = require("./uri.cjs");

/** @typedef {InstanceType<typeof Text>} Open */
/** @typedef {InstanceType<typeof Uri>} Address */

/** How long the editor waits for the listeners of onWillSaveTextDocument. */
const WILL_SAVE_MS = 1500;

class Documents {
  /** @type {Map<string, Open>} */
  texts = new Map();
  /** @type {Map<string, any>} */
  contentProviders = new Map();
  opened = new EventEmitter();
  closed = new EventEmitter();
  changed = new EventEmitter();
  saving = new EventEmitter();
  saved = new EventEmitter();
  /** @type {(text: Open, changes: { rangeOffset: number, rangeLength: number, text: string }[]) => void} */
  onEdit = () => {};
  #untitled = 0;
  /** @type {Set<Open>} */
  #announced = new Set();

  /** @param {Model} model @param {ReturnType<typeof createFiles>["fs"]} fs */
  constructor({ stage }, fs) {
    this.fs = fs;
    this.languages = [
      ...listOf(stage.manifest.contributes?.languages),
      ...Object.entries(ENDINGS).map(([id, ending]) => ({ id, extensions: [ending] })),
    ];
  }

  /** @param {Address} uri @param {string} content @param {string} [language] */
  #add(uri, content, language) {
    const detected = this.languages.find(({ extensions }) =>
      extensions?.some((/** @type {string} */ each) => uri.path.endsWith(each)),
    );
    const text = new Text(uri, language ?? detected?.id ?? "plaintext", content, (each) =>
      this.save(each),
    );
    this.texts.set(`${uri}`, text);
    this.opened.fire(text.document);
    return text;
  }

  /** @param {Address} uri @returns {Promise<string>} */
  async #read(uri) {
    const provider = this.contentProviders.get(uri.scheme);
    if (provider)
      return provider.provideTextDocumentContent(uri, {
        isCancellationRequested: false,
        onCancellationRequested: new EventEmitter().event,
      });
    return uri.scheme === "untitled" ? "" : decodeUtf8(await this.fs.readFile(uri));
  }

  /** @param {Address | string | { language?: string, content?: string }} [source] */
  async open(source = {}) {
    const uri = typeof source === "string" ? Uri.file(source) : source;
    if (!(uri instanceof Uri))
      return this.#add(
        new Uri("untitled", "", `Untitled-${++this.#untitled}`),
        uri.content ?? "",
        uri.language,
      );
    const content = this.texts.has(`${uri}`) ? "" : await this.#read(uri);
    return this.texts.get(`${uri}`) ?? this.#add(uri, content ?? "");
  }

  /** @param {Open} text @param {InstanceType<typeof TextEdit>[]} edits */
  edit(text, edits) {
    if (edits.length === 0) return true;
    const contentChanges = text.apply(edits);
    if (!contentChanges) return false;
    this.onEdit(text, contentChanges);
    this.changed.fire({ document: text.document, contentChanges, reason: undefined });
    return true;
  }

  /** @param {Open} text */
  async #announceSave(text) {
    /** @type {unknown[]} */
    const awaited = [];
    this.#announced.add(text);
    this.saving.fire({
      document: text.document,
      reason: TextDocumentSaveReason.Manual,
      waitUntil: (/** @type {unknown} */ work) => void awaited.push(work),
    });
    /** @type {unknown[]} */
    const results = await new Promise((resolve) => {
      const timer = setTimeout(() => resolve([]), WILL_SAVE_MS);
      Promise.all(awaited)
        .then(resolve, () => resolve([]))
        .finally(() => clearTimeout(timer));
    });
    this.#announced.delete(text);
    for (const edits of results) {
      if (Array.isArray(edits) && edits.every((each) => each?.range)) this.edit(text, edits);
    }
  }

  /** @param {Open} text */
  async save(text) {
    if (text.uri.scheme === "untitled") return false;
    if (text.isDirty && !this.#announced.has(text)) await this.#announceSave(text);
    await this.fs.writeFile(text.uri, new TextEncoder().encode(text.whole));
    Object.assign(text, { isDirty: false, saved: text.whole });
    this.saved.fire(text.document);
    return true;
  }

  /** @param {{ uri: Address }} document @param {string} language */
  async setLanguage({ uri }, language) {
    const text = await this.open(uri);
    this.closed.fire(text.document);
    text.languageId = language;
    this.opened.fire(text.document);
    return text.document;
  }
}

module.exports = { Documents };
