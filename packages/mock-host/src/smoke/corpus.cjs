// The profile's corpus, under the names that @bible/extension-testing has for its own.
"use strict";
/** @import { Loose } from "../../../../profiles/bible/types.js" */
/** @import { HookInputShape, HookKind, SmokeCorpus, UserCorpusFile } from "./types.js" */

const { join } = require("node:path");
const engine = require("../engine.cjs");
const { snapshot } = require("../spy.cjs");
const { INPUT_SHAPE_BY_KIND } = require("./hooks.cjs");

/** @param {string} field @returns {readonly Loose[]} */
const usual = (field) => Object.freeze(snapshot(engine.corpus[field]));

/** @type {SmokeCorpus} */
const DEFAULT_CORPUS = Object.freeze({
  verseIds: usual("verseIds"),
  verseRanges: usual("verseRanges"),
  referenceStrings: usual("referenceStrings"),
  dictionaryKeys: usual("dictionaryKeys"),
  sectionIds: usual("sectionIds"),
  // The command palette passes undefined, which the profile's JSON cannot hold.
  commandArgs: Object.freeze([undefined, ...usual("commandArgs")]),
  eventPayloads: usual("eventPayloads"),
  storage: usual("storage"),
  network: usual("network"),
  none: Object.freeze([undefined]),
});

class CorpusValidationError extends Error {
  name = "CorpusValidationError";

  /** @param {string} path @param {string} message */
  constructor(path, message) {
    super(`smoke.corpus.json: ${path && `${path} `}${message}`);
    this.path = path;
  }
}

/** @param {HookInputShape} shape @param {SmokeCorpus} [corpus] @returns {readonly unknown[]} */
function getCorpusForShape(shape, corpus = DEFAULT_CORPUS) {
  const field = shape === "none" || shape === "commandArgs" ? shape : `${shape}s`;
  const inputs = Object(corpus)[field];
  if (!inputs) throw new TypeError(`the corpus has no field ${field}: make it with mergeCorpus`);
  return inputs;
}

/** @param {HookKind} kind @param {SmokeCorpus} [corpus] */
function getDefaultCorpus(kind, corpus) {
  return getCorpusForShape(INPUT_SHAPE_BY_KIND[kind], corpus);
}

/** @param {SmokeCorpus} defaults @param {UserCorpusFile} [own] @returns {SmokeCorpus} */
function mergeCorpus(defaults, own) {
  if (!own) return defaults;
  /** @type {Loose} Only the names of the schemas count here. */
  const profile = { corpus: defaults, corpusSchemas: defaults };
  return Object.freeze(Object(engine.corpora.mergedCorpus(profile, Object(own))));
}

/** @param {unknown} own @returns {UserCorpusFile} */
function validateUserCorpus(own) {
  /** @type {Loose} */
  const profile = { corpusSchemas: require(join(engine.profileFolder, "corpus_schemas.json")) };
  const [problem] = engine.corpora.corpusProblems(profile, own);
  if (problem) throw new CorpusValidationError(problem.path, problem.message);
  return snapshot(own);
}

module.exports = {
  CorpusValidationError,
  DEFAULT_COMMAND_ARGS_CORPUS: DEFAULT_CORPUS.commandArgs,
  DEFAULT_CORPUS,
  DEFAULT_DICTIONARY_KEY_CORPUS: DEFAULT_CORPUS.dictionaryKeys,
  DEFAULT_EVENT_PAYLOAD_CORPUS: DEFAULT_CORPUS.eventPayloads,
  DEFAULT_NETWORK_CORPUS: DEFAULT_CORPUS.network,
  DEFAULT_NONE_CORPUS: DEFAULT_CORPUS.none,
  DEFAULT_REFERENCE_STRING_CORPUS: DEFAULT_CORPUS.referenceStrings,
  DEFAULT_SECTION_ID_CORPUS: DEFAULT_CORPUS.sectionIds,
  DEFAULT_STORAGE_CORPUS: DEFAULT_CORPUS.storage,
  DEFAULT_VERSE_ID_CORPUS: DEFAULT_CORPUS.verseIds,
  DEFAULT_VERSE_RANGE_CORPUS: DEFAULT_CORPUS.verseRanges,
  getCorpusForShape,
  getDefaultCorpus,
  mergeCorpus,
  validateUserCorpus,
};
