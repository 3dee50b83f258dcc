// vscode.commands: the extension's own, and the few of the editor's that the model has.
"use strict";
/** @import { Editors } from "./editors.cjs" */
/** @import { Model } from "./index.cjs" */

const { Disposable } = require("./lifetime.cjs");

/** @param {Model} model @param {InstanceType<typeof Editors>} editors */
function createCommands({ gaps }, editors) {
  /** @type {Record<string, Function>} */
  const ofEditor = {
    setContext() {},
    "vscode.open": async (/** @type {unknown} */ uri) => void (await editors.show(uri)),
    "workbench.action.closeActiveEditor": () => editors.close(),
    "workbench.action.closeAllEditors": () => editors.close(),
    "workbench.action.revertAndCloseActiveEditor": () => editors.revertAndClose(),
  };
  /** @type {Map<string, Function>} */
  const own = new Map();

  /** @param {string} id @param {Function} handler @param {unknown} [self] */
  function registerCommand(id, handler, self) {
    if (!id.trim()) throw new Error("invalid id");
    if (own.has(id)) throw new Error(`command '${id}' already exists`);
    own.set(id, (/** @type {unknown[]} */ ...values) => handler.apply(self, values));
    return new Disposable(() => own.delete(id));
  }

  return {
    registerCommand,
    /** @param {string} id @param {Function} handler @param {unknown} [self] */
    registerTextEditorCommand: (id, handler, self) =>
      registerCommand(id, (/** @type {unknown[]} */ ...values) => {
        const editor = editors.active;
        return editor?.edit((builder) => handler.call(self, editor, builder, ...values));
      }),
    getCommands: async () => [...Object.keys(ofEditor), ...own.keys()],
    /** @param {string} id @param {unknown[]} values */
    async executeCommand(id, ...values) {
      const handler = own.get(id) ?? ofEditor[id];
      // Any other name may be made of a document's text, which a message must not show.
      const name = /^(editor|workbench|vscode)(\.\w+)+$/.test(id)
        ? `the command ${id}`
        : "a command that is not its own";
      return handler ? handler(...values) : gaps.meet(name);
    },
  };
}

module.exports = { createCommands };
