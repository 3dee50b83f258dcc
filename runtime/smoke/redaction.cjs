// Takes the values of a call out of a message that the extension has made.
"use strict";

const MASK = "<value>";
const LEAST_WORD = 4;

/** @param {unknown} value @returns {string[]} */
function leavesOf(value) {
  if (typeof value === "object" && value !== null) return Object.values(value).flatMap(leavesOf);
  return typeof value === "string" || typeof value === "number" ? [String(value)] : [];
}

/** The ways in which code puts a text into a message. @param {string} text */
function formsOf(text) {
  const forms = [text, JSON.stringify(text).slice(1, -1), text.toLowerCase(), text.toUpperCase()];
  try {
    forms.push(encodeURIComponent(text));
  } catch {
    // Half of a surrogate pair has no such form.
  }
  return forms.map((form) => form.trim());
}

/** Whether two characters are both letters or both digits. @param {string} pair */
function runsOn(pair) {
  return /^([0-9]{2}|[A-Za-z]{2})$/.test(pair);
}

/** Leaves alone what is only a part of a word. @param {string} message @param {string} secret */
function without(message, secret) {
  const [first, ...rest] = message.split(secret);
  return rest.reduce((before, after) => {
    const isPart =
      runsOn(before.slice(-1) + secret[0]) || runsOn(secret.slice(-1) + after.charAt(0));
    return (
      before +
      (isPart && secret.length < (/^\d+$/.test(secret) ? 1 : 2) * LEAST_WORD ? secret : "\0") +
      after
    );
  }, first);
}

/**
 * Masks each of the values, and each word of theirs that the extension's own code lacks.
 * @param {string} message @param {unknown[]} values @param {() => string} code
 */
function redacted(message, values, code) {
  const leaves = leavesOf(values);
  const wholes = values.flatMap((value) =>
    Object(value) === value ? [JSON.stringify(value)] : [],
  );
  const secrets = [...new Set([...wholes, ...leaves.flatMap(formsOf)])]
    .filter((each) => message.includes(each) && /[^ -/:-@[-`{-~]|.{4}/.test(each))
    .sort((first, second) => second.length - first.length);
  const text = leaves.join("\n").toLowerCase();
  return secrets
    .reduce(without, message.replaceAll("\0", ""))
    .replace(/[^\0-/:-@[-`{-~]+/g, (word) => {
      const isTelling = word.length >= LEAST_WORD || /[^ -~]/.test(word);
      return isTelling && text.includes(word.toLowerCase()) && !code().includes(word) ? "\0" : word;
    })
    .replace(/\0(\W{0,2}\0)*/g, MASK);
}

module.exports = { redacted };
