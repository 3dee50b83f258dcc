// Follows `node --test` itself, which starts a process for each file.
"use strict";

const { existsSync, realpathSync } = require("node:fs");
const path = require("node:path");
const { Channel } = require("../channel.cjs");
const { changeSpawning } = require("../listen/children.cjs");
const session = require("../listen/session.cjs");
const { SourceMaps } = require("../source_maps.cjs");
const { sourceFinder } = require("../sources.cjs");

/** A file without a selected test is only listed, which saves the start of a Node. */
function skipUnwantedFiles() {
  const { isWhole, project } = session.readOrder();
  if (isWhole) return;
  const channel = Channel.join(session.SOCKET);
  const { isWanted } = channel.ask({ type: "launch", step: session.step, isWorker: true });
  const maps = new SourceMaps(project.folder);
  /** @param {string} script */
  function isNeeded(script) {
    const file = sourceFinder([script], project, maps)(script);
    return channel.ask({ type: "files", files: [{ file }], isAhead: true }).nodes.length > 0;
  }
  changeSpawning((options) => {
    const script = path.resolve(options.cwd ?? ".", options.args[options.args.length - 1]);
    const isTestFile = /\.[cm]?[jt]sx?$/.test(script) && existsSync(script);
    return !isTestFile || (isWanted && isNeeded(realpathSync(script)))
      ? options
      : { ...options, file: "/bin/sh", args: ["sh", "-c", ":"], envPairs: [] };
  });
}

module.exports = { skipUnwantedFiles };
