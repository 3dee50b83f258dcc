// Projects of @vscode/test-cli.
"use strict";
/** @import { Configuration, CoverageFilter, Request } from "../protocol.js" */
/** @import { Invocation } from "./scripts.cjs" */

const { existsSync } = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { patternsOf } = require("../coverage/rules.cjs");
const { findUpward, packageFolder, readJson } = require("../packages.cjs");
const { Refusal } = require("../refusal.cjs");
const { SourceMaps } = require("../source_maps.cjs");
const { isWithin, traceSources } = require("../sources.cjs");
const { hostVariables, ownVariables } = require("./environment.cjs");
const { launchArguments } = require("./launch_arguments.cjs");

/** @typedef {import("@vscode/test-cli").ICoverageConfiguration} Coverage */
/** @typedef {import("@vscode/test-cli").IDesktopTestConfiguration & { coverage?: Coverage }} Test */
/** @typedef {Partial<Record<string, string[]>>} Flags */

const TEST_CLI_FILES = ["json", "js", "cjs", "mjs"].map((ending) => `.vscode-test.${ending}`);
const TEXT_KEYS = [
  "label",
  "workspaceFolder",
  "extensionDevelopmentPath",
  "installExtensions",
  "launchArgs",
];
/** @type {Record<string, string>} */
const ALIASES = {
  l: "label",
  b: "bail",
  t: "timeout",
  r: "retries",
  s: "slow",
  g: "grep",
  f: "fgrep",
  i: "invert",
  exclude: "ignore",
};

/** @template Item @param {Item | readonly Item[] | undefined} value @returns {Item[]} */
const listOf = (value) => /** @type {Item[]} */ ([value ?? []].flat());

/** @param {string[]} words @returns {Flags} each flag with the words that follow it */
function flagsIn(words) {
  /** @type {Flags} */
  const flags = {};
  /** @type {string[]} */
  let values = [];
  for (const word of words) {
    const [, name, value] = /^--?([^=]+)(?:=(.*))?$/s.exec(word) ?? [undefined, undefined, word];
    if (name) values = flags[ALIASES[name] ?? name] ??= [];
    if (value !== undefined) values.push(value);
  }
  return flags;
}

/** @param {Flags} flags */
function mochaOptionsIn(flags) {
  return {
    bail: flags.bail && true,
    invert: flags.invert && true,
    forbidOnly: flags["forbid-only"] && true,
    forbidPending: flags["forbid-pending"] && true,
    grep: flags.grep?.[0],
    fgrep: flags.fgrep?.[0],
    timeout: flags.timeout?.[0],
    retries: flags.retries && Number(flags.retries[0]),
  };
}

/** @param {string} file @returns {Promise<Test[]>} */
async function readTests(file) {
  let tests;
  try {
    const read = file.endsWith(".json") ? readJson(file) : await import(pathToFileURL(file).href);
    // TypeScript's CommonJS output holds its default export one level down.
    const exported = await (read.default?.default ?? read.default ?? read);
    tests = listOf(exported.tests ?? exported).map((test) => ({
      coverage: exported.coverage,
      ...test,
    }));
  } catch (error) {
    throw new Refusal(`${file} cannot be read, so correct it: ${Object(error).message}`);
  }
  const isPattern = (/** @type {unknown} */ each) => typeof each === "string";
  if (
    tests.length === 0 ||
    !tests.every((test) => test?.files && listOf(test.files).every(isPattern))
  ) {
    throw new Refusal(
      `${file} must give "files" for each configuration, such as "out/**/*.test.js"`,
    );
  }
  for (const test of tests) {
    const wrong = TEXT_KEYS.find((key) => !listOf(Object(test)[key]).every(isPattern));
    if (wrong) throw new Refusal(`${file}: "${wrong}" must hold only strings, so correct it`);
    const missing = listOf(test.extensionDevelopmentPath).find(
      (each) => !existsSync(path.resolve(path.dirname(file), each)),
    );
    if (missing)
      throw new Refusal(
        `${file}: the extensionDevelopmentPath ${missing} does not exist, so correct it`,
      );
  }
  return tests;
}

/** @param {Test} test @param {Flags} flags @param {string} folder @param {string} tool */
function filesOf(test, flags, folder, tool) {
  if (flags.run) return flags.run.map((file) => path.resolve(file));
  const glob = createRequire(path.join(tool, "package.json"))("glob");
  const options = { cwd: folder, ignore: flags.ignore, absolute: true, nodir: true };
  return listOf(test.files).flatMap((pattern) =>
    path.isAbsolute(pattern) && existsSync(pattern)
      ? [pattern]
      : /** @type {string[]} */ (glob.sync(pattern, options)).sort(),
  );
}

/**
 * @param {Test} test @param {string[]} sources @param {string} folder @param {string} tool
 * @returns {CoverageFilter}
 */
