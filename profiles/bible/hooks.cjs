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

/** @param {Registration} registration @param {string} field */
function unboundText({ kind, id, descriptor }, field) {
  const name = descriptor[field];
  if (typeof name !== "string") return `the ${kind} ${id} has no ${field}, and no function`;
  return (
    `the endpoint ${name} is declared, but nothing is bound to it: ` +
    `call api.runtime.expose("${name}", ...) in activate`
  );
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
  if (kind === "hover") return [{ call: (id) => handler(id, [...(descriptor.modifiers ?? [])]) }];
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

/** @param {Host} host @param {Registration} registration @param {string} field @param {Handler} handler */
function checkReach(host, registration, field, handler) {
  const { kind, descriptor, functions = {} } = registration;
  if (host.exposed.has(descriptor[field])) return;
  if (kind === "command" && [...host.exposed.values()].includes(handler)) return;
  const isGiven = Object.values(functions).includes(handler);
  require("./unreached.cjs").warnUnreached(host, registration, field, isGiven);
}

/** @param {Host} host @param {Stage} stage @param {Registration} registration @returns {Partial<Hook>[]} */
function endpointHooks(host, stage, registration) {
  const { kind, id, descriptor, functions = {} } = registration;
  const main = ENDPOINT_FIELDS[kind];
  const handler = host.handlerOf(registration, main);
  if (handler) checkReach(host, registration, main, handler);
  const hooks = handler
    ? callsOf(host, stage, registration, handler)
    : [{ unbound: unboundText(registration, main) }];
  for (const field of Object.keys({ ...descriptor, ...functions })) {
    if (field === main || !field.endsWith("Endpoint")) continue;
    const name = `${id}.${field}`;
    const further = functions[field] ?? host.endpoint(descriptor[field]);
    if (further) {
      checkReach(host, { ...registration, id: name }, field, further);
      hooks.push({ name, ...require("./further.cjs").providerHook(stage, kind, field, further) });
    } else {
      hooks.push({ name, unbound: unboundText(registration, field) });
    }
  }
  return hooks;
}

/** A menu's or the status bar's item. @param {Host} host @param {Registration} item @returns {Partial<Hook>} */
function itemHook(host, item) {
  const { command: id, args } = item.descriptor;
  if (typeof id !== "string") {
    const [own] = Object.values(item.functions ?? {});
    if (!own) return { skip: DECLARATIVE };
    require("./unreached.cjs").warnUnreached(host, item, "command", true);
    return commandCalls(host, own)[0];
  }
  const command = host.find("command", id);
  if (!command && !id.startsWith(`${host.stage.id}.`) && id.includes(".")) {
    return { skip: `its command ${id} is the app's or another extension's` };
  }
  if (!command) return { unbound: `its command ${id} is neither contributed nor registered` };
  const handler = host.handlerOf(command, ENDPOINT_FIELDS.command);
  if (!handler) return { unbound: unboundText(command, ENDPOINT_FIELDS.command) };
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
  const { kind, functions } = registration;
  if (kind in ENDPOINT_FIELDS) return endpointHooks(host, stage, registration);
  if (kind === "contextMenu" || kind === "statusBar") return [itemHook(host, registration)];
  if (kind === "panelType" && functions) return [{ call: () => checkPanel(stage, registration) }];
  return [{ skip: DECLARATIVE }];
}

/** @param {Host} host @param {Stage} stage @returns {Hook[]} */
function hooksOf(host, stage) {
  /** @type {Hook[]} */
  const hooks = host.registrations().flatMap((registration) => {
    const { kind, id: name } = registration;
    return partsOf(host, stage, registration).map((part) => ({ kind, name, ...part }));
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
