// node run_all.mjs FOLDER, for ./dev bench. Each line of input gets one of output. After "run", that
// is the totals, once the editor shows a run of all tests as ended. After "stall", it is the longest
// time for which the page could not answer its user, in ms. After any other, it comes when the page
// is idle.
import { createInterface } from "node:readline";
import { openEditor } from "./editor.mjs";

const editor = await openEditor(process.argv[2]);
const { page } = editor;
await editor.showTests();
await page.evaluate(`globalThis.longest = 0;
  new PerformanceObserver((tasks) => {
    for (const { duration } of tasks.getEntries()) longest = Math.max(longest, duration);
  }).observe({ type: "longtask" })`);

for await (const line of createInterface({ input: process.stdin })) {
  if (line === "run") {
    console.log(await editor.runAll());
  } else if (line === "stall") {
    console.log(String(await page.evaluate("longest")));
  } else {
    await page.evaluate("new Promise((resolve) => requestIdleCallback(resolve))");
    console.log("idle");
  }
}
await editor.close();
