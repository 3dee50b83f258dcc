// A limit on how long the extension's code may keep a test waiting.
"use strict";

class Overdue extends Error {}

/** @param {string} title @param {unknown} work @param {number} limitMs zero for none */
async function within(title, work, limitMs) {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  const overdue = new Promise((_, reject) => {
    const giveUp = () => reject(new Overdue(`${title} has timed out after ${limitMs} ms`));
    if (limitMs > 0) timer = setTimeout(giveUp, limitMs);
  });
  return Promise.race([work, overdue]).finally(() => clearTimeout(timer));
}

module.exports = { Overdue, within };
