// vscode.workspace, with one folder that starts empty.
"use strict";
/** @import { Documents } from "./documents.cjs" */
/** @import { WorkspaceEdit } from "./edits.cjs" */
/** @import { createFiles } from "./files.cjs" */
/** @import { Model } from "./index.cjs" */

const { createConfiguration } = require("./configuration.cjs");
const { STEPS } = require("./edits.cjs");
const { matchesGlob } = require("./glob.cjs");
const { Disposable, inert } = require("./lifetime.cjs");
const { Uri } = require("./uri.cjs");

/** @typedef {InstanceType<typeof Uri>} Address */

/** @param {InstanceType<typeof Documents>} documents @param {InstanceType<typeof WorkspaceEdit>} edit */
async function applyEdit(documents, edit) {
  const { fs } = documents;
  try {
    for (const { action, uri, target, options } of edit[STEPS]) {
      if (action === "create") await fs.writeFile(uri, options?.contents ?? new Uint8Array());
      else if (action === "rename") await fs.rename(uri, target);
      else if (action === "delete") await fs.delete(uri);
    }
    for (const [uri, edits] of edit.entries()) {
      if (!documents.edit(await documents.open(uri), edits)) return false;
    }
    return true;
  } catch {
    return false;
  }
}

/** @param {Model} model @param {ReturnType<typeof createFiles>} files @param {InstanceType<typeof Documents>} documents */
function createWorkspace(model, files, documents) {
  const { folder } = model;
  const root = `${folder.uri.path}/`;
  /** @param {Address | string} place */
  function asRelativePath(place) {
    const path = typeof place === "string" ? place : place.fsPath;
    return path.startsWith(root) ? path.slice(root.length) : path;
  }
  return {
    ...createConfiguration(model),
    fs: files.fs,
    name: folder.name,
    rootPath: folder.uri.path,
    workspaceFolders: [folder],
    get textDocuments() {
      return [...documents.texts.values()].map(({ document }) => document);
    },
    onDidOpenTextDocument: documents.opened.event,
    onDidCloseTextDocument: documents.closed.event,
    onDidChangeTextDocument: documents.changed.event,
    onWillSaveTextDocument: documents.saving.event,
    onDidSaveTextDocument: documents.saved.event,
    asRelativePath,
    registerFileSystemProvider: files.registerFileSystemProvider,
    getWorkspaceFolder: (/** @type {Address} */ uri) =>
      uri.scheme === "file" && `${uri.path}/`.startsWith(root) ? folder : undefined,
    openTextDocument: async (/** @type {Address} */ source) =>
      (await documents.open(source)).document,
    applyEdit: (/** @type {InstanceType<typeof WorkspaceEdit>} */ edit) =>
      applyEdit(documents, edit),
    createFileSystemWatcher: () => inert("onDidCreate onDidChange onDidDelete dispose", {}),
    save: async (/** @type {Address} */ uri) =>
      (await documents.save(await documents.open(uri))) ? uri : undefined,
    async saveAll() {
      for (const text of documents.texts.values()) if (text.isDirty) await documents.save(text);
      return true;
    },
    /** @param {any} include @param {any} [exclude] @param {number} [most] */
    async findFiles(include, exclude, most) {
      /** @param {any} glob @param {string} path */
      const takes = (glob, path) =>
        matchesGlob(glob, typeof glob === "string" ? asRelativePath(path) : path);
      const found = files
        .paths()
        .filter(
          (path) =>
            path.startsWith(root) && takes(include, path) && !(exclude && takes(exclude, path)),
        );
      return found.slice(0, most).map((path) => Uri.file(path));
    },
    /** @param {string} scheme @param {unknown} provider */
    registerTextDocumentContentProvider(scheme, provider) {
      documents.contentProviders.set(scheme, provider);
      return new Disposable(() => documents.contentProviders.delete(scheme));
    },
  };
}

module.exports = { createWorkspace };
