"use strict";

const { existsSync, readFileSync, realpathSync } = require("node:fs");
const path = require("node:path");

/**
 * @param {string} folder @param {string[]} names
 * @returns {string | undefined} the first of them in the folder or above it
 */
function findUpward(folder, names) {
  const found = names.map((name) => path.join(folder, name)).find((each) => existsSync(each));
  const parent = path.dirname(folder);
  return found ?? (parent === folder ? undefined : findUpward(parent, names));
}

/** @param {string} name @param {string} from @returns {string | undefined} */
function packageFolder(name, from) {
  const folder = findUpward(from, [path.join("node_modules", name)]);
  return folder && realpathSync(folder);
}

/** @param {string} file */
function readJson(file) {
  return JSON.parse(new TextDecoder().decode(readFileSync(file)));
}

/** @param {string} file @returns {boolean} */
function isEsModule(file) {
  if (!file.endsWith(".js")) return file.endsWith(".mjs");
  const manifest = findUpward(path.dirname(file), ["package.json"]);
  return manifest !== undefined && readJson(manifest).type === "module";
}

module.exports = { findUpward, isEsModule, packageFolder, readJson };
