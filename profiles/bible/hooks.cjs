// Makes hooks of what an extension has declared and registered, each called as the app would.
"use strict";
/** @import { Hook, Stage } from "../../runtime/smoke/profile.js" */
/** @import { Handler, Host, Loose, Registration } from "./types.js" */

/** @type {Record<string, string>} */
const ENDPOINT_FIELDS = {
  command: "handlerEndpoint",
  hover: "hoverEndpoint",
  decorator: "decorateEndpoint",
  displayMode: "renderEndpoint",
  bibleProvider: "fetchEndpoint",
  commentaryProvider: "fetchEndpoint",
  dictionaryProvider: "fetchEndpoint",
  bookProvider: "fetchEndpoint",
  apiExport: "handlerEndpoint",
  fileImporter: "handlerEndpoint",
};
const DECLARATIVE = "it is declarative: there is nothing to call";

/** The kinds whose ids the app's own reports give with the extension's id in front. */
const QUALIFIED = /^(command|panelType|\w+Provider)$/;

/** @param {Host} host @param {Registration} registration @param {string} field @returns {Partial<Hook>} */
function unreached(host, registration, field) {
  return { unbound: require("./unreached.cjs").unreachedText(host, registration, field) };
}

/** @param {Host} host @param {Handler} handler @returns {Partial<Hook>[]} */
function commandCalls(host, handler) {
  const usual = host.answer;
  /** @param {unknown} text */
  async function answering(text) {
    host.answer = String(text);
    try {
      return await handler(text);
    } finally {
      host.answer = usual;
    }
  }
  // JSON has no undefined, which is what the command palette passes.
  return [{ call: (value) => handler(value ?? undefined) }, { kind: "reference", call: answering }];
}

/** @param {Host} host @param {Stage} stage @param {Registration} registration @param {Handler} handler @returns {Partial<Hook>[]} */
function callsOf(host, stage, { kind, descriptor }, handler) {
  if (kind === "command") return commandCalls(host, handler);
  if (kind === "hover") {
    /** @param {Loose} id */
    const valuesFor = (id) => host.hoverValues(descriptor, id, [...(descriptor.modifiers ?? [])]);
    return [{ call: (id) => handler(...valuesFor(id)) }];
  }
  if (kind === "decorator" && host.isLaterGeneration)
    return [require("./requests.cjs").decoratorHook(handler)];
  if (kind === "apiExport") return [require("./further.cjs").apiExportHook(handler)];
  if (kind === "fileImporter") return [require("./further.cjs").importerHook(stage, handler)];
  if (kind === "displayMode" && descriptor.kind === "replace") {
    return [{ call: handler, corpus: "verseIds", returns: { type: "string", format: "path" } }];
  }
  if (kind.endsWith("Provider")) return [{ call: handler }];
  /** @param {Loose} range */
  const idsOf = (range) =>
    Array.isArray(range)
      ? range
      : require("./verses.cjs").idsBetween(range.startVerseId, range.endVerseId);
  return [{ call: (range) => handler(idsOf(range)) }];
}

/** @param {Host} host @param {Stage} stage @param {Registration} registration @returns {Partial<Hook>[]} */
function endpointHooks(host, stage, registration) {
  const { kind, id, descriptor, functions = {} } = registration;
  const main = ENDPOINT_FIELDS[kind];
  const handler = host.exposed.get(descriptor[main]);
  const hooks = handler
    ? callsOf(host, stage, registration, handler)
    : [unreached(host, registration, main)];
  for (const field of Object.keys({ ...descriptor, ...functions })) {
    if (field === main || !field.endsWith("Endpoint")) continue;
    const further = host.exposed.get(descriptor[field]);
    const part = further
      ? require("./further.cjs").providerHook(stage, kind, field, further)
      : unreached(host, registration, field);
    hooks.push({ name: `${id}.${field}`, ...part });
  }
  return hooks;
}

