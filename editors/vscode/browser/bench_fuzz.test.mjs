// node --test bench_fuzz.test.mjs
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, before, describe } from "node:test";
import { openEditor } from "./editor.mjs";
import { photograph, stepsOf } from "./steps.mjs";

/** A benchmark whose time is known, with a little noise. @param {number} cost */
const costing = (cost) => `package words

import (
	"os"
	"testing"
)

func BenchmarkCost(b *testing.B) {
	b.ReportMetric(float64(${cost}+os.Getpid()%3), "ns/op")
}
`;

const FILES = {
  ".gotest.yml": "bench:\n  gate: 10\n",
  "cost_test.go": costing(100),
  "go.mod": "module example.com/words\n\ngo 1.22\n",
  "assay.toml": '[go]\nflags = ["-benchtime=10x"]\n',
  "repeat_test.go": `package words

import (
	"strings"
	"testing"
)

func BenchmarkRepeat(b *testing.B) {
	for range b.N {
		_ = strings.Repeat("word ", 100)
	}
}

func TestNothing(t *testing.T) {}
`,
  "short_test.go": `package words

import "testing"

func FuzzShort(f *testing.F) {
	f.Add("a")
	f.Fuzz(func(t *testing.T, word string) {
		if len(word) > 3 {
			t.Fatal("too [long](command:workbench.action.quit)")
		}
	})
}
`,
  "calm_test.go": `package words

import "testing"

func FuzzCalm(f *testing.F) {
	f.Fuzz(func(t *testing.T, number int) {})
}
`,
};

describe("benchmarks and fuzzing", () => {
  const workspace = fs.mkdtempSync(path.join(os.tmpdir(), "assay-words-"));
  let editor, page;
  const step = stepsOf(() => page);

  /** @param {string | RegExp} title */
  const lens = (title) => page.locator(".codelens-decoration").getByText(title, { exact: true });
  /** While the editor loads lenses, it shows their titles as text. @param {string} name */
  const clickLens = (name) =>
    page.locator(".codelens-decoration").getByRole("button", { name, exact: true }).click();
  /** @param {string | RegExp} text */
  const notice = (text) => page.locator(".notification-list-item", { hasText: text });
  /** @param {string} label */
  const choice = (label) => page.locator(".quick-input-list .monaco-list-row", { hasText: label });
  const seeTrend = async () => {
    await lens(/s\/op\s±.*(just\snow|ago)$/).waitFor();
    await page.locator(".view-line").getByText("BenchmarkRepeat").click();
    await editor.pick(">Show or Focus Hover");
    await page
      .locator(".monaco-hover", { hasText: /last\s2\sruns:\s\S+s\s[▁-█]{2}\s\S+s/ })
      .waitFor();
  };

  before(async () => {
    for (const [name, text] of Object.entries(FILES)) {
      fs.writeFileSync(path.join(workspace, name), text);
    }
    editor = await openEditor(workspace);
    page = editor.page;
  });

  after(async () => {
    await editor?.close();
    fs.rmSync(workspace, { recursive: true, force: true });
  });

  step("shows a benchmark's result above it, and its trend on hover", async () => {
    await page.getByRole("tab", { name: /^Testing/ }).click();
    await editor.row(/example.com\/words/).click({ button: "right" });
    await page.getByRole("menuitem", { name: /^Execute Using Profile/ }).hover();
    await page.keyboard.press("Enter");
    await choice("Fuzz").waitFor();
    await choice("Bench").click();
    await editor.pick("repeat_test.go");
    await lens(/s\/op\s.*just\snow$/).waitFor();
    await clickLens("5x");
    await seeTrend();
    await photograph(page, "benchmark");
  });

  step("shows both again after a reload", async () => {
    await editor.reload();
    await seeTrend();
  });

  step("compares with a baseline that it asks for, and shows a slowdown inline", async () => {
    const acceptFile = async (/** @type {string} */ title) => {
      const dialog = page.locator(".quick-input-widget", { hasText: title });
      await dialog.locator(".monaco-list-row").first().waitFor();
      await dialog.getByRole("button", { name: "OK" }).click();
    };
    await editor.pick("cost_test.go");
    await editor.pick(">assay: Save Baseline");
    await acceptFile("Save Baseline");
    await lens(/^10\dns\/op\s±/).waitFor();
    await page.getByRole("treeitem", { name: "bench-baseline.json" }).waitFor();
    fs.writeFileSync(path.join(workspace, "cost_test.go"), costing(200));
    await lens(/stale$/).waitFor();
    await editor.pick(">assay: Compare with Baseline");
    await acceptFile("Compare with Baseline");
    await lens(/^20\dns\/op\s.*\+\d+\.\d%\svs\sbaseline/).waitFor();
    await page.locator(".squiggly-warning").waitFor();
    await notice("slower than baseline").waitFor();
    await photograph(page, "gate");
    await editor.pick(">Notifications: Clear All Notifications");
  });

  step("shows the speed of a search, until it is cancelled", async () => {
    await editor.pick("calm_test.go");
    await clickLens("Fuzz");
    await choice("Until stopped").click();
    const progress = notice(/Fuzzing: FuzzCalm [1-9][\d,]* execs, [1-9][\d,]*\/s/);
    await progress.waitFor();
    await photograph(page, "search");
    await page.locator(".testing-run-glyph.codicon-loading").waitFor();
    await progress.getByRole("button", { name: "Cancel" }).click();
    await page.locator(".testing-run-glyph.codicon-testing-run-icon").waitFor();
  });

  step("goes from a crasher's notice to its input, and to a seed", async () => {
    await editor.pick("short_test.go");
    await page.locator(".view-line").getByText("FuzzShort").waitFor();
    await clickLens("Fuzz");
    await choice("5 minutes").click();
    const found = notice("too [long]");
    await found.waitFor();
    await lens(/^Promote\s1\sCrasher$/).waitFor();
    const links = found.locator(".notification-list-item-message a");
    const offers = ["Show Decoded Input", "Promote to Seed", "Debug Crasher"];
    assert.deepEqual(await links.allTextContents(), offers);
    await links.getByText("Show Decoded Input").click();
    await page.locator(".view-line", { hasText: /^input:\s.*"/ }).waitFor();
    await found.waitFor();
    await photograph(page, "crasher");
    await links.getByText("Promote to Seed").click();
    await found.waitFor({ state: "detached" });
    await page
      .locator(".view-line", { hasText: /f\.Add\(/ })
      .nth(1)
      .waitFor();
    await lens(/^Promote/).waitFor({ state: "detached" });
    await page.getByText("Ln 7, Col 1").waitFor();
    await photograph(page, "seed");
    assert.equal(fs.existsSync(path.join(workspace, "testdata")), false);
  });

  step("counts a target once in the Spec View, as a FUZZ row with its seeds", async () => {
    await editor.pick(">View: Close All Editors");
    await editor.pick(">assay: Run Tests in Folder");
    await editor.pick(">assay: Show Spec View");
    const spec = page.frameLocator("iframe.webview").frameLocator("#active-frame");
    const titles = () => spec.locator(".title").allTextContents();
    await spec.getByRole("treeitem", { name: /failed Short ?FUZZ ?2 seeds/ }).waitFor();
    await spec.getByRole("button", { name: "2 passed" }).waitFor();
    await spec.getByText("The totals include 2 fuzz targets.").waitFor();
    await photograph(page, "spec");
    await spec.getByRole("button", { name: "1 failed" }).click();
    assert.deepEqual(await titles(), ["example.com/words", "Short", "seed#1"]);
  });
});
