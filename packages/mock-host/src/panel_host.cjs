// Takes the place of a panel's parent window, for a panel that uses @bible/extension-ui.
"use strict";
/** @import { Handler, Loose } from "../../../profiles/bible/types.js" */
/** @import { MockPanelHost, MockPanelHostOptions } from "../index.js" */

const RIGHT_TO_LEFT = /^(Arab|Hebr|Syrc|Thaa|Nkoo|Adlm|Rohg)$/;

/** @param {string} locale @param {string} [direction] */
function localeOf(locale, direction) {
  const script = new Intl.Locale(locale).maximize().script ?? "";
  return { locale, direction: direction ?? (RIGHT_TO_LEFT.test(script) ? "rtl" : "ltr") };
}

/** @param {string} method @returns {never} */
function refuse(method) {
  const name = method.startsWith("uikit.") ? "PermissionDeniedError" : "BridgeError";
  throw Object.assign(new Error(`a panel cannot call ${method}`), { name });
}

/** @param {MockPanelHostOptions} [options] @returns {MockPanelHost} */
function createMockPanelHost({ locale = "en", direction, theme = "light", handlers } = {}) {
  const window = Object(globalThis);
  if (typeof window.dispatchEvent !== "function") {
    throw new Error("createMockPanelHost needs a DOM: run this test in the jsdom environment");
  }
  let language = localeOf(locale, direction);
  let isOpen = true;
  /** @type {Record<string, Handler>} */
  const usual = {
    "ui.getLocale": () => ({ ...language }),
    "ui.getTheme": () => ({ mode: theme }),
    "ui.showVersePopup"() {},
    "ui.hideVersePopup"() {},
    "bible.navigateToVerse"() {},
  };
  /** @param {object} data */
  const send = (data) => void window.dispatchEvent(new window.MessageEvent("message", { data }));
  /** @type {{ method: string, args: unknown[] }[]} */
  const requests = [];

  /** @param {Loose} request */
  function postMessage(request) {
    const { kind, id, method, args } = Object(request);
    if (kind !== "request" || typeof id !== "string" || typeof method !== "string") return;
    requests.push({ method, args });
    void Promise.resolve(args)
      .then(handlers?.[method] ?? usual[method] ?? (() => refuse(method)))
      .then(
        (result) => ({ result }),
        (error) => ({
          error: { code: error?.name ?? "BridgeError", message: error?.message ?? String(error) },
        }),
      )
      .then((answer) => isOpen && send({ kind: "response", id, ...answer }));
  }

  const before = Object.getOwnPropertyDescriptor(window, "parent");
  Object.defineProperty(window, "parent", {
    value: { postMessage },
    configurable: true,
    writable: true,
  });
  /** @type {MockPanelHost["emit"]} */
  const emit = (channel, payload) => send({ kind: "event", channel, payload });
  return {
    requests,
    emit,
    setTheme: (mode) => emit("theme.changed", { mode: (theme = mode) }),
    setLocale: (tag, way) => void (language = localeOf(tag, way)),
    dispose() {
      isOpen = false;
      if (before) Object.defineProperty(window, "parent", before);
      else delete window.parent;
    },
  };
}

module.exports = { createMockPanelHost };
