// The methods through which the app calls back into the extension.
"use strict";
/** @import { Service } from "../types.js" */

/** @import { Handler, Host, Loose } from "../types.js" */

const { appError } = require("../errors.cjs");

/** @param {Host} host @param {string} message @returns {never} */
function refuseUnbound(host, message) {
  const error = appError("RpcProtocolError", message);
  host.stage.breach("unbound-endpoint", message, error);
  throw error;
}

/** @param {Host} host @param {string} id @param {unknown} value */
function execute(host, id, value) {
  const command = host.find("command", String(id));
  if (!command) {
    if (!String(id).startsWith(`${host.stage.id}.`)) return undefined;
    throw appError("RpcProtocolError", `the command ${id} is neither contributed nor registered`);
  }
  const handler = host.handlerOf(command, "handlerEndpoint");
  const endpoint = command.descriptor.handlerEndpoint ?? command.id;
  if (handler && !host.exposed.has(command.descriptor.handlerEndpoint)) {
    const why = require("../unreached.cjs").unreachedText(host, command, "handlerEndpoint");
    host.stage.breach("unbound-endpoint", why);
  }
  return handler
    ? handler(value)
    : refuseUnbound(host, `nothing is bound to the endpoint ${endpoint}`);
}

/** @param {Host} host @param {Loose} task @param {Handler} [given] */
function runTask(host, task, given) {
  const functions = [given, ...Object.values(task)].filter((each) => typeof each === "function");
  const work = host.endpoint(task.workEndpoint) ?? functions[0];
  if (work && !host.exposed.has(task.workEndpoint)) {
    // Without the task's id, which may be made of an input.
    host.stage.breach(
      "unbound-endpoint",
      "the app will not reach the work of a task that is a function in api.tasks.run, or an export " +
        "of main: bind its workEndpoint with api.runtime.expose",
    );
  }
  return work
    ? work(`task:${task.id}`)
    : refuseUnbound(host, "nothing is bound to the task's workEndpoint");
}

/** @param {Host} host @param {string} name @param {Handler} handler */
function expose(host, name, handler) {
  if (typeof name !== "string" || name === "" || typeof handler !== "function") {
    throw new TypeError("api.runtime.expose takes a name and a function");
  }
  if (name.startsWith("runtime.")) {
    throw appError("RpcProtocolError", 'names that start with "runtime." are the app\'s own');
  }
  host.exposed.set(name, handler);
  return host.handleFor(() => host.exposed.get(name) === handler && host.exposed.delete(name));
}

/** @type {Service} */
module.exports = (host) => ({
  commands: { execute: (id, value) => execute(host, id, value) },
  tasks: { run: (task, work) => runTask(host, task, work) },
  runtime: {
    expose: (name, handler) => expose(host, name, handler),
    unexpose: (name) => void host.exposed.delete(name),
    listExposed: () => [...host.exposed.keys()],
  },
  events: {
    subscribe: (channel, handler) => host.subscribe({ name: String(channel), channel, handler }),
    publish: async (channel, payload) =>
      void (await host.deliver((each) => each.name === channel, payload)),
  },
  panels: {
    async postMessage(message, options) {
      host.onPost?.(message, options?.panelId);
      await Promise.all([...host.panelListeners].map((listener) => listener(message)));
    },
    onMessage(handler) {
      if (typeof handler !== "function")
        throw new TypeError("api.panels.onMessage takes a function");
      host.onPanelMessage = handler;
      return host.handleFor(
        () => host.onPanelMessage === handler && (host.onPanelMessage = undefined),
      );
    },
  },
  extensions: {
    isActive: (id) => id === host.stage.id,
    call() {
      host.stage.unsupported("it calls another extension, and none is installed");
      throw appError("ExtensionNotActiveError", "that extension is not active");
    },
  },
});
