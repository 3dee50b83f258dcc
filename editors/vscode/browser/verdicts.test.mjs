// node --test verdicts.test.mjs
// Everyday sequences in examples/go, after each of which VS Code is apt to show an old verdict.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, before, describe } from "node:test";
import { agreement, assay, rerun } from "./agreement.mjs";
import { openEditor } from "./editor.mjs";
import { photograph, stepsOf } from "./steps.mjs";

const CART = "example.com/shop/cart";
const PANICS = `package cart

import "testing"

func TestRows(t *testing.T) {
	for _, size := range []int{1, 0} {
		t.Run("row", func(t *testing.T) {
			_ = make([]int, size)[0]
		})
	}
}
`;
const FUZZ = `package cart

import "testing"

func FuzzShort(f *testing.F) {
	f.Fuzz(func(t *testing.T, word string) {
		if len(word) > 3 {
			t.Fatal("too long")
		}
	})
}
`;

describe("verdicts in examples/go", () => {
  const workspace = fs.mkdtempSync(path.join(os.tmpdir(), "assay-verdicts-"));
  let editor, page;
  let showsCoverage = false;
  const step = stepsOf(() => page);
  const agree = (holds) => agreement(page, [workspace], { showsCoverage, holds });
  const cartIs = (verdict) => (nodes) =>
    nodes.some((node) => node.id === "go:cart" && node.verdict === verdict && !node.stale);
  const write = (file, text) => fs.writeFileSync(path.join(workspace, file), text);
  const edit = (file, from, to) => {
    const text = fs.readFileSync(path.join(workspace, file), "utf8");
    assert.ok(text.includes(from), `${file} lacks ${from}`);
    write(file, text.replace(from, to));
  };
  const results = () => page.locator(".part.panel .xterm-rows").last();

  before(async () => {
    fs.cpSync(new URL("../../../examples/go", import.meta.url), workspace, { recursive: true });
    fs.rmSync(path.join(workspace, ".assay"), { recursive: true, force: true });
    editor = await openEditor(workspace);
    page = editor.page;
    await page.setViewportSize({ width: 1560, height: 1500 });
    await editor.showTests();
    await editor.pick("cart_test.go");
    await page.locator(".codelens-decoration").first().waitFor();
  });

  after(async () => {
    await editor?.close();
    fs.rmSync(workspace, { recursive: true, force: true });
  });

  step("under continuous run, a test that is mended turns green", async () => {
    await editor.startContinuousRun();
    await agree(cartIs("passed"));
    edit("cart/cart.go", "499", "500");
    await agree(cartIs("failed"));
    edit("cart/cart.go", "500", "499 +");
    await agree(cartIs("errored"));
    edit("cart/cart.go", "499 +", "499");
    const { files } = await agree(cartIs("passed"));
    assert.deepEqual(files["cart_test.go"].messages, {});
    assert.equal(await page.locator(".test-explorer .error").count(), 0);
  });

  step("under continuous run, a break after a lens's run turns red", async () => {
    const holds = rerun(({ path }) => path[0] === CART);
    await editor.clickLens(/func.TestTotal/, "Run");
    assert.equal((await agree(holds)).summary, "passed 4/4");
    edit("cart/cart.go", "499", "500");
    assert.match((await agree(cartIs("failed"))).summary, /^failed/);
    await editor.pick(">assay: Stop Watch");
  });

  step("each run of a watch brings its own summary and coverage", async () => {
    showsCoverage = true;
    await editor.startContinuousRun("Coverage");
    const first = await agree((_, { coverage }) => "cart.go" in coverage);
    edit("cart/cart.go", "500", "499");
    fs.appendFileSync(path.join(workspace, "cart/cart.go"), "\nfunc Unused() { println() }\n");
    const later = await agree(cartIs("passed"));
    assert.ok(later.coverage["cart.go"] < first.coverage["cart.go"]);
    assert.match(later.summary, /^passed/);
    await editor.pick(">assay: Stop Watch");
  });

  step(
    "a row that panics after one that passes is red, at its line, in the latest run",
    async () => {
      showsCoverage = false;
      write("cart/rows_test.go", PANICS);
      await editor.pick(path.join(workspace, "cart/rows_test.go"));
      await editor.clickLens(/func.TestRows/, "Run");
      const { files } = await agree((nodes) => nodes.some(({ reason }) => reason === "crash"));
      assert.equal(files["rows_test.go"].gutter[5], "errored");
      assert.match(files["rows_test.go"].messages[8], /^panic: runtime/);
      await results()
        .getByText(/1.passed,.1.errored/)
        .waitFor();
      await photograph(page, "panic");
    },
  );

  step("after a reload, the summary has the totals of the store", async () => {
    showsCoverage = true;
    await editor.reload();
    await agree((nodes, { summary }) => {
      const tests = nodes.filter(({ kind, verdict }) => kind !== "group" && verdict);
      return summary === `errored ${tests.length - 2}/${tests.length}`;
    });
  });

  step("an editor that opens after the run has its message", async () => {
    await editor.pick(">View: New Editor Group Below");
    await editor.pick(">View: Close Editors in Other Groups");
    await agree((_, { files }) => Object.keys(files).length === 0);
    await editor.pick(path.join(workspace, "cart/rows_test.go"));
    await agree((_, { files }) => 8 in (files["rows_test.go"]?.messages ?? {}));
  });

  step("a failure follows its test down a file, and into another", async () => {
    edit("cart/rows_test.go", "func TestRows", "// One.\n// Two.\nfunc TestRows");
    edit("cart/rows_test.go", "\tfor _, size", "\t// Three.\n\tfor _, size");
    await agree((_, { files }) => 11 in files["rows_test.go"].messages);
    await editor.pick(">View: Close Editor");
    fs.renameSync(
      path.join(workspace, "cart/rows_test.go"),
      path.join(workspace, "cart/moved_test.go"),
    );
    await editor.reload();
    await editor.pick(path.join(workspace, "cart/moved_test.go"));
    await agree((_, { files }) => 11 in (files["moved_test.go"]?.messages ?? {}));
    assert.match(assay(workspace, "spec"), /at \S*cart\/moved_test.go:11\n/);
  });

  step("a failing test that is renamed after a reload leaves no parent red", async () => {
    await page.locator(".view-line").getByText("TestRows").dblclick();
    await page.keyboard.type("TestOther");
    // The store has the failure until the file is saved.
    await editor.row(/^TestOther/).waitFor();
    await editor.row(new RegExp(`^${CART} \\(Failed`)).waitFor();
    await page.locator(".result-summary .codicon-testing-failed-icon").waitFor();
    await page.keyboard.press("Control+s");
    const { tree } = await agree((nodes) => nodes.some(({ id }) => id.endsWith("TestOther")));
    assert.equal(tree[CART].icon, "passed");
  });

  step("nor does one that is deleted, where nothing else has run", async () => {
    fs.mkdirSync(path.join(workspace, "alone"));
    const fine = 'package alone\nimport "testing"\nfunc TestFine(t *testing.T) {}\n';
    write("alone/a_test.go", `${fine}func TestBad(t *testing.T) { t.Error("bad") }\n`);
    await agree((nodes) => nodes.some(({ id }) => id.endsWith("TestBad")));
    showsCoverage = false;
    await editor.row(/^TestBad/).hover();
    await editor
      .row(/^TestBad/)
      .getByRole("button", { name: "Run Test", exact: true })
      .click();
    await agree((nodes) => nodes.some(({ verdict }) => verdict === "failed"));
    showsCoverage = true;
    await editor.reload();
    await agree();
    write("alone/a_test.go", fine);
    for (const check of [() => {}, () => editor.reload()]) {
      await check();
      const { tree } = await agree();
      assert.equal(tree["example.com/shop/alone"].icon, "unset");
    }
  });

  step(
    "a debug run that is refused leaves the store's totals, as does a rerun of no failure",
    async () => {
      const { summary } = await agree();
      fs.mkdirSync(path.join(workspace, ".vscode"));
      write(".vscode/settings.json", '{"assay.timeout": "soon"}');
      await editor.reload();
      await agree();
      showsCoverage = false;
      await editor.pick(">Test: Debug All Tests");
      await page.locator(".notification-list-item", { hasText: "assay.timeout" }).waitFor();
      assert.equal((await agree()).summary, summary);
      fs.rmSync(path.join(workspace, ".vscode"), { recursive: true });
      await editor.pick(">Notifications: Clear All Notifications");
      await editor.pick(">assay: Rerun Failed Tests");
      const notice = page.locator(".notification-list-item", { hasText: "no test has failed" });
      await notice.locator(".codicon-info").waitFor();
      assert.equal((await agree()).summary, summary);
    },
  );

  step("a crasher's notice goes when its lens promotes it, and its target stays red", async () => {
    write("cart/short_test.go", FUZZ);
    await editor.pick(path.join(workspace, "cart/short_test.go"));
    await editor.clickLens(/func.FuzzShort/, "Fuzz");
    await page.locator(".quick-input-list .monaco-list-row", { hasText: "5 minutes" }).click();
    const notice = page.locator(".notification-list-item", { hasText: "has a new crasher" });
    await notice.waitFor();
    await photograph(page, "notice");
    await editor.clickLens(/func.FuzzShort/, "Promote 1 Crasher");
    await notice.waitFor({ state: "detached" });
    const { tree } = await agree();
    assert.equal(tree[`${CART} > FuzzShort`].icon, "failed");
  });

  step("Clear All Results clears the store too", async () => {
    await editor.pick(">Test: Clear All Results");
    await agree((nodes) => nodes.every(({ verdict }) => verdict === null));
  });
});
