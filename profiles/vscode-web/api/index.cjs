// The `vscode` module. Every name of the real one is an own key, as bundlers copy those.
"use strict";
/** @import { Stage } from "../../../runtime/smoke/profile.js" */
/** @import { Api } from "../../vscode/types.js" */
/** @import { Gaps } from "../gaps.cjs" */

const { createCommands } = require("./commands.cjs");
const { members, unset } = require("./constants.json");
const { createContext } = require("./context.cjs");
const { Documents } = require("./documents.cjs");
const { Editors } = require("./editors.cjs");
const { TextEdit, WorkspaceEdit } = require("./edits.cjs");
const { FileSystemError, createFiles } = require("./files.cjs");
const { Position, Range, Selection } = require("./geometry.cjs");
const { createLanguages } = require("./languages.cjs");
const {
  CancellationError,
  CancellationTokenSource,
  Disposable,
  EventEmitter,
  inert,
  inertEvent,
} = require("./lifetime.cjs");
const names = require("./names.json");
const { Uri } = require("./uri.cjs");
const { createWindow } = require("./window.cjs");
const { createWorkspace } = require("./workspace.cjs");

/**
 * @typedef {object} Model
 * @property {Stage} stage
 * @property {InstanceType<typeof Gaps>} gaps
 * @property {{ uri: InstanceType<typeof Uri>, name: string, index: number }} folder
 */

/** @param {any} message @param {any[]} values */
function translate(message, ...values) {
  const given = message.args ?? (Object(values[0]) === values[0] ? values[0] : values);
  return String(message.message ?? message).replace(
    /\{([^}]+)\}/g,
    (whole, key) => given[key] ?? whole,
  );
}

/** TypeScript's enums also give the name of each value. @param {Record<string, number>} values */
function enumOf(values) {
  return {
    ...Object.fromEntries(Object.entries(values).map(([name, value]) => [value, name])),
    ...values,
  };
}

/** @param {Model} model @param {string} namespace @param {string} name */
function unmodelledMember({ gaps }, namespace, name) {
  if (unset.includes(name)) return undefined;
  if (/^on(Did|Will)/.test(name)) return inertEvent();
  // To register is safe: the editor merely never calls back.
  if (name.startsWith("register")) return () => new Disposable();
  return gaps.standIn(`vscode.${namespace}.${name}`);
}

/** No list has the names of proposed APIs. @param {object} owner @param {(name: string) => unknown} make */
function answerAnyName(owner, make) {
  /** @param {object} plain @param {string | symbol} key */
  const get = (plain, key) =>
    typeof key === "symbol" || key in plain || /^(_|then$|toJSON$|default$)/.test(key)
      ? Reflect.get(plain, key)
      : make(key);
  Object.setPrototypeOf(owner, new Proxy({}, { get }));
}

/** @param {Stage} stage @param {InstanceType<typeof Gaps>} gaps */
function createApi(stage, gaps) {
  /** @type {Model} */
  const model = {
    stage,
    gaps,
    folder: { uri: Uri.file("/workspace"), name: "workspace", index: 0 },
  };
  const files = createFiles(model);
  const documents = new Documents(model, files.fs);
  const editors = new Editors(documents);
  const { context, extension, extensions } = createContext(model);
  /** @type {Record<string, any>} */
  const vscode = {
    ...Object.fromEntries(
      names.classes.split(" ").map((name) => [name, gaps.standIn(`vscode.${name}`)]),
    ),
    ...Object.fromEntries(
      Object.entries(require("./enums.json")).map(([name, values]) => [name, enumOf(values)]),
    ),
    ...require("./values.cjs"),
    ...require("./builders.cjs"),
    ...{ CancellationError, CancellationTokenSource, Disposable, EventEmitter },
    ...{ FileSystemError, Position, Range, Selection, TextEdit, Uri, WorkspaceEdit, extensions },
    version: names.version,
    commands: createCommands(model, editors),
    env: {
      createTelemetryLogger: () =>
        inert("logUsage logError dispose onDidChangeEnableStates", {
          isUsageEnabled: false,
          isErrorsEnabled: false,
        }),
    },
    l10n: { t: translate },
    languages: createLanguages(documents),
    window: createWindow(model, editors),
    workspace: createWorkspace(model, files, documents),
  };
  const usesProposals = stage.manifest.enabledApiProposals?.length > 0;
  if (usesProposals) answerAnyName(vscode, (name) => gaps.standIn(`vscode.${name}`));
  for (const [namespace, list] of Object.entries(names.namespaces)) {
    const owner = Object.assign((vscode[namespace] ??= {}), Reflect.get(members, namespace));
    for (const name of list.split(" ")) {
      if (!(name in owner)) owner[name] = unmodelledMember(model, namespace, name);
    }
    if (usesProposals) answerAnyName(owner, (name) => unmodelledMember(model, namespace, name));
  }
  return { vscode: /** @type {Api} */ (vscode), context, extension };
}

module.exports = { createApi };
