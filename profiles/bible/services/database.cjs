// A database that takes any statement and runs none. A call that reads from it is a skip.
"use strict";
/** @import { Service } from "../types.js" */

/** @import { Handler } from "../types.js" */

/** @type {Service} */
module.exports = ({ stage }) => {
  const read = () => stage.unsupported("it reads from a database, and SQL is not modelled");
  let lastInsertRowid = 0;
  function openDatabase() {
    /** @type {Record<string, Handler>} */
    const database = {
      exec: async () => {},
      run: async () => ({ changes: 1, lastInsertRowid: ++lastInsertRowid }),
      query: async () => (read(), []),
      queryOne: async () => read(),
      transaction: async (work) => work(database),
      close: async () => {},
    };
    return database;
  }
  return { storage: { openDatabase } };
};
