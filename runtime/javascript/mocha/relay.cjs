"use strict";
/** @import { Failure, Outcome } from "../protocol.js" */
/** @import { Report } from "./report.cjs" */

/**
 * A test from its first `beforeEach` to its last `afterEach`, with all its retries.
 * @typedef {{ test: Mocha.Test, attempt: Mocha.Test, outcome?: Outcome, earlier: Failure[] }} Turn
 */

/** @param {Mocha.Runnable} hook @returns {string} such as `"before each" hook` */
const kindOf = (hook) => /^"\w+ \w+" hook/.exec(hook.title)?.[0] ?? hook.title;
/** @param {Mocha.Runnable} hook */
const isForEach = (hook) => kindOf(hook).includes(" each");

/** Turns the events of Mocha's runner into verdicts. */
class Relay {
  /** @type {Turn | undefined} */
  #turn;
  /** @type {(() => void)[]} Verdicts that wait for the end of the turn. */
  #consequences = [];
  /** @type {Set<Mocha.Runnable>} */
  #timed = new Set();
  #report;
  #liftsLimits;
  #meet;

  /**
   * @param {Report} report @param {boolean} liftsLimits
   * @param {(subject: Mocha.Suite | Mocha.Test) => void} meet sees each before it is reported
   */
  constructor(report, liftsLimits, meet) {
    this.#report = report;
    this.#liftsLimits = liftsLimits;
    this.#meet = meet;
  }

