// Follows Vitest's own command line. Its workers report to assay themselves: see runner.cjs.
"use strict";
/** @import { RunnerTask } from "vitest" with { "resolution-mode": "import" } */
/** @import { TestSpecification, Vitest } from "vitest/node" with { "resolution-mode": "import" } */
/** @import { CommandOrder, CoverageRules, Event } from "../protocol.js" */

const Module = require("node:module");
const path = require("node:path");
const { reportEnded, unheardFiles } = require("../afterwards.cjs");
const { failureOf, messageOf } = require("../failure.cjs");
const { Launch, leaveAlone } = require("../listen/launch.cjs");
const session = require("../listen/session.cjs");
const { listVariants } = require("../listing.cjs");
const { partsOf, vitestClass, writeRunner } = require("./library.cjs");
const { endedOf } = require("./results.cjs");

const HOST_POOL = "vscode-extension-host";

/** @typedef {{ launch: Launch, library: string, version: string }} Context */
/** @typedef {Map<TestSpecification, number>} Wanted */

/** @param {any} owner Vitest, or one of its projects @returns {import("vite", { with: { "resolution-mode": "import" } }).ResolvedConfig} */
const viteConfigOf = (owner) => (owner.vite ?? owner.server).config;

/** @param {Vitest} vitest @param {CommandOrder} order */
function configure(vitest, order) {
  for (const owner of [vitest, ...vitest.projects]) {
    const { config } = owner;
    const chosen = { ...viteConfigOf(vitest).test, ...viteConfigOf(owner).test };
    Object.assign(config, { watch: false, includeTaskLocation: true });
    if (!order.isWhole && config.coverage) config.coverage.enabled = false;
    if (order.bail) config.bail = 1;
    if (order.timeoutMs !== undefined) config.testTimeout = config.hookTimeout = order.timeoutMs;
    // Vitest has read CI itself, which the tests should still see. What the project has chosen stays.
    if (order.isCi === false && !process.argv.some((word) => /allow-?only/i.test(word))) {
      config.allowOnly = chosen.allowOnly ?? true;
    }
    const isUnset = !chosen.update && !process.argv.some((word) => /^(-u|--update)/.test(word));
    const { snapshotOptions: snapshots } = config;
    if (order.updatesSnapshots) snapshots.updateSnapshot = "all";
    else if (order.isCi === false && isUnset) snapshots.updateSnapshot = "new";
    if (order.forbidOnly) config.allowOnly = false;
  }
}

/** @param {Vitest} vitest @param {number} seed */
function shuffleFiles({ config }, seed) {
  config.sequence.sequencer = class extends config.sequence.sequencer {
    /** @param {TestSpecification[]} files */
    sort = async (files) => {
      /** @param {TestSpecification} each */
      const nameOf = (each) => path.relative(config.root, partsOf(each).file);
      return require("../shuffle.cjs").shuffled(files, seed, nameOf);
    };
  };
}

/** One port serves one process. @param {any} config @param {string} version */
function keepToOneProcess(config, version) {
  Object.assign(config, { pool: "forks", isolate: false });
  if (parseInt(version) < 4) config.poolOptions = { forks: { singleFork: true, isolate: false } };
}

/** @param {Context} context @param {Vitest} vitest @param {Wanted} wanted @param {CoverageRules} [coverage] */
function addRunners({ launch: { order }, library, version }, vitest, wanted, coverage) {
  for (const project of vitest.projects.filter(({ config }) => !config.browser?.enabled)) {
    const { config } = project;
    const own = [...wanted].filter(
      ([each]) => partsOf(each).project === project && !partsOf(each).isOfTypes,
    );
    const isInHost = config.pool === HOST_POOL;
    config.runner = writeRunner(library, config.runner, {
      ...{ socket: session.SOCKET, step: session.step, version, coverage },
      folder: order.project.folder,
      seed: order.seed,
      files: Object.fromEntries(own.map(([each, node]) => [partsOf(each).file, node])),
      debug: isInHost ? undefined : order.debug,
    });
    // Under jsdom and the like, Vite's client side loads the runner, and reads only what is allowed.
    viteConfigOf(project).server.fs.allow.push(path.dirname(config.runner));
    if (order.debug && !isInHost) keepToOneProcess(config, version);
    if (order.debug) config.maxWorkers = 1;
    else if (order.workers) config.maxWorkers ??= vitest.config.maxWorkers ?? order.workers;
  }
}

/**
 * With `coverage.include`, Vitest counts files that no test loads.
 * @param {string} library @param {Vitest} vitest @param {CoverageRules} rules
 * @returns {CoverageRules}
 */
function withSettings(library, vitest, rules) {
  const { patternsOf } = require("../coverage/rules.cjs");
  const { root } = vitest.config;
  const { include, exclude } = viteConfigOf(vitest).test?.coverage ?? {};
  const load = Module.createRequire(path.join(library, "package.json"));
  // Before Vitest 3 these are only there by way of other packages.
  const has = (/** @type {string} */ name) =>
    require("../packages.cjs").packageFolder(name, library);
  if (!has("picomatch")) return rules;
  const patterns = patternsOf({ include, exclude }, (glob) =>
    load("picomatch").makeRe(glob, { dot: true }),
  );
  const ignore = ["**/node_modules/**"];
  const all =
    include &&
    has("tinyglobby") &&
    load("tinyglobby").globSync(include, { cwd: root, absolute: true, ignore });
  return { ...rules, ...patterns, base: root, all };
}

