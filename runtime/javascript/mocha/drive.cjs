// Loads the wanted files into a prepared Mocha, lists them, and runs exactly the wanted tests.
"use strict";
/** @import { Options, Project } from "../protocol.js" */
/** @import { Item } from "./outline.cjs" */
/** @import { Report } from "./report.cjs" */

const { existsSync, readFileSync, statSync } = require("node:fs");
const path = require("node:path");
const { FORBIDDEN_FOCUS } = require("../failure.cjs");
const { listFiles, listTests } = require("../listing.cjs");
const { Refusal } = require("../refusal.cjs");
const { TEST_CALL, traceSources } = require("../sources.cjs");
const { resetInterface } = require("./library.cjs");
const { Outline } = require("./outline.cjs");
const { Relay } = require("./relay.cjs");

const ROOT_HOOK =
  /^(before|after|beforeEach|afterEach|setup|teardown|suiteSetup|suiteTeardown)\s*\(/m;

/** @typedef {(file: string) => Promise<void>} Load */
/** @typedef {{ sources: Map<string, string>, wanted: Map<string, number> }} Files */
/**
 * @typedef {object} Way
 * @property {Files} files
 * @property {Load} load
 * @property {(filter: RegExp) => boolean} [ignoresFilter]
 * @property {boolean} [runsAnyway] even with no test, for the hooks and the result
 */

/** @param {Mocha} mocha @param {Report} report @param {Project} project @returns {Files} */
function chooseFiles(mocha, { channel, maps }, project) {
  const files = [...new Set(mocha.files.map((file) => path.resolve(file)))];
  const { sources, orphans, uncompiled } = traceSources(files, project, maps);
  for (const file of orphans) {
    const message = `${path.relative(project.folder, file)} is not run, as its source is gone: delete it`;
    channel.send({ type: "warning", message });
  }
  if (sources.size + uncompiled.length === 0) {
    throw new Refusal("Mocha was given no test file: check the pattern, and the compile step");
  }
  const all = [...new Set([...sources.values(), ...uncompiled])];
  const wanted = listFiles(channel, all, (file) => ({ file }));
  for (const [source, node] of [...wanted].filter(([each]) => uncompiled.includes(each))) {
    const message = `${path.relative(project.folder, source)} has no compiled output: make the compile step include it`;
    channel.send({ type: "broke", node, verdict: "errored", reason: "build", message });
    wanted.delete(source);
  }
  // Not an error, since an incremental compiler leaves alone what would come out the same.
  for (const [file, source] of [...sources].filter(([, each]) => wanted.has(each))) {
    if (file !== source && statSync(file).mtimeMs < statSync(source).mtimeMs) {
      const message = `${path.relative(project.folder, file)} is older than its source, and may not be what that says: does the compile step include it?`;
      channel.send({ type: "warning", message });
    }
  }
  return { sources, wanted };
}

/**
 * Besides the wanted files, this loads those that may set things up for them.
 * @param {Mocha} mocha @param {Report} report @param {Files} files @param {Load} load
 * @returns {Promise<Outline>}
 */
async function loadFiles(mocha, report, { sources, wanted }, load) {
  const outline = new Outline(mocha.suite, sources, report.maps);
  const isDelayed = Boolean(mocha.options.delay);
  const declared = isDelayed && new Promise((resolve) => mocha.suite.once("run", () => resolve(0)));
  for (const [file, source] of sources) {
    const text = existsSync(source) ? readFileSync(source, "utf8") : "";
    const hasTests = TEST_CALL.test(text);
    if (wanted.size === 0) break;
    if (!wanted.has(source) && hasTests && !isDelayed && !ROOT_HOOK.test(text)) continue;
    report.enter(wanted.get(source) ?? null);
    outline.loading = isDelayed ? "" : source;
    try {
      await load(file);
    } catch (error) {
      resetInterface(mocha);
      for (const [victim, node] of wanted) {
        if (victim === source || !hasTests) {
          report.broke(node, report.failureOf(error, source));
          wanted.delete(victim);
        }
      }
    }
  }
  outline.loading = "";
  report.enter(null);
  if (wanted.size > 0) await declared;
  mocha.options.delay = false;
  return outline;
}

/** @param {Report} report @param {Outline} outline @param {Map<string, number>} files */
function listAll(report, outline, files) {
  /** @type {Map<string, Item[]>} */
  const bySource = new Map([...files.keys()].map((source) => [source, []]));
  for (const item of outline.items) bySource.get(item.source)?.push(item);
  for (const [source, file] of files) {
    const items = bySource.get(source) ?? [];
    const { numbers, wanted } = listTests(report.channel, file, items, (item) => ({
      title: String(item.subject.title),
      line: () => (item.source === source ? item.line() : 0),
      children: item.children,
    }));
    for (const [item, node] of numbers) {
      report.know(item.subject, { node, file, source }, wanted.has(item));
    }
  }
}

/**
 * Lists a test or a suite that was declared after its file had loaded, once Mocha gets to it.
 * @param {Report} report @param {Item | undefined} item @param {Map<string, number>} files
 */
function listLate(report, item, files) {
  const file = item && files.get(item.source);
  if (!item || file === undefined || report.nodeOf(item.subject) !== null) return;
  const { subject, source, line } = item;
  const entry = { title: String(subject.title), line: line(), children: item.children && [] };
  const parent = report.nodeOf(subject.parent) ?? file;
  const { first } = report.channel.ask({ type: "late", node: parent, children: [entry] });
  report.know(subject, { node: first, file, source }, true);
}

/**
 * assay applies it in Mocha's place, so that the tests that it leaves out get a verdict.
 * @param {Mocha} mocha @param {Way} way @returns {RegExp | undefined}
 */
function takeFilter({ options }, { ignoresFilter }) {
  const filter = options.grep ? new RegExp(options.grep) : undefined;
  options.grep = undefined;
  return filter && !ignoresFilter?.(filter) ? filter : undefined;
}

/** @param {Mocha.Test} test @param {Mocha} mocha @param {RegExp | undefined} filter */
function isFilteredOut(test, { options }, filter) {
  return filter !== undefined && test.fullTitle().search(filter) < 0 !== Boolean(options.invert);
}

/**
 * Gives their verdicts to the tests that focus or a filter leaves out.
 * @param {Mocha} mocha @param {Report} report @param {Outline} outline
 * @param {RegExp | undefined} filter @param {boolean} forbidsOnly
 */
function narrow(mocha, report, outline, filter, forbidsOnly) {
  const focused = outline.focused();
  // A test that is picked from outside the focus runs.
  const isFocusing = !forbidsOnly && [...report.owed].some((test) => focused?.has(test));
  for (const test of report.owed) {
    if (forbidsOnly && focused?.has(test)) {
      report.end(test, FORBIDDEN_FOCUS);
    } else if (isFocusing && !focused?.has(test)) {
      report.end(test, { verdict: "skipped", message: "`.only` is on another test" });
    } else if (isFilteredOut(test, mocha, filter)) {
      report.end(test, {
        verdict: "skipped",
        message: `the project's grep ${filter} leaves it out`,
      });
    }
  }
  outline.keepOnly(report.owed);
}

/** Mocha runs a suite's own tests before its suites. @param {Mocha.Suite} root @param {number} seed */
function shuffle(root, seed) {
  /** @param {Mocha.Suite | Mocha.Test} item */
  const describe = (item) => ({
    name: item.fullTitle(),
    lists: "suites" in item ? [item.tests, item.suites] : [],
  });
  require("../shuffle.cjs").shuffleTree([root], seed, describe);
}

/**
 * @param {Mocha} mocha @param {(runner: Mocha.Runner) => void} follow
 * @returns {Promise<unknown>} what Mocha gives its caller
 */
function run(mocha, follow) {
  return new Promise((resolve, reject) => {
    // Mocha drops the promise that these reject, and then never ends.
    for (const name of ["runGlobalSetup", "runGlobalTeardown"].filter((each) => each in mocha)) {
      const own = Reflect.get(mocha, name).bind(mocha);
      /** @param {unknown[]} values */
      const guarded = (...values) => new Promise((done) => own(...values).then(done, reject));
      Reflect.set(mocha, name, guarded);
    }
    const Own = Reflect.get(mocha, "_reporter");
    /** @param {Mocha.Runner} runner @param {unknown} options */
    function Reporter(runner, options) {
      follow(runner);
      return new Own(runner, options);
    }
    Reflect.set(mocha, "_reporter", Reporter);
    mocha.run(resolve);
  });
}

/**
 * @param {Mocha} mocha @param {Report} report @param {Options} order @param {Way} way
 * @returns {Promise<unknown>} what Mocha gives its caller, if it has run
 */
async function drive(mocha, report, order, way) {
  const { files } = way;
  const { options } = mocha;
  const forbidsOnly = order.forbidOnly || Boolean(options.forbidOnly);
  Object.assign(options, {
    forbidOnly: false,
    dryRun: false,
    failHookAffectedTests: false,
    fullTrace: true,
    // As Mocha 6 calls it.
    fullStackTrace: true,
  });
  if (order.timeoutMs !== undefined) mocha.suite.timeout(order.timeoutMs);
  if (order.bail) mocha.suite.bail(true);
  const outline = await loadFiles(mocha, report, files, way.load);
  listAll(report, outline, files.wanted);
  const filter = takeFilter(mocha, way);
  /** @type {Mocha.Test[]} */
  const loaded = [];
  mocha.suite.eachTest((test) => loaded.push(test));
  if (
    filter &&
    !Object(options).isWorker &&
    files.wanted.size === files.sources.size &&
    loaded.every((test) => isFilteredOut(test, mocha, filter))
  ) {
    const message = `the project's grep ${filter} matches no test at all: correct it`;
    for (const test of report.owed)
      report.end(test, { verdict: "errored", reason: "not-run", message });
  }
  narrow(mocha, report, outline, filter, forbidsOnly);
  if (report.owed.size === 0 && !way.runsAnyway) return undefined;
  if (order.seed) shuffle(mocha.suite, order.seed);
  const relay = new Relay(report, order.timeoutMs === 0, (subject) =>
    listLate(report, outline.bySubject.get(subject), files.wanted),
  );
  mocha.files = [];
  try {
    return await run(mocha, (runner) => relay.follow(runner));
  } catch (error) {
    if (report.owed.size === 0) throw error;
    report.keptFromRunning(mocha.suite, "the global set-up", report.failureOf(error));
    return undefined;
  }
}

module.exports = { chooseFiles, drive, run };
