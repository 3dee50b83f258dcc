// Loads the wanted files into a prepared Mocha, lists them, and runs exactly the wanted tests.
"use strict";
/** @import { MochaSuite, RunOrder } from "../protocol.js" */
/** @import { Report } from "./report.cjs" */

const { existsSync, readFileSync, statSync } = require("node:fs");
const path = require("node:path");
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

/** @param {Mocha} mocha @param {Report} report @param {MochaSuite} suite @returns {Promise<Files>} */
async function chooseFiles(mocha, { channel, maps }, { project }) {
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
  const wanted = await listFiles(channel, all, (file) => ({ file }));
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
async function listAll(report, outline, files) {
  const listings = [...files].map(async ([source, file]) => {
    const items = outline.items.filter((item) => item.source === source);
    const { numbers, wanted } = await listTests(report.channel, file, items, (item) => ({
      title: String(item.subject.title),
      line: item.source === source ? item.line : 0,
      children: item.children,
    }));
    for (const [item, node] of numbers) {
      report.know(item.subject, { node, file, source }, wanted.has(item));
    }
  });
  await Promise.all(listings);
}

/**
 * A filter that comes from the environment was meant for some other run.
 * @param {Mocha} mocha @param {MochaSuite} suite
 * @returns {RegExp | undefined} the project's own filter
 */
function takeFilter({ options }, suite) {
  const filter = options.grep ? new RegExp(options.grep) : undefined;
  options.grep = undefined;
  const texts = [filter?.source, filter?.source.replaceAll("\\", ""), String(filter)];
  const isInherited = Object.entries(process.env).some(
    ([name, value = ""]) =>
      !suite.ownVariables.includes(name) &&
      (name === "MOCHA_OPTIONS"
        ? /(^|\s)(--f?grep|-[fg])\b/.test(value)
        : texts.includes(value) && !("arguments" in suite && suite.arguments.includes(value))),
  );
  return isInherited ? undefined : filter;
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
      report.end(test, { verdict: "failed", message: "`.only` is forbidden here: remove it" });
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

/** @param {Mocha} mocha @param {Relay} relay @returns {Promise<void>} */
function run(mocha, relay) {
  return new Promise((resolve, reject) => {
    // Mocha drops the promise that these reject, and then never ends.
    for (const name of ["runGlobalSetup", "runGlobalTeardown"].filter((each) => each in mocha)) {
      const own = Reflect.get(mocha, name).bind(mocha);
      /** @param {unknown[]} values */
      const guarded = (...values) => new Promise((done) => own(...values).then(done, reject));
      Reflect.set(mocha, name, guarded);
    }
    /** @param {Mocha.Runner} runner */
    function Reporter(runner) {
      relay.follow(runner);
    }
    mocha.files = [];
    mocha.reporter(Object(Reporter)).run(() => resolve());
  });
}

/** @param {Mocha} mocha @param {Report} report @param {RunOrder<MochaSuite>} order @param {Load} load */
async function drive(mocha, report, order, load) {
  const { options } = mocha;
  const forbidsOnly = order.forbidOnly || Boolean(options.forbidOnly);
  Object.assign(options, {
    forbidOnly: false,
    dryRun: false,
    failHookAffectedTests: false,
    fullTrace: true,
  });
  if (options.parallel) mocha.parallelMode(false);
  if (order.timeoutMs !== undefined) mocha.suite.timeout(order.timeoutMs);
  if (order.bail) mocha.suite.bail(true);
  const files = await chooseFiles(mocha, report, order.suite);
  const outline = await loadFiles(mocha, report, files, load);
  await listAll(report, outline, files.wanted);
  const filter = takeFilter(mocha, order.suite);
  /** @type {Mocha.Test[]} */
  const loaded = [];
  mocha.suite.eachTest((test) => loaded.push(test));
  if (
    filter &&
    files.wanted.size === files.sources.size &&
    loaded.every((test) => isFilteredOut(test, mocha, filter))
  ) {
    const message = `the project's grep ${filter} matches no test at all: correct it`;
    for (const test of report.owed)
      report.end(test, { verdict: "errored", reason: "not-run", message });
  }
  narrow(mocha, report, outline, filter, forbidsOnly);
  if (report.owed.size === 0) return;
  try {
    await run(mocha, new Relay(report, order.timeoutMs === 0));
  } catch (error) {
    if (report.owed.size === 0) throw error;
    report.keptFromRunning(mocha.suite, "the global set-up", report.failureOf(error));
  }
}

module.exports = { drive };
