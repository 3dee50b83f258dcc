// One activation of a VS Code extension, in the real editor or in the model of it.
"use strict";
/** @import { Running } from "../../runtime/smoke/profile.js" */
/** @import { Host } from "./types.js" */

const { Commands } = require("./commands.cjs");
const { watchComplaints } = require("./complaints.cjs");
const { confine } = require("./confinement.cjs");
const { Contents } = require("./contents.cjs");
const {
  contributedCommands,
  contributedViews,
  listOf,
  ownLanguage,
} = require("./contributions.cjs");
const { Desk } = require("./desk.cjs");
const { Dialogs } = require("./dialogs.cjs");
const { Events } = require("./events.cjs");
const { Providers } = require("./providers.cjs");
const { Trees } = require("./trees.cjs");
const { Uncalled } = require("./uncalled.cjs");

/** @param {Host} host @returns {Running} */
function runIn(host) {
  const { stage } = host;
  confine(host);
  const desk = new Desk(host);
  const commands = new Commands(host, desk, new Dialogs(host, desk.folder));
  const providers = new Providers(host, desk);
  const events = new Events(host, desk);
  const trees = new Trees(host);
  const contents = new Contents(host);
  const uncalled = new Uncalled(host);
  watchComplaints(host);
  /** @type {Awaited<ReturnType<Host["load"]>>} */
  let loaded;
  let isActive = false;

  function warnOfEmptyViews() {
    const welcomed = listOf(stage.manifest.contributes?.viewsWelcome).map(({ view }) => view);
    for (const { id } of contributedViews(stage)) {
      if (trees.registered.has(id) || contents.views.has(id) || welcomed.includes(id)) continue;
      stage.warn(`the view ${id} has no provider, so it is empty unless one is registered later`);
    }
  }

  async function activate() {
    // Most extensions are activated by a document or a command, and so with an editor open.
    await desk.show({ text: "" }, ownLanguage(stage));
    loaded = await host.load();
    if (!loaded) {
      await commands.adoptContributed();
    } else if (typeof loaded.entry?.activate === "function") {
      const api = await loaded.entry.activate.call(globalThis, loaded.context);
      loaded.publish?.(api);
    } else if (contributedCommands(stage).length > 0 && commands.registered.size === 0) {
      throw new Error(
        `${stage.entry} exports no activate function, so nothing registers its commands. ` +
          "Bundle it as CommonJS, not as an IIFE",
      );
    }
    await host.awaitRegistrations(
      () =>
        commands.registered.size +
        providers.registered.size +
        trees.registered.size +
        contents.schemes.size +
        contents.views.size,
    );
    isActive = true;
    for (const id of commands.uncontributed())
      stage.warn(`${id} is registered but not contributed, so the palette does not offer it`);
    if (loaded && !host.hasStrayed()) warnOfEmptyViews();
  }

  return {
    activate,
    // Commands come last, as they may change what the others depend on.
    hooks: async () => [
      ...providers.hooks(),
      ...trees.hooks(),
      ...contents.hooks(),
      ...events.hooks(),
      ...uncalled.hooks(),
      ...(await commands.hooks(isActive && !host.hasStrayed())),
    ],
    async deactivate() {
      await loaded?.entry?.deactivate?.call(globalThis);
      for (const each of loaded?.context.subscriptions.splice(0) ?? []) each?.dispose?.();
    },
  };
}

module.exports = { runIn };
