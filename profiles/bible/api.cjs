// The object that `activate` gets. As in the app, any name looks like a method until it is called.
"use strict";
/** @import { Host } from "./types.js" */

/** Were these methods, `await` and JSON would call them. */
const NO_MEMBERS = ["then", "toJSON"];

/** @param {(name: string) => unknown} create */
function lazily(create) {
  return new Proxy(/** @type {Record<string | symbol, unknown>} */ ({}), {
    get(members, name) {
      if (name in members || typeof name === "symbol" || NO_MEMBERS.includes(name)) {
        return members[name];
      }
      return (members[name] = create(name));
    },
  });
}

/** @param {Host} host */
function createApi(host) {
  return lazily((namespace) =>
    lazily((name) => {
      /** @param {unknown[]} values */
      const call = (...values) => host.call(namespace, name, values);
      return host.member(namespace, name)?.event ? { subscribe: call } : call;
    }),
  );
}

module.exports = { createApi };
