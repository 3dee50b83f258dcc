"use strict";

/** The app's errors have the same text in `name` and `code`. @param {string} name @param {string} message */
function appError(name, message) {
  return Object.assign(new Error(message), { name, code: name });
}

module.exports = { appError };
