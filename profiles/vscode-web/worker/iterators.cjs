// The iterator helpers and the methods of Set that browsers have and QuickJS lacks.
"use strict";

/** @typedef {Iterable<any>} Items */
/** @typedef {(item: any, index: number) => any} Visit */
/** @typedef {{ has(item: unknown): boolean, keys(): Iterator<unknown> }} SetLike */

const ITERATOR = Object.getPrototypeOf(Object.getPrototypeOf([].values()));

/** An iterable, or a bare iterator. @param {any} source @returns {Items} */
const itemsOf = (source) =>
  source[Symbol.iterator] ? source : { [Symbol.iterator]: () => source };

/** @type {Record<string, (this: Items, ...values: any[]) => unknown> & ThisType<Items>} */
const HELPERS = {
  /** @param {Visit} change */
  *map(change) {
    let index = 0;
    for (const item of this) yield change(item, index++);
  },
  /** @param {Visit} accepts */
  *filter(accepts) {
    let index = 0;
    for (const item of this) if (accepts(item, index++)) yield item;
  },
  /** @param {Visit} expand */
  *flatMap(expand) {
    let index = 0;
    for (const item of this) yield* itemsOf(expand(item, index++));
  },
  *take(count) {
    if (count < 1) return;
    for (const item of this) {
      yield item;
      if (--count < 1) return;
    }
  },
  *drop(count) {
    for (const item of this) if (count-- < 1) yield item;
  },
  /** @param {Visit} accepts */
  find(accepts) {
    let index = 0;
    for (const item of this) if (accepts(item, index++)) return item;
    return undefined;
  },
  /** @param {Visit} accepts */
  some(accepts) {
    let index = 0;
    for (const item of this) if (accepts(item, index++)) return true;
    return false;
  },
  /** @param {Visit} accepts */
  every(accepts) {
    let index = 0;
    for (const item of this) if (!accepts(item, index++)) return false;
    return true;
  },
  /** @param {Visit} visit */
  forEach(visit) {
    let index = 0;
    for (const item of this) visit(item, index++);
  },
  reduce(join, ...initial) {
    return [...this].reduce(
      (sum, item, index) => join(sum, item, index),
      .../** @type {[]} */ (initial),
    );
  },
  toArray() {
    return [...this];
  },
};

function Iterator() {}
Iterator.prototype = ITERATOR;
/** @param {unknown} source */
Iterator.from = function* (source) {
  yield* itemsOf(source);
};

/** @param {SetLike} other */
const keysOf = (other) => [...itemsOf(other.keys())];

/** @type {Record<string, (this: Set<unknown>, other: SetLike) => unknown>} */
const SET_METHODS = {
  union(other) {
    return new Set([...this, ...keysOf(other)]);
  },
  intersection(other) {
    return new Set([...this].filter((item) => other.has(item)));
  },
  difference(other) {
    return new Set([...this].filter((item) => !other.has(item)));
  },
  symmetricDifference(other) {
    const all = [...this, ...keysOf(other)];
    return new Set(all.filter((item) => !(this.has(item) && other.has(item))));
  },
  isSubsetOf(other) {
    return [...this].every((item) => other.has(item));
  },
  isSupersetOf(other) {
    return keysOf(other).every((item) => this.has(item));
  },
  isDisjointFrom(other) {
    return ![...this].some((item) => other.has(item));
  },
};

module.exports = { HELPERS, Iterator, SET_METHODS };
