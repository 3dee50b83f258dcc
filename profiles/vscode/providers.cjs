// Language providers as hooks. They are called directly, as the editor swallows their errors.
"use strict";
/** @import { DocumentFilter, DocumentSelector, Position, TextDocument } from "vscode" */
/** @import { Hook } from "../../runtime/smoke/profile.js" */
/** @import { Host, ProviderKind, Sample } from "./types.js" */
/** @import { Desk } from "./desk.cjs" */

const { ownLanguage } = require("./contributions.cjs");
const { sampleOf } = require("./desk.cjs");
const { isCancellation, isMistake } = require("./errors.cjs");
const { intercept, record } = require("./intercept.cjs");
const { faultOf } = require("./results.cjs");

/** @typedef {{ kind: string, name: string, selector: DocumentSelector, provider: any, trigger: unknown }} Registration */

const KINDS = /** @type {Record<string, ProviderKind>} */ (
  /** @type {unknown} */ (require("./hooks.json"))
);
const SCHEMES = [undefined, "*", "file", "untitled"];
const ITEMS_RESOLVED = 3;

/** @param {DocumentSelector} selector @returns {DocumentFilter[]} */
function filtersOf(selector) {
  return [selector]
    .flat()
    .map((each) => (typeof each === "string" ? { language: each } : Object(each)));
}

class Providers {
  /** @type {Map<string, Registration>} */
  registered = new Map();

  /** @param {Host} host @param {InstanceType<typeof Desk>} desk */
  constructor(host, desk) {
    this.host = host;
    this.desk = desk;
    for (const [kind, { register, corpus }] of Object.entries(KINDS)) {
      intercept(host.vscode.languages, register ?? "", (original, ...values) => {
        const [selector, provider, trigger] = corpus === "queries" ? ["*", ...values] : values;
        const name = this.#freeName(kind, selector);
        return record(
          this.registered,
          `${kind}:${name}`,
          { kind, name, selector, provider, trigger },
          original(...values),
        );
      });
    }
  }

  /** @param {string} kind @param {DocumentSelector} selector */
  #freeName(kind, selector) {
    const language = filtersOf(selector)[0]?.language ?? "*";
    const stem = language === "*" ? "any" : language;
    let name = stem;
    for (let count = 2; this.registered.has(`${kind}:${name}`); count++) name = `${stem}-${count}`;
    return name;
  }

  /** @param {DocumentSelector} selector @param {Sample} sample */
  async #documentFor(selector, sample) {
    for (const { language: given, scheme, pattern, notebookType } of filtersOf(selector)) {
      const named = given === "*" ? undefined : given;
      const language =
        sample.languageId ?? named ?? (pattern ? undefined : ownLanguage(this.host.stage));
      if (notebookType || !SCHEMES.includes(scheme) || (named && named !== language)) continue;
      const isKnown = !language || (await this.desk.knows(language));
      if (!isKnown && named) continue;
      const document = await this.desk.open(sample, {
        language: isKnown ? language : undefined,
        pattern,
        scheme: scheme === "untitled" ? scheme : undefined,
      });
      if (this.host.vscode.languages.match(selector, document) > 0) return document;
    }
    return undefined;
  }

  /** Every argument that hooks.json can name. @param {TextDocument} document @param {Position[]} positions @param {Position} position */
  #requestAt(document, positions, position) {
    const {
      Selection,
      CompletionTriggerKind,
      CodeActionTriggerKind,
      SignatureHelpTriggerKind,
      InlineCompletionTriggerKind,
      languages,
    } = this.host.vscode;
    const diagnostics = languages
      .getDiagnostics(document.uri)
      .filter(({ range }) => range.contains(position));
    return {
      document,
      position,
      positions,
      selection: new Selection(position, position),
      whole: this.desk.wholeOf(document),
      newName: "renamed",
      formatting: { tabSize: 4, insertSpaces: true },
      completionContext: { triggerKind: CompletionTriggerKind.Invoke },
      inlineContext: { triggerKind: InlineCompletionTriggerKind.Invoke },
      referenceContext: { includeDeclaration: true },
      foldingContext: {},
      actionContext: { triggerKind: CodeActionTriggerKind.Invoke, diagnostics },
      signatureContext: { triggerKind: SignatureHelpTriggerKind.Invoke, isRetrigger: false },
    };
  }

  /** @param {Registration} registration @param {any} request */
  async #ask({ kind, provider, trigger }, request) {
    const { method, takes, check, prepare, resolve, resolvedBy = "", mayRefuse } = KINDS[kind];
    const { stage, vscode } = this.host;
    const { token } = new vscode.CancellationTokenSource();
    const named = { ...request, token, trigger };
    try {
      if (
        prepare &&
        provider[prepare] &&
        !(await provider[prepare](request.document, request.position, token))
      )
        return undefined;
      const result = await provider[method](...takes.split(" ").map((name) => named[name]));
      const fault = faultOf(check, result, request);
      if (fault) stage.breach("invalid-return", fault);
      if (fault || !resolve || !provider[resolve]) return result;
      const items = Array.isArray(result) ? result : (result?.items ?? []);
      for (const item of items.slice(0, ITEMS_RESOLVED)) {
        // A bare command among code actions is never resolved.
        if (item && !item[resolvedBy] && typeof item.command !== "string")
          await provider[resolve](item, token);
      }
      return result;
    } catch (error) {
      if (isCancellation(error) || (mayRefuse && !isMistake(error))) return undefined;
      throw error;
    }
  }

  /** @param {string} id @param {unknown} input */
  async #call(id, input) {
    const { stage } = this.host;
    const registration = this.registered.get(id);
    if (!registration) return stage.unsupported("the extension has disposed of it");
    const { corpus, takes } = KINDS[registration.kind];
    if (corpus === "queries") return this.#ask(registration, { query: input });
    const sample = sampleOf(input);
    const document = await this.#documentFor(registration.selector, sample);
    if (!document)
      return stage.unsupported(
        "its selector needs another language, a notebook or a scheme of its own",
      );
    const positions = this.desk.positionsIn(document, sample);
    const results = [];
    for (const position of /\b(position|selection)\b/.test(takes) ? positions : [positions[0]]) {
      results.push(await this.#ask(registration, this.#requestAt(document, positions, position)));
    }
    return results;
  }

  /** @returns {Hook[]} */
  hooks() {
    return [...this.registered].map(([id, { kind, name }]) => ({
      kind,
      name,
      call: (input) => this.#call(id, input),
    }));
  }
}

module.exports = { Providers };
