// The app's side of the API for one activation: its guards, and what the extension has registered.
"use strict";
/** @import { Handler, Loose, Member, Registration, Service, Setting, Subscription } from "./types.js" */

const { appError } = require("./errors.cjs");
const { Version } = require("./version.cjs");
/** @type {{ grantedByDefault: string[], attachedWith: Record<string, string>, namespaces: Record<string, Record<string, Member>> }} */
const table = require("./api.json");

/** @param {() => unknown} undo */
function handleFor(undo) {
  return { dispose: async () => void undo() };
}

/** @param {Loose} descriptor @param {unknown[]} values @returns {Record<string, Handler>} */
function functionsIn(descriptor, values) {
  const members = Object.entries({ ...values, ...descriptor });
  const functions = members.filter(([, each]) => typeof each === "function");
  return Object.fromEntries(functions.map(([key, each]) => [key, Object(each).bind(descriptor)]));
}

class Host {
  /** @type {Map<string, Registration>} */
  #registered = new Map();
  /** @type {Record<string, ReturnType<Service>>} */
  #services = {};
  /** @type {Map<string, Map<string, Loose>>} */
  #stores = new Map();
  /** @type {Map<string, Handler>} */
  exposed = new Map();
  /** @type {Set<Subscription>} */
  subscriptions = new Set();
  /** @type {Handler | undefined} */
  onPanelMessage;
  /** @type {Set<Handler>} The open panels. Only the mock host has any. */
  panelListeners = new Set();
  /** @type {((message: unknown, panelId?: string) => void) | undefined} Hears `api.panels.postMessage`. */
  onPost;
  /** @type {Set<string>} Why each missing part of the API that the present call has read is missing. */
  gapsMet = new Set();
  /** @type {Loose} Those of the bundle. */
  exports = {};
  /** What the user types into an input box. If it is empty, the user dismisses every dialog. */
  answer = "";
  /** A mock without a manifest has every permission, and every host is allowed. */
  isGuarded = true;
  handleFor = handleFor;

  /** @param {Setting} stage */
  constructor(stage) {
    this.stage = stage;
    /** A mock that is told of none has the members of every version. */
    this.version = stage.manifest.engines ? new Version(stage.manifest) : undefined;
  }

  /** A mock that is told of no version calls back as the first generation does. */
  get isLaterGeneration() {
    return this.version?.isFirstGeneration === false;
  }

  /** The arguments of a hover. @param {Loose} descriptor @param {number} verseId @param {string[]} modifiers */
  hoverValues(descriptor, verseId, modifiers) {
    if (!this.isLaterGeneration) return [verseId, modifiers];
    return [require("./requests.cjs").hoverRequest(descriptor, verseId, modifiers)];
  }

  /** Why the extension does not get it. @param {string} namespace */
  namespaceGap(namespace) {
    const why = this.version?.lacks("api", namespace);
    if (why) return `It reads api.${namespace}, which ${why}`;
    if (!Object.hasOwn(table.attachedWith, namespace)) return undefined;
    const permission = table.attachedWith[namespace];
    if (this.grants(permission)) return undefined;
    return `api.${namespace} is undefined without the permission ${permission}`;
  }

  /** Why this version lacks what another has. @param {string} namespace @param {string} name */
  memberGap(namespace, name) {
    const { version } = this;
    const path = `${namespace}.${name}`;
    const channel = table.namespaces[namespace]?.[name]?.event;
    if (channel && version && !version.isFirstGeneration) {
      const instead = `: use api.events.subscribe("${channel}", ...)`;
      return `API ${version.name} has no api.${path}${version.lacks("channel", channel) ? "" : instead}`;
    }
    const why = version?.lacks("api", path);
    return why && `It uses api.${path}, which ${why}`;
  }

  /** @param {string} namespace @param {string} name @returns {Member | undefined} */
  member(namespace, name) {
    return table.namespaces[namespace]?.[name];
  }

  /** @param {string | undefined} permission */
  grants(permission) {
    if (!permission || !this.isGuarded) return true;
    return (
      this.stage.permissions.includes(permission) || table.grantedByDefault.includes(permission)
    );
  }

  /**
   * Calls a method, or an event's `subscribe`. All that precedes an `await` happens at the moment of
   * the call, so that a breach counts even if nothing waits for the result.
   * @param {string} namespace @param {string} name @param {Loose[]} values
   * @param {Handler} [standIn] answers in place of the app, behind the same guards
   */
  async call(namespace, name, values, standIn) {
    const { cross, breach } = this.stage;
    const member = this.member(namespace, name);
    if (!member) throw appError("RpcProtocolError", `api.${namespace}.${name} is not in the API`);
    const gap = this.memberGap(namespace, name);
    if (gap) throw appError("RpcProtocolError", gap);
    if (!this.grants(member.needs)) {
      const error = appError("PermissionDeniedError", `${member.needs} not granted`);
      const message = `api.${namespace}.${name} needs the permission ${member.needs}, which is not granted`;
      breach("permission-violation", message, error);
      throw error;
    }
    let copies;
    try {
      copies = values.map(cross);
    } catch (error) {
      const why = Object(error).message;
      throw new TypeError(`an argument of api.${namespace}.${name} cannot cross as JSON: ${why}`);
    }
    const channel = member.event ?? member.subscribes;
    const isLocal = channel || member.registers || member.takesFunction;
    let result;
    if (standIn) {
      result = standIn(...(isLocal ? values : copies));
    } else if (channel) {
      const { field } = member;
      result = this.subscribe({ name: `${namespace}.${name}`, channel, handler: values[0], field });
    } else if (member.registers) {
      result = this.#register(member.registers, values, copies);
    } else if (member.by) {
      result = this.#service(member.by)[namespace][name](...(isLocal ? values : copies));
    } else {
      if (member.isUnmodelled) this.stage.unsupported(`api.${namespace}.${name} is not modelled`);
      result = member.gives;
    }
    if (channel || member.registers || member.givesHandle) return result;
    return cross(typeof result?.then === "function" ? await result : result);
  }

