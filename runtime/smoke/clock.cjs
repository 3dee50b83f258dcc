// A realm's timers. Unless it is live, time jumps ahead whenever there is nothing to do but wait.
"use strict";
/** @import { Natives } from "./protocol.js" */

/** @typedef {{ due: number, run: () => void, every?: number, isHosts: boolean }} Timer */

const LEAST_INTERVAL_MS = 4;
/** A call answers for the timers that it leaves, and for those that they leave in turn. */
const GENERATIONS = 3;
const NOTHING_DUE = -1;

class Clock {
  /** @type {Map<number, Timer>} */
  #timers = new Map();
  #lastId = 0;
  #ofExtension = 0;
  /** @type {(() => void) | undefined} */
  #onRest;
  /** @type {{ deadline: Timer, waitsUntil: number, waited: number } | undefined} */
  #timing;
  #callEnd = Infinity;
  #callLimit = "";
  #skipped = 0;
  isLive = false;
  turnMs = Infinity;
  maxTimers = Infinity;
  /** @type {(error: unknown) => void} */
  onError = () => {};

  /** @param {Natives} natives */
  constructor(natives) {
    this.natives = natives;
  }

  now() {
    return this.natives.now() + this.#skipped;
  }

  /** @param {Timer} timer */
  #add(timer) {
    this.#timers.set(++this.#lastId, timer);
    return this.#lastId;
  }

  /** @param {() => void} run @param {unknown} delay @param {boolean} repeats */
  set(run, delay, repeats) {
    if (++this.#ofExtension > this.maxTimers) {
      this.natives.abort(`it has more than ${this.maxTimers} timers at once`);
    }
    const ms = Math.max(Number(delay) || 0, repeats ? LEAST_INTERVAL_MS : 0);
    return this.#add({
      due: this.now() + ms,
      run,
      every: repeats ? ms : undefined,
      isHosts: false,
    });
  }

  /** @param {number} id */
  clear(id) {
    if (this.#timers.get(id)?.isHosts === false && this.#timers.delete(id)) this.#ofExtension--;
  }

  /** @param {number} ms @returns {Promise<void>} */
  wait(ms) {
    const due = this.now() + ms;
    const timing = this.#timing;
    if (timing && due > timing.waitsUntil) {
      const more = Math.min(ms, due - timing.waitsUntil);
      timing.deadline.due += more;
      timing.waited += more;
      timing.waitsUntil = due;
      if (this.isLive) this.#callEnd += more;
    }
    return new Promise((run) => this.#add({ due, run, isHosts: true }));
  }

  #startTurn() {
    const left = Math.max(this.#callEnd - this.natives.now(), 1);
    if (left <= this.turnMs) this.natives.limitTime(left, this.#callLimit);
    else this.natives.limitTime(this.turnMs, `one turn took more than ${this.turnMs} ms`);
  }

  /** @param {number} id @param {Timer} timer */
  #fire(id, timer) {
    this.#skipped += Math.max(0, timer.due - this.now());
    if (timer.isHosts) this.#timers.delete(id);
    else if (timer.every === undefined) this.clear(id);
    else timer.due = this.now() + timer.every;
    if (timer !== this.#timing?.deadline) this.#startTurn();
    try {
      timer.run();
    } catch (error) {
      this.onError(error);
    }
  }

  /** Once no promise has anything left to do. @returns {Promise<void>} */
  #rest() {
    return new Promise((resolve) => (this.#onRest = resolve));
  }

  /** For when the realm is idle. Gives the milliseconds until it has more to do. */
  tick() {
    this.natives.limitTime(0, "");
    if (this.#onRest) {
      this.#onRest();
      this.#onRest = undefined;
      return 0;
    }
    /** @type {[number, Timer] | undefined} */
    let next;
    for (const entry of this.#timers) if (!next || entry[1].due < next[1].due) next = entry;
    if (!next || !(this.isLive || this.#timing)) return NOTHING_DUE;
    if (this.isLive && next[1].due > this.now()) return next[1].due - this.now();
    this.#fire(...next);
    return 0;
  }

  /** @param {() => Promise<void>} work @param {number} limitMs @returns {Promise<number>} */
  async time(work, limitMs) {
    const start = this.now();
    const deadline = { due: start + limitMs, run: () => {}, isHosts: true };
    const timing = (this.#timing = { deadline, waitsUntil: start, waited: 0 });
    const id = this.#add(deadline);
    this.#callEnd = this.natives.now() + limitMs;
    this.#callLimit = `it did not end within ${limitMs} ms`;
    this.#startTurn();
    /** @type {number} */
    const ms = await new Promise((resolve) => {
      deadline.run = () => resolve(Infinity);
      work().then(() => resolve(Math.max(0, this.now() - start - timing.waited)));
    });
    this.#timers.delete(id);
    this.#timing = undefined;
    await this.#rest();
    if (!this.isLive && ms <= limitMs && id < this.#lastId) await this.#fireFrom(id);
    // Reading the result can run the extension's getters.
    this.#startTurn();
    this.#callEnd = Infinity;
    return ms;
  }

  /** @param {number} lastOld the timers after this one are the call's */
  async #fireFrom(lastOld) {
    for (let round = 0; round < GENERATIONS && lastOld < this.#lastId; round++) {
      const left = [...this.#timers].filter(([id]) => id > lastOld);
      lastOld = this.#lastId;
      for (const [id, timer] of left.sort((first, second) => first[1].due - second[1].due)) {
        if (this.#timers.has(id)) this.#fire(id, timer);
        await this.#rest();
      }
    }
  }
}

module.exports = { Clock };
