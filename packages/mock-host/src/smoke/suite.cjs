// Calls each hook of a harness on a corpus, with the manifest's permissions and hosts enforced.
"use strict";
/** @import { Loose } from "../../../../profiles/bible/types.js" */
/** @import { Driver, MockApi } from "../../index.js" */
/** @import { HookDescriptor, HookInvocationResult, Manifest, ReturnValidator, RunSmokeSuiteOptions, SmokeRecord, SmokeSuiteResult } from "./types.js" */

const { sidesOf } = require("../api.cjs");
const { snapshot } = require("../spy.cjs");
const { getCorpusForShape } = require("./corpus.cjs");

const MAX_INPUT_TEXT = 120;

/** Gives what takes the guards away again. @param {MockApi} api @param {Manifest} manifest */
function guard(api, { permissions = [], network }) {
  const { host, overrides } = sidesOf(api, "runSmokeSuite");
  /** @type {[object, object][]} */
  const before = [];
  /** @param {Loose} object @param {string} key @param {unknown} value */
  function set(object, key, value) {
    before.push([object, { [key]: object[key] }]);
    object[key] = value;
  }
  set(host, "isGuarded", true);
  set(host.stage, "permissions", permissions);
  set(host.stage, "manifest", { ...host.stage.manifest, network });
  for (const [namespace, members] of overrides) {
    for (const [name, override] of Object.entries(members)) {
      const needs = host.member(namespace, name)?.needs;
      const isFetch = namespace === "network" && name === "fetch";
      if (typeof override !== "function" || (host.grants(needs) && !isFetch)) continue;
      // The mock's own method is asked first, as it rejects what the manifest does not allow.
      set(Object(api)[namespace], name, async (/** @type {unknown[]} */ ...values) => {
        await host.call(namespace, name, values);
        return override(...values);
      });
    }
  }
  return () => before.forEach(([object, members]) => Object.assign(object, members));
}

/**
 * @param {HookDescriptor} hook @param {HookInvocationResult} result
 * @param {Driver["breaches"]} breaches those of this call @param {ReturnValidator} [validator]
 * @returns {Pick<SmokeRecord, "status" | "failureReason" | "message">}
 */
function verdictOn(hook, { status, reason, error, value }, breaches, validator) {
  /** @param {Loose} failureReason @param {string | undefined} message */
  const fail = (failureReason, message) =>
    /** @type {const} */ ({ status: "fail", failureReason, message });
  if (status === "not-invokable") return { status: "skip", message: reason };
  if (status === "unbound-endpoint") return fail(status, reason);
  const breach = breaches.find((each) => each.reason === "permission-violation") ?? breaches[0];
  if (breach && status !== "timeout") return fail(breach.reason, breach.message);
  if (status !== "ok") return fail(status, error?.message);
  const fault = validator && hook.kind !== "event" ? validator(value, hook) : true;
  return fault === true ? { status: "pass" } : fail("invalid-return", fault);
}

/** @param {unknown} input */
function textOf(input) {
  let text;
  try {
    text = JSON.stringify(input);
  } catch {
    // A cycle or a BigInt has no JSON.
  }
  text ??= String(input);
  return text.length > MAX_INPUT_TEXT ? `${text.slice(0, MAX_INPUT_TEXT - 3)}...` : text;
}

/** @param {HookDescriptor} hook @param {RunSmokeSuiteOptions} options */
async function recordsOf(hook, { harness, corpus, ...options }) {
  const { hookId, kind } = hook;
  const { breaches } = sidesOf(harness.getApi(), "runSmokeSuite").driver;
  const timeoutMs = options.hookTimeouts?.[hookId] ?? options.timeoutMs ?? 2000;
  const inputs = getCorpusForShape(hook.inputShape, corpus).slice(0, options.maxInputsPerHook);
  /** @type {SmokeRecord[]} */
  const records = [];
  for (const inputValue of inputs) {
    const earlier = breaches.length;
    // A hook that changes its input must not change the corpus.
    const result = await harness.invokeHook(hookId, snapshot(inputValue), { timeoutMs });
    records.push({
      hookId,
      kind,
      input: textOf(inputValue),
      inputValue,
      ...verdictOn(hook, result, breaches.slice(earlier), options.returnValidators?.[kind]),
      durationMs: result.durationMs,
      returnValue: result.value,
    });
    if (["not-invokable", "unbound-endpoint"].includes(result.status)) break;
  }
  return records;
}

/** @param {SmokeRecord[]} records */
function countsOf(records) {
  /** @param {string} wanted */
  const count = (wanted) => records.filter(({ status }) => status === wanted).length;
  return { passed: count("pass"), failed: count("fail"), skipped: count("skip") };
}

/** @param {HookDescriptor} hook @param {SmokeRecord[]} records */
function summaryOf({ hookId, kind }, records) {
  const total = records.length;
  const spentMs = records.reduce((sum, each) => sum + each.durationMs, 0);
  const avgDurationMs = Number((spentMs / (total || 1)).toFixed(2));
  const firstFailure = records.find(({ status }) => status === "fail");
  const counts = countsOf(records);
  return { hookId, kind, total, ...counts, avgDurationMs, ...(firstFailure && { firstFailure }) };
}

/** @param {RunSmokeSuiteOptions} options @returns {Promise<SmokeSuiteResult>} */
async function runSmokeSuite(options) {
  const { harness } = options;
  if (!harness.isActive()) throw new Error("the harness must be activated: await its activate()");
  const manifest = harness.getManifest();
  const hooks = harness.enumerate();
  const start = Date.now();
  /** @type {SmokeRecord[][]} */
  const byHook = [];
  const unguard = guard(harness.getApi(), manifest);
  try {
    for (const hook of hooks) byHook.push(await recordsOf(hook, options));
  } finally {
    unguard();
  }
  const records = byHook.flat();
  const sizes = { hooks: hooks.length, invocations: records.length };
  return {
    extensionId: manifest.id,
    extensionVersion: manifest.version,
    totals: { ...countsOf(records), ...sizes, durationMs: Date.now() - start },
    perHook: hooks.map((hook, index) => summaryOf(hook, byHook[index])),
    records,
  };
}

module.exports = { runSmokeSuite };
