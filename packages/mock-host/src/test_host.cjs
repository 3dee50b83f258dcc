// Activates and deactivates an extension on one mock.
"use strict";
/** @import { TestHost, TestHostOptions } from "../index.js" */

const { createMockApi } = require("./api.cjs");
const { within } = require("./timeout.cjs");

/** @param {TestHostOptions} options @returns {TestHost} */
function createTestHost(options) {
  const api = createMockApi(options.apiOverrides);
  let isActive = false;
  return {
    getApi: () => api,
    isActive: () => isActive,
    async activate() {
      if (isActive) throw new Error("the extension is already active");
      await within("activate", options.activate(api), options.activateTimeoutMs ?? 5000);
      isActive = true;
    },
    async deactivate() {
      if (!isActive) throw new Error("the extension is not active");
      await options.deactivate?.();
      isActive = false;
    },
  };
}

module.exports = { createTestHost };
