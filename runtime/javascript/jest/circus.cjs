// Follows each file that jest-circus runs, in Jest's main process or in a worker.
"use strict";
/** @import { JestEnvironment } from "@jest/environment" */
/** @import { Config } from "@jest/types" */
/** @import { Work } from "../protocol.js" */

const { Launch } = require("../listen/launch.cjs");
const { changeOnLoad } = require("./arrival.cjs");
const { FileRun } = require("./file_run.cjs");

/** Tells apart the projects that share a file. @param {Config.ProjectConfig} config @param {string} file */
const keyOf = (config, file) =>
  `${config.id ?? Object(config).name}\0${config.displayName?.name}\0${file}`;

/**
 * Jest's own `testRunner` setting would do, but it is a part of the key of every cached transform.
 * @param {Launch} launch @param {Work["files"]} files
 */
function followCircus(launch, files) {
  const recorder = launch.startRecorder(false);
  changeOnLoad(/\/jest-circus\/(build\/)?runner\.js$/, (exported) => {
    const own = exported.default ?? exported;
    /** @param {[Config.GlobalConfig, Config.ProjectConfig, JestEnvironment, unknown, string]} values */
    return async (...values) => {
      const [, config, environment, , file] = values;
      const known = files[keyOf(config, file)];
      if (!known) return own(...values);
      const run = new FileRun(launch, known, environment);
      const theirs = environment.handleTestEvent?.bind(environment);
      environment.handleTestEvent = (event, state) => {
        // Some events must be handled at once, so this returns only the environment's own promise.
        const answer = theirs?.(Object(event), state);
        if (answer) return answer.then(() => run.take(event, state));
        return run.take(event, state);
      };
      try {
        return await own(...values);
      } finally {
        recorder?.flush();
        run.finish();
      }
    };
  });
}

/** @param {Work} work */
function serve({ step, files }) {
  followCircus(new Launch({ step, isWorker: true }), files);
}

module.exports = { followCircus, keyOf, serve };
