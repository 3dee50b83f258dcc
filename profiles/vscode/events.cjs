// Listeners of document, editor and settings events as hooks. Each call makes its event really happen.
"use strict";
/** @import { TextEditor } from "vscode" */
/** @import { Hook } from "../../runtime/smoke/profile.js" */
/** @import { Host, Sample } from "./types.js" */
/** @import { Desk } from "./desk.cjs" */

const { listOf, ownLanguage } = require("./contributions.cjs");
const { sampleOf } = require("./desk.cjs");
const { isCancellation } = require("./errors.cjs");
const { intercept } = require("./intercept.cjs");

/** @typedef {(desk: InstanceType<typeof Desk>, sample: Sample, language: string) => Promise<unknown>} Cause */

const SETTINGS_WRITTEN = 8;

/** @param {TextEditor} editor */
async function typeIn(editor) {
  await editor.edit((builder) => builder.insert(editor.selection.active, "x"));
  return editor.document;
}

/** @type {Cause} */
const save = async (desk, ...rest) => (await typeIn(await desk.show(...rest))).save();

/** @param {InstanceType<typeof Desk>} desk @param {Sample} sample @param {string} own */
async function open(desk, sample, own) {
  const language = sample.languageId ?? own;
  return desk.create(sample, (await desk.knows(language)) ? { language } : {});
}

/** Each is written with the value that it has, so that no feature is switched on. @param {InstanceType<typeof Desk>} desk */
async function writeSettings({ host: { stage, vscode, offClock } }) {
  const own = listOf(stage.manifest.contributes?.configuration).flatMap(({ properties }) =>
    Object.keys(properties ?? {}),
  );
  for (const key of [...own.slice(0, SETTINGS_WRITTEN), "editor.tabSize"]) {
    const settings = vscode.workspace.getConfiguration();
    const { globalValue, defaultValue } = settings.inspect(key) ?? {};
    for (const value of globalValue === undefined
      ? [defaultValue, undefined]
      : [undefined, globalValue]) {
      // The editor refuses to write some settings, which is no fault of a listener's.
      await offClock(Promise.resolve(settings.update(key, value, true))).catch(() => {});
    }
  }
}

/** @type {Record<"workspace" | "window", Record<string, Cause>>} */
const CAUSES = {
  workspace: {
    onDidOpenTextDocument: open,
    // The editor closes a document when it likes, but at once if its language changes.
    async onDidCloseTextDocument(desk, ...rest) {
      const document = await open(desk, ...rest);
      const other = document.languageId === "plaintext" ? "markdown" : "plaintext";
      if (await desk.knows(other))
        await desk.vscode.languages.setTextDocumentLanguage(document, other);
    },
    onDidChangeTextDocument: async (desk, ...rest) => typeIn(await desk.show(...rest)),
    onWillSaveTextDocument: save,
    onDidSaveTextDocument: save,
    onDidChangeConfiguration: writeSettings,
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
              (/** @type {unknown} */ event) => this.#deliver(name, event, listener.bind(self)),
              undefined,
              disposables,
            );
          },
        );
      }
    }
  }

  /** Other hooks cause these events too, and are not at fault. @param {string} name @param {any} event @param {(event: unknown) => unknown} listen */
  #deliver(name, event, listen) {
    const { stage } = this.host;
    const caused = this.#caused?.name === name ? this.#caused : undefined;
    /** @param {unknown} error */
    const blame = (error) => {
      if (isCancellation(error)) return;
      if (caused && caused === this.#caused) stage.breach("threw", String(error), error);
      else stage.log(`a listener of ${name} threw`, error);
    };
    /** The editor swallows its rejection. @param {unknown} work */
    const waitUntil = (work) => event.waitUntil(Promise.resolve(work).catch(blame));
    const run = (async () => listen(event?.waitUntil ? { ...event, waitUntil } : event))().catch(
      blame,
    );
    caused?.runs.push(run);
  }

  /** @param {string} name @param {Cause} cause @param {unknown} input */
  async #call(name, cause, input) {
    const caused = (this.#caused = { name, runs: [] });
    try {
      await cause(this.desk, sampleOf(input), ownLanguage(this.host.stage));
      await this.host.catchUp();
      await Promise.all(caused.runs);
      if (caused.runs.length === 0) this.host.stage.unsupported("the event reached no listener");
    } finally {
      if (this.#caused === caused) this.#caused = undefined;
    }
  }

  /** @returns {Hook[]} */
  hooks() {
    return [...this.#heard].map(([name, cause]) => ({
      kind: "event",
      name,
      ...(cause === writeSettings && { corpus: undefined }),
      call: (input) => this.#call(name, cause, input),
    }));
  }
}

module.exports = { Events };