  /** @param {string} file */
  #service(file) {
    return (this.#services[file] ??= require(`./services/${file}.cjs`)(this));
  }

  /** Without the extension's id in front. @param {string} id */
  localId(id) {
    return id.startsWith(`${this.stage.id}.`) ? id.slice(this.stage.id.length + 1) : id;
  }

  /** @param {string} id @param {string} [target] */
  #idOf(id, target) {
    return target === undefined ? this.localId(id) : `${target}:${this.localId(id)}`;
  }

  /** @param {string} kind @param {Loose[]} values @param {Loose[]} copies */
  #register(kind, values, copies) {
    // A menu's target comes before its item.
    const place = kind === "contextMenu" ? 1 : 0;
    const descriptor = copies[place];
    const id = descriptor?.id ?? (place === 1 ? descriptor?.command : undefined);
    if (typeof id !== "string" || id === "") {
      throw appError("RpcProtocolError", `a ${kind} must be registered as an object with an id`);
    }
    const functions = functionsIn(values[place], values);
    const target = place === 1 ? String(copies[0]) : undefined;
    const registration = { kind, id: this.#idOf(id, target), descriptor, target, functions };
    const key = `${kind}:${registration.id}`;
    this.#registered.set(key, registration);
    return handleFor(
      () => this.#registered.get(key) === registration && this.#registered.delete(key),
    );
  }

  /** Those of the manifest, and in their place those made since. @returns {Registration[]} */
  registrations() {
    const { menus = {}, ...lists } = this.stage.manifest.contributes ?? {};
    /** @type {Map<string, Registration>} */
    const all = new Map();
    /** @param {string} kind @param {string} key @param {Loose} descriptor @param {string} [target] */
    const add = (kind, key, descriptor, target) => {
      const id = this.#idOf(descriptor.id ?? descriptor.method ?? descriptor.command, target);
      all.set(`${kind}:${id}`, { kind, id, descriptor, target, key });
    };
    for (const [kind, { list }] of Object.entries(require("./profile.json").manifest.declares)) {
      const key = list.split(".")[1];
      for (const descriptor of lists[key] ?? []) add(kind, key, descriptor);
    }
    for (const [target, items] of Object.entries(menus)) {
      for (const item of items) add("contextMenu", "menus", item, target);
    }
    return [...new Map([...all, ...this.#registered]).values()];
  }

  /** @param {string} kind @param {string} id */
  find(kind, id) {
    return this.registrations().find((each) => each.kind === kind && each.id === this.localId(id));
  }

  /** The function behind an endpoint's name, though the app calls only what is exposed. @param {unknown} name @returns {Handler | undefined} */
  endpoint(name) {
    if (typeof name !== "string") return undefined;
    const exported = Object.hasOwn(this.exports, name) && this.exports[name];
    return (
      this.exposed.get(name) ??
      (typeof exported === "function" ? exported.bind(this.exports) : undefined)
    );
  }

  /**
   * The function behind its main endpoint, whether or not the app would reach it.
   * @param {Registration} registration @param {string} field @returns {Handler | undefined}
   */
  handlerOf({ id, descriptor, functions = {} }, field) {
    const given = Object.keys(functions).find((key) => !key.endsWith("Endpoint"));
    return (
      functions[field] ??
      this.endpoint(descriptor[field]) ??
      (given ? functions[given] : undefined) ??
      (descriptor[field] ? undefined : (this.endpoint(id) ?? this.endpoint(descriptor.id)))
    );
  }

  /** @param {Subscription} subscription */
  subscribe(subscription) {
    if (typeof subscription.handler !== "function") {
      throw new TypeError(`a subscriber to ${subscription.name} must be a function`);
    }
    this.subscriptions.add(subscription);
    return handleFor(() => this.subscriptions.delete(subscription));
  }

  /** Gives each its own copy. @param {(subscription: Subscription) => boolean} hears @param {Loose} payload */
  deliver(hears, payload) {
    const results = [...this.subscriptions].filter(hears).map(async ({ handler, field }) => {
      return handler(this.stage.cross(field ? payload[field] : payload));
    });
    return Promise.all(results);
  }

  /**
   * A map of JSON values that outlives a reload.
   * @param {string} name @param {[string, unknown][]} [initial] @returns {Map<string, Loose>}
   */
  store(name, initial) {
    const store = this.#stores.get(name) ?? new Map(Object(this.stage.kept)[name] ?? initial);
    this.#stores.set(name, store);
    return store;
  }

  keep() {
    const stores = [...this.#stores].map(([name, store]) => [name, [...store]]);
    return { ...Object(this.stage.kept), ...Object.fromEntries(stores) };
  }
}

module.exports = { Host };
