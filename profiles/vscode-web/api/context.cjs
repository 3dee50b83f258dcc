// What an extension is told about itself: its ExtensionContext, and its entry in vscode.extensions.
"use strict";
/** @import { Model } from "./index.cjs" */

const { ExtensionKind, ExtensionMode } = require("./enums.json");
const { PACKAGE } = require("./files.cjs");
const { inert } = require("./lifetime.cjs");
const { Uri } = require("./uri.cjs");

function createMemento() {
  /** @type {Map<string, unknown>} */
  const values = new Map();
  return inert("setKeysForSync", {
    keys: () => [...values.keys()],
    get: (/** @type {string} */ key, /** @type {unknown} */ fallback) =>
      values.has(key) ? values.get(key) : fallback,
    update: async (/** @type {string} */ key, /** @type {unknown} */ value) =>
      void (value === undefined ? values.delete(key) : values.set(key, value)),
  });
}

function createSecrets() {
  const { get, keys, update } = createMemento();
  return inert("onDidChange", {
    keys: async () => keys(),
    get: async (/** @type {string} */ key) => get(key),
    store: update,
    delete: (/** @type {string} */ key) => update(key),
  });
}

/** @param {Model} model */
function createContext({ stage, gaps }) {
  const location = { extensionUri: Uri.file(PACKAGE), extensionPath: PACKAGE };
  const extension = {
    ...location,
    id: stage.id,
    packageJSON: stage.manifest,
    extensionKind: ExtensionKind.UI,
    isActive: true,
    /** @type {unknown} */
    exports: undefined,
    activate: async () => extension.exports,
  };
  const folders = ["storage", "globalStorage", "log"].flatMap((name) => [
    [`${name}Uri`, Uri.file(`/${name}`)],
    [`${name}Path`, `/${name}`],
  ]);
  const context = {
    ...location,
    ...Object.fromEntries(folders),
    extension,
    extensionMode: ExtensionMode.Production,
    subscriptions: [],
    globalState: createMemento(),
    workspaceState: createMemento(),
    secrets: createSecrets(),
    environmentVariableCollection: gaps.standIn("context.environmentVariableCollection"),
    languageModelAccessInformation: gaps.standIn("context.languageModelAccessInformation"),
    asAbsolutePath: (/** @type {string} */ path) => Uri.joinPath(location.extensionUri, path).path,
  };
  /** @param {string} id */
  function getExtension(id) {
    if (id.toLowerCase() === stage.id.toLowerCase()) return extension;
    const isThere = id.startsWith("vscode.") || stage.manifest.extensionDependencies?.includes(id);
    return isThere ? gaps.standIn("another extension")() : undefined;
  }
  return { context, extension, extensions: { all: [extension], getExtension } };
}

module.exports = { createContext };
