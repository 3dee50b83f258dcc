// The project's own copy of Mocha, from version 6 on.
"use strict";

const { EventEmitter } = require("node:events");
const { existsSync } = require("node:fs");
const path = require("node:path");
const { replace } = require("../output.cjs");

/** @typedef {typeof import("mocha")} Library */
/** @typedef {{ mocha: Mocha, conclude: () => void, isRepeated: () => boolean }} Taken */

/** @type {WeakMap<Mocha, Parameters<Mocha["ui"]>[0]>} */
const interfaces = new WeakMap();

/** @param {string} stem @returns {string} Mocha 12 renamed its CommonJS files */
const scriptAt = (stem) => (existsSync(`${stem}.cjs`) ? `${stem}.cjs` : `${stem}.js`);

/** @param {string} folder @returns {Library} */
function libraryIn(folder) {
  return require(scriptAt(path.join(folder, "lib/mocha")));
}

/**
 * Notes each instance's interface, and keeps files from being loaded before `run()`.
 * @param {Library} Mocha @param {Record<string, unknown>} others more methods to put in place
 * @returns {() => void} puts Mocha's own back
 */
function holdBack({ prototype }, others) {
  const { ui } = prototype;
  const substitutes = {
    /** @this {Mocha} @param {Parameters<Mocha["ui"]>[0]} name */
    ui(name) {
      interfaces.set(this, name);
      return ui.call(this, name);
    },
    /** @param {() => void} [done] */
    loadFiles: (done) => done?.(),
    loadFilesAsync: async () => {},
    ...others,
  };
  const undos = Object.entries(substitutes)
    .filter(([name]) => name in prototype)
    .map(([name, substitute]) => replace(prototype, name, substitute));
  return () => undos.splice(0).forEach((undo) => undo());
}

/**
 * Catches the next `run()` of a module that prepares Mocha itself.
 * @param {Library | undefined} Mocha
 * @returns {{ taken: Promise<Taken>, release: () => void, isPrepared: () => boolean }}
 */
function takeOver(Mocha) {
  let release = () => {};
  let runs = 0;
  let isPrepared = false;
  /** @type {Promise<Taken>} */
  const taken = new Promise((resolve) => {
    if (!Mocha) return;
    release = holdBack(Mocha, {
      /** @this {Mocha} @param {(failures: number) => void} [done] */
      run(done) {
        const runner = Object.assign(new EventEmitter(), { stats: { failures: 0 }, failures: 0 });
        // The verdicts are with assay, so the caller has no failure to turn into an error.
        const conclude = () => {
          runner.emit("end");
          done?.(0);
        };
        runs += 1;
        resolve({ mocha: this, conclude, isRepeated: () => runs > 1 });
        return runner;
      },
      /** @this {Mocha} */
      reporter() {
        // Its constructor calls this.
        isPrepared = true;
        return this;
      },
    });
  });
  return { taken, release, isPrepared: () => isPrepared };
}

/**
 * A file that throws inside a suite leaves that suite open, and the next file would nest in it.
 * @param {Mocha} mocha
 */
function resetInterface(mocha) {
  mocha.ui(interfaces.get(mocha) ?? mocha.options.ui ?? "bdd");
}

module.exports = { holdBack, libraryIn, resetInterface, takeOver };
