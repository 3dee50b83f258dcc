// The page of `assay dev`. It carries messages between the frames and assay, and leaves their
// meaning to the profile.
"use strict";
/** @typedef {import("../smoke/profile.js").Panel} Panel */
/** @typedef {import("../smoke/protocol.js").PageEvent} PageEvent */

const MAX_LINES = 2000;
const root = document.documentElement;
const [log, panels, notice, send] = ["log", "panels", "status", "send"].map(byId);
const hook = /** @type {HTMLSelectElement} */ (byId("hook"));
const value = /** @type {HTMLInputElement} */ (byId("value"));
/** @type {Map<string, { panel: Panel, frame: HTMLIFrameElement }>} */
const shown = new Map();
let lastPost = Promise.resolve();

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} kind @param {string} text */
function addLine(kind, text) {
  const follows = log.scrollHeight - log.scrollTop - log.clientHeight < 20;
  log.append(Object.assign(document.createElement("div"), { className: kind, textContent: text }));
  if (log.childElementCount > MAX_LINES) log.firstElementChild?.remove();
  if (follows) log.scrollTop = log.scrollHeight;
}

/** One at a time, so that they keep their order. @param {string} path @param {string} body */
function post(path, body) {
  lastPost = lastPost
    .then(async () => {
      const response = await fetch(path, { method: "POST", body });
      if (!response.ok) addLine("problem", await response.text());
    })
    .catch(() => addLine("problem", "assay dev does not answer"));
}

/** @param {string} panel @param {{ message?: unknown }} [more] */
function postFrom(panel, more) {
  post("panel", JSON.stringify({ panel, theme: root.dataset.theme, ...more }));
}

/** @param {Panel} panel */
function addressOf({ file }) {
  return `http://${root.dataset.panelHost}:${location.port}/${file}`;
}

/** @param {Panel} panel @param {string} sandbox */
function openPanel(panel, sandbox) {
  const frame = document.createElement("iframe");
  frame.setAttribute("sandbox", sandbox);
  // A frame's name is all that its first script can be told.
  Object.assign(frame, { name: panel.global ?? "", title: panel.title, src: addressOf(panel) });
  const section = document.createElement("section");
  section.append(Object.assign(document.createElement("h2"), { textContent: panel.title }), frame);
  panels.append(section);
  shown.set(panel.id, { panel, frame });
}

function labelButton() {
  send.textContent = /^\w*event:/i.test(hook.value) ? "Fire" : "Call";
}

/** @param {Extract<PageEvent, { type: "state" }>} state */
function showState(state) {
  byId("name").textContent = state.id;
  document.title = `${state.id} · assay dev`;
  const chosen = hook.value;
  hook.replaceChildren(...state.hooks.map((id) => new Option(id, id, false, id === chosen)));
  labelButton();
  for (const [id, { panel, frame }] of shown) {
    const stays = state.panels.some((each) => each.id === id && each.file === panel.file);
    if (stays && !state.isNew) continue;
    frame.parentElement?.remove();
    shown.delete(id);
  }
  for (const panel of state.panels) if (!shown.has(panel.id)) openPanel(panel, state.sandbox);
}

/** @param {PageEvent} event */
function take(event) {
  if (event.type === "line") return addLine(event.kind, event.text);
  if (event.type === "state") return showState(event);
  for (const { panel, frame } of shown.values()) {
    if (event.type === "reload") {
      // Setting the address again would not load one that has a fragment.
      const section = frame.parentElement;
      frame.remove();
      section?.append(frame);
    } else if ((event.panel ?? panel.id) === panel.id) {
      frame.contentWindow?.postMessage(event.message, "*");
    }
  }
}

/** @param {boolean} isDark */
function setTheme(isDark) {
  root.dataset.theme = isDark ? "dark" : "light";
  byId("theme").textContent = isDark ? "Light theme" : "Dark theme";
  for (const id of shown.keys()) postFrom(id);
}

addEventListener("message", ({ source, data }) => {
  const panel = [...shown.values()].find(({ frame }) => frame.contentWindow === source)?.panel;
  if (!panel) return;
  if (typeof data?.assayProblem === "string") {
    return post("problem", `the panel ${panel.title}: ${data.assayProblem}`);
  }
  try {
    postFrom(panel.id, { message: data ?? null });
  } catch (error) {
    post("problem", `the panel ${panel.title}: its message cannot cross as JSON: ${error}`);
  }
});
byId("call").addEventListener("submit", (event) => {
  event.preventDefault();
  post("order", `call ${hook.value} ${value.value}`);
});
hook.addEventListener("change", labelButton);
byId("reload").addEventListener("click", () => post("order", "reload"));
byId("approve").addEventListener("click", () => post("order", "approve"));
byId("theme").addEventListener("click", () => setTheme(root.dataset.theme !== "dark"));
setTheme(matchMedia("(prefers-color-scheme: dark)").matches);

const events = new EventSource("events");
events.addEventListener("message", ({ data }) => take(JSON.parse(data)));
events.addEventListener("open", () => {
  // Each connection starts with the log so far.
  log.replaceChildren();
  notice.textContent = "";
});
events.addEventListener("error", () => (notice.textContent = "assay dev has ended"));
