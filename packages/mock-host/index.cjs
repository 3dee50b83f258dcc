"use strict";

const fixtures = require("./src/fixtures.cjs");

module.exports = {
  ...require("./src/api.cjs"),
  ...require("./src/panel.cjs"),
  ...require("./src/panel_host.cjs"),
  ...require("./src/test_host.cjs"),
  ...fixtures,
  fixtures,
};
