// The object that `activate` gets. As in the app, any name looks like a method until it is called.
"use strict";
/** @import { Host } from "./types.js" */

/** Were these methods, `await` and JSON would call them. */
const NO_MEMBERS = ["then", "toJSON"];

/** @param {(name: string) => unknown} create @param {(name: string) => void} onUse */
function lazily(create, onUse) {
  return new Proxy(/** @type {Record<string | symbol, unknown>} */ ({}), {
    get(members, name) {
      if (typeof name === "symbol" || NO_MEMBERS.includes(name)) return members[name];
      onUse(name);
      return name in members ? members[name] : (members[name] = create(name));
    },
  });
}

/** @param {Host} host */
function createApi(host) {
  /** @type {Map<string, string>} Why each of these paths is missing. */
  const gaps = new Map();
  /** @param {string} path */
  const noteUse = (path) => void (gaps.has(path) && host.gapsMet.add(String(gaps.get(path))));
  /** @param {string} path @param {string | undefined} why */
  const isMissing = (path, why) => Boolean(why && (gaps.set(path, why), host.gapsMet.add(why)));

  /** @param {string} namespace @param {string} name */
  function memberOf(namespace, name) {
    /** @param {unknown[]} values */
    const call = (...values) => host.call(namespace, name, values);
    if (isMissing(`${namespace}.${name}`, host.memberGap(namespace, name))) return call;
    return host.member(namespace, name)?.event ? { subscribe: call } : call;
  }

  /** @param {string} namespace */
  function namespaceOf(namespace) {
    if (isMissing(namespace, host.namespaceGap(namespace))) return undefined;
    return lazily(
      (name) => memberOf(namespace, name),
      (name) => noteUse(`${namespace}.${name}`),
    );
  }
  return lazily(namespaceOf, noteUse);
}

module.exports = { createApi };