function coverageOf({ coverage = {}, srcDir = "src" }, sources, folder, tool) {
  const load = createRequire(path.join(tool, "package.json"));
  const top = path.resolve(folder, srcDir);
  return {
    ...patternsOf(coverage, (glob) => load("minimatch").makeRe(glob, { dot: true })),
    base: folder,
    all: coverage.includeAll ? sources.filter((source) => isWithin(source, top)) : [],
  };
}

/** @param {string} name @param {string} file */
function resolvePreload(name, file) {
  const beside = path.resolve(path.dirname(file), name);
  try {
    return existsSync(beside) ? require.resolve(beside) : createRequire(file).resolve(name);
  } catch {
    throw new Refusal(`${file} preloads '${name}', which cannot be found: install or compile it`);
  }
}

/**
 * @param {Request} request @param {string} file @param {Test} test @param {Flags} flags
 * @param {Record<string, string>} scriptVariables
 * @returns {Omit<Configuration, "name" | "isChosen">}
 */
function configurationOf(request, file, test, flags, scriptVariables) {
  const folder = path.dirname(file);
  /** @param {string} each */
  const resolve = (each) => path.resolve(folder, each);
  const cli = packageFolder("@vscode/test-cli", folder);
  const mocha = packageFolder("mocha", cli ?? folder);
  if (!mocha) throw new Refusal(`${file} needs @vscode/test-cli: run \`npm install\` in ${folder}`);
  const project = { folder: request.folder, sources: request.sources };
  const files = filesOf(test, flags, folder, cli ?? mocha);
  const { sources, uncompiled } = traceSources(files, project, new SourceMaps(project.folder));
  const problem =
    sources.size + uncompiled.length > 0
      ? undefined
      : `${file}: no test file matches ${listOf(test.files).join(", ")}. Correct "files", or the compile step`;
  const { preload, require: required, ...options } = { ...test.mocha };
  const installation = Object(test.useInstallation);
  const env = { ...scriptVariables, ...test.env };
  const installs = [...listOf(test.installExtensions), ...listOf(flags["install-extensions"])];
  return {
    problem,
    files: [...new Set([...sources.values(), ...uncompiled])],
    usesHost: true,
    versions: flags["code-version"] ?? listOf(test.version),
    host: {
      folder: process.cwd(),
      extensions: listOf(test.extensionDevelopmentPath ?? folder).map(resolve),
      workspace: test.workspaceFolder && resolve(test.workspaceFolder),
      arguments: launchArguments(test.launchArgs, installation.fromMachine),
      env: hostVariables(env),
      executable: installation.fromPath && resolve(installation.fromPath),
      fromMachine: installation.fromMachine,
      platform: test.desktopPlatform,
      downloadIdleMs: test.download?.timeout,
      installs: installs.map((each) => (each.endsWith(".vsix") ? resolve(each) : each)),
      installsDependencies:
        !test.skipExtensionDependencies && !flags["skip-extension-dependencies"],
    },
    suite: {
      kind: "test-cli",
      project,
      ownVariables: ownVariables(env),
      mocha,
      // As in vscode-test, the file wins over a flag.
      options: {
        ...JSON.parse(JSON.stringify(mochaOptionsIn(flags))),
        ...options,
        ...(options.grep && { grep: String(options.grep) }),
      },
      preload: [preload, flags.file, required]
        .flatMap((each) => listOf(each))
        .map((name) => resolvePreload(name, file)),
      files,
      coverage: coverageOf(test, request.sources, folder, cli ?? mocha),
    },
  };
}

/**
 * Each configuration comes once, with the flags of the first script that runs it.
 * @param {Request} request @param {Invocation[]} invocations @param {(message: string) => void} warn
 * @returns {Promise<Configuration[]>}
 */
async function configureTestCli(request, invocations, warn) {
  /** @type {Map<string, Configuration>} */
  const configurations = new Map();
  for (const { env, cwd, arguments: words } of invocations) {
    process.chdir(cwd);
    const flags = flagsIn(words);
    const file = flags.config ? path.resolve(flags.config[0]) : findUpward(cwd, TEST_CLI_FILES);
    if (!file)
      throw new Refusal(
        `vscode-test has no configuration: add .vscode-test.mjs to ${request.folder}`,
      );
    Object.assign(process.env, env);
    const tests = await readTests(file);
    for (const name of Object.keys(env)) delete process.env[name];
    for (const [index, test] of tests.entries()) {
      const name = test.label ?? (tests.length === 1 ? "vscode-test" : `vscode-test ${index + 1}`);
      const isChosen =
        !flags.label || flags.label.some((each) => each === name || each === `${index}`);
      const key = `${file}:${index}`;
      if ((test.platform ?? "desktop") !== "desktop") {
        warn(`${file}: '${name}' is left out, as only the desktop platform can be tested`);
      } else if (!configurations.get(key)?.isChosen) {
        configurations.set(key, {
          name,
          isChosen,
          ...configurationOf(request, file, test, flags, env),
        });
      }
    }
  }
  return [...configurations.values()];
}

module.exports = { TEST_CLI_FILES, configureTestCli };
