// JavaScript that browsers have and QuickJS lacks. What is small is supplied, and the rest is a skip.
"use strict";
/** @import { Stage } from "../../../runtime/smoke/profile.js" */
/** @import { Gaps } from "../gaps.cjs" */

const { HELPERS, Iterator, SET_METHODS } = require("./iterators.cjs");

/** @type {Record<string, (match: RegExpExecArray) => string | undefined>} */
const OF_LAST_MATCH = {
  ...Object.fromEntries([..."123456789"].map((group) => [`$${group}`, (match) => match[+group]])),
  input: (match) => match.input,
  lastMatch: (match) => match[0],
  lastParen: (match) => match.slice(1).at(-1),
  leftContext: (match) => match.input.slice(0, match.index),
  rightContext: (match) => match.input.slice(match.index + match[0].length),
};

/** QuickJS's message, what a bundle that is right has in its text, and the feature. @type {[string, RegExp, string][]} */
const NEWER_PATTERNS = [
  ["invalid regular expression flags", /[/"'`][dgimsy]*v[dgimsy]*\b/, "the v flag"],
  ["duplicate group name", /\(\?<(\w+)>.*\|.*\(\?<\1>/, "one group name in two alternatives"],
  ["invalid group", /\(\?(?:[ims]+|[ims]*-[ims]+):/, "a modifier group"],
];

/** As built-in ones are, they are not enumerable. @param {object} owner @param {Record<string, unknown>} members */
function define(owner, members) {
  for (const [name, value] of Object.entries(members))
    Object.defineProperty(owner, name, { value, writable: true, configurable: true });
}

/** @param {object} owner @param {Record<string, unknown>} members */
function supply(owner, members) {
  define(owner, Object.fromEntries(Object.entries(members).filter(([name]) => !(name in owner))));
}

/** @param {any} source @param {Function} [change] @param {unknown} [self] */
async function fromAsync(source, change, self) {
  /** @type {unknown[]} */
  const items = [];
  const isIterable = source[Symbol.asyncIterator] || source[Symbol.iterator];
  for await (const item of isIterable ? source : Array.from(source))
    items.push(change ? await change.call(self, item, items.length) : item);
  return items;
}

/** @param {Stage} stage @param {InstanceType<typeof Gaps>} gaps */
function addLastMatch(stage, gaps) {
  // To keep the last match slows every pattern, so only a bundle that asks for it pays.
  const isKept = /RegExp\.(\$\d|input|last[MP]|leftC|rightC)/.test(stage.read(stage.entry) ?? "");
  /** @type {RegExpExecArray | undefined} */
  let last;
  const { exec } = RegExp.prototype;
  if (isKept) {
    define(RegExp.prototype, {
      /** @this {RegExp} @param {string} text */
      exec(text) {
        const match = exec.call(this, text);
        if (match) last = Object.assign([], match);
        return match;
      },
    });
  }
  for (const [name, part] of Object.entries(OF_LAST_MATCH)) {
    const get = () => {
      if (!isKept) gaps.meet(`RegExp.${name}`);
      return (last && part(last)) ?? "";
    };
    Object.defineProperty(RegExp, name, { get, set() {}, configurable: true });
  }
}

/** @param {InstanceType<typeof Gaps>} gaps */
function addLocales(gaps) {
  /** @this {number | bigint} @param {unknown} [locale] @param {unknown} [options] */
  function toLocaleString(locale = "en-US", options) {
    if (options || !/^en(-US)?$/.test(String(locale)))
      gaps.meet("toLocaleString with a locale or options");
    const value = this.valueOf();
    const digits = String(typeof value === "bigint" ? value : Number(value.toFixed(3)));
    return digits.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
  }
  for (const { prototype } of [Number, BigInt]) define(prototype, { toLocaleString });
  for (const name of ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"]) {
    const original = Reflect.get(Date.prototype, name);
    define(Date.prototype, {
      /** @param {unknown} [locale] @param {unknown} [options] */
      [name](locale, options) {
        if (locale || options) gaps.meet(`${name} with a locale or options`);
        return original.call(this);
      },
    });
  }
}

/** @param {Stage} stage @param {InstanceType<typeof Gaps>} gaps */
function completeLanguage(stage, gaps) {
  supply(globalThis, { Iterator });
  supply(Iterator.prototype, HELPERS);
  supply(Set.prototype, SET_METHODS);
  supply(Array, { fromAsync });
  supply(Symbol, {
    dispose: Symbol("Symbol.dispose"),
    asyncDispose: Symbol("Symbol.asyncDispose"),
  });
  supply(Promise, {
    try: async (/** @type {Function} */ work, /** @type {unknown[]} */ ...values) =>
      work(...values),
  });
  addLastMatch(stage, gaps);
  addLocales(gaps);
}

/** Makes a skip of the error of a pattern that a browser takes. @param {Stage} stage @param {InstanceType<typeof Gaps>} gaps @param {unknown} error */
function excuseSyntax(stage, gaps, error) {
  if (!(error instanceof SyntaxError)) return;
  for (const [message, sign, feature] of NEWER_PATTERNS) {
    if (error.message === message && sign.test(stage.read(stage.entry) ?? ""))
      gaps.meet(`${feature} of a regular expression`);
  }
}

module.exports = { completeLanguage, excuseSyntax };
