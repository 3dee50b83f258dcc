// The user's notes, highlights, bookmarks and collections. There are none at first.
"use strict";
/** @import { Service } from "../types.js" */

/** @import { Host, Loose } from "../types.js" */

const { appError } = require("../errors.cjs");

/** @param {Host} host @param {string} name */
function tableOf(host, name) {
  const rows = host.store(name);
  const lastIds = host.store("lastIds");
  return {
    /** @param {(row: Loose) => boolean} [fits] */
    list: (fits = () => true) => [...rows.values()].filter(fits),
    /** @param {string} id */
    get: (id) => rows.get(id) ?? null,
    /** @param {string} id */
    delete: (id) => void rows.delete(id),
    /** @param {object} fields */
    create(fields) {
      lastIds.set(name, (lastIds.get(name) ?? 0) + 1);
      const row = {
        ...fields,
        id: String(lastIds.get(name)),
        createdAt: Date.now(),
        updatedAt: Date.now(),
      };
      rows.set(row.id, row);
      return row;
    },
    /** @param {string} id @param {object} fields */
    update(id, fields) {
      if (!rows.has(id)) throw appError("RpcProtocolError", `none of the ${name} has that id`);
      return Object.assign(rows.get(id), fields, { id, updatedAt: Date.now() });
    },
  };
}

/** @param {Loose} note @param {Loose} query */
function fitsQuery(note, { verseId, tag, type, parentId, search }) {
  return (
    (!verseId || note.linkedVerses?.includes(verseId)) &&
    (!tag || note.tags?.includes(tag)) &&
    (!type || note.type === type) &&
    (!parentId || note.parentId === parentId) &&
    (!search || `${note.title ?? ""} ${note.content}`.includes(search))
  );
}

/** @param {Loose} highlight @param {number} id */
function touches({ range }, id) {
  return [range]
    .flat()
    .some((each) => each?.verseId <= id && id <= (each.endVerseId ?? each.verseId));
}

/** @type {Service} */
module.exports = (host) => {
  const [notes, highlights, bookmarks, collections, passages] = [
    "notes",
    "highlights",
    "bookmarks",
    "collections",
    "passages",
  ].map((name) => tableOf(host, name));
  /** @param {unknown} name */
  const createCollection = (name) => collections.create({ name, count: 0 });
  return {
    notes: { ...notes, list: (query) => notes.list((note) => fitsQuery(note, query ?? {})) },
    highlights: {
      ...highlights,
      list: (verseId) => highlights.list((each) => !verseId || touches(each, verseId)),
      listStyles: () => [
        { id: "yellow", label: "Yellow", style: { background: { hex: "#ffee58" } } },
        ...host
          .registrations()
          .flatMap((each) => (each.kind === "highlightStyle" ? [each.descriptor] : [])),
      ],
    },
    bookmarks: {
      list: (id) => bookmarks.list((each) => !id || each.collectionId === id),
      add: (verseId, collectionId) => bookmarks.create({ verseId, collectionId }),
      remove: bookmarks.delete,
      listCollections: () => collections.list(),
      createCollection,
    },
    collections: {
      list: () => collections.list(),
      create: createCollection,
      rename: (id, name) => collections.update(id, { name }),
      delete: collections.delete,
      listPassages: (id) => passages.list((each) => each.collectionId === id),
      addPassage: (collectionId, passage) => passages.create({ ...passage, collectionId }),
      removePassage: passages.delete,
    },
  };
};
