// Runs in the Extension Host, and is a Vitest worker to each connection in turn.
"use strict";
/** @import { Socket } from "node:net" */
/** @import { Frame } from "./frames.cjs" */

const { EventEmitter, once } = require("node:events");
const { createServer } = require("node:net");
const { readFrames, writeFrame } = require("./frames.cjs");
const { spareTheHost } = require("./timers.cjs");

/** @returns {{ rpc: { onUnhandledError(error: unknown, type: string): Promise<void> } } | undefined} */
const workerState = () => Reflect.get(globalThis, "__vitest_worker__");

/**
 * Vitest leaves stray errors to the host's own listeners, which only log them. Those of the
 * project's code must fail the run.
 * @param {string} root
 * @returns {() => void} stops it
 */
function reportStrayErrors(root) {
  const kinds = {
    uncaughtException: "Uncaught Exception",
    unhandledRejection: "Unhandled Rejection",
  };
  const emitter = /** @type {EventEmitter} */ (process);
  const undos = Object.entries(kinds).map(([event, kind]) => {
    /** @param {Partial<Error> | undefined} error */
    const report = (error) => {
      const { name, message, stack = "" } = error ?? {};
      const origin = stack
        .split("\n")
        .find((line) => /^\s*at .*\//.test(line) && !line.includes("node:"));
      if (origin?.includes(root) && !origin.includes("/out/vs/")) {
        void workerState()?.rpc.onUnhandledError({ name, message, stack }, kind);
      }
    };
    emitter.on(event, report);
    return () => emitter.off(event, report);
  });
  return () => undos.forEach((undo) => undo());
}

/** @param {Socket} socket @param {Frame} first @param {EventEmitter} inbox @param {object} vscode */
async function becomeWorker(socket, { worker = "", root = "", env }, inbox, vscode) {
  try {
    Object.assign(process.env, env);
    /** @type {typeof import("vitest/worker", { with: { "resolution-mode": "import" } })} */
    const { init, runBaseTests, setupEnvironment } = await import(worker);
    socket.once("close", reportStrayErrors(root));
    init({
      post: (message) => writeFrame(socket, { message }),
      on: (listener) => void inbox.on("message", listener),
      off: (listener) => void inbox.off("message", listener),
      teardown: () => void inbox.removeAllListeners(),
      runTests: (state, traces) => runBaseTests("run", state, traces),
      collectTests: (state, traces) => runBaseTests("collect", state, traces),
      setup: setupEnvironment,
    });
    writeFrame(socket, { apiNames: Object.keys(vscode) });
  } catch (error) {
    const problem = `Vitest's worker does not load in the host's Node ${process.version}, so choose a newer VS Code: ${error}`;
    writeFrame(socket, { problem });
  }
}

/**
 * assay's bridge calls this when it lends the host.
 * @param {{ socket: string, vscode: typeof import("vscode") }} loan
 * @returns {Promise<{ leave: () => Promise<boolean> }>} `leave` tells whether the host is fit for more
 */
async function enter({ socket: address, vscode }) {
  Reflect.set(globalThis, Symbol.for("assay.vscode"), vscode);
  spareTheHost(vscode.env.appRoot);
  /** @type {Set<EventEmitter>} Vitest's teardown removes a worker's listeners. */
  const inboxes = new Set();
  const server = createServer((socket) => {
    const inbox = new EventEmitter();
    inboxes.add(inbox);
    socket.on("error", () => socket.destroy());
    readFrames(socket, (frame) => {
      if (frame.worker) void becomeWorker(socket, frame, inbox, vscode);
      else inbox.emit("message", frame.message);
    });
  });
  await once(server.listen(address), "listening");
  return {
    async leave() {
      server.close();
      return [...inboxes].every((inbox) => inbox.listenerCount("message") === 0);
    },
  };
}

module.exports = { enter };
