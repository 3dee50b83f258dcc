// The harness's platform in a real Extension Host, which the editor's own extensions share.
"use strict";
/** @import { Event, Platform } from "./protocol.js" */

const { AsyncLocalStorage } = require("node:async_hooks");
const { readFileSync, statSync } = require("node:fs");
const path = require("node:path");
const { performance } = require("node:perf_hooks");
const { setImmediate: nextTurn, setTimeout: delay } = require("node:timers/promises");
const { divertOutput } = require("../javascript/output.cjs");
const { createHarness } = require("./harness.cjs");

/** Long enough for a timer that a call has set to fire at once. */
const AFTERMATH_MS = 2;

/** @param {string} file absolute, or built in and so unpacked beside this folder */
const located = (file) => path.resolve(__dirname, "..", file);

/** @param {string} file */
function read(file) {
  try {
    return new TextDecoder().decode(readFileSync(located(file)));
  } catch {
    return undefined;
  }
}

/** @param {string} file */
function has(file) {
  try {
    return statSync(located(file)).isFile();
  } catch {
    return false;
  }
}

/** Real time, less the host's own delays. */
class Stopwatch {
  #waits = 0;
  #waitingSince = 0;
  #waited = 0;

  now() {
    return (this.#waits > 0 ? this.#waitingSince : performance.now()) - this.#waited;
  }

  /** @param {number} ms */
  async wait(ms) {
    if (this.#waits++ === 0) this.#waitingSince = performance.now();
    await delay(ms);
    if (--this.#waits === 0) this.#waited += performance.now() - this.#waitingSince;
  }

  /** @param {() => Promise<void>} work @param {number} limitMs @returns {Promise<number>} */
  time(work, limitMs) {
    const start = this.now();
    return new Promise((resolve) => {
      const check = () => {
        const left = start + limitMs - this.now();
        if (left > 0) timer = setTimeout(check, left);
        else resolve(Infinity);
      };
      let timer = setTimeout(check, limitMs);
      work().then(() => {
        clearTimeout(timer);
        resolve(this.now() - start);
      });
    });
  }
}

/** @param {(event: Event) => void} send @param {string} folder the extension's @returns {Platform} */
function createPlatform(send, folder) {
  const stopwatch = new Stopwatch();
  const withinCall = new AsyncLocalStorage();
  /** @type {Map<unknown, () => void>} The editor lets a rejection be handled a little later. */
  const rejections = new Map();
  /** @param {unknown} error */
  function isExtensions(error) {
    const { name, stack } = Object(error);
    const isOwn = withinCall.getStore() || String(stack).includes(folder + path.sep);
    return isOwn && name !== "Canceled";
  }
  return {
    send,
    read,
    has,
    require: (file) => require(located(file)),
    runScript() {
      throw new Error("an Extension Host loads the extension itself");
    },
    prepare({ onError, log }) {
      process.on("uncaughtException", (error) => isExtensions(error) && onError(error));
      process.on("unhandledRejection", (error, promise) => {
        if (isExtensions(error)) rejections.set(promise, () => onError(error));
      });
      process.on("rejectionHandled", (promise) => rejections.delete(promise));
      divertOutput((text) => {
        // The editor repeats an unhandled rejection a second later, during some other call.
        const isEcho = /^(rejected promise not handled|stack trace: )/.test(text);
        if (!isEcho && isExtensions(new Error())) log(text.replace(/\n$/, ""));
      });
    },
    async time(work, limitMs) {
      const ms = await stopwatch.time(() => withinCall.run(true, work), limitMs);
      await delay(AFTERMATH_MS);
      await nextTurn();
      rejections.forEach((report) => report());
      rejections.clear();
      return ms;
    },
    wait: (milliseconds) => stopwatch.wait(milliseconds),
  };
}

/** @param {(event: Event) => void} send @param {string} folder the extension's */
function createHostHarness(send, folder) {
  return createHarness(createPlatform(send, folder));
}

module.exports = { createHostHarness };
