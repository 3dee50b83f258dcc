/** @import { Socket } from "node:net" */
/** @import { PoolOptions, PoolWorker } from "vitest/node" */
/** @import { Borrower } from "./borrower.js" */

import { EventEmitter, once } from "node:events";
import { connect } from "node:net";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { readFrames, writeFrame } from "./frames.cjs";

export const POOL = "vscode-extension-host";

/**
 * One of Vitest's workers: a connection to guest.cjs in the borrowed host.
 * @implements {PoolWorker}
 */
export class Worker extends EventEmitter {
  name = POOL;
  /** @type {Socket | undefined} */
  #socket;
  #isStopping = false;
  #vacate = () => {};
  #borrower;
  #options;

  /** @param {Borrower} borrower @param {PoolOptions} options */
  constructor(borrower, options) {
    super();
    this.#borrower = borrower;
    this.#options = options;
  }

  async start() {
    const borrower = this.#borrower;
    const earlier = borrower.vacancy;
    borrower.vacancy = new Promise((resolve) => (this.#vacate = () => resolve(undefined)));
    await earlier;
    try {
      borrower.apiNames = await this.#connect(await borrower.borrow());
    } catch (error) {
      this.#vacate();
      throw error;
    }
  }

  /** @param {string} address @returns {Promise<string[]>} */
  #connect(address) {
    const { distPath, env } = this.#options;
    const socket = (this.#socket = connect(address));
    // The host has an environment of its own, and takes only what Vitest adds.
    const added = Object.entries(env).filter(
      ([name, value]) => value !== process.env[name] || /^(VITEST.*|TEST|NODE_ENV)$/.test(name),
    );
    writeFrame(socket, {
      worker: pathToFileURL(path.join(distPath, "worker.js")).href,
      root: this.#options.project.config.root,
      env: Object.fromEntries(added),
    });
    return new Promise((resolve, reject) => {
      readFrames(socket, (frame) => {
        if (frame.apiNames) resolve(frame.apiNames);
        else if (frame.problem) reject(new Error(frame.problem));
        else this.emit("message", frame.message);
      });
      socket.on("error", reject).on("close", () => {
        if (!this.#isStopping) this.#borrower.forget();
        reject(new Error("the Extension Host ended"));
        this.#vacate();
        if (!this.#isStopping) this.emit("exit");
      });
    });
  }

  /** @param {unknown} message */
  send(message) {
    if (this.#socket?.writable) writeFrame(this.#socket, { message });
  }

  /** @param {unknown} data */
  deserialize(data) {
    return data;
  }

  async stop() {
    this.#isStopping = true;
    if (this.#socket && !this.#socket.closed) await once(this.#socket.destroy(), "close");
  }
}
