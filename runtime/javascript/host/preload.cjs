// A VS Code server loads this first, and so does each process that it forks.
"use strict";

if (process.argv.includes("--type=extensionHost")) {
  // Language servers and the like are forked with these, and have no use for it.
  const position = process.execArgv.findIndex((each) => each.endsWith("/host/preload.cjs"));
  if (position > 0) process.execArgv.splice(position - 1, 2);
  // The gate cannot hold back an ES module.
  const { extensions } = require("./link.cjs");
  const { isEsModule } = require("../packages.cjs");
  if (process.env.ASSAY_COVERAGE && extensions.some(({ entry }) => isEsModule(entry))) {
    require("../coverage/profiler.cjs").startProfiler();
  }
  require("./gate.cjs").closeGate();
}
