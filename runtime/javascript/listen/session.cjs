// What a process of the test command knows of assay. Tools such as Turborepo drop the variables
// that they do not know, so the session is found by the place of the file that Node has preloaded.
"use strict";
/** @import { CommandOrder, Work } from "../protocol.js" */

const fs = require("node:fs");
const path = require("node:path");
const { readJson } = require("../packages.cjs");

/** @type {string} */
const HOOK = Reflect.get(process, Symbol.for("assay.hook"));
Reflect.deleteProperty(process, Symbol.for("assay.hook"));
const FOLDER = path.dirname(HOOK);
const SOCKET = path.join(FOLDER, "socket");
/** As src/ecosystems/javascript/run/command_session.cpp writes it. */
const HOOK_OPTION = `--require ${JSON.stringify(HOOK)}`;
/** It has a `node` that restores the hook where a script has set NODE_OPTIONS itself. */
const SHIMS = path.join(FOLDER, "bin");

const step = process.env.ASSAY_STEP ?? "";
/** The command's first process, whose output assay reads. */
const top = (process.env.ASSAY_TOP ??= String(process.pid));
let isListening = true;
/** Set if this process is started ahead of its run: "main" or "worker". */
const spareRole = process.env.ASSAY_SPARE;
delete process.env.ASSAY_SPARE;

/** @returns {CommandOrder} */
const readOrder = () => readJson(path.join(FOLDER, "order.json"));

/** What such a step starts may be the fixtures of its own tests. */
const isOpaqueStep = () => step.endsWith("!");

/** @param {NodeJS.Dict<string>} env */
function removeHook(env) {
  const options = env.NODE_OPTIONS?.replaceAll(HOOK_OPTION, "").trim();
  if (options) env.NODE_OPTIONS = options;
  else delete env.NODE_OPTIONS;
  if (env.PATH) env.PATH = env.PATH.replaceAll(`${SHIMS}:`, "");
  delete env.ASSAY_STEP;
  delete env.ASSAY_TOP;
  delete env.ASSAY_SCRIPT_OUTPUT;
}

/** @param {NodeJS.Dict<string>} env */
function addHook(env) {
  if (!env.NODE_OPTIONS?.includes(HOOK_OPTION)) {
    env.NODE_OPTIONS = `${env.NODE_OPTIONS ?? ""} ${HOOK_OPTION}`.trim();
  }
  if (env.PATH) env.PATH = `${SHIMS}:${env.PATH.replaceAll(`${SHIMS}:`, "")}`;
}

/** Tests, and the programs that they start, get the variables that they would have without assay. */
function stopListening() {
  isListening = false;
  removeHook(process.env);
}

/**
 * Plain numbers would go into a buffer that `realpathSync` reads too: after a pipe's, it stops
 * following links.
 * @type {{ bigint: true }}
 */
const BIGINT = { bigint: true };

/** Whether no pipe or redirection waits for what this process prints. */
function isOutputAssays() {
  const own = fs.fstatSync(1, BIGINT);
  const tops = fs.statSync(`/proc/${top}/fd/1`, { ...BIGINT, throwIfNoEntry: false });
  return !own.isFile() && own.ino === tops?.ino;
}

const outputId = () => String(fs.fstatSync(1, BIGINT).ino);

/** Lets the programs that this process waits for find out whether it collects their output. */
function shareOutput() {
  process.env.ASSAY_SCRIPT_OUTPUT = outputId();
}

/** A script that collects a framework's output judges the result itself, and may expect failures. */
function isCollected() {
  const scripts = process.env.ASSAY_SCRIPT_OUTPUT;
  delete process.env.ASSAY_SCRIPT_OUTPUT;
  return scripts !== undefined && scripts !== outputId() && !readOrder().isForTests;
}

/** @returns {Work | undefined} if this is a framework's worker */
function takeWork() {
  const file = process.env.ASSAY_WORK;
  if (!file) return undefined;
  delete process.env.ASSAY_WORK;
  process.execArgv.splice(process.execArgv.indexOf(HOOK) - 1, 2);
  return readJson(file);
}

module.exports = {
  ...{ FOLDER, HOOK, SOCKET, spareRole, step, top },
  isListening: () => isListening,
  ...{ addHook, isCollected, isOpaqueStep, isOutputAssays, readOrder, removeHook, shareOutput },
  ...{ stopListening, takeWork },
};
