"use strict";

const LENIENCE = 10;
const LEAST_LENIENT_MS = 20000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * Some frameworks pass a test that blocks for longer than its timeout and then ends. So there it
 * is only taken for an endless loop much later.
 * @param {number | null | undefined} ms the framework's own timeout
 * @returns {number} zero for no limit
 */
function lenientLimit(ms) {
  return ms && ms < LONGEST_TIMER_MS ? Math.max(ms * LENIENCE, LEAST_LENIENT_MS) : 0;
}

module.exports = { LONGEST_TIMER_MS, lenientLimit };
