// Runs the project's own Vitest. Its workers report to assay themselves: see runner.cjs.
"use strict";
/** @import { TestSpecification, Vitest } from "vitest/node" with { "resolution-mode": "import" } */
/** @import { Channel } from "../channel.cjs" */
/** @import { CoverageRules, Event, RunOrder, VitestSuite } from "../protocol.js" */
/** @import { Settings } from "./runner.cjs" */

const { mkdtempSync, realpathSync, writeFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { sendUnloaded } = require("../coverage/recorder.cjs");
const { patternsOf } = require("../coverage/rules.cjs");
const { failureOf, messageOf } = require("../failure.cjs");
const { listFiles } = require("../listing.cjs");
const { divertOutput } = require("../output.cjs");
const { packageFolder, readJson } = require("../packages.cjs");
const { Refusal } = require("../refusal.cjs");
const { SourceMaps } = require("../source_maps.cjs");

const HOST_POOL = "vscode-extension-host";

/**
 * Vitest has read CI itself, which the tests should still see. What the project has chosen stays.
 * @param {Vitest} vitest @param {{ allowOnly?: boolean, update?: unknown }} flags
 */
function undoCiDefaults(vitest, flags) {
  for (const { config, vite } of [vitest, ...vitest.projects]) {
    const chosen = { ...vitest.vite.config.test, ...vite.config.test, ...flags };
    config.allowOnly = chosen.allowOnly ?? true;
    if (!chosen.update && config.snapshotOptions.updateSnapshot === "none") {
      config.snapshotOptions.updateSnapshot = "new";
    }
  }
}

/** @param {string} library @param {RunOrder<VitestSuite>} order */
async function create(library, order) {
  Object.assign(process.env, { TEST: "true", VITEST: "true" });
  process.env.NODE_ENV ??= "test";
  if (order.isCi) process.env.CI ||= "true";
  process.env.ASSAY_HOST_CHOICES = JSON.stringify({
    ...order.suite.host,
    debug: order.debug,
    recordsCoverage: order.coverage && true,
  });
  try {
    /** @type {typeof import("vitest/node", { with: { "resolution-mode": "import" } })} */
    const { createVitest, parseCLI } = await import(pathToFileURL(`${library}/dist/node.js`).href);
    const { filter, options } = parseCLI(["vitest", ...order.suite.arguments]);
    const vitest = await createVitest("test", {
      ...options,
      ...(order.updatesSnapshots && { update: true }),
      ...{ watch: false, run: true, ui: false, reporter: undefined, reporters: [{}] },
      ...(order.bail && { bail: 1 }),
      coverage: { enabled: false },
    });
    if (order.isCi === false) undoCiDefaults(vitest, options);
    return { vitest, filter };
  } catch (error) {
    throw new Refusal(
      `Vitest did not start under Node ${process.version}: ${messageOf(error, false)}`,
    );
  }
}

/**
 * Vitest takes its runner by path.
 * @param {string} library @param {string | undefined} projectsRunner @param {Settings} settings
 */
function writeRunner(library, projectsRunner, settings) {
  const text = JSON.stringify;
  const isEarly = readJson(`${library}/package.json`).version.startsWith("4.0.");
  const imports = isEarly
    ? `import { VitestTestRunner as TestRunner } from ${text(`${library}/dist/runners.js`)};
       import { getFn } from ${text(`${library}/dist/suite.js`)};`
    : `import { TestRunner } from ${text(`${library}/dist/index.js`)};
       const getFn = TestRunner.getTestFn;`;
  const folder = mkdtempSync(path.join(process.env.ASSAY_SESSION_FOLDER ?? "", "vitest-"));
  const file = path.join(realpathSync(folder), "runner.mjs");
  writeFileSync(
    file,
    `import { createRequire } from "node:module";
     ${imports}
     ${projectsRunner ? `import Base from ${text(projectsRunner)};` : "const Base = TestRunner;"}
     const { extend } = createRequire(${text(__filename)})("./runner.cjs");
     export default extend(Base, getFn, ${text(settings)});`,
  );
  return file;
}

/**
 * @param {string} library @param {Vitest} vitest @param {RunOrder<VitestSuite>} order
 * @param {Map<TestSpecification, number>} wanted
 */
function adapt(library, vitest, order, wanted) {
  for (const project of vitest.projects) {
    const { config } = project;
    const own = [...wanted].filter(([specification]) => specification.project === project);
    const isInHost = config.pool === HOST_POOL;
    Object.assign(config, {
      includeTaskLocation: true,
      disableConsoleIntercept: true,
      allowOnly: config.allowOnly && !order.forbidOnly,
      runner: writeRunner(library, config.runner, {
        socket: process.env.ASSAY_SOCKET ?? "",
        folder: order.suite.project.folder,
        files: Object.fromEntries(own.map(([{ moduleId }, node]) => [moduleId, node])),
        debug: isInHost ? undefined : order.debug,
        coverage: order.coverage,
      }),
    });
    // Under jsdom and the like, Vite's client side loads the runner, and reads only what is allowed.
    project.vite.config.server.fs.allow.push(path.dirname(config.runner ?? ""));
    if (order.timeoutMs !== undefined) config.testTimeout = config.hookTimeout = order.timeoutMs;
    // One port serves one process.
    if (order.debug && !isInHost) Object.assign(config, { pool: "forks", isolate: false });
    if (order.debug) config.maxWorkers = 1;
    else config.maxWorkers ??= vitest.config.maxWorkers ?? order.workers;
  }
}

/**
 * With `coverage.include`, Vitest counts files that no test loads.
 * @param {string} library @param {Vitest} vitest @param {CoverageRules} rules
 * @returns {CoverageRules}
 */
function withSettings(library, { config, vite }, rules) {
  const { include, exclude } = vite.config.test?.coverage ?? {};
  const load = createRequire(path.join(library, "package.json"));
  const patterns = patternsOf({ include, exclude }, (glob) =>
    load("picomatch").makeRe(glob, { dot: true }),
  );
  const ignore = ["**/node_modules/**"];
  const all =
    include && load("tinyglobby").globSync(include, { cwd: config.root, absolute: true, ignore });
  return { ...rules, ...patterns, base: config.root, all };
}

/** @param {Channel} channel @param {TestSpecification[]} all */
async function chooseFiles(channel, all) {
  /** @param {TestSpecification} specification */
  const isForeign = ({ pool }) => pool === "browser" || pool === "typescript";
  if (all.some(isForeign)) {
    const message = "Vitest's browser tests and type tests are left out: run them with vitest";
    channel.send({ type: "warning", message });
  }
  const own = all.filter((each) => !isForeign(each));
  if (own.length === 0) throw new Refusal("Vitest found no test file: check test.include");
  /** @type {Map<string, number>} */
  const uses = new Map();
  for (const { moduleId } of own) uses.set(moduleId, (uses.get(moduleId) ?? 0) + 1);
  /** @param {TestSpecification} specification */
  const key = ({ moduleId, project }) => `${moduleId}\0${project.name}`;
  own.sort((one, other) => (key(one) < key(other) ? -1 : 1));
  return listFiles(channel, own, ({ moduleId, project }) => ({
    file: moduleId,
    variant: uses.get(moduleId) === 1 ? undefined : project.name,
  }));
}

/** A filter that skips every test would make a pass of nothing. @param {Channel} channel @param {Vitest} vitest */
function checkFilter(channel, { config: { testNamePattern }, state }) {
  const tests = state.getTestModules().flatMap(({ children }) => [...children.allTests()]);
  const names = tests.flatMap(({ fullName }) => [fullName, fullName.replaceAll(" > ", " ")]);
  if (testNamePattern && !names.some((name) => name.match(testNamePattern))) {
    const message = `the project's test name pattern ${testNamePattern} matches no test at all: correct it`;
    channel.send({ type: "broke", node: null, verdict: "errored", reason: "not-run", message });
  }
}

/** @param {Channel} channel @param {RunOrder<VitestSuite>} order @returns {Promise<boolean>} cut short */
async function runVitest(channel, order) {
  const { folder } = order.suite.project;
  const library = packageFolder("vitest", folder) ?? "";
  const restore = divertOutput((text) => channel.sendOutput(null, text));
  // The plugin of packages/vitest-vscode tells of its host in this way.
  /** @type {NodeJS.EventEmitter} */ (process).on("assay:host", (/** @type {Event} */ event) =>
    channel.send(event),
  );
  const { vitest, filter } = await create(library, order);
  try {
    await (vitest.standalone ? vitest.standalone() : vitest.init());
    const all = await vitest.globTestSpecifications(filter);
    const wanted = await chooseFiles(channel, all);
    if (wanted.size === 0) return false;
    const coverage = order.coverage && withSettings(library, vitest, order.coverage);
    if (coverage) sendUnloaded(channel, coverage);
    adapt(library, vitest, { ...order, coverage: coverage && { ...coverage, all: [] } }, wanted);
    const { unhandledErrors } = await vitest.runTestSpecifications([...wanted.keys()]);
    if (unhandledErrors.length > 0 && !vitest.config.dangerouslyIgnoreUnhandledErrors) {
      const messages = unhandledErrors.map((error) => messageOf(error, false));
      channel.send({
        ...failureOf(unhandledErrors[0], new SourceMaps(folder)),
        ...{ type: "broke", node: null, verdict: "errored", reason: "crash" },
        message: `an error outside the tests: ${[...new Set(messages)].join("\n")}`,
      });
    }
    if (wanted.size === all.length) checkFilter(channel, vitest);
    return false;
  } finally {
    await vitest.close();
    restore();
  }
}

module.exports = { runVitest };
