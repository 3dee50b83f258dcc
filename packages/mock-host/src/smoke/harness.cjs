// Activates an extension on a mock, and calls one hook at a time.
"use strict";
/** @import { MockRuntimeEndpoints } from "../../index.js" */
/** @import { CapturedRegistrations, HookDescriptor, HookInvocationResult, InvokeOptions, SmokeHarness, SmokeHarnessOptions } from "./types.js" */

const { resolve } = require("node:path");
const { getMockRuntimeEndpoints } = require("../api.cjs");
const { Overdue, within } = require("../timeout.cjs");
const { createRecordingApi, enumerateHooks } = require("./hooks.cjs");
const { loadManifest } = require("./manifest.cjs");

/** @typedef {Pick<HookInvocationResult, "status" | "reason">} Refusal */

class InProcessHookInvoker {
  /** @param {CapturedRegistrations} captured @param {MockRuntimeEndpoints} [endpoints] */
  constructor(captured, endpoints) {
    this.captured = captured;
    this.endpoints = endpoints;
  }

  /** @param {HookDescriptor} hook @returns {Refusal | ((input: unknown) => Promise<unknown>)} */
  #reach({ target }) {
    if (target.via === "broken") return { status: "unbound-endpoint", reason: target.reason };
    if (target.via === "declarative") return { status: "not-invokable", reason: target.reason };
    if (target.via === "event") {
      const subscribers = this.captured.eventSubscribers.get(target.channel) ?? [];
      if (subscribers.length === 0) {
        return { status: "not-invokable", reason: `${target.channel} has no subscriber` };
      }
      return async (input) =>
        void (await Promise.all(subscribers.map(async (each) => each(input))));
    }
    const { endpoints } = this;
    const { endpoint } = target;
    if (!endpoints) return { status: "not-invokable", reason: "this invoker has no endpoints" };
    if (endpoints.list().includes(endpoint)) return (input) => endpoints.invoke(endpoint, input);
    const reason =
      `nothing is bound to the endpoint ${endpoint}: call api.runtime.expose("${endpoint}", ...) ` +
      `in activate. There are: ${endpoints.list().join(", ") || "none"}`;
    return { status: "unbound-endpoint", reason };
  }

  /**
   * @param {HookDescriptor} hook @param {unknown} input @param {InvokeOptions} [options]
   * @returns {Promise<HookInvocationResult>}
   */
  async invoke(hook, input, { timeoutMs = 2000 } = {}) {
    const { hookId } = hook;
    const call = this.#reach(hook);
    if (typeof call !== "function") return { hookId, durationMs: 0, ...call };
    const start = Date.now();
    try {
      const value = await within(hookId, call(input), timeoutMs);
      return { hookId, status: "ok", durationMs: Date.now() - start, value };
    } catch (thrown) {
      const { message = String(thrown), stack } = Object(thrown);
      const status = thrown instanceof Overdue ? "timeout" : "threw";
      return { hookId, status, durationMs: Date.now() - start, error: { message, stack } };
    }
  }
}

/** @param {SmokeHarnessOptions} options */
function extensionOf({ extensionRoot, manifest, activate, deactivate }) {
  if (extensionRoot !== undefined) manifest = loadManifest(extensionRoot).manifest;
  if (manifest && activate) return { manifest, activate, deactivate };
  if (!manifest || extensionRoot === undefined) {
    throw new TypeError("createSmokeHarness needs extensionRoot, or else manifest and activate");
  }
  if (!manifest.main) throw new Error(`${manifest.id} has no main: name it, or pass activate`);
  const bundle = require(resolve(extensionRoot, manifest.main));
  if (typeof bundle.activate !== "function") {
    throw new Error(`${manifest.main} exports no function named activate`);
  }
  return { manifest, activate: bundle.activate, deactivate: bundle.deactivate ?? deactivate };
}

/** @param {SmokeHarnessOptions} options @returns {SmokeHarness} */
function createSmokeHarness(options) {
  const { manifest, activate, deactivate } = extensionOf(options);
  const { api, captured } = createRecordingApi(options.apiOverrides);
  const { invoker = new InProcessHookInvoker(captured, getMockRuntimeEndpoints(api)) } = options;
  let hooks = enumerateHooks({ manifest });
  let isActive = false;
  return {
    getApi: () => api,
    getCaptured: () => captured,
    getManifest: () => manifest,
    isActive: () => isActive,
    enumerate: () => hooks,
    async activate() {
      if (isActive) throw new Error("the extension is already active");
      await within("activate", activate(api), options.activateTimeoutMs ?? 5000);
      hooks = enumerateHooks({ manifest, captured });
      isActive = true;
    },
    async deactivate() {
      if (isActive) await deactivate?.();
      isActive = false;
    },
    async invokeHook(id, input, more) {
      const hook = hooks.find(({ hookId }) => hookId === id);
      if (hook) return invoker.invoke(hook, input, more);
      const ids = hooks.map(({ hookId }) => hookId).join(", ");
      throw new Error(`there is no hook ${id}. There are: ${ids || "none"}`);
    },
  };
}

module.exports = { InProcessHookInvoker, createSmokeHarness };
