// The key-value store, in the state that the storage condition gives, and the secrets.
"use strict";
/** @import { Service } from "../types.js" */

/** @import { Loose } from "../types.js" */

const { appError } = require("../errors.cjs");

const USUAL_QUOTA_BYTES = 5 * 1024 * 1024;

/** In UTF-8. @param {string} text */
function bytesOf(text) {
  let bytes = text.length;
  for (const [run] of /[^ -~]/.test(text) ? text.matchAll(/[\x80-\uffff]+/g) : []) {
    for (let index = 0; index < run.length; index++) {
      const unit = run.charCodeAt(index);
      bytes += unit < 0x800 || (unit >= 0xd800 && unit < 0xe000) ? 1 : 2;
    }
  }
  return bytes;
}

/** A fixture's value that is not JSON is a string. @param {string | undefined} text */
function valueOf(text) {
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch {
    return text;
  }
}

/** @type {Service} */
module.exports = (host) => {
  /** @type {Loose} */
  const {
    entries,
    quotaBytes = USUAL_QUOTA_BYTES,
    oversizedWrite,
  } = host.stage.conditions.storage ?? {};
  const refusedBytes = oversizedWrite
    ? bytesOf(oversizedWrite.key + oversizedWrite.value)
    : Infinity;
  const texts = host.store("storage", entries);
  const secrets = host.store("secrets");
  /** @param {string} key */
  const sizeAt = (key) => (texts.has(key) ? bytesOf(key + texts.get(key)) : 0);
  let usedBytes = [...texts.keys()].reduce((sum, key) => sum + sizeAt(key), 0);

  /** @param {unknown} [key] */
  function use(key = "") {
    host.stage.uses("storage");
    if (typeof key !== "string")
      throw appError("RpcProtocolError", "a storage key must be a string");
    return key;
  }

  return {
    storage: {
      get: (key) => valueOf(texts.get(use(key))),
      keys: () => (use(), [...texts.keys()]),
      delete(key) {
        usedBytes -= sizeAt(use(key));
        texts.delete(key);
      },
      set(key, value) {
        const text = JSON.stringify(value ?? null);
        const bytes = bytesOf(use(key) + text);
        const total = usedBytes - sizeAt(key) + bytes;
        if (bytes >= refusedBytes) throw appError("QuotaExceededError", "the write is too big");
        if (total > quotaBytes)
          throw appError("QuotaExceededError", "the storage has no room left");
        usedBytes = total;
        texts.set(key, text);
      },
      diskUsage: () => (use(), { kv: usedBytes, databases: 0, secretsCount: secrets.size }),
      getSecret: (key) => secrets.get(key),
      setSecret: (key, value) => void secrets.set(key, value),
      deleteSecret: (key) => void secrets.delete(key),
    },
  };
};
