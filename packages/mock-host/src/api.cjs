// The profile's API, with a spy in front of each method.
"use strict";
/** @import { Host, Loose, Member } from "../../../profiles/bible/types.js" */
/** @import { Driver, MockApi, MockApiOverrides, MockOptions, MockPanelChannel, MockRuntimeEndpoints, NamespaceDeclaration } from "../index.js" */

const { existsSync, readFileSync } = require("node:fs");
const { join } = require("node:path");
const { TextDecoder } = require("node:util");
const engine = require("./engine.cjs");
const { assertJson } = require("./json.cjs");
const { channelOf, endpointsOf } = require("./channels.cjs");
const { declaredFake, splitOverrides } = require("./overrides.cjs");
const { createSpy } = require("./spy.cjs");

/** @typedef {{ driver: Driver, channel: MockPanelChannel, endpoints: MockRuntimeEndpoints, host: Host, overrides: [string, object][] }} Sides */
/** @type {WeakMap<object, Sides>} */
const sides = new WeakMap();

/** @param {string} field @param {string | object | undefined} choice an item, or the id of one */
function conditionOf(field, choice) {
  if (typeof choice === "object") return choice;
  const items = /** @type {{ id: string }[]} */ (engine.corpus[field]);
  const item = choice === undefined ? items[0] : items.find(({ id }) => id === choice);
  if (!item)
    throw new TypeError(
      `${field} must be an object, or one of ${items.map(({ id }) => id).join(", ")}`,
    );
  return item;
}

/** Without its byte order mark. @param {string} path */
function readText(path) {
  return new TextDecoder().decode(readFileSync(path));
}

/** @param {MockOptions} options @param {Driver["breaches"]} breaches @returns {Host} */
function createHost({ folder, permissions, storage, network, exports = {}, ...options }, breaches) {
  /** @param {string} file */
  const read = (file) =>
    folder && existsSync(join(folder, file)) ? readText(join(folder, file)) : undefined;
  /** @type {Loose} */
  const manifest =
    options.manifest ?? (folder && JSON.parse(readText(join(folder, "extension.json"))));
  const host = new engine.Host({
    id: manifest?.id ?? "ext.test.extension",
    manifest: manifest ?? {},
    permissions: permissions ?? manifest?.permissions ?? [],
    conditions: {
      storage: conditionOf("storage", storage),
      network: conditionOf("network", network),
    },
    kept: undefined,
    read,
    cross: engine.cross,
    wait: async () => {},
    uses() {},
    unsupported() {},
    warn() {},
    breach: (reason, message) => void breaches.push({ reason, message }),
  });
  const answer = engine.corpus.referenceStrings[0];
  return Object.assign(host, { exports, answer, isGuarded: Boolean(manifest || permissions) });
}

/** @typedef {(value: unknown, path: string) => void} Check */

/** In place, as a database gives itself to a transaction. @param {Loose} handle @param {string} title @param {Check} check */
function spyOnHandle(handle, title, check) {
  for (const [name, method] of Object.entries(handle)) {
    const path = `${title}().${name}`;
    handle[name] = createSpy(path, async (values, standIn) => {
      values.forEach((value, index) => {
        if (typeof value !== "function") check(value, `${path}: arguments[${index}]`);
      });
      return (standIn ?? method)(...values);
    });
  }
  return handle;
}

/** @param {Host} host @param {Check} check @param {string} namespace @param {string} name @param {Member} member */
function methodOf(host, check, namespace, name, member) {
  const title = `api.${namespace}.${name}${member.event ? ".subscribe" : ""}`;
  const subscribes = member.event ?? member.subscribes;
  const takesFunction = subscribes || member.registers || member.takesFunction;
  const givesHandle = subscribes || member.registers || member.givesHandle;
  /** @param {unknown} each */
  const isData = (each) => typeof each !== "function";
  /** Without the functions that stay with the extension. @param {unknown} value */
  const dataOf = (value) =>
    Object.values({ ...Object(value) }).every(isData)
      ? value
      : Object.fromEntries(Object.entries(Object(value)).filter(([, each]) => isData(each)));
  return createSpy(title, async (values, standIn) => {
    // A denial comes first, as in the app.
    if (host.grants(member.needs)) {
      values.forEach((value, index) => {
        if (takesFunction && !isData(value)) return;
        check(takesFunction ? dataOf(value) : value, `${title}: arguments[${index}]`);
      });
    }
    /** @param {unknown[]} copies */
    async function checkedStandIn(...copies) {
      const result = await standIn?.(...copies);
      if (!givesHandle) check(result, `${title}: result`);
      return result;
    }
    const result = await host.call(namespace, name, values, standIn && checkedStandIn);
    return givesHandle && !standIn ? spyOnHandle(result, title, check) : result;
  });
}

