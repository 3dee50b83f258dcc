// The app's side of the messages of a panel that `assay dev` shows. They are requests, responses
// and events, as @bible/extension-ui sends and takes them.
"use strict";
/** @import { Panel, PanelOrder, Stage } from "../../runtime/smoke/profile.js" */
/** @import { Host, Loose } from "./types.js" */

const { appError } = require("./errors.cjs");

const MAX_MESSAGE_SIZE = 256 * 1024;

/** @param {Host} host @returns {Panel[]} */
function panelsOf(host) {
  /** @type {Record<string, string>} */
  const permissions = { panelType: "ui:contribute-pane", app: "ui:contribute-app" };
  return host
    .registrations()
    .filter(({ kind }) => kind in permissions && host.grants(permissions[kind]))
    .map(({ kind, id, descriptor: { title, uiEntry } }) => ({
      id: `${kind}:${id}`,
      title: typeof title === "string" ? title : id,
      file: String(uiEntry),
      // Only the first generation's manual has this object.
      global: host.version?.isFirstGeneration ? "__extensionBridge" : undefined,
    }));
}

/** @param {Stage} stage @param {string} channel @param {unknown} payload @param {string} [panel] */
function emit(stage, channel, payload, panel) {
  stage.tellPanel({ kind: "event", channel, payload }, panel);
}

/** Passes on to the panels what the extension posts, and the active verse. @param {Host} host @param {Stage} stage */
function connectPanels(host, stage) {
  host.onPost = (message, panel) => emit(stage, "panel.message", message, panel);
  const channel = "verse.activeChanged";
  const name = host.version?.isFirstGeneration ? "bible.onDidChangeActiveVerse" : channel;
  host.subscribe({ name, channel, handler: (now) => now && emit(stage, channel, now.verseId) });
}

/** @param {Host} host @param {string} panelId @param {unknown} message */
function invoke(host, panelId, message) {
  if (!host.onPanelMessage) {
    throw appError("RpcProtocolError", "the extension has not called api.panels.onMessage");
  }
  if ((JSON.stringify(message)?.length ?? 0) > MAX_MESSAGE_SIZE) {
    throw appError("RpcProtocolError", "a panel's message may have 256 KB of JSON");
  }
  const { id: extensionId } = host.stage;
  const typeId = `${extensionId}.${panelId.slice(panelId.indexOf(":") + 1)}`;
  const app = panelId.startsWith("app:") ? { appId: typeId } : {};
  return host.onPanelMessage(message, { extensionId, panelId, panelTypeId: typeId, ...app });
}

/** @param {Host} host @param {Stage} stage @param {PanelOrder} order @param {Loose} request */
function resultOf(host, stage, { panel, theme }, { method, args = [] }) {
  switch (method) {
    case "panel.invoke":
      return invoke(host, panel, args[0]);
    case "network.fetch":
      return host.call("network", "fetch", [args[0], args[1] ?? undefined]);
    case "ui.getTheme":
      return { mode: theme };
    case "ui.getLocale":
      return { locale: "en", direction: "ltr" };
    case "bible.navigateToVerse":
      return stage.log(`the panel navigates to the verse ${args[0]}`);
    case "ui.showVersePopup":
    case "ui.hideVersePopup":
      return undefined;
    default:
      throw appError("BridgeError", `a panel cannot call ${method}`);
  }
}

/** @param {Host} host @param {Stage} stage @param {PanelOrder} order */
async function hearPanel(host, stage, order) {
  if (!("message" in order))
    return emit(stage, "theme.changed", { mode: order.theme }, order.panel);
  const request = Object(order.message);
  if (request.kind !== "request") return;
  const response = { kind: "response", id: request.id };
  try {
    const result = stage.cross(await resultOf(host, stage, order, request));
    stage.tellPanel({ ...response, result }, order.panel);
  } catch (error) {
    const { code, name = "BridgeError", message = String(error) } = Object(error);
    stage.tellPanel({ ...response, error: { code: code ?? name, message } }, order.panel);
    throw error;
  }
}

module.exports = { connectPanels, hearPanel, panelsOf };
