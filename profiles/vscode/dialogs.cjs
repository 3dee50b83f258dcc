// Answers in the user's place. Only a command's dialogs are accepted; all others are dismissed.
"use strict";
/** @import { InputBoxOptions, OpenDialogOptions, QuickPickOptions, Uri } from "vscode" */
/** @import { Host } from "./types.js" */

const { replace } = require("./intercept.cjs");

/** A command that asks until it is dismissed has to end too. */
const MAX_ANSWERS = 8;
const TYPED = ["sample", "1"];
const THINKING_MS = 10;
const MAX_BUSY_ROUNDS = 50;
const INPUT_EVENTS = [
  "Accept",
  "Hide",
  "ChangeValue",
  "ChangeActive",
  "ChangeSelection",
  "TriggerButton",
  "TriggerItemButton",
];

class Dialogs {
  #answersLeft = 0;
  /** @type {Set<Promise<unknown>>} */
  #open = new Set();

  /** @param {Host} host @param {Uri} folder */
  constructor(host, folder) {
    this.host = host;
    const { window, workspace, Uri } = host.vscode;
    /** @param {unknown} _ @param {any[]} rest */
    const firstButton = (_, ...rest) =>
      rest.find((each) => typeof each === "string" || each?.title);
    /** @type {Record<string, (...values: any[]) => unknown>} */
    const answers = {
      showInformationMessage: firstButton,
      showWarningMessage: firstButton,
      showErrorMessage: firstButton,
      showQuickPick: (items, options) => this.#pick(items, options),
      showInputBox: (options) => this.#type(options ?? {}),
      showWorkspaceFolderPick: () => workspace.workspaceFolders?.[0],
      showSaveDialog: () => Uri.joinPath(folder, "saved.txt"),
      /** @param {OpenDialogOptions} [options] */
      showOpenDialog(options) {
        const chosen = options?.canSelectFolders ? folder : window.activeTextEditor?.document.uri;
        // A sample is not the kind of file that a filter asks for.
        return chosen && !options?.filters ? [chosen] : undefined;
      },
    };
    for (const [name, answer] of Object.entries(answers)) {
      replace(window, name, async (/** @type {unknown[]} */ ...values) =>
        this.#accepts() ? answer(...values) : undefined,
      );
    }
    replace(window, "createQuickPick", () => this.#quickInput(true));
    replace(window, "createInputBox", () => this.#quickInput(false));
  }

  /** @param {boolean} accepts */
  begin(accepts) {
    this.#answersLeft = accepts ? MAX_ANSWERS : 0;
  }

  /** Waits for the dialogs that a command has left open, and for what follows from them. */
  async finish() {
    do {
      await Promise.all(this.#open);
      await this.host.catchUp();
    } while (this.#open.size > 0 && this.#answersLeft > -MAX_ANSWERS);
    this.#answersLeft = 0;
  }

  #accepts() {
    return this.#answersLeft-- > 0;
  }

  /** @param {readonly any[]} items */
  #firstOf(items) {
    return items.find((each) => each?.kind !== this.host.vscode.QuickPickItemKind.Separator);
  }

  /** @param {any[] | Promise<any[]>} items @param {QuickPickOptions} [options] */
  async #pick(items, options) {
    const first = this.#firstOf(await items);
    if (first === undefined) return undefined;
    options?.onDidSelectItem?.(first);
    return options?.canPickMany ? [first] : first;
  }

  /** @param {InputBoxOptions} options */
  async #type(options) {
    for (const text of options.value ? [options.value, ...TYPED] : TYPED) {
      if (!(await options.validateInput?.(text))) return text;
    }
    return undefined;
  }

  /** @param {any} input @param {(event: string, value?: unknown) => void} fire @param {() => boolean} isShown */
  async #operate(input, fire, isShown) {
    const think = () => this.host.stage.wait(THINKING_MS);
    await think();
    for (let round = 0; input.busy && round < MAX_BUSY_ROUNDS; round++) await think();
    const first = input.items && this.#firstOf(input.items);
    if (isShown() && this.#accepts() && (first || !input.items)) {
      if (first) {
        fire("ChangeActive", (input.activeItems = [first]));
        fire("ChangeSelection", (input.selectedItems = [first]));
      } else {
        fire("ChangeValue", (input.value ||= TYPED[0]));
      }
      if (isShown()) fire("Accept");
      await think();
    }
    input.hide();
  }

  /** @param {boolean} hasItems */
  #quickInput(hasItems) {
    let isShown = false;
    /** @type {Set<{ event: string, call: (value: unknown) => unknown }>} */
    const listeners = new Set();
    /** A listener's error is left uncaught, and so fails the call. @param {string} event @param {unknown} [value] */
    const fire = (event, value) =>
      [...listeners].forEach(async (each) => each.event === event && each.call(value));
    /** @type {Record<string, any>} */
    const input = {
      value: "",
      enabled: true,
      busy: false,
      buttons: [],
      ...(hasItems && { items: [], activeItems: [], selectedItems: [] }),
      show: () => {
        if (isShown) return;
        isShown = true;
        const work = this.#operate(input, fire, () => isShown).finally(() =>
          this.#open.delete(work),
        );
        this.#open.add(work);
      },
      hide() {
        if (!isShown) return;
        isShown = false;
        fire("Hide");
      },
      dispose() {
        input.hide();
        listeners.clear();
      },
    };
    for (const event of INPUT_EVENTS) {
      /** @param {Function} listener @param {unknown} self @param {unknown[]} [disposables] */
      input[`onDid${event}`] = (listener, self, disposables) => {
        const entry = { event, call: listener.bind(self) };
        listeners.add(entry);
        const handle = new this.host.vscode.Disposable(() => listeners.delete(entry));
        disposables?.push(handle);
        return handle;
      };
    }
    return input;
  }
}

module.exports = { Dialogs };
