// The rules of extension.json that its schema cannot state. The manifest may break that schema.
"use strict";
/** @import { Package, Problem } from "../../runtime/smoke/profile.js" */
/** @import { Loose, Version } from "./types.js" */

const { compatibilityProblems } = require("./compatibility.cjs");
const { covers, hostOf } = require("./hosts.cjs");
const { missingFile, panelProblems } = require("./panel.cjs");
const versions = require("./version.cjs");
const activation = require("./activation_events.json");

const MENU_TARGETS = [
  "verse",
  "verse.word",
  "commentary.entry",
  "dictionary.entry",
  "book.section",
  "note",
  "highlight",
  "reference",
  "search.result",
  "panel.tab",
];
/** By the key in `contributes`. @type {Record<string, string>} */
const PERMISSIONS = {
  panelTypes: "ui:contribute-pane",
  apps: "ui:contribute-app",
  menus: "ui:context-menu",
  displayModes: "display-mode:provide",
  bibleProviders: "bible:provide",
  commentaryProviders: "commentary:provide",
  dictionaryProviders: "dictionary:provide",
  bookProviders: "book:provide",
  fileImporters: "import:provide",
};

/** @param {unknown} value @returns {Loose[]} */
function listOf(value) {
  return Array.isArray(value) ? value : [];
}

/** The strings of a list, or of one field of its items, with their paths. @param {unknown} list @param {string} path */
function textsOf(list, path, field = "") {
  return listOf(list)
    .map((item, index) => ({
      text: field ? item?.[field] : item,
      path: `${path}[${index}]${field && `.${field}`}`,
    }))
    .filter(({ text }) => typeof text === "string" && text !== "");
}

/** @param {Package} extension @param {string} key @param {string} field */
function contributed({ manifest }, key, field) {
  return textsOf(manifest.contributes?.[key], `contributes.${key}`, field);
}

/** @param {Package} extension @returns {Problem[]} */
function networkProblems({ manifest }) {
  const problems = [];
  const permissions = listOf(manifest.permissions);
  const hosts = textsOf(manifest.network?.allowedHosts, "", "host").map(({ text }) => text);
  if (permissions.includes("network") && hosts.length === 0) {
    const message = "must list a host, as the permission network is asked for";
    problems.push({
      path: "network.allowedHosts",
      code: "permissions.network-requires-hosts",
      message,
    });
  }
  if (permissions.includes("network:oauth") && manifest.network === undefined) {
    const message = "is required, as the permission network:oauth is asked for";
    problems.push({ path: "network", code: "permissions.oauth-requires-network", message });
  }
  for (const [directive, sources] of Object.entries(manifest.webviews?.csp ?? {})) {
    for (const { text, path } of textsOf(sources, `webviews.csp.${directive}`)) {
      if (/^(self|none|'.*'|data:|blob:|ext-ui:.*)$/.test(text)) continue;
      const host = hostOf(text);
      // Here, unlike in a request, a wildcard covers its bare domain.
      if (hosts.some((each) => covers(each, host) || each.toLowerCase() === `*.${host}`)) continue;
      problems.push({
        path,
        code: "csp.host-not-allowlisted",
        message: `names ${host}, which network.allowedHosts lacks`,
      });
    }
  }
  return problems;
}

/** @param {Package} extension @returns {Problem[]} */
function idProblems(extension) {
  const { contributes, id } = extension.manifest;
  if (typeof id !== "string") return [];
  const ofLists = Object.keys(contributes ?? {}).flatMap((key) =>
    contributed(extension, key, "id"),
  );
  const ofMenus = Object.entries(contributes?.menus ?? {}).flatMap(([target, items]) =>
    textsOf(items, `contributes.menus.${target}`, "id"),
  );
  const message = `has another extension's prefix: start it with "${id}.", or with no prefix`;
  return [...ofLists, ...ofMenus]
    .filter(({ text }) => text.startsWith("ext.") && !text.startsWith(`${id}.`))
    .map(({ path }) => ({ path, code: "id.foreign-prefix", message }));
}

/** @param {Package} extension @returns {Problem[]} */
function fileProblems(extension) {
  const { contributes, icon } = extension.manifest;
  const pages = ["panelTypes", "apps"].flatMap((key) => contributed(extension, key, "uiEntry"));
  const files = [
    ...["themes", "icons", "styles"].flatMap((key) => contributed(extension, key, "path")),
    ...listOf(contributes?.fonts).flatMap((font, index) =>
      textsOf(font?.files, `contributes.fonts[${index}].files`),
    ),
    { text: contributes?.configuration?.$ref, path: "contributes.configuration.$ref" },
  ];
  return [
    ...pages.flatMap(({ text, path }) => panelProblems(extension, text, path)),
    ...files.flatMap(({ text, path }) => missingFile(extension, text, path)),
    ...missingFile(extension, icon, "icon").map((problem) => ({ ...problem, isWarning: true })),
  ];
}

