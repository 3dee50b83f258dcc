// Stand-ins for what the real host has and this profile does not model. Using one makes a skip.
"use strict";
/** @import { Stage } from "../../runtime/smoke/profile.js" */

/** A loop that waits for a stand-in to run out has to end too. */
const MAX_USES = 10_000;
const OF_ANY_FUNCTION = ["prototype", "bind", "call", "apply", Symbol.hasInstance];

class Gaps {
  isMet = false;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
  }

  /** @param {string} name */
  meet(name) {
    this.isMet = true;
    this.stage.unsupported(`it uses ${name}, which this profile does not model`);
  }

  /** For where the code cannot go on. @param {string} name */
  refusal(name) {
    this.meet(name);
    return new Error(`${name} is not modelled`);
  }

  /** It can be copied, bound, extended and tested with typeof. @param {string} name */
  standIn(name) {
    return this.#proxy(name, undefined);
  }

  /**
   * What a stand-in gives lets the code go on, so that an activation still registers the rest. Any
   * later call that touches it is a skip too.
   * @param {string} name @param {{ uses: number } | undefined} result @returns {any}
   */
  #proxy(name, result) {
    const use = () => {
      const count = result ?? { uses: 0 };
      if (++count.uses > MAX_USES) throw this.refusal(name);
      this.meet(name);
      return this.#proxy(name, count);
    };
    /** What it resolves to has no `then`, or `await` would never end. @param {any} value */
    const promise = (value) => {
      const plain = new Proxy(value, {
        get: (_, key) => (key === "then" ? undefined : value[key]),
      });
      return Promise.prototype.then.bind(Promise.resolve(plain));
    };
    return new Proxy(function () {}, {
      apply: use,
      construct: use,
      get: (target, key) => {
        if (key === Symbol.toPrimitive) return () => (use(), "");
        if (key === Symbol.iterator) return () => (use(), [].values());
        if (key === "then") return result && promise(use());
        if (OF_ANY_FUNCTION.includes(key) || typeof key === "symbol")
          return Reflect.get(target, key);
        return result ? use() : this.#proxy(`${name}.${key}`, undefined);
      },
      set: () => true,
    });
  }
}

module.exports = { Gaps };
