// The result of a suite, as text.
"use strict";
/** @import { FormatJsonOptions, FormatPrettyOptions, SmokeRecord, SmokeSuiteResult } from "./types.js" */

const SMOKE_JSON_SCHEMA_VERSION = 1;

/** With a placeholder for what JSON lacks. @param {unknown} value @param {unknown[]} [above] @returns {unknown} */
function plain(value, above = []) {
  const type = above.includes(value) ? "cycle" : typeof value;
  if (["bigint", "cycle", "function", "symbol"].includes(type)) return `[unserializable: ${type}]`;
  if (type !== "object" || value === null) return value;
  /** @param {unknown} item */
  const below = (item) => plain(item, [...above, value]);
  if (Array.isArray(value)) return value.map(below);
  return Object.fromEntries(Object.entries(Object(value)).map(([key, item]) => [key, below(item)]));
}

/** @param {SmokeSuiteResult} result @param {FormatJsonOptions} [options] */
function formatJson(result, { indent = 2, includeValues = false } = {}) {
  /** @param {SmokeRecord} record */
  const shown = ({ inputValue, returnValue, ...rest }) =>
    includeValues ? { ...rest, ...Object(plain({ inputValue, returnValue })) } : rest;
  const envelope = {
    schemaVersion: SMOKE_JSON_SCHEMA_VERSION,
    ...result,
    perHook: result.perHook.map((hook) => ({
      ...hook,
      firstFailure: hook.firstFailure && shown(hook.firstFailure),
    })),
    records: result.records.map(shown),
  };
  return JSON.stringify(envelope, undefined, indent);
}

/** @param {{ passed: number, failed: number, skipped: number }} counts */
const tally = ({ passed, failed, skipped }) =>
  `${passed} passed, ${failed} failed, ${skipped} skipped`;

/** @param {SmokeSuiteResult} result @param {FormatPrettyOptions} [options] */
function formatPretty(result, { ascii = false, showFirstFailure = true } = {}) {
  const { extensionId, extensionVersion, perHook, totals } = result;
  const [pass, fail, skip] = ascii ? "PFS" : "✓✗○";
  const width = Math.max(...perHook.map(({ hookId }) => hookId.length));
  const lines = perHook.flatMap((hook) => {
    const mark = hook.failed > 0 ? fail : hook.passed > 0 ? pass : skip;
    const row = `${mark} ${hook.hookId.padEnd(width)}  ${tally(hook)}`;
    if (!showFirstFailure || !hook.firstFailure) return [row];
    const { failureReason, message, input } = hook.firstFailure;
    return [row, `    ${failureReason}: ${message}`, `    input: ${input}`];
  });
  const end = `${tally(totals)} in ${totals.durationMs}ms`;
  return [`${extensionId} v${extensionVersion}`, ...lines, "", end].join("\n");
}

module.exports = { SMOKE_JSON_SCHEMA_VERSION, formatJson, formatPretty };
