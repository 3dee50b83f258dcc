// Makes documents and editors of the corpus's samples, through the API alone.
"use strict";
/** @import { DocumentFilter, Position, TextDocument } from "vscode" */
/** @import { Host, Sample } from "./types.js" */

const { listOf } = require("./contributions.cjs");
/** @type {Record<string, string>} */
const ENDINGS = require("./languages.json");

const WORDS_VISITED = 3;

/** @param {unknown} input @returns {Sample} */
function sampleOf(input) {
  return typeof input === "string" ? { text: input } : Object(input);
}

/** A path that a glob takes. @param {string} glob @param {number} serial */
function pathFor(glob, serial) {
  return glob
    .replace(/\{([^,}]*)[^}]*\}/g, "$1")
    .replace(/\[(.)[^\]]*\]/g, "$1")
    .replace(/\*\*$/, "*")
    .replaceAll("**", `folder${serial}`)
    .replaceAll("*", `sample${serial}`)
    .replaceAll("?", "x");
}

class Desk {
  /** @type {Map<string, { document: TextDocument, text: string, languageId: string }>} */
  #opened = new Map();
  #serial = 0;
  /** @type {string[] | undefined} */
  #languages;

  /** @param {Host} host */
  constructor(host) {
    this.host = host;
    this.vscode = host.vscode;
    const folder = host.vscode.workspace.workspaceFolders?.[0];
    if (!folder) throw new Error("the editor has no workspace folder");
    this.folder = folder.uri;
  }

  /** @param {string} language */
  async knows(language) {
    this.#languages ??= await this.vscode.languages.getLanguages();
    return this.#languages.includes(language);
  }

  /** @param {string} text @param {DocumentFilter} filter */
  async #create(text, { language, scheme, pattern }) {
    const { workspace, languages, Uri, Range, WorkspaceEdit } = this.vscode;
    if (scheme === "untitled") return workspace.openTextDocument({ language, content: text });
    const own = listOf(this.host.stage.manifest.contributes?.languages).find(
      ({ id }) => id === language,
    );
    const ending = own?.extensions?.[0] ?? ENDINGS[language ?? "plaintext"] ?? "";
    const glob = (typeof pattern === "string" ? pattern : pattern?.pattern) ?? `*${ending}`;
    const path = pathFor(glob, ++this.#serial)
      .split("/")
      .filter((part) => part !== "..");
    const uri = Uri.joinPath(this.folder, ...path);
    // A pattern without a wildcard has one file for all samples.
    const reused = workspace.textDocuments.find((each) => each.uri.toString() === uri.toString());
    if (reused) {
      const edit = new WorkspaceEdit();
      edit.replace(uri, new Range(0, 0, reused.lineCount, 0), text);
      await workspace.applyEdit(edit);
    } else {
      await workspace.fs.writeFile(uri, new TextEncoder().encode(text));
    }
    const document = await workspace.openTextDocument(uri);
    if (!language || language === document.languageId) return document;
    return languages.setTextDocumentLanguage(document, language);
  }

  /** A new one each time. @param {Sample} sample @param {DocumentFilter} filter */
  create({ text, repeat = 1 }, filter) {
    return this.host.offClock(this.#create(text.repeat(repeat), filter));
  }

  /** The same one, until something changes it. @param {Sample} sample @param {DocumentFilter} filter */
  async open(sample, filter) {
    const key = JSON.stringify([sample.text, sample.repeat, filter]);
    const { document, text, languageId } = this.#opened.get(key) ?? {};
    if (
      document?.isClosed === false &&
      document.getText() === text &&
      document.languageId === languageId
    )
      return document;
    const made = await this.create(sample, filter);
    this.#opened.set(key, { document: made, text: made.getText(), languageId: made.languageId });
    return made;
  }

  /** @param {string} command */
  #order(command) {
    return this.host.offClock(Promise.resolve(this.vscode.commands.executeCommand(command)));
  }

  /** @param {Sample} sample @param {string} language */
  async show(sample, language) {
    const { window, Selection } = this.vscode;
    if (window.activeTextEditor?.document.isDirty)
      await this.#order("workbench.action.revertAndCloseActiveEditor");
    const wanted = sample.languageId ?? language;
    const document = await this.open(sample, {
      language: (await this.knows(wanted)) ? wanted : "plaintext",
    });
    const positions = this.positionsIn(document, sample);
    const cursor = positions[sample.positions ? 0 : 1] ?? positions[0];
    const { start, end } = this.wholeOf(document);
    const selection = sample.selectsAll ? new Selection(start, end) : new Selection(cursor, cursor);
    const editor = await this.host.offClock(
      Promise.resolve(window.showTextDocument(document, { selection })),
    );
    if (!editor.selection.isEqual(selection)) editor.selection = selection;
    await this.host.catchUp();
    return editor;
  }

  async closeEditors() {
    await this.#order("workbench.action.closeAllEditors");
    await this.host.catchUp();
  }

  /** @param {TextDocument} document */
  wholeOf(document) {
    return new this.vscode.Range(
      document.positionAt(0),
      document.lineAt(document.lineCount - 1).range.end,
    );
  }

  /**
   * The start, within the first words, the middle line's end, and the end.
   * @param {TextDocument} document @param {Sample} sample @returns {Position[]}
   */
  positionsIn(document, { positions }) {
    const { Position } = this.vscode;
    if (positions) return positions.map((each) => document.validatePosition(new Position(...each)));
    const text = document.getText();
    const words = [...text.slice(0, 200).matchAll(/\w+/g)].slice(0, WORDS_VISITED);
    const middle = document.offsetAt(document.lineAt(document.lineCount >> 1).range.end);
    const offsets = new Set([0, ...words.map(({ index }) => index + 1), middle, text.length]);
    return [...offsets].map((offset) => document.positionAt(offset));
  }
}

module.exports = { Desk, sampleOf };
