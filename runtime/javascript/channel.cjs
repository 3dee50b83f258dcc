"use strict";
/** @import { Answers, Event, Order, Question } from "./protocol.js" */

// Tests replace globals and the members of modules, so these are taken before any test runs.
const { readSync, writeSync } = require("node:fs");
const { connect } = require("node:net");
const { parse, stringify } = JSON;

const OUTPUT_PIECE = 64 * 1024;
const ANSWER_PIECE = 16 * 1024;

/** @template Item */
class Queue {
  /** @type {Item[]} */
  #items = [];
  /** @type {((item: Item) => void)[]} */
  #takers = [];

  /** @param {Item} item */
  put(item) {
    const taker = this.#takers.shift();
    if (taker) taker(item);
    else this.#items.push(item);
  }

  /** @returns {Promise<Item>} */
  take() {
    return new Promise((resolve) => {
      if (this.#items.length > 0) resolve(/** @type {Item} */ (this.#items.shift()));
      else this.#takers.push(resolve);
    });
  }
}

/** A connection to assay. An event has left the process when `send` returns, so no crash loses it. */
class Channel {
  #socket;
  /** @type {Queue<Order> | undefined} */
  #orders;
  #unsent = "";
  #isGathering = false;
  /** @type {((event: Event | Question) => void) | undefined} Sees each event before it goes. */
  onSend;

  /** For a process that waits for orders. @returns {Promise<Channel>} */
  static open(path = process.env.ASSAY_SOCKET ?? "") {
    return new Promise((resolve, reject) => {
      const socket = connect(path, () => resolve(Channel.over(socket))).on("error", reject);
    });
  }

  /** It can be used at once, and does not keep the process alive. @param {string} path */
  static join(path) {
    return Channel.over(connect(path).unref());
  }

  /** @param {import("node:net").Socket} socket */
  static over(socket) {
    socket.on("error", () => socket.destroy());
    Reflect.get(socket, "_handle").setBlocking(true);
    return new Channel(socket);
  }

  /** @param {import("node:net").Socket} socket */
  constructor(socket) {
    this.#socket = socket;
  }

  /** @returns {number} */
  get descriptor() {
    return Reflect.get(this.#socket, "_handle").fd;
  }

  /** @param {() => number} transfer @returns {number} how many bytes; none if assay has gone */
  #persist(transfer) {
    while (!this.#socket.destroyed) {
      try {
        return transfer();
      } catch (error) {
        if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EINTR") this.#socket.destroy();
      }
    }
    return 0;
  }

  /** @param {Event | Question} event */
  send(event) {
    this.onSend?.(event);
    this.#unsent += `${stringify(event)}\n`;
    if (!this.#isGathering) this.#flush();
  }

  /** Sends the events of `work` in one write, which saves time. It must run no test's code. @param {() => void} work */
  gather(work) {
    this.#isGathering = true;
    try {
      work();
    } finally {
      this.#isGathering = false;
      this.#flush();
    }
  }

  #flush() {
    const bytes = Buffer.from(this.#unsent);
    this.#unsent = "";
    for (let sent = 0; sent < bytes.length && !this.#socket.destroyed;) {
      sent += this.#persist(() => writeSync(this.descriptor, bytes, sent));
    }
  }

  /** @param {number | null} node @param {string} text */
  sendOutput(node, text) {
    for (let start = 0, end = 0; start < text.length; start = end) {
      end = start + OUTPUT_PIECE;
      if (/[\udc00-\udfff]/.test(text.charAt(end))) end += 1;
      this.send({ type: "output", node, text: text.slice(start, end) });
    }
  }

  /**
   * It blocks, since frameworks declare tests where nothing can be awaited.
   * @template {Question} Asked @param {Asked} question @returns {Answers[Asked["type"]]}
   */
  ask(question) {
    this.send(question);
    /** @type {Buffer[]} */
    const pieces = [];
    while (!pieces.at(-1)?.includes("\n")) {
      const piece = Buffer.allocUnsafe(ANSWER_PIECE);
      const size = this.#persist(() => readSync(this.descriptor, piece, 0, piece.length, null));
      if (size === 0) throw new Error("assay has closed its connection");
      pieces.push(piece.subarray(0, size));
    }
    return parse(Buffer.concat(pieces).toString().split("\n")[0]);
  }

  /** @returns {Promise<Order>} */
  nextOrder() {
    if (!this.#orders) {
      const orders = (this.#orders = new Queue());
      require("node:readline")
        .createInterface({ input: this.#socket })
        .on("line", (line) => orders.put(parse(line)))
        .on("error", () => this.#socket.destroy());
      this.#socket.on("close", () => orders.put({ type: "quit" }));
    }
    return this.#orders.take();
  }

  close() {
    this.#socket.destroy();
  }
}

module.exports = { Channel };
