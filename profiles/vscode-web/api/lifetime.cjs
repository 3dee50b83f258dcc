// Disposables, events and cancellation.
"use strict";

class Disposable {
  #release;

  /** @param {(() => unknown) | undefined} [release] */
  constructor(release) {
    this.#release = release;
  }

  /** @param {{ dispose?(): unknown }[]} items */
  static from(...items) {
    return new Disposable(() => items.forEach((each) => each?.dispose?.()));
  }

  dispose() {
    const release = this.#release;
    this.#release = undefined;
    release?.();
  }
}

class EventEmitter {
  /** @type {Set<(value: unknown) => unknown>} */
  #listeners = new Set();

  /** @param {Function} listener @param {unknown} [self] @param {unknown[]} [disposables] */
  #listen = (listener, self, disposables) => {
    const call = (/** @type {unknown} */ value) => listener.call(self, value);
    this.#listeners.add(call);
    const handle = new Disposable(() => this.#listeners.delete(call));
    if (Array.isArray(disposables)) disposables.push(handle);
    return handle;
  };

  get event() {
    return this.#listen;
  }

  /** A listener's error does not reach the caller, and is left uncaught. @param {unknown} [value] */
  fire(value) {
    [...this.#listeners].forEach(async (call) => call(value));
  }

  dispose() {
    this.#listeners.clear();
  }
}

class CancellationTokenSource {
  #emitter = new EventEmitter();
  #token = { isCancellationRequested: false, onCancellationRequested: this.#emitter.event };

  get token() {
    return this.#token;
  }

  cancel() {
    if (this.#token.isCancellationRequested) return;
    this.#token.isCancellationRequested = true;
    this.#emitter.fire();
  }

  dispose() {
    this.#emitter.dispose();
  }
}

class CancellationError extends Error {
  name = "Canceled";

  constructor() {
    super("Canceled");
  }
}

/** An event that never happens in the model. */
const inertEvent = () => new EventEmitter().event;

/** An object whose methods have no effect that an extension can see. @template Fields @param {string} methods between spaces @param {Fields} fields */
function inert(methods, fields) {
  const members = methods
    .split(" ")
    .map((name) => [name, name.startsWith("on") ? inertEvent() : () => {}]);
  return { ...Object.fromEntries(members), ...fields };
}

module.exports = {
  CancellationError,
  CancellationTokenSource,
  Disposable,
  EventEmitter,
  inert,
  inertEvent,
};