/** @param {Host} host @param {Check} check @returns {Omit<Driver, "breaches">} */
function createDriver(host, check) {
  /** @param {string} name @param {Loose} handler @param {unknown[]} values */
  async function callBack(name, handler, values) {
    if (!handler) throw new Error(`nothing is bound to ${name}`);
    check(values, `${name}: arguments`);
    const result = await handler(...values.map((value) => engine.cross(value)));
    check(result, `${name}: result`);
    return engine.cross(result);
  }
  const sender = { extensionId: host.stage.id, panelId: "panel-1" };
  return {
    callEndpoint: (name, ...values) =>
      callBack(`the endpoint ${name}`, host.endpoint(name), values),
    hover(id, verseId, modifiers = []) {
      const hover = host.find("hover", id);
      const values = host.hoverValues(hover?.descriptor ?? {}, verseId, modifiers);
      return callBack(`the hover ${id}`, hover && host.handlerOf(hover, "hoverEndpoint"), values);
    },
    runCommand(id, value) {
      const command = host.find("command", id);
      return callBack(`the command ${id}`, command && host.handlerOf(command, "handlerEndpoint"), [
        value,
      ]);
    },
    sendFromPanel: (message) =>
      callBack("api.panels.onMessage", host.onPanelMessage, [message, sender]),
    panelListeners: host.panelListeners,
  };
}

/**
 * @param {MockOptions | MockApiOverrides} [given]
 * @param {{ extraNamespaces?: readonly NamespaceDeclaration[] }} [more] @returns {MockApi}
 */
function createMockApi(given = {}, { extraNamespaces = [] } = {}) {
  const { options, overrides } = splitOverrides(given);
  /** @type {Driver["breaches"]} */
  const breaches = [];
  const host = createHost(options, breaches);
  /** @type {Check} */
  const check = options.strictJson === false ? () => {} : assertJson;
  const driver = { ...createDriver(host, check), breaches };

  /** @param {string} channel @param {unknown} payload */
  async function fire(channel, payload) {
    const fault = engine.channelFault(String(channel), host.version);
    if (fault) throw new TypeError(fault);
    check(payload, `${channel}: payload`);
    if (!host.grants(engine.channels[channel]?.needs)) return [];
    return host.deliver((each) => each.channel === channel, payload);
  }

  /** @type {Loose} */
  const api = {};
  for (const [namespace, members] of Object.entries(engine.namespaces)) {
    if (host.namespaceGap(namespace)) continue;
    api[namespace] = {};
    for (const [name, member] of Object.entries(members)) {
      if (host.memberGap(namespace, name)) continue;
      const { event, subscribes, field } = member;
      const method = methodOf(host, check, namespace, name, member);
      const channel = event ?? subscribes;
      api[namespace][name] = event ? { subscribe: method } : method;
      if (!channel) continue;
      /** @param {unknown} payload */
      api[namespace][name].fire = (payload) =>
        fire(channel, field ? { [field]: payload } : payload);
    }
  }
  api.events.fire = fire;
  for (const declaration of extraNamespaces) api[declaration.name] = declaredFake(declaration);
  for (const [namespace, members] of overrides) Object.assign((api[namespace] ??= {}), members);
  sides.set(api, {
    driver,
    channel: channelOf(host),
    endpoints: endpointsOf(host),
    host,
    overrides,
  });
  return api;
}

/** @param {MockApi} api @param {string} caller */
function sidesOf(api, caller) {
  const found = sides.get(api);
  if (!found) throw new TypeError(`${caller} takes what createMockApi has made`);
  return found;
}

/** @param {MockApi} api */
const driverOf = (api) => sidesOf(api, "driverOf").driver;
/** @param {MockApi} api */
const getMockPanelChannel = (api) => sidesOf(api, "getMockPanelChannel").channel;
/** @param {MockApi} api */
const getMockRuntimeEndpoints = (api) => sidesOf(api, "getMockRuntimeEndpoints").endpoints;

module.exports = {
  createMockApi,
  driverOf,
  getMockPanelChannel,
  getMockRuntimeEndpoints,
  readText,
  sidesOf,
};
