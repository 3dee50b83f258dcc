// The classes whose objects only carry values. records.json has those that only store their arguments.
"use strict";

const { Range, rangeOf } = require("./geometry.cjs");
const { Uri } = require("./uri.cjs");
const RECORDS = require("./records.json");

const ACTION_KINDS = {
  Empty: "",
  QuickFix: "quickfix",
  Refactor: "refactor",
  RefactorExtract: "refactor.extract",
  RefactorInline: "refactor.inline",
  RefactorMove: "refactor.move",
  RefactorRewrite: "refactor.rewrite",
  Source: "source",
  SourceOrganizeImports: "source.organizeImports",
  SourceFixAll: "source.fixAll",
  Notebook: "notebook",
};

/** @param {unknown} isMet @param {string} message */
function demand(isMet, message) {
  if (!isMet) throw new Error(message);
}

/** @type {Record<string, (...values: any[]) => object>} The fields that each constructor sets. */
const FIELDS = {
  CodeLens: (range, command) => ({ range, command, isResolved: Boolean(command) }),
  CompletionList: (items = [], isIncomplete = false) => ({ items, isIncomplete }),
  Diagnostic(range, message, severity = 0) {
    demand(range?.start, "range must be set");
    demand(message, "message must be set");
    return { range, message, severity };
  },
  DocumentHighlight: (range, kind = 0) => ({ range, kind }),
  DocumentLink(range, target) {
    demand(!target || target instanceof Uri, "Illegal argument: target");
    demand(range?.start && !range.isEmpty, "Illegal argument: range");
    return { range, target };
  },
  DocumentSymbol(name, detail, kind, range, selectionRange) {
    demand(name, "name must not be falsy");
    demand(range.contains(selectionRange), "selectionRange must be contained in fullRange");
    return { name, detail, kind, range, selectionRange, children: [] };
  },
  Hover(contents, range) {
    demand(contents, "Illegal argument, contents must be defined");
    return { contents: [contents].flat(), range };
  },
  Location: (uri, place) => ({ uri, range: place && rangeOf(place) }),
  RelativePattern(base, pattern) {
    demand(base && typeof pattern === "string", "Illegal argument: base or pattern");
    const baseUri = typeof base === "string" ? Uri.file(base) : (base.uri ?? base);
    return { baseUri, base: baseUri.fsPath, pattern };
  },
  SelectionRange(range, parent) {
    demand(
      !parent || parent.range.contains(range),
      "Invalid argument: parent must contain this range",
    );
    return { range, parent };
  },
  SemanticTokensLegend: (tokenTypes, tokenModifiers = []) => ({ tokenTypes, tokenModifiers }),
  SignatureHelp: () => ({ signatures: [], activeSignature: 0, activeParameter: 0 }),
  SignatureInformation: (label, documentation) => ({ label, documentation, parameters: [] }),
  SymbolInformation(name, kind, third, fourth, containerName) {
    demand(name, "name must not be falsy");
    return third instanceof Range
      ? { name, kind, containerName, location: { uri: fourth, range: third } }
      : { name, kind, containerName: third, location: fourth };
  },
  TreeItem: (title, collapsibleState = 0) => ({
    [title instanceof Uri ? "resourceUri" : "label"]: title,
    collapsibleState,
  }),
};

for (const [name, fields] of Object.entries(RECORDS)) {
  FIELDS[name] = (...values) =>
    Object.fromEntries(fields.split(" ").map((field, index) => [field, values[index]]));
}

/** A function and not a class, so that code compiled to ES5 can extend it. @param {string} name @returns {any} */
function classOf(name) {
  /** @this {object} @param {unknown[]} values */
  function construct(...values) {
    Object.assign(this, FIELDS[name](...values));
  }
  return Object.defineProperty(construct, "name", { value: name });
}

class CodeActionKind {
  /** @param {string} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {string} part */
  append(part) {
    return new CodeActionKind(this.value ? `${this.value}.${part}` : part);
  }

  /** @param {CodeActionKind} other */
  contains(other) {
    return this.value === "" || `${other.value}.`.startsWith(`${this.value}.`);
  }

  /** @param {CodeActionKind} other */
  intersects(other) {
    return this.contains(other) || other.contains(this);
  }
}

const classes = Object.fromEntries(Object.keys(FIELDS).map((name) => [name, classOf(name)]));
const { ThemeIcon } = classes;
Object.assign(ThemeIcon, { File: new ThemeIcon("file"), Folder: new ThemeIcon("folder") });
for (const [name, value] of Object.entries(ACTION_KINDS))
  Reflect.set(CodeActionKind, name, new CodeActionKind(value));

module.exports = {
  ...classes,
  CodeActionKind,
  QuickInputButtons: { Back: { iconPath: new ThemeIcon("arrow-left") } },
};
