// Holds back the code under test until the host is woken, so that a spare host loads the latest.
"use strict";

const Module = require("node:module");
const { isAbsolute } = require("node:path");
const { extensions, woken } = require("./link.cjs");

let isOpen = false;

/** @param {() => Record<string, ((context?: unknown) => unknown) | undefined>} load */
function standIn(load) {
  /** @type {ReturnType<typeof load> | undefined} */
  let real;
  return {
    /** @param {unknown} context */
    async activate(context) {
      await woken();
      isOpen = true;
      real = load();
      return typeof real.activate === "function" ? real.activate.call(globalThis, context) : real;
    },
    deactivate: () => real?.deactivate?.call(globalThis),
  };
}

function closeGate() {
  const load = Reflect.get(Module, "_load");
  /** @param {string} request */
  const isEntry = (request) =>
    isAbsolute(request) &&
    extensions.some(({ folder }) => request.startsWith(folder)) &&
    extensions.some(({ entry }) => entry === require.resolve(request));
  /** @this {unknown} @param {string} request @param {unknown[]} rest */
  function gated(request, ...rest) {
    const proceed = () => load.call(this, request, ...rest);
    return !isOpen && isEntry(request) ? standIn(proceed) : proceed();
  }
  Reflect.set(Module, "_load", gated);
}

function openGate() {
  isOpen = true;
}

module.exports = { closeGate, openGate };
