"use strict";

/** Nothing can run as the project is set up. The message gives the cause and the remedy. */
class Refusal extends Error {}

module.exports = { Refusal };
