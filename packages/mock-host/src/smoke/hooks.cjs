// Describes what an extension has declared and registered as a list of hooks.
"use strict";
/** @import { Loose, Registration } from "../../../../profiles/bible/types.js" */
/** @import { MockApiOverrides, MockOptions } from "../../index.js" */
/** @import { CapturedRegistrations, EnumerateOptions, HookDescriptor, HookInputShape, HookKind, HookTarget, Manifest, RecordingApi } from "./types.js" */

const { createMockApi, sidesOf } = require("../api.cjs");
const engine = require("../engine.cjs");

/**
 * `list` is its field of `captured`, and `field` names its endpoint. The id of a kind that has a
 * `key` in `contributes` starts with the extension's.
 * @type {Record<string, { shape: HookInputShape, list?: string, field?: string, key?: string }>}
 */
const KINDS = {
  command: { shape: "commandArgs", list: "commands", field: "handlerEndpoint", key: "commands" },
  panelType: { shape: "none", list: "panelTypes", key: "panelTypes" },
  hover: { shape: "verseId", list: "verseHovers", field: "hoverEndpoint" },
  decorator: { shape: "verseRange", list: "verseDecorators", field: "decorateEndpoint" },
  contextMenu: { shape: "commandArgs", list: "contextMenus" },
  statusBar: { shape: "none", list: "statusBarItems" },
  highlightStyle: { shape: "none", list: "highlightStyles" },
  bibleProvider: provider("bibleProviders", "verseId"),
  commentaryProvider: provider("commentaryProviders", "verseId"),
  dictionaryProvider: provider("dictionaryProviders", "dictionaryKey"),
  bookProvider: provider("bookProviders", "sectionId"),
  event: { shape: "eventPayload" },
};

/** @param {string} list @param {HookInputShape} shape */
function provider(list, shape) {
  return { shape, list, field: "fetchEndpoint", key: list };
}

const INPUT_SHAPE_BY_KIND = /** @type {Record<HookKind, HookInputShape>} */ (
  Object.fromEntries(Object.entries(KINDS).map(([kind, { shape }]) => [kind, shape]))
);

/** @param {Manifest} manifest @param {string} id */
function qualified(manifest, id) {
  return id.startsWith("ext.") ? id : `${manifest.id.replace(/^(ext\.)?/, "ext.")}.${id}`;
}

/** Puts the extension's id in front of those of its contributions. @param {Manifest} manifest */
function qualifyIds(manifest) {
  for (const { key = "" } of Object.values(KINDS)) {
    for (const each of manifest.contributes?.[key] ?? []) each.id = qualified(manifest, each.id);
  }
}

/** @param {Pick<Registration, "descriptor" | "target">} registration */
function rawOf({ descriptor, target }) {
  return target === undefined ? descriptor : { target, item: descriptor };
}

/** @param {MockApiOverrides | MockOptions} [overrides] @returns {RecordingApi} */
function createRecordingApi(overrides) {
  const api = createMockApi({ strictJson: false, ...overrides });
  const { host } = sidesOf(api, "createRecordingApi");
  /** @type {Loose} */
  const captured = {
    get eventSubscribers() {
      const byName = new Map();
      for (const { name, handler } of host.subscriptions) {
        byName.set(name, [...(byName.get(name) ?? []), handler]);
      }
      return byName;
    },
  };
  for (const [kind, { list }] of Object.entries(KINDS)) {
    /** @param {Registration} each */
    const belongs = (each) => each.kind === kind && !each.key;
    const get = () => host.registrations().filter(belongs).map(rawOf);
    if (list) Object.defineProperty(captured, list, { get, enumerable: true });
  }
  return { api, captured };
}

/** @typedef {Pick<HookDescriptor, "kind" | "source" | "raw">} Found */

/** @param {Manifest} manifest @returns {Found[]} */
function declaredIn(manifest) {
  return new engine.Host(Object({ id: manifest.id, manifest }))
    .registrations()
    .filter(({ kind }) => kind in KINDS)
    .map((each) => ({ kind: Object(each).kind, source: "manifest", raw: rawOf(each) }));
}

/** @param {CapturedRegistrations} captured @returns {Found[]} */
function registeredIn(captured) {
  const events = [...captured.eventSubscribers.keys()].map((eventKey) => ({ eventKey }));
  return Object.entries(KINDS).flatMap(([kind, { list }]) =>
    (list ? Object(captured)[list] : events).map((/** @type {unknown} */ raw) => ({
      kind,
      source: "runtime",
      raw,
    })),
  );
}

/** @param {Manifest} manifest @param {Found} hook @returns {string} */
function nameOf(manifest, { kind, raw }) {
  if (kind === "event") return raw.eventKey;
  if (kind === "contextMenu") return `${raw.target}:${raw.item.id ?? raw.item.command}`;
  return KINDS[kind].key ? qualified(manifest, raw.id) : raw.id;
}

/** @param {Found} hook @param {(id: string) => Found | undefined} commandOf @returns {HookTarget} */
function targetOf({ kind, raw }, commandOf) {
  if (kind === "event") return { via: "event", channel: raw.eventKey };
  const { field } = KINDS[kind];
  if (field && raw[field]) return { via: "endpoint", endpoint: raw[field] };
  if (field) return { via: "broken", reason: `the ${kind} ${raw.id} has no ${field}` };
  const isMenu = kind === "contextMenu";
  const id = isMenu ? raw.item.command : kind === "statusBar" && raw.command;
  if (!id && isMenu) return { via: "broken", reason: "it has no field command" };
  if (!id) return { via: "declarative", reason: "it is declarative: there is nothing to call" };
  const command = commandOf(id);
  if (!command) {
    return { via: "broken", reason: `its command ${id} is neither contributed nor registered` };
  }
  const target = targetOf(command, commandOf);
  return target.via === "endpoint" ? { ...target, commandId: command.raw.id } : target;
}

/** @param {EnumerateOptions} options @returns {HookDescriptor[]} */
function enumerateHooks({ manifest, captured }) {
  const found = [...declaredIn(manifest), ...(captured ? registeredIn(captured) : [])];
  // Of two with one id, the later counts.
  const byId = new Map(found.map((hook) => [`${hook.kind}:${nameOf(manifest, hook)}`, hook]));
  return [...byId].map(([hookId, hook]) => {
    const target = targetOf(hook, (id) => byId.get(`command:${qualified(manifest, id)}`));
    return {
      hookId,
      localId: nameOf(manifest, hook),
      inputShape: KINDS[hook.kind].shape,
      ...hook,
      ...(target.via === "endpoint" && { endpoint: target.endpoint }),
      target,
    };
  });
}

module.exports = { INPUT_SHAPE_BY_KIND, createRecordingApi, enumerateHooks, qualifyIds };