  /** @param {Mocha.Runner} runner */
  follow(runner) {
    const closeTurn = () => this.#closeTurn();
    this.#report.muteListenersOf(runner);
    runner
      .on("suite", this.#meet)
      .on("test", this.#meet)
      .on("pending", this.#meet)
      .on("suite", closeTurn)
      .on("suite end", closeTurn)
      .on("test", (test) => this.#report.channel.gather(() => this.#begin(test)))
      .on("hook", (hook) => this.#beginHook(hook))
      .on("hook end", (hook) => this.#endHook(hook))
      .on("pass", () => this.#pass())
      .on("pending", (test) => this.#conclude(test, { verdict: "skipped" }))
      .on("retry", (test, error) => this.#retry(test, error))
      .on("fail", (runnable, error) => this.#fail(runnable, error))
      .on("end", () => this.#end(runner));
  }

  /** @param {Mocha.Test} test */
  #begin(test) {
    if (this.#turn && Object(test).currentRetry() > 0) {
      this.#turn.attempt = test;
    } else {
      this.#closeTurn();
      this.#turn = { test, attempt: test, earlier: [] };
      this.#report.start(test);
    }
    this.#time(test, this.#report.nodeOf(this.#turn.test));
  }

  /** @param {Mocha.Hook} hook */
  #beginHook(hook) {
    if (isForEach(hook)) {
      this.#time(hook, this.#report.nodeOf(this.#turn?.test));
      return;
    }
    this.#closeTurn();
    this.#report.enter(this.#report.nodeOf(hook.parent));
    this.#time(hook, this.#report.nodeOf(hook.parent));
  }

  /** @param {Mocha.Hook} hook */
  #endHook(hook) {
    if (!isForEach(hook)) this.#report.enter(null);
    else if (this.#turn) this.#time(this.#turn.attempt, this.#report.nodeOf(this.#turn.test));
  }

  /**
   * Mocha cannot stop an endless loop, so assay is told each limit, and each change of it.
   * @param {Mocha.Runnable} runnable @param {number | null} node
   */
  #time(runnable, node) {
    const own = Object.getPrototypeOf(runnable);
    const announce = () => {
      if (this.#liftsLimits) own.timeout.call(runnable, 0);
      const ms = own.enableTimeouts?.call(runnable) === false ? 0 : own.timeout.call(runnable);
      if (node !== null) this.#report.channel.send({ type: "limit", node, ms });
    };
    for (const name of ["timeout", "enableTimeouts"].filter((each) => each in own)) {
      Reflect.set(runnable, name, (/** @type {unknown[]} */ ...values) => {
        const result = own[name].apply(runnable, values);
        if (values.length > 0 && this.#timed.has(runnable)) announce();
        return result;
      });
    }
    this.#timed.clear();
    this.#timed.add(runnable);
    announce();
  }

  #pass() {
    const turn = this.#turn;
    if (!turn) return;
    turn.outcome ??= { ...turn.earlier[0], verdict: "passed", flaky: turn.earlier.length > 0 };
  }

  /** @param {Mocha.Test} test @param {unknown} error */
  #retry(test, error) {
    this.#turn?.earlier.push(this.#report.failureOf(error, this.#report.sourceOf(test)));
  }

  /** @param {Mocha.Test} test @param {Outcome} outcome */
  #conclude(test, outcome) {
    const turn = this.#turn;
    if (turn?.attempt !== test) {
      this.#closeTurn();
      this.#report.end(test, outcome);
    } else if (turn.outcome?.verdict !== "failed" && turn.outcome?.verdict !== "errored") {
      turn.outcome = outcome;
    }
  }

  /** @param {Mocha.Runnable} runnable @param {unknown} error */
  #fail(runnable, error) {
    const report = this.#report;
    const test = /** @type {Mocha.Test} */ (runnable);
    const failure = report.failureOf(error, report.sourceOf(runnable));
    report.hasTimedOut ||= Boolean(runnable.timedOut);
    if (Object(runnable).type === "hook" && this.#timed.has(runnable)) {
      this.#failHook(runnable, failure);
    } else if (this.#turn?.attempt === test || report.owed.has(test)) {
      const timeout = /^Timeout of (\d+)ms exceeded/.exec(Object(error).message);
      this.#conclude(
        test,
        timeout
          ? { verdict: "errored", reason: "timeout", message: `timed out after ${timeout[1]}ms` }
          : { ...failure, verdict: "failed" },
      );
    } else {
      const message = `"${runnable.title}" failed out of its turn: ${failure.message}`;
      report.broke(report.groupOf(runnable), { ...failure, message });
    }
  }

  /** @param {Mocha.Runnable} hook @param {Failure} failure */
  #failHook(hook, failure) {
    const report = this.#report;
    const suite = /** @type {Mocha.Suite} */ (hook.parent);
    const culprit = `the ${kindOf(hook)}${suite.root ? "" : ` of "${suite.title}"`}`;
    const blamed = { ...failure, message: `${culprit} failed: ${failure.message}` };
    const stopsTheRest = () => report.keptFromRunning(suite, culprit, failure);
    if (isForEach(hook) && this.#turn) {
      this.#conclude(
        this.#turn.attempt,
        culprit.startsWith('the "before')
          ? { ...blamed, verdict: "errored", reason: "not-run" }
          : { ...blamed, verdict: "failed" },
      );
      this.#consequences.push(stopsTheRest);
      return;
    }
    if (culprit.startsWith('the "before')) stopsTheRest();
    else report.broke(report.nodeOf(suite), blamed);
    report.enter(null);
  }

  #closeTurn() {
    const turn = this.#turn;
    this.#turn = undefined;
    this.#timed.clear();
    if (turn) {
      /** @type {Outcome} */
      const outcome = turn.outcome ?? {
        message: "Mocha gave it no result",
        ...turn.earlier.pop(),
        verdict: "failed",
      };
      this.#report.end(turn.test, { ...outcome, earlier: turn.earlier });
    }
    this.#consequences.splice(0).forEach((follow) => follow());
  }

  /** @param {Mocha.Runner} runner */
  #end(runner) {
    this.#closeTurn();
    const report = this.#report;
    for (const test of runner.failures > 0 ? report.owed : []) {
      if (Object(test.parent).bail()) {
        const message = "Mocha's `bail` ended the run at the first failure";
        report.end(test, { verdict: "errored", reason: "not-run", message });
      }
    }
    report.isCutShort = report.owed.size > 0;
  }
}

module.exports = { Relay };
