"use strict";

const api = require("./src/api.cjs");
const fixtures = require("./src/fixtures.cjs");

module.exports = {
  createDeclaredNamespaceFake: require("./src/overrides.cjs").declaredFake,
  createMockApi: api.createMockApi,
  driverOf: api.driverOf,
  getMockPanelChannel: api.getMockPanelChannel,
  getMockRuntimeEndpoints: api.getMockRuntimeEndpoints,
  ...require("./src/panel.cjs"),
  ...require("./src/panel_host.cjs"),
  ...require("./src/test_host.cjs"),
  ...require("./src/ui_kit.cjs"),
  ...fixtures,
  fixtures,
  smoke: require("./src/smoke/index.cjs"),
};
