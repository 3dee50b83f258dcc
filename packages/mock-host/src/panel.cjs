// The bridge that a panel finds at window.__extensionBridge.
"use strict";
/** @import { Handler, Loose } from "../../../profiles/bible/types.js" */
/** @import { MockApi, PanelBridge } from "../index.js" */

const { driverOf } = require("./api.cjs");
const { assertJson } = require("./json.cjs");
const { createSpy, recordCall, snapshot } = require("./spy.cjs");

/** Its text is also sent to browsers. @param {Loose} window @param {Handler} [toWorker] @returns {PanelBridge} */
function install(window, toWorker) {
  /** @param {unknown} value @param {string} path */
  function copyOf(value, path) {
    assertJson(value, path);
    return value === undefined ? value : JSON.parse(JSON.stringify(value));
  }
  /** @param {string} name */
  function eventNamed(name) {
    /** @type {Set<Handler>} */
    const listeners = new Set();
    const listen = createSpy(name, ([listener]) => {
      listeners.add(listener);
      const remove = () => void listeners.delete(listener);
      return { dispose: createSpy(`${name}().dispose`, (_, standIn) => (standIn ?? remove)()) };
    });
    /** @param {unknown} value */
    async function fire(value) {
      assertJson(value, `${name}: payload`);
      await Promise.all([...listeners].map((listener) => listener(copyOf(value, name))));
    }
    return [listen, fire];
  }
  const [onMessage, send] = eventNamed("onMessage");
  const [onThemeChanged, setTheme] = eventNamed("onThemeChanged");
  const postMessage = createSpy("postMessage", ([message], standIn) => {
    const copy = copyOf(message, "postMessage: message");
    return (standIn ?? toWorker)?.(copy);
  });
  const bridge = {
    onMessage,
    onThemeChanged,
    postMessage,
    send,
    setTheme,
    uninstall() {
      delete window.__extensionBridge;
      delete window.__messageHandler;
    },
  };
  Object.assign(window, { __extensionBridge: bridge, __messageHandler: send });
  return bridge;
}

/** @param {{ window?: object, api?: MockApi }} [options] @returns {PanelBridge} */
function installPanelBridge({ window = Object(globalThis).window ?? globalThis, api } = {}) {
  const driver = api && driverOf(api);
  const bridge = install(window, driver?.sendFromPanel);
  const { send, uninstall } = bridge;
  driver?.panelListeners.add(send);
  bridge.uninstall = () => {
    driver?.panelListeners.delete(send);
    uninstall();
  };
  return bridge;
}

const parts = [assertJson, snapshot, recordCall, createSpy, install];
const panelBridgeScript = `(() => {\n"use strict";\n${parts.join("\n")}\ninstall(globalThis);\n})();`;

module.exports = { installPanelBridge, panelBridgeScript };