/** Browser tests and type tests have no runner. @param {Launch} launch @param {Vitest} vitest @param {Wanted} wanted */
function reportUnheard({ channel, maps }, vitest, wanted) {
  const unheard = unheardFiles(channel, [...wanted.values()]);
  for (const [specification, node] of [...wanted].filter(([, each]) => unheard.has(each))) {
    const { file, name, isOfTypes } = partsOf(specification);
    const own = vitest.state.getFiles([file]).filter((each) => (each.projectName ?? "") === name);
    const task = own.find((each) => Boolean(Object(each.meta).typecheck) === isOfTypes) ?? own[0];
    if (!task?.result) continue;
    const { children = [], outcome } = endedOf(task, maps);
    if (children.length > 0 || !outcome) reportEnded(channel, node, children);
    if (outcome) channel.send({ type: "broke", node, ...outcome });
  }
}

/** @param {Launch} launch @param {Vitest} vitest */
function reportUnhandled(launch, { state, config }) {
  const errors = state.getUnhandledErrors();
  if (errors.length === 0 || config.dangerouslyIgnoreUnhandledErrors) return;
  const messages = new Set(errors.map((error) => messageOf(error, false)));
  const message = `an error outside the tests: ${[...messages].join("\n")}`;
  launch.broke(null, { ...failureOf(errors[0], launch.maps), message });
}

/** A filter that skips every test would make a pass of nothing. @param {Launch} launch @param {Vitest} vitest */
function checkFilter({ channel }, { config: { testNamePattern }, state }) {
  /** @param {RunnerTask} task @returns {string[]} */
  const namesIn = (task) =>
    task.type === "suite"
      ? task.tasks.flatMap(namesIn).map((name) => `${task.name} > ${name}`)
      : [task.name];
  if (!testNamePattern) return;
  const names = state.getFiles().flatMap(({ tasks }) => tasks.flatMap(namesIn));
  if (
    !names.some(
      (name) => name.match(testNamePattern) ?? name.replaceAll(" > ", " ").match(testNamePattern),
    )
  ) {
    const message = `the project's test name pattern ${testNamePattern} matches no test at all: correct it`;
    channel.send({ type: "broke", node: null, verdict: "errored", reason: "not-run", message });
  }
}

/**
 * @param {Context} context @param {Vitest} vitest @param {TestSpecification[]} all
 * @param {(own: TestSpecification[]) => Promise<unknown>} run
 */
async function runWanted(context, vitest, all, run) {
  const { launch, library } = context;
  const { channel, order } = launch;
  const wanted = listVariants(channel, all, (specification) => {
    const { file, name, isOfTypes } = partsOf(specification);
    return { file, variant: [name, isOfTypes && "types"].filter(Boolean).join(", ") };
  });
  if (wanted.size === 0) return { testModules: [], unhandledErrors: [] };
  const coverage = order.coverage && withSettings(library, vitest, order.coverage);
  if (coverage) require("../coverage/recorder.cjs").sendUnloaded(channel, coverage);
  addRunners(context, vitest, wanted, coverage && { ...coverage, all: [] });
  let answer;
  try {
    answer = await run(all.filter((each) => wanted.has(each)));
  } catch (error) {
    launch.broke(null, failureOf(error, launch.maps));
    throw error;
  }
  reportUnheard(launch, vitest, wanted);
  reportUnhandled(launch, vitest);
  if (wanted.size === all.length) checkFilter(launch, vitest);
  return answer;
}

/** @param {Context} context @param {any} prototype of Vitest */
function follow(context, prototype) {
  const { start, runFiles } = prototype;
  const { launch } = context;
  /** @this {Vitest} @param {unknown[]} values */
  prototype.start = async function (...values) {
    prototype.start = start;
    session.stopListening();
    configure(this, launch.order);
    if (launch.order.seed) shuffleFiles(this, launch.order.seed);
    try {
      return await start.apply(this, values);
    } finally {
      // Vitest keeps its own watch on what outlives it.
      launch.channel.send({ type: "done", cutShort: false });
    }
  };
  /** @this {Vitest} @param {TestSpecification[]} all @param {boolean} isAll */
  prototype.runFiles = function (all, isAll) {
    prototype.runFiles = runFiles;
    return runWanted(context, this, all, (own) =>
      runFiles.call(this, own, isAll && own.length === all.length),
    );
  };
}

/** @param {string} library the folder of Vitest's package */
function attach(library) {
  const { version } = require(path.join(library, "package.json"));
  if (/^(bench|list|typecheck)$/.test(process.argv[2])) return;
  const { runMain } = Module;
  Module.runMain = async (...values) => {
    if (session.spareRole) {
      await vitestClass(library);
      require("../listen/spare.cjs").awaitRun(process.argv[1]);
    }
    const launch = new Launch();
    const { order, channel } = launch;
    // The plugin of packages/vitest-vscode takes its orders and tells of its host in these ways.
    const choices = { ...order.host, debug: order.debug, recordsCoverage: order.coverage && true };
    process.env.ASSAY_HOST_CHOICES = JSON.stringify(choices);
    /** @type {NodeJS.EventEmitter} */ (process).on("assay:host", (/** @type {Event} */ event) =>
      channel.send(event),
    );
    const Vitest = parseInt(version) > 0 && (await vitestClass(library));
    if (Vitest) follow({ launch, library, version }, Vitest.prototype);
    else leaveAlone("Vitest", version, "1 to 5");
    runMain(...values);
  };
}

module.exports = { attach };
