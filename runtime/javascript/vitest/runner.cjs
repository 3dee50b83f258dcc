// Runs in Vitest's workers, wherever those are, and adds assay's selection and events to a runner.
"use strict";
/** @import { RunnerTestCase, RunnerTestFile, RunnerTestSuite, TestRunner } from "vitest" with { "resolution-mode": "import" } */
/** @import { Recorder } from "../coverage/recorder.cjs" */
/** @import { CoverageRules, Debugging } from "../protocol.js" */

const { Channel } = require("../channel.cjs");
const { openDebugger } = require("../debugger.cjs");
const { FileRun } = require("./file_run.cjs");

/**
 * @typedef {object} Settings
 * @property {string} socket
 * @property {string} step
 * @property {string} version of Vitest
 * @property {string} folder of the project
 * @property {Record<string, number>} files the wanted ones, with their numbers
 * @property {number} [seed]
 * @property {Debugging} [debug]
 * @property {CoverageRules} [coverage]
 */

/** @type {Channel | undefined} */
let joined;
/** @type {Recorder | undefined} */
let recorder;

/** @param {Settings} settings */
function join({ socket, step }) {
  const channel = Channel.join(socket);
  channel.ask({ type: "launch", step, isWorker: true });
  return channel;
}

/** @param {Channel} channel @param {CoverageRules} rules @param {TestRunner["config"]} config */
function record(channel, rules, config) {
  // Vitest 5 leaves source maps in the scripts only where it expects a debugger.
  Object.assign(config.inspector ?? {}, { openInMainProcess: true });
  recorder ??= new (require("../coverage/recorder.cjs").Recorder)(channel, rules, false);
}

/** @param {RunnerTestFile} file @param {number} seed */
function shuffle(file, seed) {
  require("../shuffle.cjs").shuffleTree(file.tasks, seed, (task) => ({
    name: task.name,
    lists: task.type === "suite" ? [task.tasks] : [],
  }));
}

/**
 * @param {typeof TestRunner} Base
 * @param {(test: RunnerTestCase) => () => unknown} bodyOf
 * @param {Settings} settings
 * @param {() => Console} consoleOfTests
 */
function extend(Base, bodyOf, settings, consoleOfTests) {
  /** A project's own runner may lack any of the methods. */
  const inherited = Object(Base.prototype);
  return class extends Base {
    /** @type {FileRun | undefined} Vitest collects and runs one file at a time. */
    #run;

    /** @param {string[]} paths */
    async onBeforeCollect(paths) {
      const channel = (joined ??= join(settings));
      if (settings.debug) openDebugger(channel, settings.debug);
      if (settings.coverage) record(channel, settings.coverage, this.config);
      this.#run = new FileRun(channel, settings.files[paths[0]], settings, consoleOfTests());
      await inherited.onBeforeCollect?.call(this, paths);
    }

    /** @param {RunnerTestFile[]} files */
    async onCollected(files) {
      await inherited.onCollected?.call(this, files);
      const { passWithNoTests, snapshotOptions } = this.config;
      await this.#run?.select(files[0], passWithNoTests, () =>
        snapshotOptions.snapshotEnvironment.resolvePath(files[0].filepath),
      );
      if (settings.seed) shuffle(files[0], settings.seed);
    }

    /** @param {RunnerTestSuite} suite */
    async onBeforeRunSuite(suite) {
      await inherited.onBeforeRunSuite?.call(this, suite);
      // A project's own runner may take no snapshots.
      const { snapshotClient } = Object(this);
      if ("filepath" in suite && suite.mode !== "skip" && snapshotClient) {
        this.#run?.guardSnapshots(
          () => snapshotClient.snapshotState ?? snapshotClient.getSnapshotState(suite.filepath),
        );
      }
      this.#run?.beginSuite(suite);
    }

    /** @param {RunnerTestSuite} suite */
    async onAfterRunSuite(suite) {
      await inherited.onAfterRunSuite?.call(this, suite);
      this.#run?.endSuite(suite);
    }

    /** @param {RunnerTestCase} test */
    async onBeforeRunTask(test) {
      await inherited.onBeforeRunTask?.call(this, test);
      this.#run?.beginTest(test);
    }

    /** @param {RunnerTestCase} test @param {{ retry: number }} [attempt] */
    async onBeforeTryTask(test, attempt) {
      if (attempt?.retry) this.#run?.beginRetry(test);
      await inherited.onBeforeTryTask?.call(this, test, attempt);
    }

    /** @param {RunnerTestCase} test */
    async runTask(test) {
      const body = inherited.runTask?.bind(this, test) ?? bodyOf(test);
      await this.#run?.runBody(test, body);
    }

    /** @param {RunnerTestCase} test */
    async onAfterRunTask(test) {
      await inherited.onAfterRunTask?.call(this, test);
      this.#run?.endTest(test);
    }

    /** @param {RunnerTestFile[]} files */
    async onAfterRunFiles(...files) {
      await inherited.onAfterRunFiles?.apply(this, files);
      recorder?.flush();
      this.#run?.finish();
    }
  };
}

module.exports = { extend };
