"use strict";

const { StringDecoder } = require("node:string_decoder");
const { format } = require("node:util");

/** @typedef {(text: string) => void} Sink */
/** @typedef {() => void} Undo */

/**
 * Puts a value in place of a property until it is undone.
 * @param {object} owner @param {string} name @param {unknown} value
 * @returns {Undo}
 */
function replace(owner, name, value) {
  const own = Object.getOwnPropertyDescriptor(owner, name);
  Object.defineProperty(owner, name, { value, writable: true, configurable: true });
  return () =>
    own ? Object.defineProperty(owner, name, own) : Reflect.deleteProperty(owner, name);
}

/**
 * Works below `write`, which tests stub and an Extension Host locks.
 * @param {NodeJS.WriteStream} stream @param {Sink} sink
 * @returns {Undo[]}
 */
function divertStream(stream, sink) {
  const decoder = new StringDecoder();
  /** @param {Buffer | string} chunk @param {BufferEncoding} encoding @param {() => void} done */
  const write = (chunk, encoding, done) => {
    sink(decoder.write(typeof chunk === "string" ? Buffer.from(chunk, encoding) : chunk));
    done();
  };
  return [replace(stream, "_write", write), replace(stream, "_writev", null)];
}

/**
 * Sends what the process prints to `sink`, in step with the events around it.
 * @param {Sink} sink
 * @returns {Undo}
 */
function divertOutput(sink) {
  const undos = [process.stdout, process.stderr].flatMap((stream) => divertStream(stream, sink));
  /** @param {unknown[]} values */
  const print = (...values) => sink(`${format(...values)}\n`);
  for (const name of ["log", "info", "warn", "error", "debug"]) {
    // An Extension Host has put getters there, which send the text to its window.
    if (Object.getOwnPropertyDescriptor(console, name)?.get) {
      undos.push(replace(console, name, print));
    }
  }
  return () => undos.forEach((undo) => undo());
}

module.exports = { divertOutput, replace };
