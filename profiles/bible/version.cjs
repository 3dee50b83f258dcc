// The version of the API that a manifest asks for, and what that has. The app went from 1.2.0 back
// to 0.1.0 when it replaced its event objects with channels, so 0.x is the later generation.
"use strict";
/** @import { Loose, Part } from "./types.js" */

const { allows } = require("./ranges.cjs");
const { order, added, removed } = require("./versions.json");

class Version {
  /** The latest that the range allows, or else the latest of all. @param {Loose} manifest */
  constructor(manifest) {
    const range = String(manifest.engines?.bibleApp);
    this.allowed = order.filter((each) => allows(range, each));
    this.name = this.allowed[this.allowed.length - 1] ?? order[order.length - 1];
    this.isFirstGeneration = !this.isFrom("0.1.0");
  }

  /** Whether it is that one or a later one. @param {string} other */
  isFrom(other) {
    return order.indexOf(this.name) >= order.indexOf(other);
  }

  /** Why it lacks what another version has, as a clause. @param {Part} part @param {string} name */
  lacks(part, name) {
    /** @param {Record<string, Partial<Record<Part, string[]>>>} changes */
    const changedIn = (changes) => order.find((each) => changes[each]?.[part]?.includes(name));
    const [since, until] = [changedIn(added), changedIn(removed)];
    if (since && !this.isFrom(since)) return `API ${this.name} lacks, as it came with ${since}`;
    if (until && this.isFrom(until)) return `API ${this.name} lacks, as only 1.x has it`;
    return undefined;
  }
}

module.exports = { Version, knownVersions: order };
