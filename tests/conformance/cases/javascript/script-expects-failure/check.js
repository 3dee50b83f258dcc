const { spawnSync } = require("node:child_process");

const { stdout } = spawnSync("mocha", ["test/sample.js"], { stdio: "pipe" });
process.exitCode = String(stdout).includes("1 failing") ? 0 : 1;
