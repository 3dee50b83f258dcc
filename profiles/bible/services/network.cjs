// Answers each allowed request as the network condition says. No request is ever made.
"use strict";
/** @import { Service } from "../types.js" */

/** @import { Host, Loose } from "../types.js" */

const { appError } = require("../errors.cjs");
const { covers, hostOf } = require("../hosts.cjs");

const API_CALL_LIMIT_MS = 30_000;
const USUAL_RESPONSE_BYTES = 10 * 1024 * 1024;
/** @type {Record<string, number>} */
const STATUSES = { success: 200, notFound: 404, serverError: 500 };
/** @type {Record<number, string>} */
const STATUS_TEXTS = {
  200: "OK",
  204: "No Content",
  404: "Not Found",
  429: "Too Many Requests",
  500: "Internal Server Error",
  503: "Service Unavailable",
};

/** @param {Host} host @param {string} name @returns {Loose[]} */
function entriesFor(host, name) {
  if (!host.isGuarded) return [{ host: name }];
  /** @type {Loose[]} */
  const allowed = host.stage.manifest.network?.allowedHosts ?? [];
  return allowed.filter((entry) => covers(entry.host, name));
}

/** @param {Host} host @param {string} url @param {string} method */
function refusalOf(host, url, method) {
  if (!/^https?:\/\//i.test(url)) return "api.network.fetch takes only http and https URLs";
  const name = hostOf(url);
  const entries = entriesFor(host, name);
  if (entries.length === 0) return `a request to ${name}, which network.allowedHosts lacks`;
  if (entries.some(({ methods }) => !methods || methods.includes(method))) return undefined;
  return `a request to ${name} with a method that its entry in network.allowedHosts lacks`;
}

/** @param {Host} host @param {Loose} mode @param {number} [timeoutMs] */
async function travel({ stage }, mode, timeoutMs = Infinity) {
  const delayMs = mode.kind === "timeout" ? Infinity : (mode.delayMs ?? 0);
  if (delayMs > 0) await stage.wait(Math.min(delayMs, timeoutMs, API_CALL_LIMIT_MS));
  if (delayMs > timeoutMs && timeoutMs < API_CALL_LIMIT_MS) {
    throw appError("RpcTimeoutError", "api.network.fetch had no answer within its timeoutMs");
  }
  if (delayMs > API_CALL_LIMIT_MS) {
    throw appError("RpcTimeoutError", "api.network.fetch had no answer within 30 s");
  }
  if (mode.kind === "offline") {
    const why = typeof mode.networkError === "string" ? mode.networkError : "offline";
    throw new Error(`the request failed: ${why}`);
  }
}

/** @param {string} text @param {Loose} init */
function bodyOf(text, { responseType, maxResponseBytes = USUAL_RESPONSE_BYTES }) {
  // One character for each byte of UTF-8.
  const bytes = unescape(encodeURIComponent(Object(text).toWellFormed()));
  if (bytes.length > maxResponseBytes) {
    throw appError("ResponseTooLargeError", "the response is larger than maxResponseBytes");
  }
  if (responseType === "arrayBuffer")
    return Uint8Array.from(bytes, (each) => each.charCodeAt(0)).buffer;
  if (responseType !== "json") return text;
  try {
    return text === "" ? null : JSON.parse(text);
  } catch {
    throw appError("RpcProtocolError", "the response is not JSON");
  }
}

/** @param {Host} host @param {string} url @param {Loose} init */
async function fetch(host, url, init) {
  const method = String(init.method ?? "GET").toUpperCase();
  const refusal = refusalOf(host, url, method);
  if (refusal) {
    const error = appError("NetworkHostNotAllowedError", refusal);
    host.stage.breach("unexpected-network", refusal, error);
    throw error;
  }
  host.stage.uses("network");
  /** @type {Loose} */
  const mode = host.stage.conditions.network ?? { kind: "offline" };
  await travel(host, mode, init.timeoutMs);
  const status = mode.status ?? STATUSES[mode.kind];
  return {
    ok: status >= 200 && status < 300,
    status,
    statusText: STATUS_TEXTS[status] ?? "",
    headers: { "content-type": mode.contentType ?? "application/json" },
    url,
    body: bodyOf(method === "HEAD" ? "" : (mode.body ?? ""), init),
  };
}

/** @type {Service} */
module.exports = (host) => ({
  network: {
    fetch: (url, init) => fetch(host, String(url).trim(), init ?? {}),
    isHostAllowed: (name) => entriesFor(host, String(name).toLowerCase()).length > 0,
  },
});
