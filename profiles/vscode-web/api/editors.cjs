// The one TextEditor that is open at a time.
"use strict";
/** @import { Documents, Open } from "./documents.cjs" */

const { TextEdit } = require("./edits.cjs");
const { TextEditorSelectionChangeKind, ViewColumn } = require("./enums.json");
const { Position, Range, Selection, rangeOf } = require("./geometry.cjs");
const { EventEmitter } = require("./lifetime.cjs");

/** @typedef {InstanceType<typeof Selection>} Selected */

/** @param {InstanceType<typeof TextEdit>[]} edits @param {() => boolean} isOpen */
function builderOf(edits, isOpen) {
  /** @param {InstanceType<typeof TextEdit>} edit */
  function add(edit) {
    if (!isOpen()) throw new Error("Edit is only valid while callback runs");
    edits.push(edit);
  }
  /** @param {any} place @param {string} text */
  function replace(place, text) {
    if (!(place instanceof Range || place instanceof Position))
      throw new Error("Unrecognized location");
    add(TextEdit.replace(place, text));
  }
  return {
    replace,
    insert: (/** @type {any} */ at, /** @type {string} */ text) => add(TextEdit.insert(at, text)),
    delete: (/** @type {unknown} */ place) => replace(place, ""),
    setEndOfLine: (/** @type {number} */ eol) => add(TextEdit.setEndOfLine(eol)),
  };
}

class TextEditor {
  options = { tabSize: 4, indentSize: 4, insertSpaces: true, cursorStyle: 1, lineNumbers: 1 };
  viewColumn = ViewColumn.One;
  #selections = [new Selection(0, 0, 0, 0)];
  #text;
  #editors;

  /** @param {Open} text @param {Editors} editors */
  constructor(text, editors) {
    this.#text = text;
    this.#editors = editors;
    this.document = text.document;
  }

  get visibleRanges() {
    return [this.document.validateRange(new Range(0, 0, this.document.lineCount, 0))];
  }

  get selection() {
    return this.#selections[0];
  }

  set selection(selection) {
    this.selections = [selection];
  }

  get selections() {
    return this.#selections;
  }

  set selections(selections) {
    if (!selections.every((each) => each instanceof Selection))
      throw new Error("Illegal argument: selections");
    const clamped = selections.map(
      ({ anchor, active }) => new Selection(this.#text.clamp(anchor), this.#text.clamp(active)),
    );
    if (clamped.length === 0 || JSON.stringify(clamped) === JSON.stringify(this.#selections))
      return;
    this.#selections = clamped;
    const event = {
      textEditor: this,
      selections: clamped,
      kind: TextEditorSelectionChangeKind.Command,
    };
    Promise.resolve().then(() => this.#editors.selected.fire(event));
  }

  /** @param {(builder: ReturnType<typeof builderOf>) => void} describe */
  edit(describe) {
    /** @type {InstanceType<typeof TextEdit>[]} */
    const edits = [];
    let isOpen = true;
    describe(builderOf(edits, () => isOpen));
    isOpen = false;
    const { version } = this.#text;
    // The window applies it later, so the code that follows still reads the old text.
    return Promise.resolve().then(() => {
      if (version !== this.#text.version) return false;
      if (!this.#editors.documents.edit(this.#text, edits))
        throw new Error("Overlapping ranges are not allowed!");
      return true;
    });
  }

  /** @param {{ value: string }} snippet @param {unknown} places */
  insertSnippet({ value }, places = this.selections) {
    const text = value.replace(/\$\{\w+:([^{}]*)\}|\$\{[^{}]*\}|\$\w+|\\(.)/g, "$1$2");
    return this.edit((builder) => [places].flat().forEach((place) => builder.replace(place, text)));
  }

  setDecorations() {}
  revealRange() {}
  show() {}
  hide() {}
}

class Editors {
  /** @type {TextEditor | undefined} */
  active;
  activated = new EventEmitter();
  shown = new EventEmitter();
  selected = new EventEmitter();

  /** @param {InstanceType<typeof Documents>} documents */
  constructor(documents) {
    this.documents = documents;
    documents.onEdit = (text, changes) => {
      const { active } = this;
      if (active?.document !== text.document) return;
      const { rangeOffset, range, text: typed } = Object(changes[0]);
      const isTyping =
        changes.length === 1 && range.isEmpty && range.start.isEqual(active.selection.active);
      const cursor = text.positionAt(rangeOffset + typed.length);
      active.selections = isTyping ? [new Selection(cursor, cursor)] : [...active.selections];
    };
  }

  get visible() {
    return this.active ? [this.active] : [];
  }

  /** @param {TextEditor | undefined} editor */
  #activate(editor) {
    if (editor === this.active) return;
    this.active = editor;
    this.shown.fire(this.visible);
    this.activated.fire(editor);
  }

  /** @param {any} source a document or a Uri @param {{ selection?: unknown }} [options] */
  async show(source, options) {
    const text = await this.documents.open(source.uri ?? source);
    const editor =
      this.active?.document === text.document ? this.active : new TextEditor(text, this);
    if (options?.selection) {
      const { start, end } = rangeOf(options.selection);
      editor.selection = new Selection(start, end);
    }
    this.#activate(editor);
    return editor;
  }

  close() {
    this.#activate(undefined);
  }

  async revertAndClose() {
    const text = this.active && (await this.documents.open(this.active.document.uri));
    this.close();
    if (!text) return;
    this.documents.edit(text, [
      TextEdit.replace(new Range(0, 0, text.lines.length, 0), text.saved),
    ]);
    text.isDirty = false;
  }
}

module.exports = { Editors };
