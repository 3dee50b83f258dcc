"use strict";
/** @import { Channel } from "./channel.cjs" */
/** @import { Debugging } from "./protocol.js" */

/** @param {Channel} channel @param {Debugging} debugging */
function openDebugger(channel, { port, wait, clientAttaches }) {
  const inspector = require("node:inspector");
  if (inspector.url()) return;
  inspector.open(port, "127.0.0.1");
  const url = inspector.url();
  if (!url) throw new Error(`port ${port} of 127.0.0.1 is in use: choose another`);
  if (!clientAttaches) {
    channel.send({
      type: "notice",
      message:
        `${wait ? "waiting for a debugger" : "a debugger can attach"} at ${url}\n` +
        `  VS Code: start a launch configuration {"type": "node", "request": "attach", "port": ${new URL(url).port}}\n` +
        `  JetBrains: run "Attach to Node.js/Chrome" on ${new URL(url).host}`,
    });
  }
  channel.send({
    type: "debuggable",
    configuration: {
      type: "node",
      request: "attach",
      address: "127.0.0.1",
      port: Number(new URL(url).port),
      // The tests' compiled files and their maps can be anywhere.
      resolveSourceMapLocations: null,
      pauseForSourceMap: true,
      skipFiles: ["<node_internals>/**"],
    },
  });
  if (wait) inspector.waitForDebugger();
}

module.exports = { openDebugger };
