// Follows Mocha's own command line, and the workers of its parallel mode.
"use strict";
/** @import { Work } from "../protocol.js" */
/** @import { Files } from "./drive.cjs" */

const { EventEmitter } = require("node:events");
const path = require("node:path");
const { equipWorkers } = require("../listen/children.cjs");
const { Launch, leaveAlone } = require("../listen/launch.cjs");
const session = require("../listen/session.cjs");
const { divertOutput } = require("../output.cjs");
const { chooseFiles, drive, run } = require("./drive.cjs");
const { holdBack, libraryIn } = require("./library.cjs");
const { Report } = require("./report.cjs");

const OLDEST_MAJOR = 6;

/**
 * Has `substitute` carry out the next `run()`, with Mocha's own methods back in place.
 * @param {string} folder @param {(mocha: Mocha) => Promise<unknown>} substitute
 */
function onNextRun(folder, substitute) {
  const release = holdBack(libraryIn(folder), {
    /** @this {Mocha} @param {(result: unknown) => void} done */
    run(done) {
      release();
      void substitute(this).then(done);
      return new EventEmitter();
    },
  });
}

/** @param {Launch} launch @param {Mocha} mocha @param {Report} report @param {Files} files */
function driveFiles({ order }, mocha, report, files) {
  return drive(mocha, report, order, {
    files,
    async load(file) {
      mocha.files = [file];
      await (mocha.loadFilesAsync ? mocha.loadFilesAsync() : Object(mocha).loadFiles());
    },
    runsAnyway: order.isWhole || Object(mocha.options).isWorker,
  });
}

/** @param {string} folder @param {Mocha} mocha @param {Report} report @param {Files} files */
function runInWorkers(folder, mocha, report, { sources, wanted }) {
  const own = [...sources].filter(([, source]) => wanted.has(source));
  if (own.length === 0) return undefined;
  equipWorkers(/\/lib\/nodejs\/worker\.c?js$/, {
    module: __filename,
    step: session.step,
    library: folder,
    files: Object.fromEntries(
      own.map(([file, source]) => [file, { source, node: Number(wanted.get(source)) }]),
    ),
  });
  mocha.files = own.map(([file]) => file);
  return run(mocha, (runner) => report.muteListenersOf(runner));
}

/** @param {string} folder of Mocha's package */
function attach(folder) {
  const { version } = require(path.join(folder, "package.json"));
  if (parseInt(version) < OLDEST_MAJOR) {
    leaveAlone("Mocha", version, `${OLDEST_MAJOR} and later`);
    return;
  }
  const isQuiet = session.isOutputAssays();
  const launch = new Launch({ isQuiet });
  const recorder = launch.startRecorder(true);
  if (process.argv.some((word) => /^(--watch|-w)$/.test(word))) process.argv.push("--no-watch");
  // Until then it may be a launcher, which starts another Node with the project's flags.
  onNextRun(folder, async (mocha) => {
    session.stopListening();
    launch.openDebugger();
    const { order, channel } = launch;
    const report = new Report(channel, order.project.folder);
    divertOutput((text) => report.print(text), !isQuiet);
    if (order.debug && mocha.options.parallel) mocha.parallelMode(false);
    const isParallel =
      mocha.options.parallel && Object(mocha)._runnerClass !== libraryIn(folder).Runner;
    let failures;
    try {
      const files = chooseFiles(mocha, report, order.project);
      failures = await (isParallel
        ? runInWorkers(folder, mocha, report, files)
        : driveFiles(launch, mocha, report, files));
    } catch (error) {
      report.broke(null, report.failureOf(error));
    }
    recorder?.flush();
    launch.finish(report.isCutShort);
    return Math.max(Number(failures ?? 0), Number(report.hasFailed));
  });
}

/** @param {Work} work */
function serve({ step, library = "", files }) {
  const launch = new Launch({ step, isWorker: true });
  const recorder = launch.startRecorder(true);
  /** @param {Mocha} mocha */
  async function runFile(mocha) {
    const file = path.resolve(mocha.files[0]);
    const { source, node } = files[file];
    const report = new Report(launch.channel, launch.order.project.folder);
    const restore = divertOutput((text) => report.print(text));
    const own = { sources: new Map([[file, source]]), wanted: new Map([[source, node]]) };
    const result = await driveFiles(launch, mocha, report, own);
    restore();
    recorder?.flush();
    launch.channel.send({ type: "done", cutShort: report.isCutShort });
    onNextRun(library, runFile);
    return result;
  }
  onNextRun(library, runFile);
}

module.exports = { attach, serve };
