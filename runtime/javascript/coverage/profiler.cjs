// V8's counters. A process has one profiler, though it may hold two copies of this runtime.
"use strict";
/** @import { Profiler as Protocol } from "node:inspector" */

const fs = require("node:fs");
const { Session } = require("node:inspector");
const path = require("node:path");

const KEY = Symbol.for("assay.profiler");
/** The functions of Node through which code starts a process or a thread. */
const STARTERS = new Map([
  ["node:internal/child_process", ["ChildProcess", "spawnSync"]],
  ["node:internal/worker", ["Worker"]],
]);

/**
 * What ran in a stretch of time.
 * @typedef {{ scripts: Protocol.ScriptCoverage[], startsPrograms: boolean }} Take
 */

/**
 * What Node has counted since an Extension Host started, which a new profiler would reset.
 * @returns {Protocol.ScriptCoverage[]}
 */
function countsSoFar() {
  const folder = process.env.NODE_V8_COVERAGE;
  if (!folder || !process.env.ASSAY_COVERAGE) return [];
  require("node:v8").takeCoverage();
  return (fs.existsSync(folder) ? fs.readdirSync(folder) : [])
    .filter((name) => name.startsWith(`coverage-${process.pid}-`) && name.endsWith("-0.json"))
    .flatMap((name) => JSON.parse(fs.readFileSync(path.join(folder, name), "utf8")).result);
}

class Profiler {
  #earlier = countsSoFar();
  #session = new Session();
  #readsSources = false;

  constructor() {
    this.#session.connect();
    this.#call("Profiler.enable");
    this.#call("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  }

  /** A session in its own thread answers at once. @param {string} method @param {object} [values] */
  #call(method, values) {
    let answer;
    this.#session.post(method, values, (_error, result) => (answer = result));
    return Object(answer);
  }

  /** Since the last take. @returns {Take} */
  take() {
    /** @type {Protocol.ScriptCoverage[]} */
    const all = [
      ...this.#earlier.splice(0),
      ...(this.#call("Profiler.takePreciseCoverage").result ?? []),
    ];
    const starts = all.some(({ url, functions }) =>
      functions.some(
        ({ functionName, ranges }) =>
          ranges[0].count > 0 && STARTERS.get(url)?.includes(functionName),
      ),
    );
    return {
      scripts: all.filter(({ url }) => /^(file:|\/)/.test(url) && !url.includes("/node_modules/")),
      // A loader's compiler runs none of the project's code.
      startsPrograms: starts && !all.some(({ url }) => /\/node_modules\/(esbuild|tsx)\//.test(url)),
    };
  }

  /** As it runs, which loaders may have changed. @param {string} scriptId @returns {string} */
  textOf(scriptId) {
    // Turning the debugger off again would drop the counters of blocks.
    if (!this.#readsSources) {
      this.#readsSources = true;
      this.#call("Debugger.enable");
      this.#call("Debugger.setSkipAllPauses", { skip: true });
    }
    return this.#call("Debugger.getScriptSource", { scriptId }).scriptSource ?? "";
  }
}

/** Only code that loads after the first call is counted in full. @returns {Profiler} */
function startProfiler() {
  if (!Reflect.has(globalThis, KEY))
    Reflect.defineProperty(globalThis, KEY, { value: new Profiler() });
  return Reflect.get(globalThis, KEY);
}

module.exports = { Profiler, startProfiler };
