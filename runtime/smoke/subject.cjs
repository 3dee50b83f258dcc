// Reads and checks an extension, its profile and its corpus, without running the extension.
"use strict";
/** @import { Package, Prelude, Problem, Profile } from "./profile.js" */
/** @import { Event, Platform, Subject } from "./protocol.js" */

const { corpusProblems, mergedCorpus } = require("./corpus.cjs");
const { pathFault, validate } = require("./schema.cjs");

const OWN_CORPUS = "smoke.corpus.json";
const MAX_JSON_SIZE = 8 * 1024 * 1024;
const PARTS = [
  "manifestSchema",
  "definitions",
  "hooks",
  "corpus",
  "corpusSchemas",
  "absentGlobals",
];

/** @param {unknown} object @param {string} [path] as "engines.vscode" @returns {unknown} */
function fieldAt(object, path = "") {
  return path.split(".").reduce((value, key) => Object(value)[key], object);
}

/** @param {Platform} platform @param {string} folder @returns {Profile} */
function profileIn(platform, folder) {
  const profile = Object(platform.require(`${folder}/profile.json`));
  for (const part of PARTS.filter((each) => typeof profile[each] === "string")) {
    const path = `${folder}/${profile[part]}`;
    // An activation needs few of them.
    const get = () => Object.defineProperty(profile, part, { value: platform.require(path) })[part];
    Object.defineProperty(profile, part, { get, configurable: true });
  }
  return profile;
}

class Extension {
  /** @type {Problem[]} Those of reading its files. */
  problems = [];
  /** @type {Set<string>} Those of the package that have been looked for. */
  files = new Set();

  /** @param {Platform} platform @param {Subject} subject */
  constructor(platform, { folder, profile: profileFolder, corpusFile }) {
    const profile = profileIn(platform, profileFolder);
    const { file, id, entry, entryEndings = [] } = profile.manifest;
    const manifest = this.parse(platform, `${folder}/${file}`, file);
    /** @param {string} path */
    const has = (path) => {
      if (pathFault(path)) return false;
      this.files.add(path);
      return platform.has(`${folder}/${path}`);
    };
    const named = fieldAt(manifest, entry);
    const entries =
      typeof named === "string" ? ["", ...entryEndings].map((end) => named + end) : [];
    /** @type {Package} */
    this.package = {
      profile,
      folder,
      manifest,
      id: id.map((field) => fieldAt(manifest, field) ?? `undefined_${field}`).join("."),
      entry: entries.find(has)?.replace(/^(\.\/)+/, "") ?? "",
      has,
      read: (path) => (has(path) ? platform.read(`${folder}/${path}`) : undefined),
    };
    this.prelude = /** @type {Prelude} */ (platform.require(`${profileFolder}/${profile.prelude}`));
    this.corpusFile = corpusFile ?? OWN_CORPUS;
    this.ownCorpus =
      corpusFile || has(OWN_CORPUS)
        ? this.parse(platform, corpusFile ?? `${folder}/${OWN_CORPUS}`, this.corpusFile)
        : {};
  }

  /** @param {Platform} platform @param {string} path @param {string} file @returns {unknown} */
  parse(platform, path, file) {
    const text = platform.read(path);
    let message = text === undefined ? "cannot be read" : "is larger than 8 MiB";
    try {
      if (text !== undefined && text.length <= MAX_JSON_SIZE) return JSON.parse(text);
    } catch (error) {
      const line = /<input>:(\d+)/.exec(Object(error).stack)?.[1];
      message = `is not JSON: ${line ? `line ${line}: ` : ""}${Object(error).message}`;
    }
    this.problems.push({ file, path: "", code: "syntax", message });
    return undefined;
  }

  corpus() {
    return mergedCorpus(this.package.profile, Object(this.ownCorpus));
  }

  /** @returns {string[]} */
  permissions() {
    const asked = fieldAt(this.package.manifest, this.package.profile.manifest.permissions);
    return Array.isArray(asked) ? asked : [];
  }

  /** @returns {Problem[]} */
  manifestProblems() {
    const { profile, manifest, entry } = this.package;
    const problems = validate(profile.manifestSchema, manifest, profile.definitions);
    if (problems.some(({ path }) => path === "")) return problems;
    const path = profile.manifest.entry;
    const named = fieldAt(manifest, path);
    if (entry === "" && !problems.some((each) => each.path === path)) {
      const [code, message] =
        typeof named === "string"
          ? (pathFault(named) ?? [
              "file.missing",
              `names ${named}, which the package lacks: build it`,
            ])
          : ["required", "must name the bundle, or there is nothing to activate"];
      problems.push({ path, code, message });
    }
    return [...problems, ...(this.prelude.inspect?.(this.package) ?? [])];
  }

  /** @returns {Event} */
  inspection() {
    const { profile, manifest, id, entry } = this.package;
    const ofCorpus = this.ownCorpus === undefined ? [] : corpusProblems(profile, this.ownCorpus);
    const corpus = ofCorpus.length === 0 ? this.corpus() : {};
    return {
      type: "inspection",
      id,
      version: String(fieldAt(manifest, "version") ?? ""),
      entry,
      permissions: this.permissions(),
      problems: [
        ...this.problems,
        ...(manifest === undefined ? [] : this.manifestProblems()),
        ...ofCorpus.map((problem) => ({ ...problem, file: this.corpusFile })),
      ],
      files: [...this.files],
      conditions: (profile.conditions ?? []).flatMap((field) =>
        (corpus[field] ?? []).slice(1).map((item, index) => ({
          field,
          place: `${field}[${index + 1}]`,
          title: [field, Object(item).id, Object(item).description].filter(Boolean).join(": "),
          isOwn: !profile.corpus[field]?.includes(item),
        })),
      ),
    };
  }
}

module.exports = { Extension };
