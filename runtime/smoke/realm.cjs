// The first file of a realm. It gets the natives, which the extension never sees.
"use strict";
/** @import { Natives, Platform } from "./protocol.js" */

const { parse, stringify } = JSON;

/** @param {string} path */
function normal(path) {
  /** @type {string[]} */
  const parts = [];
  for (const part of path.split("/")) {
    if (part === "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** @param {Natives} natives @returns {(path: string) => any} */
function moduleLoader(natives) {
  /** @type {Map<string, { exports: unknown }>} */
  const modules = new Map();
  return function load(given) {
    const path = given.includes("/.") ? normal(given) : given;
    let module = modules.get(path);
    if (!module) {
      if (!natives.has(path)) throw new Error(`there is no file ${path}`);
      modules.set(path, (module = { exports: {} }));
      if (path.endsWith(".json")) return (module.exports = parse(natives.read(path) ?? ""));
      const folder = path.slice(0, path.lastIndexOf("/"));
      /** @param {string} name */
      const require = (name) => load(`${folder}/${name.startsWith("./") ? name.slice(2) : name}`);
      natives.compile(path, "exports, module, require")(module.exports, module, require);
    }
    return module.exports;
  };
}

/** @param {InstanceType<typeof import("./clock.cjs").Clock>} clock @param {Function} log */
function addGlobals(clock, log) {
  /** @param {boolean} repeats */
  function setter(repeats) {
    /** @param {Function} callback @param {unknown} delay @param {unknown[]} values */
    return (callback, delay, ...values) => clock.set(() => callback(...values), delay, repeats);
  }
  /** @param {number} id */
  const clear = (id) => clock.clear(id);
  const epoch = Date.now() - clock.now();
  Date.now = () => Math.floor(epoch + clock.now());
  const levels = ["log", "info", "warn", "error", "debug", "trace"];
  Object.assign(globalThis, {
    console: Object.fromEntries(levels.map((level) => [level, log])),
    setTimeout: setter(false),
    setInterval: setter(true),
    clearTimeout: clear,
    clearInterval: clear,
    /** @param {() => void} callback */
    queueMicrotask: (callback) => void Promise.resolve().then(() => callback()),
    Date: new Proxy(Date, {
      construct: (date, values, target) =>
        Reflect.construct(date, values.length > 0 ? values : [date.now()], target),
    }),
  });
}

/** @param {Natives} natives */
module.exports = function start(natives) {
  const load = moduleLoader(natives);
  /** @type {InstanceType<typeof import("./clock.cjs").Clock>} */
  const clock = new (load("smoke/clock.cjs").Clock)(natives);
  /** @type {Map<unknown, unknown>} */
  const rejections = new Map();
  /** @type {Platform} */
  const platform = {
    send: (event) => natives.send(stringify(event)),
    read: natives.read,
    has: natives.has,
    require: load,
    runScript(path, parameters) {
      const body = natives.compile(path, Object.keys(parameters).join(", "));
      body.apply(parameters.exports, Object.values(parameters));
    },
    prepare({ limits, isLive, onError, log }) {
      const { turnMs = Infinity, timers = Infinity, memoryMB = 64, stackKB = 256 } = limits;
      Object.assign(clock, { isLive, onError, turnMs, maxTimers: timers });
      addGlobals(clock, log);
      natives.limitSpace(memoryMB * 1024 * 1024, stackKB * 1024);
    },
    time: (work, limitMs) => clock.time(work, limitMs),
    wait: (milliseconds) => clock.wait(milliseconds),
  };
  const obey = load("smoke/harness.cjs").createHarness(platform);
  return {
    /** @param {string} order */
    obey: (order) => void obey(parse(order)),
    /** @param {unknown} promise @param {unknown} error @param {boolean} isHandled */
    noteRejection: (promise, error, isHandled) =>
      isHandled ? rejections.delete(promise) : rejections.set(promise, error),
    tick() {
      if (rejections.size > 0) rejections.forEach((error) => clock.onError(error));
      rejections.clear();
      return clock.tick();
    },
  };
};
