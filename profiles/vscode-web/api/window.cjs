// vscode.window, apart from its dialogs, which the shared part of the profile answers.
"use strict";
/** @import { Editors } from "./editors.cjs" */
/** @import { Model } from "./index.cjs" */

const { LogLevel, StatusBarAlignment, ViewColumn } = require("./enums.json");
const { CancellationTokenSource, Disposable, EventEmitter, inert } = require("./lifetime.cjs");

const LOG_METHODS =
  "append appendLine replace clear show hide dispose trace debug info warn error onDidChangeLogLevel";

/** It takes what it is given, but its page never runs. @param {string} viewType @param {string} title @param {unknown} _ @param {unknown} options */
function createWebviewPanel(viewType, title, _, options = {}) {
  const disposal = new EventEmitter();
  const webview = inert("onDidReceiveMessage", {
    html: "",
    options,
    cspSource: "https://editor.invalid",
    asWebviewUri: (/** @type {unknown} */ uri) => uri,
    postMessage: async () => true,
  });
  const handle = new Disposable(() => disposal.fire());
  return inert("reveal onDidChangeViewState", {
    ...{
      viewType,
      title,
      webview,
      options,
      active: true,
      visible: true,
      viewColumn: ViewColumn.One,
    },
    onDidDispose: disposal.event,
    dispose: () => handle.dispose(),
  });
}

/** @param {Model} model @param {InstanceType<typeof Editors>} editors */
function createWindow({ gaps }, editors) {
  let decorationTypes = 0;
  return {
    get activeTextEditor() {
      return editors.active;
    },
    get visibleTextEditors() {
      return editors.visible;
    },
    onDidChangeActiveTextEditor: editors.activated.event,
    onDidChangeVisibleTextEditors: editors.shown.event,
    onDidChangeTextEditorSelection: editors.selected.event,
    showTextDocument: editors.show.bind(editors),
    tabGroups: inert("onDidChangeTabGroups onDidChangeTabs", {
      all: gaps.standIn("vscode.window.tabGroups"),
      activeTabGroup: gaps.standIn("vscode.window.tabGroups"),
      close: gaps.standIn("vscode.window.tabGroups"),
    }),
    createWebviewPanel,
    createOutputChannel: (/** @type {string} */ name) =>
      inert(LOG_METHODS, { name, logLevel: LogLevel.Info }),
    createTextEditorDecorationType: () =>
      inert("dispose", { key: `decoration${++decorationTypes}` }),
    setStatusBarMessage: () => new Disposable(),
    /** @param {unknown[]} values */
    createStatusBarItem(...values) {
      const [id, alignment = StatusBarAlignment.Left, priority] =
        typeof values[0] === "string" ? values : ["", ...values];
      return inert("show hide dispose", { id, alignment, priority, text: "" });
    },
    createTreeView: () =>
      inert(
        "dispose onDidExpandElement onDidCollapseElement onDidChangeSelection onDidChangeVisibility onDidChangeCheckboxState",
        {
          selection: [],
          visible: true,
          reveal: async () => {},
        },
      ),
    /** @param {unknown} _ @param {Function} task */
    withProgress: async (_, task) => task(inert("report", {}), new CancellationTokenSource().token),
  };
}

module.exports = { createWindow };