/**
 * @param {Package} extension @param {string} key the list that must have it @param {string} target
 * @returns {Omit<Problem, "path"> | undefined}
 */
function targetFault(extension, key, target) {
  const prefix = `${extension.id}.`;
  /** @param {string} id */
  const local = (id) => (id.startsWith(prefix) ? id.slice(prefix.length) : id);
  const id = target.replace(/^ext:/, "");
  const name = local(id);
  if (contributed(extension, key, "id").some(({ text }) => local(text) === name)) return undefined;
  if (name.startsWith("ext.") || (key === "panelTypes" && activation.builtInViews.includes(id)))
    return undefined;
  const code = "activation.no-target";
  const message = `names ${target}, which contributes.${key} lacks`;
  const mayBeRegistered = extension
    .read(extension.entry)
    ?.includes(name.slice(name.lastIndexOf(".") + 1));
  const mayBeBuiltIn = name === id && id.includes(".");
  if (!mayBeRegistered && !mayBeBuiltIn) return { code, message: `${message}, so it cannot fire` };
  const unless = mayBeRegistered ? "has been registered at run time" : "is the app's own";
  return { code, message: `${message}: it fires only if that ${unless}`, isWarning: true };
}

/** @param {Version} version */
function startupEventOf(version) {
  return version.isFirstGeneration ? "onStartup" : "onStartupFinished";
}

/** @param {Package} extension @param {Version} version @param {string} event @returns {Omit<Problem, "path"> | undefined} */
function eventFault(extension, version, event) {
  if (event === "*") {
    return {
      code: "activation.built-in-only",
      message: `is *, which fires only for built-in extensions: use ${startupEventOf(version)}`,
    };
  }
  const prefix = activation.withArgument.find((each) => `${event}:`.startsWith(each));
  const why = version.lacks("activation", prefix ?? event);
  if (why) {
    const instead = event === "onStartup" ? `: use ${startupEventOf(version)}` : "";
    return { code: "api.version", message: `is ${event}, which ${why}${instead}` };
  }
  if (!prefix && !activation.bare.includes(event)) {
    const known = [...activation.bare, ...activation.withArgument]
      .filter((each) => !version.lacks("activation", each))
      .join(" ");
    return {
      code: "activation.unknown",
      message: `is ${event}, which never fires. The events are ${known}`,
    };
  }
  const target = event.slice(prefix?.length);
  if (target === "")
    return { code: "activation.no-argument", message: `must have a name after ${prefix}` };
  if (!version.isFirstGeneration && !activation.fired.includes(prefix ?? event)) {
    const message = `is ${event}, which API ${version.name} accepts and never fires`;
    return { code: "activation.never-fired", message, isWarning: true };
  }
  const key = prefix && Object(activation.targets)[prefix];
  return key && targetFault(extension, key, target);
}

/** What the app's validator accepts, though it can hardly be meant. @param {Package} extension @param {Version} version */
function doubts({ manifest: { activationEvents = [], permissions, contributes } }, version) {
  /** @type {Problem[]} */
  const problems = [];
  /** @param {string} path @param {string} code @param {string} message */
  const warn = (path, code, message) => problems.push({ path, code, message, isWarning: true });
  if (Array.isArray(activationEvents) && activationEvents.length === 0) {
    const message = `names no event, so nothing may ever activate the extension: add ${startupEventOf(version)}`;
    warn("activationEvents", "activation.none", message);
  }
  for (const [target, items] of Object.entries(contributes?.menus ?? {})) {
    if (!Array.isArray(items) || MENU_TARGETS.includes(target)) continue;
    const message = `is no menu of the app's. The menus are ${MENU_TARGETS.join(" ")}`;
    warn(`contributes.menus.${target}`, "menu.unknown-target", message);
  }
  for (const [key, items] of Object.entries(contributes ?? {})) {
    if (!Object.hasOwn(PERMISSIONS, key) || Object.keys(items ?? {}).length === 0) continue;
    if (listOf(permissions).includes(PERMISSIONS[key]) || version.lacks("contributes", key))
      continue;
    const message = `needs the permission ${PERMISSIONS[key]}, which permissions lacks`;
    // For this key alone, the app's validator asks for the permission.
    const isWarning = key !== "apps";
    problems.push({ path: `contributes.${key}`, code: "permissions.missing", message, isWarning });
  }
  return problems;
}

/** @param {Package} extension @returns {Problem[]} */
function inspect(extension) {
  const events = textsOf(extension.manifest.activationEvents, "activationEvents");
  const version = new versions.Version(extension.manifest);
  return [
    ...compatibilityProblems(extension.manifest, version),
    ...networkProblems(extension),
    ...idProblems(extension),
    ...events.flatMap(({ text, path }) => {
      const fault = eventFault(extension, version, text);
      return fault ? [{ path, ...fault }] : [];
    }),
    ...fileProblems(extension),
    ...doubts(extension, version),
  ];
}

module.exports = { inspect };
