// Notes what about the host could explain a failure.
"use strict";

const { remarks } = require("../failure.cjs");
const { apiOf, extensions } = require("./link.cjs");

let isWatching = false;

/** In a host that runs tests, `env` is not frozen. @param {Record<string, unknown>} env */
function watchReads(env) {
  for (const name of ["remoteName", "uiKind"]) {
    const value = env[name];
    const get = () => {
      remarks.add(
        `(It ran in a VS Code server, and vscode.env.${name} was read, which differs on the desktop. To compare, pass --host desktop.)`,
      );
      return value;
    };
    Reflect.defineProperty(env, name, { get, enumerable: true, configurable: true });
  }
}

/** To be called before the extensions load. */
function watchForRemarks() {
  if (isWatching) return;
  isWatching = true;
  for (const { folder, missingEntry } of extensions) {
    if (missingEntry) remarks.add(`(The extension cannot be activated: ${missingEntry}.)`);
    const { env } = apiOf({ folder });
    if (env?.remoteName) watchReads(env);
  }
}

module.exports = { watchForRemarks };
