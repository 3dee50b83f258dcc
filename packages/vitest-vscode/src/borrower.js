/** @import { ChildProcess } from "node:child_process" */
/** @import { Duplex } from "node:stream" */
/** @import { Event, Host, HostFacts } from "../../../runtime/javascript/protocol.js" */

import { spawn } from "node:child_process";
import { EventEmitter } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const GUEST = fileURLToPath(new URL("guest.cjs", import.meta.url));

/**
 * Under `assay run`, news goes into its report.
 * @param {Event} event @param {string} [text] for the terminal otherwise
 */
function tell(event, text) {
  const isHeard = /** @type {EventEmitter} */ (process).emit("assay:host", event);
  if (!isHeard && text) process.stderr.write(`${text}\n`);
}

/** Gets Extension Hosts from `assay host`, which keeps them warm, and ends them when Vitest ends. */
export class Borrower {
  /** @type {Host | undefined} */
  host;
  /** @type {string[]} What the host's `vscode` module exports. */
  apiNames = [];
  /** @type {Promise<unknown>} The end of the last worker. The host serves one at a time. */
  vacancy = Promise.resolve();
  /** @type {{ child: ChildProcess, socket: Duplex, closed: Promise<unknown> } | undefined} */
  #lender;
  /** @type {Promise<string> | undefined} */
  #loan;
  #replies = new EventEmitter();
  #title = "";

  /** @returns {Promise<string>} the socket of the guest, in a host with the code that is on disk */
  borrow() {
    return (this.#loan ??= this.#ask());
  }

  /** The host has gone, so the next worker needs another. */
  forget() {
    this.#loan = undefined;
  }

  /** @param {boolean} staysWarm */
  async release(staysWarm) {
    await this.vacancy;
    this.forget();
    this.#lender?.socket.write(`${JSON.stringify({ type: "release", staysWarm })}\n`);
  }

  async close() {
    this.#lender?.socket.end();
    await this.#lender?.closed;
  }

  async #ask() {
    const { socket } = (this.#lender ??= this.#startLender());
    tell({ type: "waiting", on: true });
    socket.write(`${JSON.stringify({ type: "borrow", host: this.host, guest: GUEST })}\n`);
    /** @type {HostFacts & { socket?: string, message: string }} */
    const reply = await new Promise((resolve) => this.#replies.once("reply", resolve));
    tell({ type: "waiting", on: false });
    if (!reply.socket) {
      tell({ type: "refused", message: reply.message });
      throw new Error(reply.message);
    }
    const { name, version, backEnd, asked } = reply;
    const title = `The tests run in VS Code ${version} (${name})${asked && `, not the ${asked} that was asked for`}`;
    tell({ type: "host", name, version, backEnd, asked }, title === this.#title ? "" : title);
    this.#title = title;
    return reply.socket;
  }

  #startLender() {
    const program = process.env.ASSAY_BINARY ?? "assay";
    const child = spawn(program, ["host"], {
      stdio: ["ignore", "ignore", "inherit", "pipe"],
      env: { ...process.env, ASSAY_HOST_PROTOCOL: "1" },
    });
    const socket = /** @type {Duplex} */ (child.stdio[3]);
    createInterface({ input: socket })
      .on("line", (line) => {
        const event = JSON.parse(line);
        if (event.type === "lent" || event.type === "refused") this.#replies.emit("reply", event);
        else if (event.type === "died") tell({ ...event, type: "warning" }, event.message);
        else tell(event, event.message);
      })
      .on("error", () => socket.destroy());
    const closed = new Promise((resolve) => {
      child.on("error", ({ message }) =>
        resolve(`${message}. Install assay on PATH, or give its path in ASSAY_BINARY`),
      );
      child.on("close", (code, signal) =>
        resolve(`\`${program} host\` ended with ${signal ?? code}`),
      );
    }).then((message) => {
      this.#lender = undefined;
      this.#replies.emit("reply", { message });
    });
    return { child, socket, closed };
  }
}
