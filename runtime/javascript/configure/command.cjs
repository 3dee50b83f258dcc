"use strict";
/** @import { Configuration, Request } from "../protocol.js" */
/** @import { Invocation } from "./scripts.cjs" */

const { existsSync, readFileSync } = require("node:fs");
const path = require("node:path");
const { packageFolder } = require("../packages.cjs");
const { Refusal } = require("../refusal.cjs");

const ENDINGS = ["ts", "mts", "cts", "js", "mjs", "cjs"];
const VITEST_FILES = ENDINGS.map((ending) => `vitest.config.${ending}`);

/** @param {Invocation} invocation of Vitest */
function hasHostPlugin({ cwd, arguments: words }) {
  const named = /(?:^|\0)(?:-c|--config)[=\0]([^\0]+)/.exec(words.join("\0"))?.[1];
  const file = (named ? [named] : [...VITEST_FILES, ...ENDINGS.map((end) => `vite.config.${end}`)])
    .map((each) => path.resolve(cwd, each))
    .find((each) => existsSync(each));
  return file !== undefined && readFileSync(file, "utf8").includes("vscodeExtensionHost");
}

/** For a framework that runs in Node. @param {Request} request @param {Invocation} invocation @returns {Configuration} */
function configureCommand({ folder }, invocation) {
  const { kind, name, command: text, cwd, env } = invocation;
  if (kind !== "node:test" && !packageFolder(kind, folder)) {
    throw new Refusal(`${kind} is not in node_modules: run \`npm install\` in ${folder}`);
  }
  const usesHost = kind === "vitest" && hasHostPlugin(invocation);
  return { name, isChosen: true, usesHost, command: { text, cwd, env, host: {} } };
}

module.exports = { VITEST_FILES, configureCommand };
