// Listeners of document and editor events as hooks. Each call makes its event really happen.
"use strict";
/** @import { TextEditor } from "vscode" */
/** @import { Hook } from "../../runtime/smoke/profile.js" */
/** @import { Host, Sample } from "./types.js" */
/** @import { Desk } from "./desk.cjs" */

const { ownLanguage } = require("./contributions.cjs");
const { sampleOf } = require("./desk.cjs");
const { isCancellation } = require("./errors.cjs");
const { intercept } = require("./intercept.cjs");

/** @typedef {(desk: InstanceType<typeof Desk>, sample: Sample, language: string) => Promise<unknown>} Cause */

/** @param {TextEditor} editor */
async function typeIn(editor) {
  await editor.edit((builder) => builder.insert(editor.selection.active, "x"));
  return editor.document;
}

/** @type {Record<"workspace" | "window", Record<string, Cause>>} */
const CAUSES = {
  workspace: {
    async onDidOpenTextDocument(desk, sample, own) {
      const language = sample.languageId ?? own;
      await desk.create(sample, (await desk.knows(language)) ? { language } : {});
    },
    onDidChangeTextDocument: async (desk, ...rest) => typeIn(await desk.show(...rest)),
    onDidSaveTextDocument: async (desk, ...rest) => (await typeIn(await desk.show(...rest))).save(),
  },
  window: {
    async onDidChangeActiveTextEditor(desk, ...rest) {
      await desk.show(...rest);
      await desk.closeEditors();
    },
    async onDidChangeTextEditorSelection(desk, ...rest) {
      await typeIn(await desk.show(...rest));
    },
  },
};

class Events {
  /** @type {Map<string, Cause>} */
  #heard = new Map();
  /** @type {{ name: string, runs: Promise<unknown>[] } | undefined} */
  #caused;

  /** @param {Host} host @param {InstanceType<typeof Desk>} desk */
  constructor(host, desk) {
    this.host = host;
    this.desk = desk;
    for (const [namespace, causes] of Object.entries(CAUSES)) {
      for (const [name, cause] of Object.entries(causes)) {
        intercept(
          Reflect.get(host.vscode, namespace),
          name,
          (original, listener, self, disposables) => {
            this.#heard.set(name, cause);
            return original(
              (/** @type {unknown} */ event) =>
                this.#deliver(name, () => listener.call(self, event)),
              undefined,
              disposables,
            );
          },
        );
      }
    }
  }

  /** Other hooks cause these events too, and are not at fault. @param {string} name @param {() => unknown} listen */
  #deliver(name, listen) {
    const { stage } = this.host;
    const caused = this.#caused?.name === name ? this.#caused : undefined;
    const run = (async () => listen())().catch((error) => {
      if (isCancellation(error)) return;
      if (caused && caused === this.#caused) stage.breach("threw", String(error), error);
      else stage.log(`a listener of ${name} threw`, error);
    });
    caused?.runs.push(run);
  }

  /** @param {string} name @param {Cause} cause @param {unknown} input */
  async #call(name, cause, input) {
    const caused = (this.#caused = { name, runs: [] });
    try {
      await cause(this.desk, sampleOf(input), ownLanguage(this.host.stage));
      await this.host.catchUp();
      await Promise.all(caused.runs);
    } finally {
      if (this.#caused === caused) this.#caused = undefined;
    }
  }

  /** @returns {Hook[]} */
  hooks() {
    return [...this.#heard].map(([name, cause]) => ({
      kind: "event",
      name,
      call: (input) => this.#call(name, cause, input),
    }));
  }
}

module.exports = { Events };
