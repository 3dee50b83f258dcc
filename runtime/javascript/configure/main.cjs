// node main.cjs REQUEST ANSWER: finds the ways in which the tests of an extension run, or those of a
// package that has no test script.
"use strict";
/** @import { Configuration, Request } from "../protocol.js" */
/** @import { Invocation } from "./scripts.cjs" */

const { existsSync, writeFileSync } = require("node:fs");
const path = require("node:path");
const { packageFolder, readJson } = require("../packages.cjs");
const { Refusal } = require("../refusal.cjs");
const { VITEST_FILES, configureCommand } = require("./command.cjs");
const { configureRunTest } = require("./run_test.cjs");
const { testInvocations } = require("./scripts.cjs");
const { TEST_CLI_FILES, configureTestCli } = require("./test_cli.cjs");
const { withVariants } = require("./variants.cjs");

const exit = process.exit.bind(process);

/**
 * Frameworks that the project is set up for, though no test script starts them.
 * @param {Request} request @param {Record<string, object>} manifest @param {Invocation[]} scripted
 * @returns {Invocation[]}
 */
function unscripted({ folder, hasTestScript }, manifest, scripted) {
  /** @param {string[]} names */
  const has = (names) => names.some((name) => existsSync(path.join(folder, name)));
  /** @param {string} name */
  const uses = (name) =>
    name in { ...manifest.dependencies, ...manifest.devDependencies } &&
    packageFolder(name, folder) !== undefined;
  const kinds = new Set(scripted.map(({ kind }) => kind));
  /** @type {Invocation[]} */
  const found = [];
  /** @param {Invocation["kind"]} kind @param {string} command */
  const add = (kind, command) =>
    found.push({ kind, name: kind, command, arguments: [], cwd: folder, env: {} });
  const needsGuess = () => !hasTestScript && kinds.size + found.length === 0;
  if (!kinds.has("vscode-test") && has(TEST_CLI_FILES)) add("vscode-test", "");
  if (!kinds.has("vitest") && (has(VITEST_FILES) || (needsGuess() && uses("vitest")))) {
    add("vitest", "vitest run");
  }
  if (needsGuess() && uses("jest")) add("jest", "jest");
  if (!needsGuess()) return found;
  if (has(["out/test/runTest.js"])) add("runTest", "node out/test/runTest.js");
  else add("mocha", "mocha");
  return found;
}

/** @param {Request} request @param {(message: string) => void} warn */
async function configure(request, warn) {
  const manifest = readJson(path.join(request.folder, "package.json"));
  const scripted = testInvocations(request.folder, manifest.scripts ?? {});
  const quoted = request.arguments.map((word) => ` '${word.replaceAll("'", "'\\''")}'`).join("");
  const invocations = [...scripted, ...unscripted(request, manifest, scripted)].map((each) => ({
    ...each,
    command: each.command + quoted,
    arguments: [...each.arguments, ...request.arguments],
  }));
  /** @param {Invocation["kind"]} wanted */
  const ofKind = (wanted) => invocations.filter(({ kind }) => kind === wanted);
  /** @type {Configuration[]} */
  const configurations = await configureTestCli(request, ofKind("vscode-test"), warn);
  for (const each of ofKind("runTest")) configurations.push(...configureRunTest(request, each));
  for (const kind of /** @type {const} */ (["mocha", "vitest", "jest", "node:test"])) {
    configurations.push(...ofKind(kind).map((each) => configureCommand(request, each)));
  }
  return {
    configurations: withVariants(request, configurations),
    commands: scripted.map(({ command }) => command),
  };
}

async function main() {
  const [requestFile, answerFile] = process.argv.slice(2);
  /** @type {string[]} */
  const warnings = [];
  let answer;
  try {
    const found = await configure(readJson(requestFile), (text) => warnings.push(text));
    answer = { warnings, ...found };
  } catch (error) {
    answer = { problem: error instanceof Refusal ? error.message : String(Object(error).stack) };
  }
  writeFileSync(answerFile, JSON.stringify(answer));
  // A configuration file may have left a timer or a server running.
  exit(0);
}

void main();
