// Reads the scripts of package.json for the commands that start a test framework.
"use strict";

const { execFileSync } = require("node:child_process");
const { readFileSync, statSync } = require("node:fs");
const path = require("node:path");

/**
 * @typedef {object} Invocation
 * @property {"mocha" | "vitest" | "jest" | "node:test" | "vscode-test" | "runTest"} kind
 * @property {string} name of the script
 * @property {string} command as it is written there
 * @property {string[]} arguments
 * @property {string} cwd
 * @property {Record<string, string>} env
 */

const QUOTED = String.raw`'[^']*'|"(?:\\.|[^"\\])*"|\$\([^)]*\)|\\.`;
const COMMAND = new RegExp(String.raw`(?:${QUOTED}|>&|[^&|;\n])+`, "g");
const WORD = new RegExp(String.raw`(?:${QUOTED}|\S)+`, "g");
const FRAMEWORK = /(?:^|\/)_?(mocha|vitest|jest|vscode-test)(?:\.[cm]?js)?$/;
/** Programs that run the rest of their command. */
const WRAPPER = /^(npx|npm|pnpm|yarn|node|env|cross-env|dotenv|nyc|c8|xvfb-run|xvfb-maybe)$/;
/** Scripts that repeat the tests in another mode. */
const REPEAT = /watch|cov|debug|inspect|update|snap|:(ci|ui|dev|all|only)$/;

/** @param {string} word */
function unquoted(word) {
  return word.replace(/'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/g, (_, single, double, escaped) =>
    String(single ?? escaped ?? double.replace(/\\(["\\$`])/g, "$1")),
  );
}

/**
 * The words are the project's own shell text, so only the shell knows what they expand to.
 * @param {string[]} words @param {string} folder
 * @returns {string[]}
 */
function expanded(words, folder) {
  if (!words.some((word) => /[*?$`]/.test(word))) return words.map(unquoted);
  const script = `printf '%s\\0' ${words.join(" ")}`;
  const output = execFileSync("sh", ["-c", script], { cwd: folder, encoding: "utf8" });
  return output.split("\0").filter(Boolean);
}

/** @param {string[]} words @param {string} folder @returns {boolean} */
function launchesVsCode(words, folder) {
  if (!words.some((word) => /^(node|tsx|ts-node|sh|bash)$|\.sh$/.test(word))) return false;
  return words.some((word) => {
    if (/run-?tests?(\.[cm]?[jt]s)?$/i.test(word) && /(^|\/)(out|dist|build)\//.test(word))
      return true;
    const file = ["", ".js"]
      .map((ending) => path.resolve(folder, word + ending))
      .find((each) => statSync(each, { throwIfNoEntry: false })?.isFile());
    const mark = word.endsWith(".sh")
      ? /run-?tests?\b/i
      : /['"](@vscode\/test-electron|vscode-test)['"/]/;
    return file !== undefined && mark.test(readFileSync(file, "utf8"));
  });
}

/** @param {string[]} words @param {Record<string, string>} scripts @returns {string[]} */
function scriptsCalledBy(words, scripts) {
  const start = words.findIndex((word) =>
    /^(npm|pnpm|yarn|run-[sp]|npm-run-all|concurrently)$/.test(word),
  );
  const names = start < 0 ? [] : words.slice(start + 1).map((word) => word.replace(/^npm:/, ""));
  return names.flatMap((name) =>
    Object.keys(scripts).filter((each) =>
      name.endsWith("*") ? each.startsWith(name.replace(/\*+$/, "")) : each === name,
    ),
  );
}

/**
 * @param {string} name @param {string} folder @param {Record<string, string>} scripts
 * @param {Set<string>} seen
 * @param {Record<string, string>} inherited variables from the scripts that lead here
 * @returns {Invocation[]}
 */
function invocationsIn(name, folder, scripts, seen, inherited = {}) {
  if (seen.has(name) || typeof scripts[name] !== "string") return [];
  seen.add(name);
  const exported = { ...inherited };
  let cwd = folder;
  return (scripts[name].match(COMMAND) ?? []).flatMap((text) => {
    const command = text.trim();
    const written = command.replace(/\s\d?>.*/, "").match(WORD) ?? [];
    const words = written.map(unquoted);
    const position = words.findIndex((word) => FRAMEWORK.test(word));
    const lead = position < 0 ? written : written.slice(0, position);
    if (words[0] === "cd") cwd = path.resolve(cwd, expanded(written.slice(1), cwd)[0] ?? "");
    const env = words[0] === "export" ? exported : { ...exported };
    for (const each of expanded(
      lead.filter((word) => /^[A-Za-z_]\w*=/.test(word)),
      cwd,
    )) {
      env[each.slice(0, each.indexOf("="))] = each.slice(each.indexOf("=") + 1);
    }
    const program = words.find((word) => !/^\w+=/.test(word)) ?? "";
    const called = scriptsCalledBy(words, scripts).filter((each) => each !== name);
    // In another folder, those names are another package's.
    if (called.length > 0) {
      if (cwd !== folder) return [];
      return called.flatMap((each) => invocationsIn(each, folder, scripts, seen, env));
    }
    if (position >= 0 && (program === words[position] || WRAPPER.test(program))) {
      const kind = /** @type {Invocation["kind"]} */ (FRAMEWORK.exec(words[position])?.[1]);
      return [
        { kind, name, command, env, cwd, arguments: expanded(written.slice(position + 1), cwd) },
      ];
    }
    if (words.includes("--test"))
      return [{ kind: "node:test", name, command, env, cwd, arguments: [] }];
    return launchesVsCode(words, cwd)
      ? [{ kind: "runTest", name, command, env, cwd, arguments: [] }]
      : [];
  });
}

/**
 * All that `npm test` starts, and what the `test:*` scripts start of other frameworks.
 * @param {string} folder @param {Record<string, string>} scripts
 * @returns {Invocation[]}
 */
function testInvocations(folder, scripts) {
  /** @type {Set<string>} */
  const seen = new Set();
  const main = invocationsIn("test", folder, scripts, seen);
  const others = Object.keys(scripts)
    .filter((name) => /^test[:-]/.test(name) && !REPEAT.test(name))
    .flatMap((name) => invocationsIn(name, folder, scripts, seen))
    .filter(({ kind }) => !main.some((each) => each.kind === kind));
  return [...main, ...others];
}

module.exports = { testInvocations };
