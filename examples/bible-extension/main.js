// Counts how often each verse has been the active one. One CommonJS file, so it needs no build.
"use strict";

let api;
/** By verse id. The storage may be full, so this is the copy that counts. */
let readings;

function timesText(count) {
  return count === 1 ? "once" : `${count} times`;
}

async function readingsOf(verseId) {
  if (!readings.has(verseId)) {
    const stored = await api.storage.get(`readings.${verseId}`);
    readings.set(verseId, Number.isInteger(stored) ? stored : 0);
  }
  return readings.get(verseId);
}

async function onActiveVerse(active) {
  if (active === null) return;
  const { verseId } = active;
  const count = (await readingsOf(verseId)) + 1;
  readings.set(verseId, count);
  const { text } = await api.bible.getVerse(verseId);
  await api.panels.postMessage({ verseId, text, count });
  try {
    await api.storage.set(`readings.${verseId}`, count);
  } catch (error) {
    if (error.code !== "QuotaExceededError") throw error;
  }
}

async function hover({ verseId }) {
  const count = await readingsOf(verseId);
  return count === 0 ? [] : [{ kind: "text", text: `Read ${timesText(count)}` }];
}

async function goTo() {
  const typed = await api.ui.showInputBox({ prompt: "Go to", placeholder: "John 3:16" });
  if (typed === undefined) return;
  const verseId = (await api.bible.parseReference(typed))?.startVerseId;
  if (verseId) await api.bible.navigateToVerse(verseId);
  else await api.ui.showNotification(`${typed} names no verse`, { severity: "warning" });
}

async function showTotal() {
  const keys = await api.storage.keys();
  const total = keys.filter((key) => key.startsWith("readings.")).length;
  await api.ui.showNotification(`Verses read: ${total}`);
}

exports.activate = async (given) => {
  api = given;
  readings = new Map();
  await api.runtime.expose("goTo", goTo);
  await api.runtime.expose("showTotal", showTotal);
  await api.runtime.expose("hover", hover);
  await api.ui.registerVerseHover({ id: "readings", hoverEndpoint: "hover" });
  await api.ui.registerStatusBarItem({
    id: "total",
    text: "Reading Log",
    command: "ext.example.reading-log.showTotal",
  });
  await api.events.subscribe("verse.activeChanged", onActiveVerse);
};

exports.deactivate = () => {
  readings?.clear();
};
