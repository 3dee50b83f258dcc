// Says why the app would not reach a handler, and what to do about it.
"use strict";
/** @import { Host, Registration } from "./types.js" */

/**
 * @param {Host} host @param {Registration} registration
 * @param {string} field that which should name an exposed endpoint
 */
function unreachedText(host, { kind, id, descriptor, functions = {} }, field) {
  const named = descriptor[field];
  const name = typeof named === "string" ? named : id;
  const why =
    Object.keys(functions).length > 0
      ? "a function in a registration is dropped on its way to the app"
      : name !== named
        ? `it has no ${field}`
        : host.endpoint(name)
          ? "the app binds no export of main"
          : `the endpoint ${name} is declared, but nothing is bound to it`;
  const expose = `call api.runtime.expose("${name}", ...) in activate`;
  const cure = name === named ? expose : `give it ${field}: "${name}", and ${expose}`;
  return `the app will not reach the ${kind} ${id}, as ${why}: ${cure}`;
}

module.exports = { unreachedText };
