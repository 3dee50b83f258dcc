// Warns of a handler that the profile calls, so that its faults show, but that the app would not.
"use strict";
/** @import { Host, Loose } from "./types.js" */

/**
 * @param {Host} host @param {{ kind: string, id: string, descriptor: Loose }} registration
 * @param {string} field that which names the endpoint, or `command` for a menu's or the status bar's item
 * @param {boolean} isGiven the handler has come with the registration
 */
function warnUnreached(host, { kind, id, descriptor }, field, isGiven) {
  const named = descriptor[field];
  const name = typeof named === "string" ? named : id;
  const why = isGiven
    ? "a function in a registration is dropped on its way to the app"
    : host.exposed.has(name)
      ? `it has no ${field}`
      : "the app binds no export of main";
  const expose = `call api.runtime.expose("${name}", ...) in activate`;
  const cure =
    field === "command"
      ? "name a command in its field command"
      : name === named
        ? expose
        : `give it ${field}: "${name}", and ${expose}`;
  host.stage.warn(`the app will not reach the handler of the ${kind} ${id}, as ${why}: ${cure}`);
}

module.exports = { warnUnreached };
