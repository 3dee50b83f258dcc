// The main module of a test process in plain Node.
"use strict";

const { Channel } = require("./channel.cjs");
const { runSuite } = require("./suites.cjs");

const exit = process.exit.bind(process);

async function main() {
  const channel = await Channel.open();
  channel.send({ type: "hello" });
  for (let order; (order = await channel.nextOrder()).type === "run";) {
    await runSuite(channel, order);
  }
  exit(0);
}

void main();
