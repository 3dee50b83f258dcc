// Tree data providers as hooks: the first rows of the first levels are expanded.
"use strict";
/** @import { TreeDataProvider } from "vscode" */
/** @import { Hook } from "../../runtime/smoke/profile.js" */
/** @import { Host } from "./types.js" */

const { intercept, record } = require("./intercept.cjs");

const LEVELS = 3;
const ROWS = 8;

class Trees {
  /** @type {Map<string, TreeDataProvider<unknown>>} */
  registered = new Map();

  /** @param {Host} host */
  constructor({ stage, vscode }) {
    this.stage = stage;
    intercept(vscode.window, "registerTreeDataProvider", (original, id, provider) =>
      record(this.registered, id, provider, original(id, provider)),
    );
    intercept(vscode.window, "createTreeView", (original, id, options) =>
      record(this.registered, id, options.treeDataProvider, original(id, options)),
    );
  }

  /** @param {TreeDataProvider<unknown>} provider @param {unknown} parent @param {number} level */
  async #expand(provider, parent, level) {
    const children = (await provider.getChildren(parent)) ?? [];
    if (!Array.isArray(children))
      return this.stage.breach("invalid-return", "getChildren must give an array");
    for (const child of children.filter(Boolean).slice(0, ROWS)) {
      const item = await provider.getTreeItem(child);
      if (!item) return this.stage.breach("invalid-return", "getTreeItem must give a TreeItem");
      if (item.collapsibleState && level < LEVELS) await this.#expand(provider, child, level + 1);
    }
  }

  /** @returns {Hook[]} */
  hooks() {
    return [...this.registered].map(([name, provider]) => ({
      kind: "tree",
      name,
      call: () => this.#expand(provider, undefined, 1),
    }));
  }
}

module.exports = { Trees };
