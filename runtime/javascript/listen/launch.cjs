"use strict";
/** @import { Recorder } from "../coverage/recorder.cjs" */
/** @import { Failure } from "../protocol.js" */

const { Channel } = require("../channel.cjs");
const { failureOf } = require("../failure.cjs");
const { SourceMaps } = require("../source_maps.cjs");
const session = require("./session.cjs");

const { setTimeout } = globalThis;
const exit = process.exit.bind(process);

/** How long a process may outlive its tests, in a whole run and in a narrowed one. */
const LINGER_MS = { whole: 10000, narrowed: 2000 };

/** One process of a test framework, as assay knows it. */
class Launch {
  order = session.readOrder();
  channel = Channel.join(session.SOCKET);
  maps = new SourceMaps(this.order.project.folder);

  /**
   * The process ends here if no selected test can be in it.
   * @param {{ step?: string, isWorker?: boolean, isQuiet?: boolean }} facts
   */
  constructor(facts = {}) {
    const { isWanted } = this.channel.ask({ type: "launch", step: session.step, ...facts });
    if (!isWanted) exit(0);
    process.on("exit", (code) => this.channel.send({ type: "exit", code }));
  }

  /** @param {number | null} node @param {Failure} failure */
  broke(node, failure) {
    this.channel.send({ type: "broke", node, verdict: "errored", reason: "crash", ...failure });
  }

  /** @param {boolean} placesAreHooks @returns {Recorder | undefined} */
  startRecorder(placesAreHooks) {
    const rules = this.order.coverage;
    return (
      rules &&
      new (require("../coverage/recorder.cjs").Recorder)(this.channel, rules, placesAreHooks)
    );
  }

  openDebugger() {
    if (this.order.debug) require("../debugger.cjs").openDebugger(this.channel, this.order.debug);
  }

  /** The framework is done. What its tests have left running may still fail, or never end. */
  finish(cutShort = false) {
    this.channel.send({ type: "place", node: null });
    this.channel.send({ type: "done", cutShort });
    process.once("uncaughtExceptionMonitor", (error) => {
      const failure = failureOf(error, this.maps);
      this.broke(null, { ...failure, message: `after the last test: ${failure.message}` });
    });
    // A script of the project's own may have more to do.
    if (!process.argv[1].includes("/node_modules/")) return;
    const ms = this.order.isWhole ? LINGER_MS.whole : LINGER_MS.narrowed;
    setTimeout(() => {
      const message = `the tests' process was still running ${ms / 1000}s after its last test, and was ended: close the timers and servers that they leave`;
      this.channel.send({ type: "warning", message });
      exit();
    }, ms).unref();
  }
}

/**
 * Leaves a framework to itself, so that its step is one node.
 * @param {string} name @param {string} version @param {string} known the versions that assay knows
 */
function leaveAlone(name, version, known) {
  const message = `${name} ${version} runs as one node, since assay can only look into ${known}`;
  Channel.join(session.SOCKET).ask({ type: "opaque", step: session.step, message });
  session.stopListening();
}

module.exports = { Launch, leaveAlone };
