/* global document, window */
window.__extensionBridge.onMessage(({ text, count }) => {
  document.getElementById("content").textContent = text;
  document.getElementById("count").textContent = `Readings: ${count}`;
});
