// Ranges of versions, as npm writes them. A realm has no packages.
"use strict";

const COMPARATOR = /^([<>]=?|[=~^]|)v?([\dx*]+(?:\.[\dx*]+){0,2})(-[\w.-]+)?(?:\+[\w.-]+)?$/i;

/** @param {string} comparator @param {number[]} version @returns {boolean | undefined} */
function meets(comparator, version) {
  const match = COMPARATOR.exec(comparator);
  if (!match) return undefined;
  const [, operator, text, prerelease] = match;
  const numbers = text.split(".").map(Number);
  const wildcard = numbers.findIndex(Number.isNaN);
  const given = wildcard < 0 ? numbers : numbers.slice(0, wildcard);
  const apart = given.findIndex((number, index) => number !== version[index]);
  // A release comes after its prereleases.
  const order = apart >= 0 ? version[apart] - given[apart] : prerelease ? 1 : 0;
  if (operator === "~" || operator === "^") {
    const fixed = operator === "~" ? 2 : given.findIndex(Boolean) + 1 || given.length;
    return apart < 0 || (order > 0 && apart >= fixed);
  }
  return order === 0 ? !/^[<>]$/.test(operator) : operator[0] === (order < 0 ? "<" : ">");
}

/** Nothing if it is no range. @param {string} range @param {string} version */
function allows(range, version) {
  const numbers = version.split(".").map(Number);
  const choices = range.split("||").map((choice) =>
    choice
      .replace(/(\S+)\s+-\s+(\S+)/, ">=$1 <=$2")
      .replace(/([<>=~^])\s+/g, "$1")
      .split(/\s+/)
      .filter(Boolean)
      .map((comparator) => meets(comparator, numbers)),
  );
  if (choices.flat().includes(undefined)) return undefined;
  return choices.some((results) => results.every(Boolean));
}

module.exports = { allows };
