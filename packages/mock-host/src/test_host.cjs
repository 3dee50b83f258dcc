// Activates and deactivates an extension on one mock.
"use strict";
/** @import { TestHost, TestHostOptions } from "../index.js" */

const { createMockApi } = require("./api.cjs");

/** @param {unknown} work @param {number} limitMs zero for none */
async function within(work, limitMs) {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  const overdue = new Promise((_, reject) => {
    const giveUp = () => reject(new Error(`activate has timed out after ${limitMs} ms`));
    if (limitMs > 0) timer = setTimeout(giveUp, limitMs);
  });
  await Promise.race([work, overdue]).finally(() => clearTimeout(timer));
}

/** @param {TestHostOptions} options @returns {TestHost} */
function createTestHost(options) {
  const api = createMockApi(options.apiOverrides);
  let isActive = false;
  return {
    getApi: () => api,
    isActive: () => isActive,
    async activate() {
      if (isActive) throw new Error("the extension is already active");
      await within(options.activate(api), options.activateTimeoutMs ?? 5000);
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
