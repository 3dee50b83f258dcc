// A spare process starts the first worker of the last run again, ahead of time. The framework gets
// that worker if it asks for exactly the same one.
"use strict";
/** @import { Spawning } from "./children.cjs" */

const { ChildProcess } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const session = require("./session.cjs");

/** As src/ecosystems/javascript/run/command_session.cpp names them. */
const LAST_RUNS = path.join(session.FOLDER, "last-worker.json");
const THIS_RUNS = path.join(session.FOLDER, "first-worker.json");

/** With only those of Node's flags that Vitest itself gives. */
const VITEST_WORKER =
  /^(--experimental-import-meta-resolve\n|--conditions\n.*\n|--require\n.*\/node_modules\/vitest\/.*\n)*.*\/(vitest\/dist\/workers\/forks|tinypool\/dist\/entry\/process)\.js$/;

const startingOptions = process.env.NODE_OPTIONS ?? "";
const { spawn } = Object(ChildProcess.prototype);
/** @type {{ child: ChildProcess, description: string } | undefined} */
let spare;

/** @param {Spawning} options */
const isOfNodeTest = ({ envPairs }) =>
  envPairs.some((pair) => pair.startsWith("NODE_TEST_CONTEXT="));

/** node:test's waits in the hook. Vitest's waits by itself, after what its flags load. @param {Spawning} options */
function canWait(options) {
  const { args, envPairs, stdio } = options;
  if (isOfNodeTest(options)) return stdio?.[0] === "pipe";
  const nodeOptions = envPairs.find((pair) => pair.startsWith("NODE_OPTIONS=")) ?? "";
  const addsOptions = !startingOptions.includes(nodeOptions.replace("NODE_OPTIONS=", ""));
  return VITEST_WORKER.test(args.slice(1).join("\n")) && !addsOptions;
}

/** This process may not have heard of its end yet. @param {ChildProcess} child */
function isAlive({ pid, exitCode, signalCode }) {
  const hasEnded = !pid || exitCode !== null || signalCode !== null;
  return !hasEnded && !/\) Z [^)]*$/.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
}

/** @type {[string, string][]} What differs between sessions, and what stands for it. */
const PLACEHOLDERS = [
  [session.FOLDER, "\0folder"],
  [`ASSAY_TOP=${session.top}`, "\0top"],
];

/** @param {Spawning} options */
function describe(options) {
  const { file, args, cwd, stdio, serialization, detached } = Object(options);
  const envPairs = options.envPairs.map((pair) =>
    PLACEHOLDERS.reduce((text, [own, placeholder]) => text.replaceAll(own, placeholder), pair),
  );
  return JSON.stringify({
    file,
    args,
    cwd,
    stdio,
    serialization,
    detached,
    envPairs: envPairs.sort(),
  });
}

function startSpareWorker() {
  const description = fs.readFileSync(LAST_RUNS, "utf8");
  if (!description) return;
  /** @type {Spawning} */
  const options = JSON.parse(description);
  options.envPairs = options.envPairs.map((pair) =>
    PLACEHOLDERS.reduce(
      (text, [own, placeholder]) => text.replaceAll(placeholder, () => own),
      pair,
    ),
  );
  if (isOfNodeTest(options)) options.envPairs.push("ASSAY_SPARE=worker");
  spare = { child: new ChildProcess().on("error", () => {}), description };
  spawn.call(spare.child, options);
  setReferenced(spare.child, false);
  process.once("exit", dropSpare);
}

/** @param {ChildProcess} child @param {boolean} isReferenced whether it keeps this process alive */
function setReferenced(child, isReferenced) {
  for (const each of [child, child.channel, ...child.stdio])
    Object(each)[isReferenced ? "ref" : "unref"]?.();
}

function dropSpare() {
  spare?.child.kill("SIGKILL");
  spare = undefined;
}

/** Makes an object that has started no process stand for one that has. @param {ChildProcess} front @param {ChildProcess} child */
function standFor(front, child) {
  const members = `pid stdin stdout stderr stdio channel connected killed exitCode signalCode
    spawnfile spawnargs send disconnect kill ref unref`;
  for (const name of members.split(/\s+/)) {
    const get = () => {
      const value = Reflect.get(child, name);
      return typeof value === "function" ? value.bind(child) : value;
    };
    Object.defineProperty(front, name, { configurable: true, get });
  }
  for (const name of ["close", "disconnect", "error", "exit"]) {
    child.on(name, (...values) => front.emit(name, ...values));
  }
  // A child keeps its messages until it has a listener.
  process.nextTick(() => {
    child.on("message", (...values) => front.emit("message", ...values));
    front.emit("spawn");
  });
  setReferenced(child, true);
}

/** Notes the first worker for the next spare, and hands over this one's. */
function followWorkers() {
  let isNoted = false;
  /** @this {ChildProcess} @param {Spawning} options */
  function spawnOrTake(options) {
    if (isNoted || !canWait(options)) return spawn.call(this, options);
    isNoted = true;
    const description = describe(options);
    fs.writeFileSync(THIS_RUNS, description);
    if (spare?.description !== description || !isAlive(spare.child)) {
      dropSpare();
      return spawn.call(this, options);
    }
    standFor(this, spare.child);
    if (isOfNodeTest(options)) spare.child.stdin?.write("\n");
    spare = undefined;
    return 0;
  }
  Reflect.set(ChildProcess.prototype, "spawn", spawnOrTake);
}

/** In such a worker of node:test's. It ends with the process that started it. */
function awaitHandOver() {
  if (fs.readSync(0, Buffer.alloc(1)) === 0) process.exit(0);
}

module.exports = { awaitHandOver, followWorkers, startSpareWorker };
