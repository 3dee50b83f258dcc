// The managed folder, in memory. The user grants it when asked.
"use strict";
/** @import { Service } from "../types.js" */

const { appError } = require("../errors.cjs");

const PATH = "/managed";
const DATE = "2025-01-01T00:00:00.000Z";

/** @type {Service} */
module.exports = (host) => {
  const grants = host.store("folderGrants");
  /** @type {Map<string, number[]>} */
  const files = host.store("files");

  /** @param {string} path */
  function within(path) {
    if (/^[\\/]|(^|[\\/])\.\.([\\/]|$)/.test(path)) {
      throw appError("RpcProtocolError", "a path must stay within the managed folder");
    }
    return path;
  }

  /** @param {string} path */
  function statFile(path) {
    const size = files.get(within(path))?.length;
    if (size === undefined) return null;
    return { name: path.split("/").pop(), path, size, isDirectory: false, modifiedAt: DATE };
  }

  return {
    storage: {
      requestFolder: () => grants.set(PATH, { path: PATH, grantedAt: DATE }).get(PATH),
      getFolderGrant: () => grants.get(PATH) ?? null,
      revokeFolderGrant: () => grants.clear(),
      statFile,
      listFiles: (prefix = "") =>
        [...files.keys()].filter((path) => path.startsWith(prefix)).map(statFile),
      deleteFile: (path) => void files.delete(within(path)),
      writeFile: (path, data) => void files.set(within(path), [...new Uint8Array(data)]),
      readFile(path) {
        const bytes = files.get(within(path));
        if (!bytes) throw new Error("the managed folder has no such file");
        return new Uint8Array(bytes).buffer;
      },
      getFolderUsage() {
        const totalBytes = [...files.values()].reduce((sum, bytes) => sum + bytes.length, 0);
        return { path: PATH, fileCount: files.size, totalBytes };
      },
    },
  };
};
