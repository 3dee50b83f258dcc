// Jest is started in many ways, such as by react-scripts, so it is known by the modules that it loads.
"use strict";

const Module = require("node:module");

const OLDEST_MAJOR = 27;

/**
 * @param {RegExp} pattern of a CommonJS module's path
 * @param {(exports: any, file: string) => unknown} change gives what it is to export
 */
function changeOnLoad(pattern, change) {
  const own = Reflect.get(Module.prototype, "load");
  /** @this {NodeJS.Module} @param {string} file */
  function load(file) {
    own.call(this, file);
    if (pattern.test(file)) this.exports = change(this.exports, file);
  }
  Reflect.set(Module.prototype, "load", load);
}

/** @param {string} folder of one of Jest's packages */
function checkVersion(folder) {
  const { version } = require(`${folder}/package.json`);
  if (parseInt(version) < OLDEST_MAJOR) {
    require("../listen/launch.cjs").leaveAlone("Jest", version, `${OLDEST_MAJOR} and later`);
  }
}

function awaitJest() {
  changeOnLoad(/\/@jest\/core\/build\/(index|jest)\.js$/, (core, file) =>
    require("./main.cjs").followed(core, file),
  );
}

module.exports = { awaitJest, changeOnLoad, checkVersion };
