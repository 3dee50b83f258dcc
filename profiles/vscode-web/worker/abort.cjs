// AbortController and its signal.
"use strict";

const ABORT = Symbol("abort");

class AbortSignal {
  aborted = false;
  /** @type {unknown} */
  reason;
  /** @type {Function | null} */
  onabort = null;
  /** @type {Set<Function>} */
  #listeners = new Set();

  /** @param {number} ms */
  static timeout(ms) {
    const signal = new AbortSignal();
    setTimeout(
      () => signal[ABORT](Object.assign(new Error("signal timed out"), { name: "TimeoutError" })),
      ms,
    );
    return signal;
  }

  /** @param {string} _ @param {Function} listener */
  addEventListener(_, listener) {
    this.#listeners.add(listener);
  }

  /** @param {string} _ @param {Function} listener */
  removeEventListener(_, listener) {
    this.#listeners.delete(listener);
  }

  throwIfAborted() {
    if (this.aborted) throw this.reason;
  }

  /** @param {unknown} reason */
  [ABORT](reason) {
    if (this.aborted) return;
    Object.assign(this, { aborted: true, reason });
    for (const listener of [this.onabort, ...this.#listeners])
      listener?.({ type: "abort", target: this });
  }
}

class AbortController {
  signal = new AbortSignal();

  /** @param {unknown} reason */
  abort(reason = Object.assign(new Error("signal is aborted"), { name: "AbortError" })) {
    this.signal[ABORT](reason);
  }
}

module.exports = { AbortController, AbortSignal };
