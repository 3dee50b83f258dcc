// Validates without ever quoting the value, which a report may not show.
"use strict";
/** @import { Problem, Schema } from "./profile.js" */

/** @type {Map<string, RegExp>} */
const patterns = new Map();

/** @param {unknown} value */
function typeOf(value) {
  if (value === null || value === undefined) return "null";
  return Array.isArray(value) ? "array" : typeof value;
}

/** @param {string} type */
function phrase(type) {
  return type === "null" ? type : `${/^[aeiou]/.test(type) ? "an" : "a"} ${type}`;
}

/** @param {string} path @param {string} key */
function member(path, key) {
  return path === "" ? key : `${path}.${key}`;
}

/** @param {string} text @returns {[code: string, message: string] | undefined} */
function pathFault(text) {
  if (text === "") return ["path.empty", "must not be empty"];
  if (/^([\\/]|[A-Za-z]:)/.test(text)) return ["path.absolute", "must be relative to the package"];
  if (text.split(/[\\/]/).includes("..")) return ["path.escape", "must stay within the package"];
  return undefined;
}

class Validation {
  /** @type {Problem[]} */
  problems = [];

  /** @param {Record<string, Schema>} definitions */
  constructor(definitions) {
    this.definitions = definitions;
  }

  /** @param {string} path @param {string} code @param {string} message */
  add(path, code, message) {
    this.problems.push({ path, code, message });
  }

  /** @param {Schema} schema @param {unknown} value @param {string} path @returns {void} */
  check(schema, value, path) {
    if (schema.$ref !== undefined) {
      if (!this.definitions[schema.$ref]) throw new Error(`${schema.$ref} is not defined`);
      return this.check(this.definitions[schema.$ref], value, path);
    }
    const type = typeOf(value);
    const wanted = typeof schema.type === "string" ? [schema.type] : schema.type;
    if (wanted?.every((each) => (each === "integer" ? !Number.isInteger(value) : each !== type))) {
      return this.add(
        path,
        "type",
        `must be ${wanted.map(phrase).join(" or ")}, not ${phrase(type)}`,
      );
    }
    if (schema.enum && !schema.enum.includes(value)) {
      return this.add(path, "enum", `must be one of ${schema.enum.join(", ")}`);
    }
    if (schema.anyOf) this.checkChoices(schema.anyOf, value, path);
    if (typeof value === "string") this.checkText(schema, value, path);
    else if (typeof value === "number") this.checkNumber(schema, value, path);
    else if (Array.isArray(value)) this.checkList(schema, value, path);
    else if (type === "object") this.checkObject(schema, Object(value), path);
  }

  /** @param {Schema[]} choices @param {unknown} value @param {string} path */
  checkChoices(choices, value, path) {
    /** @param {Problem} problem */
    const weight = (problem) => (problem.path === path ? 100 : problem.code === "enum" ? 10 : 1);
    let nearest = { distance: Infinity, problems: this.problems };
    for (const choice of choices) {
      const trial = new Validation(this.definitions);
      trial.check(choice, value, path);
      const distance = trial.problems.reduce((sum, each) => sum + weight(each), 0);
      if (distance === 0) return;
      if (distance < nearest.distance) nearest = { distance, problems: trial.problems };
    }
    this.problems = this.problems.concat(nearest.problems);
  }

  /** @param {Schema} schema @param {string} text @param {string} path */
  checkText({ pattern, description, format, minLength = 0 }, text, path) {
    if (pattern && !patterns.has(pattern)) patterns.set(pattern, new RegExp(pattern));
    const fault = format === "path" && pathFault(text);
    if (fault) {
      this.add(path, ...fault);
    } else if (text.length < minLength) {
      this.add(path, "range", minLength === 1 ? "must not be empty" : "is too short");
    } else if (pattern && !patterns.get(pattern)?.test(text)) {
      this.add(path, "pattern", description ? `must be ${description}` : `must match ${pattern}`);
    }
  }

  /** @param {Schema} schema @param {number} number @param {string} path */
  checkNumber({ minimum = -Infinity, maximum = Infinity }, number, path) {
    if (number < minimum) this.add(path, "range", `must be at least ${minimum}`);
    if (number > maximum) this.add(path, "range", `must be at most ${maximum}`);
  }

  /** @param {Schema} schema @param {unknown[]} list @param {string} path */
  checkList({ items, uniqueItems, minItems = 0, maxItems = Infinity }, list, path) {
    if (list.length < minItems) this.add(path, "minItems", `must have at least ${minItems}`);
    if (list.length > maxItems) this.add(path, "maxItems", `must have at most ${maxItems}`);
    const seen = new Set();
    list.forEach((item, index) => {
      if (items) this.check(items, item, `${path}[${index}]`);
      if (uniqueItems && seen.size === seen.add(JSON.stringify(item)).size) {
        this.add(`${path}[${index}]`, "unique", "is there twice");
      }
    });
  }

  /** @param {Schema} schema @param {Record<string, unknown>} object @param {string} path */
  checkObject({ properties = {}, required = [], additionalProperties = true }, object, path) {
    for (const key of required) {
      if (object[key] === undefined) this.add(member(path, key), "required", "is required");
    }
    for (const key of Object.keys(object)) {
      const schema = Object.hasOwn(properties, key) ? properties[key] : additionalProperties;
      if (schema === false) {
        const known = Object.keys(properties).join(", ");
        this.add(member(path, key), "additionalProperty", `is not one of the fields ${known}`);
      } else if (schema !== true && object[key] !== undefined) {
        this.check(schema, object[key], member(path, key));
      }
    }
  }
}

/**
 * @param {Schema} schema @param {unknown} value @param {Record<string, Schema>} [definitions]
 * @returns {Problem[]}
 */
function validate(schema, value, definitions = {}, path = "") {
  const validation = new Validation(definitions);
  validation.check(schema, value, path);
  return validation.problems;
}

module.exports = { pathFault, typeOf, validate };
