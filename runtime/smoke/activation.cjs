// One activation of an extension: the stage that its prelude gets, and the calls of its hooks.
"use strict";
/** @import { Hook, PanelOrder, Schema, Stage } from "./profile.js" */
/** @import { Load, Platform } from "./protocol.js" */

const { Call, adviceOn, stackOf } = require("./call.cjs");
const { itemAt } = require("./corpus.cjs");
const { validate } = require("./schema.cjs");
const { Extension } = require("./subject.cjs");
const { cross, shown, textOf } = require("./values.cjs");

const NO_INPUT = "none";
const MAX_LOGS_OF_A_CALL = 1000;
const MAX_LOG_TEXT = 8000;

class Activation {
  /** @type {Map<string, Hook>} */
  #hooks = new Map();
  /** @type {Call | undefined} */
  #call;
  #logs = 0;
  #shownState = "";

  /** @param {Platform} platform @param {Load} order */
  constructor(platform, order) {
    this.platform = platform;
    this.order = order;
    const extension = new Extension(platform, order);
    this.stage = this.#stageOf(extension);
    platform.prepare({
      limits: this.stage.profile.limits,
      isLive: order.isLive,
      log: this.stage.log,
      onError: (error) =>
        this.#call ? this.#call.threw(error, "uncaught ") : this.#log(["uncaught", error], error),
    });
    this.running = extension.prelude.start(this.stage);
  }

