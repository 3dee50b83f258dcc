// The app's window: dialogs that answer at once, open panels and context keys.
"use strict";
/** @import { Service } from "../types.js" */

/** @type {Service} */
module.exports = (host) => {
  const context = new Map();
  const panels = new Map([["panel-1", { panelId: "panel-1", contentType: "bible" }]]);
  let opened = panels.size;
  return {
    ui: {
      showInputBox: () => host.answer || undefined,
      showConfirm: () => host.answer !== "",
      showQuickPick(items, options) {
        if (host.answer === "" || !items?.length) return undefined;
        const value = "value" in Object(items[0]) ? items[0].value : items[0];
        return options?.canPickMany ? [value] : value;
      },
    },
    workspace: {
      getActivePanel: () => [...panels.values()].pop() ?? null,
      getOpenPanels: () => [...panels.values()],
      closePanel: (panelId) => void panels.delete(panelId),
      openPanel(contentType) {
        const panelId = `panel-${++opened}`;
        panels.set(panelId, { panelId, contentType });
        return panelId;
      },
    },
    context: {
      get: (key) => context.get(key),
      set: (key, value) => void context.set(key, value),
    },
  };
};
