// The registrations and listeners that no other part calls. They are skips, so that the report shows them.
"use strict";
/** @import { Hook } from "../../runtime/smoke/profile.js" */
/** @import { Host } from "./types.js" */

const { intercept, isReplacement } = require("./intercept.cjs");

const NAMESPACES =
  "authentication chat commands comments debug env extensions languages lm notebooks scm tasks tests window workspace";
const LISTENING = /^on(Did|Will)/;
/** These `create` functions take callbacks too, or give an object that does. */
const REGISTERING =
  /^register|^create(\w+Controller|ChatParticipant|FileSystemWatcher|SourceControl)$/;

class Uncalled {
  /** @type {Set<string>} */
  #registrations = new Set();
  /** @type {Set<string>} */
  #events = new Set();

  /** It takes what is left, so it must be made last. @param {Host} host */
  constructor({ vscode }) {
    for (const namespace of NAMESPACES.split(" ")) this.#watch(Reflect.get(vscode, namespace));
    for (const name of ["createTreeView", "createWebviewPanel"]) {
      intercept(vscode.window, name, (original, ...values) => this.#watch(original(...values)));
    }
  }

  /** @param {object | undefined} owner */
  #watch(owner) {
    for (const [name, field] of Object.entries(Object.getOwnPropertyDescriptors(owner ?? {}))) {
      const isEvent = LISTENING.test(name);
      if (!(isEvent || REGISTERING.test(name)) || isReplacement(field.value)) continue;
      /** @param {unknown} original */
      const noting = (original) =>
        typeof original === "function"
          ? (/** @type {unknown[]} */ ...values) => {
              (isEvent ? this.#events : this.#registrations).add(name);
              return original.apply(owner, values);
            }
          : original;
      // The getter of a proposed API throws, so it must not be read now.
      const { get, value } = field;
      const watched = get ? { get: () => noting(get.call(owner)) } : { value: noting(value) };
      Reflect.defineProperty(Object(owner), name, watched);
    }
    return owner;
  }

  /** @returns {Hook[]} */
  hooks() {
    const skip = "this profile does not call what is registered with it";
    const hooks = [...this.#registrations].map((name) => ({ kind: "other", name, skip }));
    if (this.#events.size === 0) return hooks;
    const events = `this profile does not cause ${[...this.#events].join(", ")}`;
    return [...hooks, { kind: "other", name: "events", skip: events }];
  }
}

module.exports = { Uncalled };
