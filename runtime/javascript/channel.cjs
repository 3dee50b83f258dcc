"use strict";
/** @import { Event, Listing, Order, Wanted } from "./protocol.js" */

// Tests replace globals and the members of modules, so these are taken before any test runs.
const { writeSync } = require("node:fs");
const { connect } = require("node:net");
const { createInterface } = require("node:readline");
const { parse, stringify } = JSON;

const OUTPUT_PIECE = 64 * 1024;
const pause = new Int32Array(new SharedArrayBuffer(4));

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
  /** @type {Queue<Order>} */
  #orders = new Queue();
  /** @type {Queue<Wanted>} */
  #answers = new Queue();
  /** @type {((event: Event) => void) | undefined} Sees each event before it goes. */
  onSend;

  /** @returns {Promise<Channel>} */
  static open(path = process.env.ASSAY_SOCKET ?? "") {
    return new Promise((resolve, reject) => {
      const socket = connect(path, () => resolve(new Channel(socket))).on("error", reject);
    });
  }

  /** @param {import("node:net").Socket} socket */
  constructor(socket) {
    this.#socket = socket;
    createInterface({ input: socket })
      .on("line", (line) => {
        const order = parse(line);
        (order.type === "wanted" ? this.#answers : this.#orders).put(order);
      })
      .on("error", () => socket.destroy());
    socket.on("close", () => this.#orders.put({ type: "quit" }));
  }

  /** @param {Event} event */
  send(event) {
    this.onSend?.(event);
    const bytes = Buffer.from(`${stringify(event)}\n`);
    for (let sent = 0; sent < bytes.length && !this.#socket.destroyed;) {
      try {
        sent += writeSync(Reflect.get(this.#socket, "_handle").fd, bytes, sent);
      } catch (error) {
        if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EAGAIN") this.#socket.destroy();
        Atomics.wait(pause, 0, 0, 1);
      }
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

  /** @param {Listing} listing @returns {Promise<Wanted>} */
  ask(listing) {
    this.send(listing);
    return this.#answers.take();
  }

  /** @returns {Promise<Order>} */
  nextOrder() {
    return this.#orders.take();
  }

  close() {
    this.#socket.destroy();
  }
}

module.exports = { Channel };
