"use strict";

const { Writable } = require("node:stream");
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

/** @type {Sink | undefined} A stream that a module has kept from an earlier run writes here too. */
let currentSink;

/** @param {"stdout" | "stderr"} name @param {boolean} passesOn @returns {Undo[]} */
function divertStream(name, passesOn) {
  const stream = process[name];
  const own = stream._write.bind(stream);
  const decoder = new StringDecoder();
  /** @param {Buffer | string} chunk @param {BufferEncoding} encoding @param {() => void} done */
  const write = (chunk, encoding, done) => {
    currentSink?.(decoder.write(typeof chunk === "string" ? Buffer.from(chunk, encoding) : chunk));
    if (passesOn) own(chunk, encoding, done);
    else done();
  };
  // An Extension Host has locked `write`, and repeats its text on the console. Elsewhere, tests may
  // stub it.
  return Object.getOwnPropertyDescriptor(stream, "write")?.get
    ? [replace(process, name, Object.assign(new Writable({ write }), { fd: stream.fd }))]
    : [replace(stream, "_write", write), replace(stream, "_writev", null)];
}

/**
 * Sends what the process prints to `sink`, in step with the events around it.
 * @param {Sink} sink
 * @param {boolean} passesOn it is also printed, for whatever reads it
 * @returns {Undo}
 */
function divertOutput(sink, passesOn = false) {
  currentSink = sink;
  const undos = [...divertStream("stdout", passesOn), ...divertStream("stderr", passesOn)];
  /** @param {unknown[]} values */
  const print = (...values) => currentSink?.(`${format(...values)}\n`);
  for (const name of ["log", "info", "warn", "error", "debug"]) {
    // An Extension Host has put getters there, which send the text to its window.
    if (Object.getOwnPropertyDescriptor(console, name)?.get) {
      undos.push(replace(console, name, print));
    }
  }
  return () => {
    currentSink = undefined;
    undos.forEach((undo) => undo());
  };
}

/**
 * Shows `takes` each write to a stream. Those for which it returns true go no further.
 * @param {NodeJS.WritableStream} stream @param {(chunk: string | Uint8Array) => boolean} takes
 * @returns {Undo}
 */
function tapWrites(stream, takes) {
  const own = stream.write;
  return replace(
    stream,
    "write",
    (/** @type {[string | Uint8Array, ...unknown[]]} */ ...values) => {
      if (!takes(values[0])) return Reflect.apply(own, stream, values);
      const done = values.at(-1);
      if (typeof done === "function") process.nextTick(done);
      return true;
    },
  );
}

/** @param {string | Uint8Array} chunk */
const textOf = (chunk) => (typeof chunk === "string" ? chunk : Buffer.from(chunk).toString());

module.exports = { divertOutput, replace, tapWrites, textOf };
