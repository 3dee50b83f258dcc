"use strict";
/** @import { Configuration, Request } from "../protocol.js" */
/** @import { Invocation } from "./scripts.cjs" */

const { cliPart } = require("../mocha/library.cjs");
const { packageFolder } = require("../packages.cjs");
const { Refusal } = require("../refusal.cjs");
const { ownVariables } = require("./environment.cjs");

/**
 * Mocha's own launcher would start a second Node for these.
 * @param {string} mocha @param {string[]} words
 * @returns {Promise<string[]>}
 */
async function nodeArguments(mocha, words) {
  const { loadOptions } = await cliPart(mocha, "options");
  const { isNodeFlag, unparseNodeFlags } = await cliPart(mocha, "node-flags");
  let options;
  try {
    options = loadOptions(words);
  } catch (error) {
    throw new Refusal(
      `Mocha's configuration cannot be read, so correct it: ${Object(error).message}`,
    );
  }
  const flags = Object.entries(options).filter(([name]) => isNodeFlag(name));
  /** @type {string[]} */
  const all =
    options["node-option"]?.map((/** @type {string} */ each) => `--${each}`) ??
    unparseNodeFlags(Object.fromEntries(flags));
  return all.filter((each) => !each.startsWith("--inspect"));
}

/** @param {Request} request @param {Invocation} invocation @returns {Promise<Configuration>} */
async function configureMocha({ folder, sources }, { name, env, cwd, arguments: words }) {
  process.chdir(cwd);
  const mocha = packageFolder("mocha", folder);
  if (!mocha) throw new Refusal(`Mocha is not in node_modules: run \`npm install\` in ${folder}`);
  const own = words.filter((word) => !/^(--watch|-w|--parallel|-p)$/.test(word));
  return {
    name,
    isChosen: true,
    usesHost: false,
    arguments: await nodeArguments(mocha, own),
    env,
    suite: {
      kind: "mocha",
      cwd,
      project: { folder, sources },
      ownVariables: ownVariables(env),
      mocha,
      arguments: [...own, "--no-watch", "--no-parallel"],
    },
  };
}

module.exports = { configureMocha };
