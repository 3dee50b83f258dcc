// The app's side of a mock, in the form that @bible/extension-testing gives it.
"use strict";
/** @import { Host } from "../../../profiles/bible/types.js" */
/** @import { MockPanelChannel, MockRuntimeEndpoints } from "../index.js" */

/** @param {Host} host @returns {MockPanelChannel} */
function channelOf(host) {
  /** @type {MockPanelChannel["posted"]} */
  const posted = [];
  host.onPost = (message, panelId) =>
    void posted.push(panelId === undefined ? { message } : { message, panelId });
  const extensionId = host.stage.manifest.id ?? "ext.test.mock";
  const usual = { extensionId, panelId: "panel-1", panelTypeId: `${extensionId}.panel` };
  return {
    posted,
    hasHandler: () => host.onPanelMessage !== undefined,
    async deliver(message, sender) {
      if (!host.onPanelMessage) throw new Error("nothing is bound to api.panels.onMessage");
      return host.onPanelMessage(message, { ...usual, ...sender });
    },
  };
}

/** @param {Host} host @returns {MockRuntimeEndpoints} */
function endpointsOf({ exposed }) {
  const list = () => [...exposed.keys()];
  return {
    list,
    async invoke(endpoint, ...values) {
      const handler = exposed.get(endpoint);
      if (handler) return handler(...values);
      throw new Error(
        `nothing is bound to the endpoint ${endpoint}. There are: ${list().join(", ") || "none"}`,
      );
    },
  };
}

module.exports = { channelOf, endpointsOf };
