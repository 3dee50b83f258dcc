"use strict";
/** @import { Channel } from "./channel.cjs" */
/** @import { RunOrder } from "./protocol.js" */

const { failureOf } = require("./failure.cjs");
const { runMocha } = require("./mocha/hosted.cjs");
const { Refusal } = require("./refusal.cjs");
const { SourceMaps } = require("./source_maps.cjs");

/** @param {Channel} channel @param {RunOrder} order @returns {Promise<boolean>} cut short */
async function start(channel, order) {
  const { suite } = order;
  if (!order.coverage) return runMocha(channel, order);
  const { Recorder, sendUnloaded } = require("./coverage/recorder.cjs");
  const rules = { ...order.coverage, ...("coverage" in suite && suite.coverage) };
  const recorder = new Recorder(channel, rules, true);
  const cutShort = await runMocha(channel, order);
  recorder.flush();
  sendUnloaded(channel, rules);
  return cutShort;
}

/**
 * Carries out a run in an Extension Host.
 * @param {Channel} channel @param {RunOrder} order
 */
async function runSuite(channel, order) {
  let cutShort = false;
  try {
    cutShort = await start(channel, order);
  } catch (error) {
    if (error instanceof Refusal) {
      channel.send({ type: "refused", message: error.message });
      return;
    }
    const failure = failureOf(error, new SourceMaps(order.suite.project.folder));
    channel.send({ type: "broke", node: null, verdict: "errored", reason: "crash", ...failure });
  }
  channel.send({ type: "place", node: null });
  channel.send({ type: "done", cutShort });
}

module.exports = { runSuite };
