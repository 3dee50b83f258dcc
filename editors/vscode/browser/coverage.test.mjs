// node --test coverage.test.mjs
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, before, describe } from "node:test";
import { openEditor } from "./editor.mjs";
import { stepsOf } from "./steps.mjs";

describe("coverage and continuous run", () => {
  const workspace = fs.mkdtempSync(path.join(os.tmpdir(), "assay-reach-"));
  let editor, page;
  const step = stepsOf(() => page);

  /** Waits until the gutter marks the line of a text as "hit" or "miss". */
  const mark = async (text, kind) => {
    const line = page.locator(".view-line", { hasText: text }).first();
    const top = /top: ?(\d+px)/.exec(await line.getAttribute("style"))[1];
    const gutter = `.margin-view-overlays > [style*="top:${top}"]`;
    await page.locator(`${gutter} .coverage-deco-${kind}`).waitFor({ state: "attached" });
  };
  const seeGutters = async () => {
    await editor.pick("calc.go");
    await mark(/a.\+.b/, "hit");
    await mark(/"negative"/, "miss");
  };

  before(async () => {
    fs.cpSync(new URL("../../../tests/fixtures/reach", import.meta.url), workspace, {
      recursive: true,
    });
    editor = await openEditor(workspace);
    page = editor.page;
    await page.setViewportSize({ width: 1560, height: 1100 });
  });

  after(async () => {
    await editor?.close();
    fs.rmSync(workspace, { recursive: true, force: true });
  });

  step("shows a run's coverage in the gutter", async () => {
    await page.getByRole("tab", { name: /^Testing/ }).click();
    await editor.row(/reach\/calc/).waitFor();
    await editor.pick(">Test: Run All Tests with Coverage");
    await editor.row(/reach\/calc \(Passed\)/).waitFor();
    await seeGutters();
  });

  step("shows it again after a reload, and copies its summary", async () => {
    await editor.reload();
    await seeGutters();
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await editor.pick(">assay: Copy Coverage Summary");
    await page.getByText("summary is on the clipboard").waitFor();
    assert.match(await page.evaluate("navigator.clipboard.readText()"), /calc\.go.*\(7\/9\)/);
  });

  step("filters the gutter by a test, once each has been recorded", async () => {
    await editor.pick(">Testing: Focus on Test Explorer View");
    await editor.pick(">Test: Clear All Results");
    await editor.row(/reach\/shop \(Not yet run\)/).waitFor();
    await editor.startContinuousRun("Coverage per Test");
    await editor.row(/reach\/shop \(Passed\)/).waitFor();
    await page.locator(".test-coverage-list-item").first().waitFor();
    await editor.pick(">assay: Stop Watch");
    await mark(/"positive"/, "hit");
    await editor.pick(">Test: Filter Coverage by Test");
    await page.locator(".quick-input-list .monaco-list-row", { hasText: "TestTotal" }).click();
    await mark(/"positive"/, "miss");
    await mark(/a.\+.b/, "hit");
  });

  step("turns a test red on a save under continuous run, which a click stops", async () => {
    await editor.pick(">Testing: Focus on Test Explorer View");
    await editor.startContinuousRun();
    const count = page.locator(".statusbar-item", { hasText: "1 watching" });
    await page.locator(".view-line", { hasText: /a.\+.b/ }).click();
    await page.keyboard.press("End");
    await page.keyboard.type(" + 1");
    await page.keyboard.press("Control+s");
    await editor.row(/reach\/shop \(Failed\)/).waitFor();
    await editor.row(/reach\/apart \(Passed\)/).waitFor();
    await count.click();
    await count.waitFor({ state: "hidden" });
  });
});