  /** @param {InstanceType<typeof Extension>} extension @returns {Stage} */
  #stageOf(extension) {
    const { platform, order } = this;
    const { profile, folder, entry } = extension.package;
    const corpus = extension.corpus();
    const chosen = itemAt(corpus, order.condition);
    /** @param {string} field */
    const itemOf = (field) => (field === chosen.field ? chosen.item : corpus[field][0]);
    return {
      ...extension.package,
      permissions: extension.permissions().filter((each) => order.granted?.includes(each) ?? true),
      corpus,
      conditions: Object.fromEntries(
        (profile.conditions ?? []).map((each) => [each, itemOf(each)]),
      ),
      isLive: order.isLive,
      kept: order.kept ?? undefined,
      runBundle: (parameters) => platform.runScript(`${folder}/${entry}`, parameters),
      uses: (condition) => this.#call?.use(condition),
      breach: (reason, message, error = new Error()) =>
        this.#call ? this.#call.find(reason, message, error) : this.#log([message], error),
      unsupported: (message) => this.#call?.find("skip", message, new Error()),
      wait: platform.wait,
      cross,
      validate: (schema, value) => validate(schema, value, profile.definitions),
      log: (...values) => this.#log(values),
      warn: (message) => platform.send({ type: "warning", message }),
      tellPanel: (message, panel) =>
        platform.send({ type: "page", event: { type: "post", message, panel } }),
    };
  }

  /** @param {unknown[]} values @param {unknown} [error] */
  #log(values, error) {
    const count = this.#call ? ++this.#logs : 0;
    if (count > MAX_LOGS_OF_A_CALL + 1) return;
    const text = count > MAX_LOGS_OF_A_CALL ? "(and more)" : values.map(textOf).join(" ");
    this.platform.send({ type: "log", text: text.slice(0, MAX_LOG_TEXT), stack: stackOf(error) });
    const advice = adviceOn(text, this.stage.profile);
    if (advice && !error) this.stage.warn(`the extension has caught and logged an error${advice}`);
  }

  /** @param {string} message @param {unknown} input */
  #redact(message, input) {
    const { redacted } = require("./redaction.cjs");
    const { conditions, entry, read } = this.stage;
    // A condition's own names, such as "timeout", are no values.
    const states = Object.values(conditions).map((each) => ({
      ...Object(each),
      ...{ id: null, kind: null, description: null },
    }));
    /** @type {string | undefined} */
    let code;
    return redacted(message, [input, ...states], () => (code ??= read(entry) ?? ""));
  }

  /**
   * Sends its outcome, and gives whether it has returned in time.
   * @param {(input: unknown) => unknown} work @param {unknown} input @param {number} limitMs
   * @param {Schema} [returns]
   */
  async #attempt(work, input, limitMs, returns) {
    const call = (this.#call = new Call(this.stage.profile));
    this.#logs = 0;
    const { includesValues } = this.order;
    if (includesValues) this.platform.send({ type: "input", json: shown(input) ?? "" });
    /** @type {{ value: unknown } | undefined} */
    let returned;
    const ms = await this.platform.time(async () => {
      try {
        returned = { value: await work(cross(input)) };
      } catch (error) {
        call.threw(error);
      }
    }, limitMs);
    if (ms > limitMs) call.find("timeout", `it did not end within ${limitMs} ms`);
    if (returned && returns) {
      try {
        call.returnedWith(this.stage.validate(returns, cross(returned.value)));
      } catch (error) {
        call.find("invalid-return", `the result cannot cross as JSON: ${Object(error).message}`);
      }
    }
    this.#call = undefined;
    const outcome = call.outcome(Math.min(ms, limitMs), (text) =>
      includesValues ? text : this.#redact(text, input),
    );
    if (includesValues) outcome.returned = shown(returned?.value);
    this.platform.send(outcome);
    return returned !== undefined && ms <= limitMs;
  }

  async #findHooks() {
    const prefix = `${this.stage.id}.`;
    this.#hooks.clear();
    for (const hook of await this.running.hooks()) {
      const name = hook.name.startsWith(prefix) ? hook.name.slice(prefix.length) : hook.name;
      this.#hooks.set(`${hook.kind}:${name}`, { ...this.stage.profile.hooks[hook.kind], ...hook });
    }
  }

  /** @param {Hook} hook */
  #inputsOf({ call, corpus = "" }) {
    const items = call ? this.stage.corpus[corpus] : undefined;
    return items?.length ? items.map((_, index) => `${corpus}[${index}]`) : [NO_INPUT];
  }

  /** Tells the page of `assay dev` what there is to show and to call, if that has changed. */
  async #showState() {
    await this.#findHooks();
    const { id, profile } = this.stage;
    const hooks = [...this.#hooks].filter(([, hook]) => hook.call).map(([hookId]) => hookId);
    const panels = this.running.panels?.() ?? [];
    const state = { id, hooks, panels, sandbox: profile.panels?.sandbox ?? "" };
    const last = this.#shownState;
    this.#shownState = JSON.stringify(state);
    if (this.#shownState === last) return;
    this.platform.send({ type: "page", event: { type: "state", ...state, isNew: last === "" } });
  }

  async activate() {
    const activate = async () => void (await this.running.activate());
    const isActive = await this.#attempt(activate, undefined, this.order.activateMs);
    await (this.order.isLive ? this.#showState() : this.#findHooks());
    const hooks = [...this.#hooks].map(([id, hook]) => ({
      id,
      reportedId: hook.reportedName && `${hook.kind}:${hook.reportedName}`,
      inputs: this.#inputsOf(hook),
    }));
    this.platform.send({ type: "hooks", isActive, hooks });
  }

  /** @param {Hook | undefined} hook @param {unknown} input */
  #callWith(hook, input) {
    const refuse = () =>
      hook?.unbound
        ? this.#call?.find("unbound-endpoint", hook.unbound)
        : this.#call?.find("skip", hook?.skip ?? "this activation has not registered it");
    const { callMs } = this.order;
    return this.#attempt(hook?.call ?? refuse, input, callMs, hook?.call && hook.returns);
  }

  /** @param {string} id @param {string[]} places */
  async call(id, places) {
    const { corpus } = this.stage;
    let hook = this.#hooks.get(id);
    if (hook?.call && corpus[hook.corpus ?? ""]?.length === 0) {
      hook = { ...hook, call: undefined, skip: `the corpus has no ${hook.corpus}` };
    }
    for (const place of places) await this.#callWith(hook, itemAt(corpus, place).item);
  }

  /** By its id, or by the end of its name. @param {string} name @param {unknown} value */
  async invoke(name, value) {
    await this.#findHooks();
    const ids = [...this.#hooks.keys()];
    const local = name.replace(`${this.stage.id}.`, "");
    const id =
      ids.find((each) => each === local || each.endsWith(`:${local}`)) ??
      ids.find((each) => each.endsWith(`.${local}`));
    const skip = `there is no such hook. There are: ${ids.join(", ") || "none"}`;
    await this.#callWith(this.#hooks.get(id ?? "") ?? { kind: "", name, skip }, value);
    await this.#showState();
  }

  /** @param {PanelOrder} order */
  async hearPanel(order) {
    await this.#attempt(() => this.running.hearPanel?.(order), undefined, this.order.callMs);
    await this.#showState();
  }

  async deactivate() {
    const { activateMs, includesValues } = this.order;
    const call = (this.#call = new Call(this.stage.profile));
    const ms = await this.platform.time(async () => {
      try {
        await this.running.deactivate();
      } catch (error) {
        call.threw(error);
      }
    }, activateMs);
    if (ms > activateMs) call.find("timeout", `it did not end within ${activateMs} ms`);
    this.#call = undefined;
    const { reason, message } = call.outcome(ms, (text) =>
      includesValues ? text : this.#redact(text, null),
    );
    if (reason)
      this.stage.warn(`deactivate has failed (${reason}), which its host ignores: ${message}`);
    this.platform.send({ type: "unloaded", kept: this.running.keep?.() ?? null });
  }
}

module.exports = { Activation };
