// The export `smoke`: calls an extension's hooks in the process of the test.
"use strict";

const { INPUT_SHAPE_BY_KIND, createRecordingApi, enumerateHooks } = require("./hooks.cjs");

module.exports = {
  INPUT_SHAPE_BY_KIND,
  createRecordingApi,
  enumerateHooks,
  ...require("./corpus.cjs"),
  ...require("./harness.cjs"),
  ...require("./manifest.cjs"),
  ...require("./realm.cjs"),
  ...require("./reports.cjs"),
  ...require("./suite.cjs"),
};
