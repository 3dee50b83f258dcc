import { readFileSync } from "node:fs";
import { createMockApi, driverOf, getMockPanelChannel } from "@assay/mock-host";
import { JSDOM } from "jsdom";
import { afterEach, describe, expect, test } from "vitest";
import manifest from "../extension.json";
import { activate, deactivate } from "../main.js";

const JOHN_3_16 = { verseId: 43003016, module: "kjv" };

async function activated(options) {
  const api = createMockApi({ manifest, ...options });
  await activate(api);
  return api;
}

describe("Reading Log", () => {
  afterEach(deactivate);

  test("counts on from what is stored", async () => {
    const api = await activated({ storage: { entries: [["readings.43003016", "2"]] } });
    await api.events.fire("verse.activeChanged", JOHN_3_16);
    expect(api.storage.set).toHaveBeenCalledWith("readings.43003016", 3);
  });

  test("shows the count in a hover, even if the storage is full", async () => {
    const api = await activated({ storage: "full" });
    await api.events.fire("verse.activeChanged", JOHN_3_16);
    const contents = await driverOf(api).hover("readings", 43003016);
    expect(contents).toEqual([{ kind: "text", text: "Read once" }]);
  });

  test("goes to the verse that is typed", async () => {
    const api = await activated();
    api.ui.showInputBox.mockResolvedValue("Rom 8:28");
    await driverOf(api).runCommand("goTo");
    expect(api.bible.navigateToVerse).toHaveBeenCalledWith(45008028);
  });

  test("shows the active verse in its panel", async () => {
    const api = await activated();
    const read = (file) => readFileSync(new URL(`../ui/${file}`, import.meta.url), "utf8");
    const { window } = new JSDOM(read("index.html"), { runScripts: "outside-only" });
    window.eval(read("panel.js"));
    await api.events.fire("verse.activeChanged", JOHN_3_16);
    const [{ message }] = getMockPanelChannel(api).posted;
    const data = { kind: "event", channel: "panel.message", payload: message };
    window.dispatchEvent(new window.MessageEvent("message", { data }));
    expect(window.document.getElementById("content").textContent).toContain("God so loved");
  });
});
