"use strict";

const { readFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const { pathToFileURL } = require("node:url");
const { isEsModule } = require("../packages.cjs");

let runs = 0;

/** Loads test code into an Extension Host, which may have run it before. */
class Loader {
  #run = runs++;
  /** It has loaded a test file that it could not load anew. */
  isSpent = false;

  /** @param {string} file @returns {Promise<unknown>} */
  async load(file) {
    if (!isEsModule(file)) return createRequire(file)(file);
    // An ES module stays for good, but under a new address it is another one.
    this.isSpent ||= /import[^;]*\.(test|spec)\.m?js['"]/.test(readFileSync(file, "utf8"));
    return import(pathToFileURL(file).href + (this.#run > 0 ? `?run=${this.#run}` : ""));
  }

  /** @param {Mocha} mocha @param {string} file */
  async loadInto(mocha, file) {
    mocha.suite.emit("pre-require", globalThis, file, mocha);
    mocha.suite.emit("require", await this.load(file), file, mocha);
    mocha.suite.emit("post-require", globalThis, file, mocha);
  }
}

module.exports = { Loader };
