// Withholds the calls of the API that would end the host or reach beyond it.
"use strict";
/** @import { Host } from "./types.js" */

const { withheld } = require("./editor_commands.json");
const { intercept, replace } = require("./intercept.cjs");

/** @param {string} command @param {unknown} target */
function opensBrowser(command, target) {
  return command === "vscode.open" && /^(https?|mailto):/i.test(String(target));
}

/** @param {Host} host */
function confine({ stage, vscode }) {
  /** @template Value @param {string} name @param {Value} answer */
  function withhold(name, answer) {
    stage.log(`${name} is not carried out in a smoke run`);
    return answer;
  }
  intercept(vscode.commands, "executeCommand", (original, command, ...values) =>
    withheld.includes(command) || opensBrowser(command, values[0])
      ? Promise.resolve(withhold(command, undefined))
      : original(command, ...values),
  );
  replace(vscode.env, "openExternal", async () => withhold("env.openExternal", true));
  replace(vscode.env, "asExternalUri", async (/** @type {unknown} */ uri) => uri);
  // A change of the first folder restarts the host.
  replace(vscode.workspace, "updateWorkspaceFolders", () =>
    withhold("workspace.updateWorkspaceFolders", false),
  );
  let copied = "";
  replace(vscode.env, "clipboard", {
    readText: async () => copied,
    writeText: async (/** @type {string} */ text) => void (copied = text),
  });
  /** @param {string} _ @param {unknown} __ @param {import("vscode").AuthenticationGetSessionOptions} [options] */
  async function getSession(_, __, options) {
    if (!options?.createIfNone && !options?.forceNewSession) return undefined;
    stage.unsupported("it needs a user to sign in");
    throw new Error("Nobody signs in during a smoke run");
  }
  replace(vscode.authentication, "getSession", getSession);
}

module.exports = { confine };
