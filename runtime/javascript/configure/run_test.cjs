// Projects with a script of their own around @vscode/test-electron. The script runs as it would for
// `npm test`, but against launch_recorder.cjs, which notes each launch and makes none.
"use strict";
/** @import { Configuration, Request } from "../protocol.js" */
/** @import { Launch } from "./launch_recorder.cjs" */
/** @import { Invocation } from "./scripts.cjs" */

const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { Refusal } = require("../refusal.cjs");
const { hostVariables, ownVariables } = require("./environment.cjs");
const { launchArguments } = require("./launch_arguments.cjs");

const RECORDER = path.join(__dirname, "launch_recorder.cjs");
/** What the shell, npm and this module set on the way to the script. */
const INCIDENTAL =
  /^(_|PWD|OLDPWD|SHLVL|PATH|TMPDIR|NODE_OPTIONS|NODE|INIT_CWD|DISPLAY|XAUTHORITY|ASSAY_RECORD|npm_.*)$/;

/**
 * A workspace that the script makes must last as long as this assay does. The next one clears it.
 * @param {string} scratch
 */
function makeFolder(scratch) {
  fs.mkdirSync(scratch, { recursive: true });
  for (const name of fs.readdirSync(scratch).filter((each) => /^\d+-\w{6}$/.test(each))) {
    try {
      process.kill(parseInt(name), 0);
    } catch {
      fs.rmSync(path.join(scratch, name), { recursive: true, force: true });
    }
  }
  return fs.mkdtempSync(path.join(scratch, `${process.ppid}-`));
}

/** @param {Request} request @param {Invocation} invocation @returns {Launch[]} */
function record({ folder, scratch }, { command, env, cwd }) {
  const records = makeFolder(scratch);
  const code = `#!/usr/bin/env node\nrequire(${JSON.stringify(RECORDER)}).noteCommand(process.argv);\n`;
  fs.writeFileSync(path.join(records, "code.cjs"), code, { mode: 0o755 });
  fs.writeFileSync(path.join(records, "launches"), "");
  // The script needs no display now.
  const script = command.replace(
    /\bxvfb-(run|maybe)( +(-[ns] +("[^"]*"|'[^']*'|\S+)|-\S*?=("[^"]*"|'[^']*')|-\S+))* +/,
    "",
  );
  const { status, stdout, stderr } = spawnSync("sh", ["-c", script], {
    cwd,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe"],
    env: {
      ...process.env,
      ...env,
      PATH: path.join(folder, "node_modules/.bin") + path.delimiter + process.env.PATH,
      NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ""} --require ${JSON.stringify(RECORDER)}`,
      ASSAY_RECORD: records,
      TMPDIR: records,
    },
  });
  const lines = fs.readFileSync(path.join(records, "launches"), "utf8").split("\n").filter(Boolean);
  // It has the whole environment, and this folder lasts.
  fs.rmSync(path.join(records, "launches"));
  if (lines.length === 0) {
    throw new Refusal(
      `\`${command}\` ${status === 0 ? "never called runTests()" : "failed"}, so there is nothing to launch. ` +
        `Make \`npm test\` work first.\n${(stdout + stderr).trim()}`,
    );
  }
  return lines.map((line) => JSON.parse(line));
}

/** @param {Request} request @param {Launch} launch @returns {Omit<Configuration, "name">} */
function configurationOf({ folder, sources }, { options, installs, cwd, env, kept, made }) {
  for (const [original, copy] of kept) fs.cpSync(copy, original, { recursive: true });
  /** What the script made and removed outside the temporary folder is not put back. @param {string} word */
  const lasting = (word) => (fs.existsSync(path.resolve(cwd, word)) ? word : (made[word] ?? word));
  const changed = Object.entries(env).filter(
    ([name, value]) => value !== process.env[name] && !INCIDENTAL.test(name),
  );
  const variables = { ...Object.fromEntries(changed), ...options.extensionTestsEnv };
  const testsPath = path.resolve(cwd, String(options.extensionTestsPath));
  let index;
  try {
    index = require.resolve(testsPath);
  } catch {
    throw new Refusal(
      `the extensionTestsPath ${testsPath} does not exist: correct it, or compile it`,
    );
  }
  return {
    isChosen: true,
    usesHost: true,
    versions: options.version ? [options.version] : [],
    host: {
      folder: cwd,
      extensions: [options.extensionDevelopmentPath ?? []]
        .flat()
        .map((each) => path.resolve(cwd, each)),
      arguments: launchArguments(options.launchArgs?.map(lasting), options.reuseMachineInstall),
      fromMachine: options.reuseMachineInstall,
      env: hostVariables(variables),
      executable: options.vscodeExecutablePath,
      platform: options.platform,
      cache: options.cachePath && path.resolve(cwd, options.cachePath),
      downloadIdleMs: options.timeout,
      installs,
    },
    suite: {
      kind: "index",
      project: { folder, sources },
      ownVariables: ownVariables(variables),
      index,
    },
  };
}

/** @param {Request} request @param {Invocation} invocation @returns {Configuration[]} */
function configureRunTest(request, invocation) {
  return record(request, invocation).map((launch) => ({
    name: invocation.name,
    ...configurationOf(request, launch),
  }));
}

module.exports = { configureRunTest };
