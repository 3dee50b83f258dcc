// Descriptions of changes to texts and files.
"use strict";
/** @import { Position } from "./geometry.cjs" */
/** @import { Uri } from "./uri.cjs" */

const { Range, rangeOf } = require("./geometry.cjs");

/** @typedef {InstanceType<typeof Range> | InstanceType<typeof Position>} Place */
/** @typedef {InstanceType<typeof Uri>} Address */

/** The key of a WorkspaceEdit's steps, which an extension does not see. */
const STEPS = Symbol("steps");

class TextEdit {
  /** @type {number | undefined} */
  newEol;

  /** @param {InstanceType<typeof Range>} range @param {string | null} newText */
  constructor(range, newText) {
    this.range = range;
    this.newText = newText ?? "";
  }

  /** @param {Place} place @param {string} text */
  static replace(place, text) {
    return new TextEdit(rangeOf(place), text);
  }

  /** @param {Place} place @param {string} text */
  static insert(place, text) {
    return TextEdit.replace(place, text);
  }

  /** @param {Place} place */
  static delete(place) {
    return TextEdit.replace(place, "");
  }

  /** @param {number} newEol */
  static setEndOfLine(newEol) {
    return Object.assign(new TextEdit(new Range(0, 0, 0, 0), ""), { newEol });
  }
}

class WorkspaceEdit {
  /** @type {{ uri: Address, edit?: TextEdit, action?: "create" | "delete" | "rename", target?: Address, options?: any }[]} */
  [STEPS] = [];

  get size() {
    return this.entries().length;
  }

  /** @param {Address} uri @param {Place} place @param {string} text */
  replace(uri, place, text) {
    this[STEPS].push({ uri, edit: TextEdit.replace(place, text) });
  }

  /** @param {Address} uri @param {Place} place @param {string} text */
  insert(uri, place, text) {
    this.replace(uri, place, text);
  }

  /** @param {Address} uri @param {Place} place */
  delete(uri, place) {
    this.replace(uri, place, "");
  }

  /** @param {Address} uri @param {(TextEdit | [TextEdit, unknown])[] | undefined} edits */
  set(uri, edits) {
    if (!edits)
      this[STEPS] = this[STEPS].filter((step) => !step.edit || `${step.uri}` !== `${uri}`);
    for (const each of edits ?? [])
      this[STEPS].push({ uri, edit: Array.isArray(each) ? each[0] : each });
  }

  /** @param {Address} uri */
  get(uri) {
    return this[STEPS].flatMap((step) =>
      step.edit && `${step.uri}` === `${uri}` ? [step.edit] : [],
    );
  }

  /** @param {Address} uri */
  has(uri) {
    return this.get(uri).length > 0;
  }

  /** @returns {[Address, TextEdit[]][]} */
  entries() {
    const uris = new Map(this[STEPS].filter(({ edit }) => edit).map(({ uri }) => [`${uri}`, uri]));
    return [...uris.values()].map((uri) => [uri, this.get(uri)]);
  }

  /** @param {Address} uri @param {unknown} options */
  createFile(uri, options) {
    this[STEPS].push({ uri, action: "create", options });
  }

  /** @param {Address} uri @param {unknown} options */
  deleteFile(uri, options) {
    this[STEPS].push({ uri, action: "delete", options });
  }

  /** @param {Address} uri @param {Address} target @param {unknown} options */
  renameFile(uri, target, options) {
    this[STEPS].push({ uri, action: "rename", target, options });
  }
}

module.exports = { STEPS, TextEdit, WorkspaceEdit };
