"use strict";
/** @import { Channel } from "./channel.cjs" */
/** @import { RunOrder } from "./protocol.js" */

const { failureOf } = require("./failure.cjs");
const { Refusal } = require("./refusal.cjs");
const { SourceMaps } = require("./source_maps.cjs");

/** @param {Channel} channel @param {RunOrder} order @returns {Promise<boolean>} cut short */
function start(channel, order) {
  const { suite } = order;
  if ("cwd" in suite) process.chdir(suite.cwd);
  return suite.kind === "vitest"
    ? require("./vitest/main.cjs").runVitest(channel, { ...order, suite })
    : require("./mocha/main.cjs").runMocha(channel, { ...order, suite });
}

/**
 * Carries out a run, in Node or in an Extension Host.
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
