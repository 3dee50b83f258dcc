// The exports that @bible/extension-testing has for running an extension in the app's sandbox.
"use strict";
/** @import { MockApi } from "../../index.js" */
/** @import { DispatchResult } from "./types.js" */

let disposals = 0;

/** @param {string} name */
function refusal(name) {
  return new Error(
    `@assay/mock-host has no ${name}: it drives the app's own sandbox, which is under the GPL. ` +
      "To run the extension in QuickJS, use `assay smoke --json`; to run it in Node, createSmokeHarness",
  );
}

/** @returns {never} */
function createRealmSmokeHarness() {
  throw refusal("createRealmSmokeHarness");
}

class RealmHookInvoker {
  constructor() {
    throw refusal("RealmHookInvoker");
  }
}

/**
 * @param {MockApi} api @param {string} method as "bible.getVerse" @param {readonly unknown[]} values
 * @returns {Promise<DispatchResult>}
 */
async function dispatchToApi(api, method, values) {
  let owner;
  let member = Object(api);
  for (const name of method.split(".")) {
    owner = member;
    member = owner && typeof owner === "object" && Object.hasOwn(owner, name) && owner[name];
  }
  if (typeof member !== "function") {
    return { error: { code: "RpcProtocolError", message: `api.${method} is not in the API` } };
  }
  try {
    const result = await member.apply(owner, values);
    const isHandle = typeof result?.dispose === "function";
    return { result: isHandle ? { disposalId: `smoke-${++disposals}` } : result };
  } catch (thrown) {
    const { name = "Error", message = String(thrown), data } = Object(thrown);
    return { error: { code: name, message, ...(data !== undefined && { data }) } };
  }
}

module.exports = { RealmHookInvoker, createRealmSmokeHarness, dispatchToApi };
