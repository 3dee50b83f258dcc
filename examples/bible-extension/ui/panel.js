/* global document, window */
// A panel that is bundled would send and take these messages through @bible/extension-ui.
window.addEventListener("message", ({ data: { id, result, channel, payload = result } }) => {
  if ((result && id === "theme") || channel === "theme.changed") {
    document.documentElement.style.colorScheme = payload.mode;
  } else if (channel === "panel.message") {
    document.getElementById("content").textContent = payload.text;
    document.getElementById("count").textContent = `Readings: ${payload.count}`;
  }
});
window.parent.postMessage({ kind: "request", id: "theme", method: "ui.getTheme", args: [] }, "*");
