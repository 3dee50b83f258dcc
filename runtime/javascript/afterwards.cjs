// Files that ran where assay cannot listen, as in a browser, are reported from the framework's results.
"use strict";
/** @import { Channel } from "./channel.cjs" */
/** @import { Outcome } from "./protocol.js" */

const { listTests } = require("./listing.cjs");

/** @typedef {{ title: string, line: number, outcome?: Outcome, children?: Ended[] }} Ended */

/** @param {Channel} channel @param {number[]} files @returns {Set<number>} those that nothing has reported */
function unheardFiles(channel, files) {
  return new Set(channel.ask({ type: "unheard", files }).nodes);
}

/** A suite has an outcome only if it failed itself. @param {Channel} channel @param {number} file @param {Ended[]} items */
function reportEnded(channel, file, items) {
  const { numbers, wanted } = listTests(channel, file, items, (item) => ({
    ...item,
    line: () => item.line,
  }));
  for (const [item, node] of numbers) {
    if (item.outcome && item.children) channel.send({ type: "broke", node, ...item.outcome });
    else if (item.outcome && wanted.has(item)) channel.send({ type: "end", node, ...item.outcome });
    else if (/failed|errored/.test(item.outcome?.verdict ?? ""))
      channel.send({ type: "unwantedFailure" });
  }
}

module.exports = { reportEnded, unheardFiles };
