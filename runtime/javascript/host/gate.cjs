// Holds back the code under test until the host is woken, so that a spare host loads the latest.
"use strict";

const Module = require("node:module");
const { isAbsolute, join } = require("node:path");
const { setTimeout } = require("node:timers/promises");
const { pathToFileURL } = require("node:url");
const { isEsModule } = require("../packages.cjs");
const { apiOf, extensions, isSmoke, woken } = require("./link.cjs");
const { watchForRemarks } = require("./remarks.cjs");

/** An activation may wait for what only a test does. */
const ACTIVATION_WAIT_MS = 5000;

let isInstalled = false;
let isOpen = false;
/** @type {Promise<unknown>[]} */
const activations = [];

/** @param {() => Record<string, ((context?: unknown) => unknown) | undefined>} load */
function standIn(load) {
  /** @type {ReturnType<typeof load> | undefined} */
  let real;
  /** @param {unknown} context */
  const activate = async (context) => {
    await woken();
    isOpen = true;
    watchForRemarks();
    real = load();
    return typeof real.activate === "function" ? real.activate.call(globalThis, context) : real;
  };
  return {
    /** @param {unknown} context */
    activate(context) {
      activations.push(activate(context));
      return activations.at(-1);
    },
    deactivate: () => real?.deactivate?.call(globalThis),
  };
}

/**
 * For a smoke run, whose profile loads and activates the extension itself. The editor runs no bridge
 * until the eager extensions are active, so this one seems to be so at once.
 * @param {() => unknown} load
 */
function handOver(load) {
  return {
    activate: (/** @type {unknown} */ context) => ({
      [Symbol.for("assay.held")]: { context, load },
    }),
  };
}

/**
 * Makes an import give these values.
 * @param {string} name "vscode" as the extension imports it, or the URL of an entry
 * @param {object} values
 */
function redirectImport(name, values) {
  const key = `assay.import:${name}`;
  Reflect.set(globalThis, Symbol.for(key), values);
  const source = `export const { ${Object.keys(values)} } = globalThis[Symbol.for(${JSON.stringify(key)})];`;
  const url = `data:text/javascript,${encodeURIComponent(source)}`;
  const folder = `${pathToFileURL(extensions[0].folder)}/`;
  // The query gives each redirection a module of its own.
  const hooks = `${pathToFileURL(join(__dirname, "redirection.mjs"))}?${encodeURIComponent(name)}`;
  Module.register(hooks, { data: { name, url, folder } });
}

/** The editor gives `import` another API object than `require`, whose object the profile watches. */
function holdEsModule() {
  const [{ folder, entry }] = extensions;
  const { href } = pathToFileURL(entry);
  const held = handOver(() => {
    redirectImport("vscode", apiOf({ folder }));
    return import(href);
  });
  redirectImport(href, held);
}

function closeGate() {
  if (isInstalled) return;
  isInstalled = true;
  if (isSmoke && isEsModule(extensions[0].entry)) return holdEsModule();
  const load = Reflect.get(Module, "_load");
  /** @param {string} request */
  const isEntry = (request) =>
    isAbsolute(request) &&
    extensions.some(({ folder, entry }) => entry && request.startsWith(folder)) &&
    extensions.some(({ entry }) => entry === require.resolve(request));
  /** @this {unknown} @param {string} request @param {unknown[]} rest */
  function gated(request, ...rest) {
    const proceed = () => load.call(this, request, ...rest);
    if (isOpen || !isEntry(request)) return proceed();
    if (!isSmoke) return standIn(proceed);
    return handOver(() => {
      openGate();
      return proceed();
    });
  }
  Reflect.set(Module, "_load", gated);
}

function openGate() {
  isOpen = true;
}

/** The gate has put off what start-up began, and tests must not overtake that. */
function heldActivations() {
  const limit = setTimeout(ACTIVATION_WAIT_MS, undefined, { ref: false });
  return Promise.race([Promise.allSettled(activations), limit]);
}

module.exports = { closeGate, heldActivations, openGate };
