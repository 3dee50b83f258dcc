// Runs first in each panel of `assay dev`, and tells the page what a browser tells only its console.
"use strict";

(() => {
  /** @param {string} text */
  function report(text) {
    parent.postMessage({ assayProblem: text.replaceAll(`${location.origin}/`, "") }, "*");
  }
  /** @param {string} file @param {number} line */
  const at = (file, line) => (file && line ? ` at ${file}:${line}` : "");

  addEventListener("securitypolicyviolation", (event) => {
    const { blockedURI, effectiveDirective, sourceFile, lineNumber } = event;
    const what = { inline: "inline code", eval: "eval" }[blockedURI] ?? blockedURI;
    report(
      `the content security policy (${effectiveDirective}) has blocked ${what}${at(sourceFile, lineNumber)}`,
    );
  });
  addEventListener("unhandledrejection", ({ reason }) => report(`uncaught ${reason}`));
  addEventListener(
    "error",
    (event) => {
      const { src, href } = Object(event.target);
      const address = String(src ?? href);
      if (event instanceof ErrorEvent) report(event.message + at(event.filename, event.lineno));
      else if (address.startsWith(location.origin)) report(`${address} has not loaded`);
      else if (!address.startsWith("http"))
        report(`only the app can load ${address.slice(0, 200)}`);
    },
    true,
  );
  if (window.name) Object(window)[window.name] = createBridge();

  /** For a panel that expects an object in its window, and so brings no client of its own. */
  function createBridge() {
    let lastId = 0;
    /** @param {(data: Record<string, any>) => void} listener */
    function listen(listener) {
      /** @param {MessageEvent} event */
      const hear = ({ source, data }) => source === parent && listener(Object(data));
      addEventListener("message", hear);
      return { dispose: () => removeEventListener("message", hear) };
    }
    /** @param {string} name @returns {(listener: (payload: unknown) => void) => object} */
    const channel = (name) => (listener) =>
      listen((data) => data.kind === "event" && data.channel === name && listener(data.payload));
    /** @param {unknown} message */
    function postMessage(message) {
      const id = `bridge-${++lastId}`;
      return new Promise((resolve, reject) => {
        const { dispose } = listen(({ kind, id: answered, result, error }) => {
          if (kind !== "response" || answered !== id) return;
          dispose();
          if (error) reject(Object.assign(new Error(error.message), { name: error.code }));
          else resolve(result);
        });
        parent.postMessage({ kind: "request", id, method: "panel.invoke", args: [message] }, "*");
      });
    }
    return {
      onMessage: channel("panel.message"),
      onThemeChanged: channel("theme.changed"),
      postMessage,
    };
  }
})();
