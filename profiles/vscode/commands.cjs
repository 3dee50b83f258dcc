// Commands as hooks, called as the palette calls them.
"use strict";
/** @import { TextEditor } from "vscode" */
/** @import { Hook } from "../../runtime/smoke/profile.js" */
/** @import { Host } from "./types.js" */
/** @import { Desk } from "./desk.cjs" */
/** @import { Dialogs } from "./dialogs.cjs" */

const { contributedCommands, ownLanguage, usageOf } = require("./contributions.cjs");
const { sampleOf } = require("./desk.cjs");
const { prefixes } = require("./editor_commands.json");
const { isCancellation, isMissingCode } = require("./errors.cjs");
const { intercept, record } = require("./intercept.cjs");

/** @typedef {{ handler: Function, self: unknown, takesEditor: boolean }} Registration */

const EDITOR_PARAMETERS = 2;

class Commands {
  /** @type {Map<string, Registration>} */
  registered = new Map();

  /** @param {Host} host @param {InstanceType<typeof Desk>} desk @param {InstanceType<typeof Dialogs>} dialogs */
  constructor(host, desk, dialogs) {
    this.host = host;
    this.desk = desk;
    this.dialogs = dialogs;
    for (const name of ["registerCommand", "registerTextEditorCommand"]) {
      const takesEditor = name !== "registerCommand";
      intercept(host.vscode.commands, name, (original, id, handler, self) =>
        record(this.registered, id, { handler, self, takesEditor }, original(id, handler, self)),
      );
    }
  }

  /** For an extension that registered its commands before they could be watched. */
  async adoptContributed() {
    const { commands } = this.host.vscode;
    const known = await commands.getCommands();
    for (const { command } of contributedCommands(this.host.stage)) {
      if (!known.includes(command) || this.registered.has(command)) continue;
      const handler = (/** @type {unknown[]} */ ...values) =>
        commands.executeCommand(command, ...values);
      this.registered.set(command, { handler, self: undefined, takesEditor: false });
    }
  }

  /** @param {Registration} registration @param {TextEditor | undefined} editor @param {unknown[]} values */
  async #run({ handler, self, takesEditor }, editor, values) {
    try {
      if (!takesEditor) return await handler.apply(self, values);
      /** @type {unknown} */
      let result;
      const edited = editor?.edit(
        (builder) => (result = handler.call(self, editor, builder, ...values)),
      );
      return (await Promise.all([result, edited]))[0];
    } catch (error) {
      if (!isCancellation(error)) throw error;
      return undefined;
    } finally {
      await this.dialogs.finish();
    }
  }

  /** @param {string} id @param {unknown} input */
  async #call(id, input) {
    const { stage } = this.host;
    const registration = this.registered.get(id);
    if (!registration) return stage.unsupported("the extension has disposed of it");
    const usage = usageOf(stage, id);
    const sample = { ...sampleOf(input), ...(usage.needsSelection && { selectsAll: true }) };
    const editor = await this.desk.show(sample, usage.language ?? ownLanguage(stage));
    const { uri } = editor.document;
    const isOffered = !usage.isHidden && !usage.isConditional;
    /** @type {unknown} */
    let result;
    try {
      this.dialogs.begin(!sample.dismissesDialogs);
      result = await this.#run(
        registration,
        editor,
        !isOffered && usage.takesResource ? [uri, [uri]] : [],
      );
    } catch (error) {
      if (isOffered || isMissingCode(error)) throw error;
      return stage.unsupported(
        "it threw, but the palette does not offer it here: it may need arguments or a state",
      );
    }
    if (sample.alsoWithoutEditor && isOffered && !usage.needsEditor && !registration.takesEditor) {
      await this.desk.closeEditors();
      this.dialogs.begin(!sample.dismissesDialogs);
      await this.#run(registration, undefined, []).catch((error) =>
        stage.breach("threw", `with no editor open: ${error}`, error),
      );
    }
    return result;
  }

  /** @param {string} name @param {Registration} registration @returns {Hook} */
  #registeredHook(name, { handler, takesEditor }) {
    const { isHidden, takesResource } = usageOf(this.host.stage, name);
    const needsArguments = handler?.length > (takesEditor ? EDITOR_PARAMETERS : 0);
    return isHidden && needsArguments && !takesResource
      ? { kind: "command", name, skip: "it takes arguments, and the palette does not offer it" }
      : { kind: "command", name, call: (input) => this.#call(name, input) };
  }

  /** @param {string} name @param {string[]} known @param {boolean} isComplete @returns {Hook} */
  #missingHook(name, known, isComplete) {
    const hook = { kind: "command", name };
    if (known.includes(name) || prefixes.some((each) => name.startsWith(each)))
      return { ...hook, skip: "it is a command of the editor's" };
    if (!isComplete)
      return { ...hook, skip: "the activation did not get as far as registering it" };
    if (usageOf(this.host.stage, name).isConditional)
      return { ...hook, skip: "it is not registered, and is offered only under a condition" };
    return {
      ...hook,
      unbound: `${name} is contributed but not registered, so users get "command '${name}' not found"`,
    };
  }

  /** @param {boolean} isComplete whether the activation ran as it does in the editor @returns {Promise<Hook[]>} */
  async hooks(isComplete) {
    const contributed = contributedCommands(this.host.stage).map(({ command }) => command);
    const known = await this.host.vscode.commands.getCommands();
    return [...new Set([...contributed, ...this.registered.keys()])].map((name) => {
      const registration = this.registered.get(name);
      return registration
        ? this.#registeredHook(name, registration)
        : this.#missingHook(name, known, isComplete);
    });
  }

  /** Those that look meant for users: they take no arguments, and no key or menu calls them. */
  uncontributed() {
    const named = JSON.stringify(this.host.stage.manifest.contributes ?? {});
    return [...this.registered]
      .filter(
        ([id, { handler }]) =>
          handler?.length === 0 && !id.startsWith("_") && !named.includes(JSON.stringify(id)),
      )
      .map(([id]) => id);
  }
}

module.exports = { Commands };
