"use strict";
/** @import { Configuration, Request } from "../protocol.js" */
/** @import { Invocation } from "./scripts.cjs" */

const { existsSync, readFileSync } = require("node:fs");
const path = require("node:path");
const { packageFolder, readJson } = require("../packages.cjs");
const { Refusal } = require("../refusal.cjs");

const ENDINGS = ["ts", "mts", "cts", "js", "mjs", "cjs"];
const VITEST_FILES = ENDINGS.map((ending) => `vitest.config.${ending}`);
const OLDEST_MAJOR = 4;

/** @param {Request} request @param {Invocation} invocation @returns {Configuration} */
function configureVitest({ folder }, { name, env, cwd, arguments: words }) {
  const vitest = packageFolder("vitest", folder);
  if (!vitest) throw new Refusal(`Vitest is not in node_modules: run \`npm install\` in ${folder}`);
  const { version } = readJson(path.join(vitest, "package.json"));
  if (parseInt(version) < OLDEST_MAJOR) {
    throw new Refusal(
      `Vitest ${version} is too old for assay: upgrade to ${OLDEST_MAJOR} or later`,
    );
  }
  const named = /(?:^|\0)(?:-c|--config)[=\0]([^\0]+)/.exec(words.join("\0"))?.[1];
  const file = (named ? [named] : [...VITEST_FILES, ...ENDINGS.map((end) => `vite.config.${end}`)])
    .map((each) => path.resolve(cwd, each))
    .find((each) => existsSync(each));
  return {
    name,
    isChosen: true,
    usesHost: file !== undefined && readFileSync(file, "utf8").includes("vscodeExtensionHost"),
    env,
    suite: { kind: "vitest", cwd, project: { folder, sources: [] }, arguments: words, host: {} },
  };
}

module.exports = { VITEST_FILES, configureVitest };