/** A menu's or the status bar's item. @param {Host} host @param {Registration} item @returns {Partial<Hook>} */
function itemHook(host, item) {
  const { command: id, args } = item.descriptor;
  if (typeof id !== "string") {
    if (Object.keys(item.functions ?? {}).length === 0) return { skip: DECLARATIVE };
    return {
      unbound:
        "a function in a registration is dropped on its way to the app: name a command in its field command",
    };
  }
  const command = host.find("command", id);
  if (!command && !id.startsWith(`${host.stage.id}.`) && id.includes(".")) {
    return { skip: `its command ${id} is the app's or another extension's` };
  }
  if (!command) return { unbound: `its command ${id} is neither contributed nor registered` };
  const handler = host.exposed.get(command.descriptor.handlerEndpoint);
  if (!handler) return unreached(host, command, ENDPOINT_FIELDS.command);
  const takesVerse =
    args === undefined || (args && typeof args === "object" && !Array.isArray(args));
  if (host.isLaterGeneration && item.target === "verse" && takesVerse) {
    return require("./requests.cjs").verseMenuHook(handler, args);
  }
  const [{ call }] = commandCalls(host, handler);
  return args === undefined ? { call } : { corpus: "", call: () => call?.(host.stage.cross(args)) };
}

/** `inspect` cannot see a panel that `activate` registers. @param {Stage} stage @param {Registration} panel */
function checkPanel(stage, { descriptor }) {
  const faults = require("./panel.cjs")
    .panelProblems(stage, String(descriptor.uiEntry), "uiEntry")
    .filter((problem) => !problem.isWarning)
    .map(({ file, path, message }) => `${file ?? path} ${message}`);
  if (faults.length > 0) throw new Error(faults.join("; "));
  stage.unsupported(DECLARATIVE);
}

/** @param {Host} host @param {Stage} stage @param {Registration} registration @returns {Partial<Hook>[]} */
function partsOf(host, stage, registration) {
  const { kind, functions, key } = registration;
  const why = key && host.version?.lacks("contributes", key);
  if (why) return [{ unbound: `the app ignores contributes.${key}, which ${why}` }];
  if (kind in ENDPOINT_FIELDS) return endpointHooks(host, stage, registration);
  if (kind === "contextMenu" || kind === "statusBar") return [itemHook(host, registration)];
  if (kind === "panelType" && functions) return [{ call: () => checkPanel(stage, registration) }];
  return [{ skip: DECLARATIVE }];
}

/** @param {Stage} stage @param {Registration} registration @param {string} name */
function reportedNameOf(stage, { kind, descriptor, target }, name) {
  if (QUALIFIED.test(kind)) return name.startsWith("ext.") ? name : `${stage.id}.${name}`;
  if (target === undefined) return descriptor.id;
  return `${target}:${descriptor.id ?? descriptor.command}`;
}

/** @param {Host} host @param {Stage} stage @returns {Hook[]} */
function hooksOf(host, stage) {
  /** @type {Hook[]} */
  const hooks = host.registrations().flatMap((registration) => {
    const { kind, id: name } = registration;
    return partsOf(host, stage, registration).map((part) => {
      const reportedName = reportedNameOf(stage, registration, part.name ?? name);
      return { kind, name, reportedName, ...part };
    });
  });
  if (host.subscriptions.size > 0) hooks.push(...require("./events.cjs").eventHooks(host));
  const { onPanelMessage } = host;
  if (onPanelMessage) {
    const sender = { extensionId: stage.id, panelId: "panel-1" };
    /** @param {unknown} message */
    const call = (message) => onPanelMessage(message, { ...sender });
    // In `assay dev`, the author types the message.
    const isGuess = stage.corpus.panelMessages.length === 0 && !stage.isLive;
    const part = isGuess ? require("./further.cjs").guessedPanelHook(stage, call) : { call };
    hooks.push({ kind: "panelMessage", name: "panels.onMessage", ...part });
  }
  return hooks;
}

module.exports = { hooksOf };
