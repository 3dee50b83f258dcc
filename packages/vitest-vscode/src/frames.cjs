// Messages between Vitest and the host: each is a length and a structured clone.
"use strict";
/** @import { Socket } from "node:net" */

const { deserialize, serialize } = require("node:v8");

/**
 * @typedef {object} Frame
 * @property {string} [worker] the first from Vitest: the address of its worker module
 * @property {string} [root]
 * @property {Record<string, string | undefined>} [env]
 * @property {string[]} [apiNames] the first from the host, if the worker could be loaded
 * @property {string} [problem] or else
 * @property {unknown} [message] Vitest's own
 */

const HEADER = 4;

/** @param {Socket} socket @param {Frame} frame */
function writeFrame(socket, frame) {
  const body = serialize(frame);
  const header = Buffer.alloc(HEADER);
  header.writeUInt32BE(body.length);
  socket.write(Buffer.concat([header, body]));
}

/** @param {Socket} socket @param {(frame: Frame) => void} take */
function readFrames(socket, take) {
  /** @type {number | undefined} */
  let length;
  socket.on("readable", () => {
    for (let bytes; (bytes = socket.read(length ?? HEADER))?.length === (length ?? HEADER);) {
      const isHeader = length === undefined;
      length = isHeader ? bytes.readUInt32BE() : undefined;
      if (!isHeader) take(deserialize(bytes));
    }
  });
}

module.exports = { readFrames, writeFrame };
