// workspace.fs: files in memory, the package's own text files, and the extension's file systems.
"use strict";
/** @import { Model } from "./index.cjs" */

const { TextEncoder } = require("../worker/encoding.cjs");
const { FileType } = require("./enums.json");
const { Disposable } = require("./lifetime.cjs");

/** @typedef {InstanceType<typeof import("./uri.cjs").Uri>} Address */

const PACKAGE = "/extension";
const CODES = [
  "FileExists",
  "FileNotFound",
  "FileNotADirectory",
  "FileIsADirectory",
  "NoPermissions",
  "Unavailable",
];

class FileSystemError extends Error {
  /** @param {unknown} [subject] */
  constructor(subject, code = "Unknown") {
    super(String(subject ?? ""));
    this.code = code;
    this.name = `${code} (FileSystemError)`;
  }
}
for (const code of CODES)
  Reflect.set(
    FileSystemError,
    code,
    (/** @type {unknown} */ subject) => new FileSystemError(subject, code),
  );

/** @param {Address} uri */
const pathOf = (uri) => uri.path.replace(/\/$/, "");

class Memory {
  /** @type {Map<string, Uint8Array | null>} Null is a folder. */
  entries = new Map();

  /** @param {Model} model */
  constructor({ stage, gaps }) {
    this.stage = stage;
    this.gaps = gaps;
  }

  /** @param {Address} uri */
  #find(uri) {
    const path = pathOf(uri);
    const entry = path.startsWith(`${PACKAGE}/`)
      ? this.#packaged(path.slice(PACKAGE.length + 1))
      : this.entries.get(path);
    if (entry === undefined) throw new FileSystemError(uri, "FileNotFound");
    return entry;
  }

  /** The stage has only texts, and cannot tell a folder from nothing. @param {string} file */
  #packaged(file) {
    const text = this.stage.read(file);
    const isOpaque = text === undefined ? !/\.\w+$/.test(file) : /[\0\ufffd]/.test(text);
    if (isOpaque) throw this.gaps.refusal("a folder or a binary file of its package");
    return text === undefined ? undefined : new TextEncoder().encode(text);
  }

  /** @param {Address} uri */
  #below(uri) {
    return [...this.entries].filter(([path]) => `${path}/`.startsWith(`${pathOf(uri)}/`));
  }

  /** @param {Address} uri */
  stat(uri) {
    const entry = this.#find(uri);
    return {
      type: entry ? FileType.File : FileType.Directory,
      size: entry?.length ?? 0,
      ctime: 0,
      mtime: 0,
    };
  }

  /** @param {Address} uri */
  readFile(uri) {
    const entry = this.#find(uri);
    if (!entry) throw new FileSystemError(uri, "FileIsADirectory");
    return entry.slice();
  }

  /** @param {Address} uri */
  readDirectory(uri) {
    if (pathOf(uri) === PACKAGE)
      throw this.gaps.refusal("a folder or a binary file of its package");
    if (this.#find(uri)) throw new FileSystemError(uri, "FileNotADirectory");
    return this.#below(uri)
      .map(
        ([path, entry]) =>
          /** @type {const} */ ([
            path.slice(pathOf(uri).length + 1),
            entry ? FileType.File : FileType.Directory,
          ]),
      )
      .filter(([name]) => name !== "" && !name.includes("/"));
  }

  /** @param {Address} uri */
  createDirectory(uri) {
    const parts = pathOf(uri).split("/");
    for (let count = 1; count <= parts.length; count++) {
      const path = parts.slice(0, count).join("/");
      if (!this.entries.has(path)) this.entries.set(path, null);
    }
  }

  /** @param {Address} uri @param {Uint8Array} bytes */
  writeFile(uri, bytes) {
    this.createDirectory(uri);
    this.entries.set(pathOf(uri), new Uint8Array(bytes));
  }

  /** @param {Address} uri */
  delete(uri) {
    this.#find(uri);
    for (const [path] of this.#below(uri)) this.entries.delete(path);
  }

  /** @param {Address} uri @param {Address} target */
  copy(uri, target) {
    const entry = this.#find(uri);
    if (entry) return this.writeFile(target, entry);
    for (const [path, each] of this.#below(uri))
      this.entries.set(pathOf(target) + path.slice(pathOf(uri).length), each);
  }

  /** @param {Address} uri @param {Address} target */
  rename(uri, target) {
    this.copy(uri, target);
    this.delete(uri);
  }
}

/** @param {Model} model */
function createFiles(model) {
  const memory = new Memory(model);
  memory.createDirectory(model.folder.uri);
  /** @type {Map<string, any>} */
  const systems = new Map([["file", memory]]);
  /** @param {string} name @param {unknown} [options] those that a provider can count on */
  function method(name, options) {
    return async (/** @type {Address} */ uri, /** @type {unknown[]} */ ...rest) => {
      const system = systems.get(uri.scheme);
      if (!system?.[name])
        throw model.gaps.refusal("a file system of the editor's other than file:");
      return system[name](uri, ...rest, options);
    };
  }
  const fs = {
    stat: method("stat"),
    readFile: method("readFile"),
    readDirectory: method("readDirectory"),
    createDirectory: method("createDirectory"),
    writeFile: method("writeFile", { create: true, overwrite: true }),
    delete: method("delete", { recursive: false }),
    copy: method("copy", { overwrite: false }),
    rename: method("rename", { overwrite: false }),
    isWritableFileSystem: (/** @type {string} */ scheme) => systems.has(scheme) || undefined,
  };
  return {
    fs,
    paths: () => [...memory.entries].flatMap(([path, entry]) => (entry ? [path] : [])),
    /** @param {string} scheme @param {unknown} provider */
    registerFileSystemProvider(scheme, provider) {
      systems.set(scheme, provider);
      return new Disposable(() => systems.delete(scheme));
    },
  };
}

module.exports = { FileSystemError, PACKAGE, createFiles };
