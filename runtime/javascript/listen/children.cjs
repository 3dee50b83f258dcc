// Changes how a process of the test command starts others.
"use strict";
/** @import { Work } from "../protocol.js" */

const { ChildProcess } = require("node:child_process");
const { writeFileSync } = require("node:fs");
const { constants } = require("node:os");
const path = require("node:path");
const session = require("./session.cjs");

/** Where a script's shell writes its events. */
const EVENTS_DESCRIPTOR = 9;

/**
 * What every function of `child_process` comes down to.
 * @typedef {{ file: string, args: string[], cwd?: string, envPairs: string[], stdio?: string | unknown[] }} Spawning
 */

/** @param {(this: ChildProcess, options: Spawning) => Spawning} change */
function changeSpawning(change) {
  const own = Reflect.get(ChildProcess.prototype, "spawn");
  /** @this {ChildProcess} @param {Spawning} options */
  function spawn(options) {
    return own.call(this, change.call(this, options));
  }
  Reflect.set(ChildProcess.prototype, "spawn", spawn);
}

/** @param {string[]} pairs @returns {Record<string, string>} */
function variablesIn(pairs) {
  return Object.fromEntries(
    pairs.map((pair) => [pair.slice(0, pair.indexOf("=")), pair.slice(pair.indexOf("=") + 1)]),
  );
}

/** @param {Spawning} options @param {Record<string, string>} env */
function isScript({ file, args }, { npm_lifecycle_script: script }) {
  const isShell = /^(ba|da|z)?sh$/.test(path.basename(file));
  return isShell && args[1] === "-c" && Boolean(script) && args[2].startsWith(script);
}

/**
 * assay answers with the same script, made to say when each of its steps starts and ends.
 * @param {ChildProcess} child @param {Spawning} options @param {Record<string, string>} env
 * @returns {Partial<Spawning>}
 */
function announce(child, { file, args, cwd, stdio = "pipe" }, env) {
  const channel = require("../channel.cjs").Channel.join(session.SOCKET);
  const own = { ...env };
  session.removeHook(own);
  const { text } = channel.ask({
    type: "script",
    step: session.step,
    name: env.npm_lifecycle_event,
    folder: path.resolve(cwd ?? "."),
    shell: file,
    text: args[2],
    env: own,
  });
  child.prependOnceListener("exit", (code, signal) => {
    channel.send({ type: "exit", code: code ?? 128 + constants.signals[signal ?? "SIGKILL"] });
    channel.close();
  });
  const given = typeof stdio === "string" ? [stdio, stdio, stdio] : stdio;
  const below = Array.from({ length: EVENTS_DESCRIPTOR }, (_, index) => given[index]);
  return { args: [args[0], "-c", text, ...args.slice(3)], stdio: [...below, channel.descriptor] };
}

/** Passes the hook on to every child, and shows assay those that are a package's scripts. */
function followScripts() {
  changeSpawning(function (options) {
    if (!session.isListening()) return options;
    const env = variablesIn(options.envPairs);
    // A child that runs beside this process may have its output passed on as it comes.
    delete env.ASSAY_SCRIPT_OUTPUT;
    const changes = isScript(options, env) ? announce(this, options, env) : {};
    session.addHook(env);
    const envPairs = Object.entries(env).map(([name, value]) => `${name}=${value}`);
    return { ...options, ...changes, envPairs };
  });
}

/**
 * Has a framework's worker processes load a module of assay's first.
 * @param {RegExp} script their main one @param {Work} work
 * @returns {() => void} ends that
 */
function equipWorkers(script, work) {
  const file = path.join(session.FOLDER, `work-${process.pid}.json`);
  writeFileSync(file, JSON.stringify(work));
  let isOver = false;
  changeSpawning((options) => {
    const [program, ...rest] = options.args;
    if (isOver || !rest.some((word) => script.test(word))) return options;
    const envPairs = [...options.envPairs, `ASSAY_WORK=${file}`];
    return { ...options, args: [program, "--require", session.HOOK, ...rest], envPairs };
  });
  return () => (isOver = true);
}

module.exports = { changeSpawning, equipWorkers, followScripts };
