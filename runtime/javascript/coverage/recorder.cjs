// Follows the events that a process sends, and gives what runs between them to the tests of the time.
"use strict";
/** @import { Channel } from "../channel.cjs" */
/** @import { CoverageRules, Event, Question, Trace } from "../protocol.js" */
/** @import { Take } from "./profiler.cjs" */

const { randomUUID } = require("node:crypto");
const { readFileSync, writeFileSync } = require("node:fs");
const path = require("node:path");
const { fileURLToPath } = require("node:url");
const { isWithin } = require("../sources.cjs");
const { startProfiler } = require("./profiler.cjs");
const { isMeasured } = require("./rules.cjs");
const { Script } = require("./script.cjs");
const { Text } = require("./text.cjs");

const { stringify } = JSON;

/** @typedef {Pick<Trace, "tests" | "group"> & { take: Take }} Window */

class Recorder {
  #profiler = startProfiler();
  /** @type {Window[]} */
  #windows = [];
  /** @type {Trace[]} What counts for every test of the process, whatever file it is in. */
  #lasting = [];
  /** @type {Map<string, Script | undefined>} */
  #scripts = new Map();
  /** @type {Set<number>} */
  #running = new Set();
  /** @type {Set<number>} */
  #started = new Set();
  /** @type {number | null} */
  #place = null;
  /** Nothing has happened since a test ended. */
  #isBetweenTests = false;
  #channel;
  #rules;
  #placesAreHooks;

  /**
   * @param {Channel} channel @param {CoverageRules} rules
   * @param {boolean} placesAreHooks whether a suite is only the place during its own hooks
   */
  constructor(channel, rules, placesAreHooks) {
    this.#channel = channel;
    this.#rules = rules;
    this.#placesAreHooks = placesAreHooks;
    channel.onSend = (event) => this.#observe(event);
  }

  /** @param {Event | Question} event */
  #observe(event) {
    if (event.type === "start") {
      // A take is slow, and only the framework runs from one of Mocha's tests to the next.
      if (!this.#isBetweenTests) this.#closeWindow();
      this.#isBetweenTests = false;
      this.#running.add(event.node);
      this.#started.add(event.node);
    } else if (event.type === "end" && event.node !== null && this.#running.has(event.node)) {
      this.#closeWindow();
      this.#running.delete(event.node);
      this.#isBetweenTests = true;
    } else if (event.type === "place" && event.node !== this.#place) {
      this.#closeWindow();
      this.#place = event.node;
      this.#isBetweenTests = false;
    } else if (event.type === "place") {
      this.#isBetweenTests = false;
    }
  }

  #closeWindow() {
    const take = this.#profiler.take();
    const group = this.#placesAreHooks ? (this.#place ?? undefined) : undefined;
    this.#windows.push(this.#running.size ? { take, tests: [...this.#running] } : { take, group });
  }

  /** @param {import("node:inspector").Profiler.ScriptCoverage} script */
  #scriptOf({ scriptId, url }) {
    if (!this.#scripts.has(scriptId)) {
      const file = (url.startsWith("file:") ? fileURLToPath(url) : url).replace(/\?[^/]*$/, "");
      if (!isWithin(file, this.#rules.folder) || isWithin(file, path.dirname(__dirname)))
        return null;
      try {
        this.#scripts.set(scriptId, new Script(file, this.#profiler.textOf(scriptId), this.#rules));
      } catch (error) {
        this.#scripts.set(scriptId, undefined);
        const name = path.relative(this.#rules.folder, file);
        const message = `${name} adds no coverage, as its source map cannot be used (${Object(error).message}): build it again, with source maps`;
        this.#channel.send({ type: "warning", message });
      }
    }
    return this.#scripts.get(scriptId);
  }

  /** @param {Window} window @returns {{ trace: Trace, loads: boolean }} */
  #traceOf({ take, tests, group }) {
    /** @type {Trace} */
    const trace = { tests, group, counts: true, isOpaque: take.startsPrograms, sources: [] };
    let loads = false;
    for (const entry of take.scripts) {
      const script = this.#scriptOf(entry);
      trace.isOpaque ||= script === undefined || Boolean(script?.isMinified);
      trace.sources.push(...(script?.cover(entry.functions) ?? []));
      loads ||= Boolean(script?.loadsIn(entry.functions));
    }
    return { trace, loads };
  }

  /** Tells assay of all since the last time. */
  flush() {
    this.#closeWindow();
    const traces = [...this.#lasting];
    for (const window of this.#windows.splice(0)) {
      const { trace, loads } = this.#traceOf(window);
      const isShared = !trace.tests && trace.group === undefined;
      // A module loads once, for whichever test asks first.
      const lasting = { ...trace, tests: undefined, group: undefined, counts: false };
      if (loads) this.#lasting.push(lasting);
      traces.push(trace, ...(loads && !isShared ? [lasting] : []));
    }
    send(this.#channel, this.#rules, [...this.#started], traces);
    this.#started.clear();
    this.#isBetweenTests = false;
  }
}

/** @param {Channel} channel @param {CoverageRules} rules @param {number[]} tests @param {Trace[]} traces */
function send(channel, rules, tests, traces) {
  const file = path.join(rules.output, `${randomUUID()}.json`);
  try {
    writeFileSync(file, stringify({ tests, traces }));
    channel.send({ type: "coverage", file });
  } catch (error) {
    const message = `coverage is lost, so free some space: ${Object(error).message}`;
    channel.send({ type: "warning", message });
  }
}

/** Makes sources count even if no test loads them. @param {Channel} channel @param {CoverageRules} rules */
function sendUnloaded(channel, rules) {
  const sources = (rules.all ?? [])
    .filter((file) => isMeasured(file, rules))
    .map((file) => ({
      file,
      length: new Text(readFileSync(file, "utf8")).starts.length,
      ...{ lines: [], functions: [], branches: [], stretches: [] },
    }));
  if (sources.length > 0) send(channel, rules, [], [{ counts: true, isOpaque: false, sources }]);
}

module.exports = { Recorder, sendUnloaded };
