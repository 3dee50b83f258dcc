// Preloaded into a project's runTest script, in place of @vscode/test-electron. See run_test.cjs.
"use strict";

const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");
const { isWithin } = require("../sources.cjs");

/** @typedef {Parameters<typeof import("@vscode/test-electron").runTests>[0]} Options */
/**
 * @typedef {object} Launch
 * @property {Options} options
 * @property {string[]} installs
 * @property {string} cwd
 * @property {NodeJS.ProcessEnv} env
 * @property {[string, string][]} kept temporary workspaces, each with a copy
 * @property {Record<string, string>} made copies of the other workspaces that the script made
 */

const records = process.env.ASSAY_RECORD ?? "";
const installsFile = path.join(records, "installs");
const standIn = path.join(records, "code.cjs");
/** @type {Partial<Options>} What the script last asked to download. */
let downloaded = {};

/** @param {readonly string[]} words of a call to VS Code's command line */
function noteCommand(words) {
  for (const [, name] of words.join("\0").matchAll(/--install-extension[=\0]([^\0]+)/g)) {
    fs.appendFileSync(installsFile, `${name.endsWith(".vsix") ? path.resolve(name) : name}\0`);
  }
}

/** @param {string | Partial<Options>} [wish] @param {Options["platform"]} [platform] */
async function download(wish, platform) {
  downloaded = typeof wish === "object" ? wish : { version: wish, platform };
  // Only a download that knows the extension goes by its engines.vscode.
  if (!downloaded.extensionDevelopmentPath)
    downloaded = { ...downloaded, version: downloaded.version ?? "stable" };
  return standIn;
}

/** @param {string} original */
function copyOf(original) {
  const copy = path.join(fs.mkdtempSync(path.join(records, "kept-")), path.basename(original));
  fs.cpSync(original, copy, { recursive: true });
  return copy;
}

/** @param {string} word of the launch arguments */
function isNew(word) {
  return (
    fs.existsSync(word) &&
    !isWithin(path.resolve(word), records) &&
    fs.statSync(word).birthtimeMs >= fs.statSync(standIn).birthtimeMs
  );
}

/** @param {Options} options */
async function runTests(options) {
  // The script removes its temporary workspace as soon as this returns.
  const temporary = fs
    .readdirSync(records)
    .map((name) => path.join(records, name))
    .filter((each) => JSON.stringify([options, process.env]).includes(each) && each !== standIn);
  /** @type {Launch} */
  const launch = {
    options: isWithin(options.vscodeExecutablePath ?? "", records)
      ? { ...options, ...downloaded, vscodeExecutablePath: undefined }
      : options,
    installs: fs
      .readFileSync(installsFile, { flag: "a+", encoding: "utf8" })
      .split("\0")
      .filter(Boolean),
    cwd: process.cwd(),
    env: process.env,
    kept: temporary.map((original) => [original, copyOf(original)]),
    made: Object.fromEntries(
      (options.launchArgs ?? []).filter(isNew).map((word) => [word, copyOf(word)]),
    ),
  };
  const streams = { reporter: undefined, stdout: undefined, stderr: undefined };
  const line = JSON.stringify({ ...launch, options: { ...launch.options, ...streams } });
  fs.appendFileSync(path.join(records, "launches"), `${line}\n`);
  return 0;
}

const substitutes = {
  runTests,
  download,
  downloadAndUnzipVSCode: download,
  resolveCliPathFromVSCodeExecutablePath: () => standIn,
  resolveCliArgsFromVSCodeExecutablePath: () => [standIn],
  /** @param {readonly string[]} words */
  async runVSCodeCommand(words) {
    noteCommand(words);
    return { stdout: "", stderr: "" };
  },
};

/** @param {Record<string, unknown>} exported */
function substituted(exported) {
  const own = Object.entries(substitutes).filter(([name]) => name in exported);
  return own.length === 0
    ? exported
    : { __esModule: true, ...exported, ...Object.fromEntries(own) };
}

// `import` and `require` both compile the package's files through this method.
const compile = Reflect.get(Module.prototype, "_compile");
/** @this {Module} @param {string} text @param {string} file @param {unknown[]} rest */
function compileAndSubstitute(text, file, ...rest) {
  const result = compile.call(this, text, file, ...rest);
  if (/\/(@vscode\/test-electron|node_modules\/vscode-test)\/out\/\w+\.js$/.test(file)) {
    this.exports = substituted(this.exports);
  }
  return result;
}
Reflect.set(Module.prototype, "_compile", compileAndSubstitute);

module.exports = { noteCommand };
