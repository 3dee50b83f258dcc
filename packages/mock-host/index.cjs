"use strict";

const { createMockApi, driverOf } = require("./src/api.cjs");
const { installPanelBridge, panelBridgeScript } = require("./src/panel.cjs");

module.exports = { createMockApi, driverOf, installPanelBridge, panelBridgeScript };
