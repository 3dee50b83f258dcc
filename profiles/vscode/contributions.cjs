// What a manifest says about its commands and languages.
"use strict";
/** @import { Package, Problem } from "../../runtime/smoke/profile.js" */

const { resourceMenus } = require("./editor_commands.json");

const LANGUAGE_TEST = /^(?:editorLangId|resourceLangId) *===? *'?([\w.+-]+)'?$/;
/** These hold whenever a command is called with an editor. */
const EDITOR_TEST =
  /^(true|editor(IsOpen|Focus|TextFocus|HasSelection)|textInputFocus|!editorReadonly)$/;

/** A contribution may be one item in place of a list. @param {unknown} value @returns {any[]} */
function listOf(value) {
  return [value ?? []].flat().map(Object);
}

/** @param {Package} extension @returns {{ command: string, enablement?: string }[]} */
function contributedCommands({ manifest }) {
  return listOf(manifest.contributes?.commands);
}

/** @param {Package} extension @returns {{ id: string, when?: string }[]} */
function contributedViews({ manifest }) {
  return Object.values(manifest.contributes?.views ?? {}).flatMap(listOf);
}

/** @param {Package} extension @returns {string} */
function ownLanguage({ manifest }) {
  /** @type {string[]} */
  const events = manifest.activationEvents ?? [];
  const awaited = events.find((each) => each.startsWith("onLanguage:"))?.split(":")[1];
  return awaited ?? listOf(manifest.contributes?.languages)[0]?.id ?? "plaintext";
}

/** When the palette offers a command, and what else calls it. @param {Package} extension @param {string} id */
function usageOf(extension, id) {
  /** @param {string} menu */
  const itemIn = (menu) =>
    listOf(extension.manifest.contributes?.menus?.[menu]).find((each) => each.command === id);
  const contribution = contributedCommands(extension).find((each) => each.command === id);
  const tests = [contribution?.enablement, itemIn("commandPalette")?.when]
    .flatMap((clause) => clause?.split("&&") ?? [])
    .map((each) => each.trim())
    .filter(Boolean);
  const isHidden = !contribution || tests.includes("false") || tests.includes("never");
  return {
    isHidden,
    /** It waits for a state that only the extension knows how to reach. */
    isConditional:
      !isHidden && tests.some((each) => !EDITOR_TEST.test(each) && !LANGUAGE_TEST.test(each)),
    needsEditor: tests.some((each) => each !== "true"),
    needsSelection: tests.includes("editorHasSelection"),
    takesResource: resourceMenus.some(itemIn),
    /** @type {string | undefined} */
    language: tests.map((each) => LANGUAGE_TEST.exec(each)?.[1]).find(Boolean),
  };
}

/** @param {Package} extension @returns {Problem[]} */
function inspect({ manifest, has }) {
  return ["grammars", "snippets", "themes", "iconThemes"].flatMap((point) =>
    listOf(manifest.contributes?.[point]).flatMap(({ path }, index) =>
      typeof path === "string" && !has(path)
        ? [
            {
              path: `contributes.${point}[${index}].path`,
              code: "file.missing",
              message: `names ${path}, which the package lacks`,
              isWarning: true,
            },
          ]
        : [],
    ),
  );
}

module.exports = { contributedCommands, contributedViews, inspect, listOf, ownLanguage, usageOf };
