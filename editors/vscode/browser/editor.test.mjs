// node --test editor.test.mjs
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, before, describe } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { assay } from "./agreement.mjs";
import { openEditor } from "./editor.mjs";
import { photograph, stepsOf } from "./steps.mjs";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const MARKUP = "<img src=x onerror=document.title=1>";

describe("the packaged extension", () => {
  const place = fs.mkdtempSync(path.join(os.tmpdir(), "assay-shop-"));
  const workspace = path.join(place, "shop");
  let editor, page, spec;
  const row = (label) => editor.row(label);
  const titles = () => spec.locator(".title").allTextContents();

  const step = stepsOf(() => page);

  before(async () => {
    fs.cpSync(path.join(root, "examples/go"), workspace, { recursive: true });
    const file = path.join(workspace, "cart/cart_test.go");
    fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace("{1000}", "{1001}"));
    assay(workspace, "run", "money");
    editor = await openEditor(workspace, { asksForTrust: true });
    page = editor.page;
    spec = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  });

  after(async () => {
    await editor?.close();
    fs.rmSync(place, { recursive: true, force: true });
  });

  step("lists the tests, with their last verdicts, before the workspace is trusted", async () => {
    await page.getByRole("button", { name: /No, I don't trust/ }).click();
    await page.getByRole("tab", { name: /^Testing/ }).click();
    await row(/shop\/money \(Passed\)/).waitFor();
    await editor.pick(">assay: Run Tests in Folder");
    await page.locator(".notification-list-item", { hasText: "not trusted" }).waitFor();
    assert.doesNotMatch(assay(workspace, "list", "cart"), /passed|failed/);

    await editor.pick(">Workspaces: Manage Workspace Trust");
    await page
      .getByRole("button", { name: /^Trust/ })
      .first()
      .click();
    await page.getByText("You trust this folder").first().waitFor();
    await page
      .getByRole("button", { name: /^Close (Modal|\()/ })
      .last()
      .click();
    await editor.pick(">Notifications: Clear All Notifications");
  });

  step("runs a failing table row from its lens, and shows it red in the tree", async () => {
    await editor.pick("cart_test.go");
    await editor.clickLens(/one.item/, "Run");
    await row(/shop\/cart \(Failed\)/)
      .locator(".monaco-tl-twistie")
      .click({ modifiers: ["Alt"] });
    await row(/^one item \+ shipping \(Failed\)/)
      .locator(".codicon-testing-failed-icon")
      .waitFor();
    await row(/^empty cart \(Not yet run\)/).waitFor();
    await editor.pick(">View: Toggle Panel Visibility");
    await page
      .locator(".monaco-editor")
      .getByText(/got.15.00,.want.14.99/)
      .first()
      .waitFor();
  });

  step("leaves no ghost when a test is renamed letter by letter", async () => {
    await page.locator(".view-line").getByText("TestTotal").dblclick();
    await page.keyboard.press("ArrowRight");
    let name = "TestTotal";
    for (const letter of "Price") {
      await page.keyboard.type(letter);
      await row(new RegExp(`^${(name += letter)} `)).waitFor();
      assert.equal(await row(/^TestTotal/).count(), 1);
    }
    await editor.pick(">File: Revert File");
    await row(/^TestTotal \(Failed\)/).waitFor();
    assert.equal(await row(/^TestTotal/).count(), 1);
  });

  step("shows the Spec View, which follows a run and the theme", async () => {
    await editor.pick(">assay: Show Spec View");
    await spec.getByRole("button", { name: "2 not run" }).waitFor();
    await row(/^example.com\/shop\/cart/).hover();
    await row(/^example.com\/shop\/cart/)
      .getByRole("button", { name: "Run Test", exact: true })
      .click();
    await spec.getByRole("button", { name: "8 passed" }).waitFor();
    await editor.pick(">View: Toggle Panel Visibility");
    const { x, y } = await page.locator(".editor-group-container").last().boundingBox();
    await page.mouse.move(x, y + 300);
    await page.mouse.down();
    await page.mouse.move(x + 210, y + 300);
    await page.mouse.up();
    for (const label of [/^TestTotal/, /shop\/money/]) {
      await row(label).locator(".monaco-tl-twistie").click();
    }
    await page.mouse.move(0, 0);
    for (const theme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme: theme });
      const body = spec.locator(`body.vscode-${theme}`);
      const colour = await body.evaluate(
        (each) => each.ownerDocument.defaultView.getComputedStyle(each).backgroundColor,
      );
      assert.equal(parseInt(colour.slice(4)) > 128, theme === "light");
      await photograph(page, theme);
    }
  });

  step("searches and filters the Spec View, and goes to a source by keyboard", async () => {
    await spec.getByRole("searchbox").fill("parse 12");
    assert.deepEqual(await titles(), ["example.com/shop/money", "Parse rejects", "12", "12.5"]);
    for (const key of ["ArrowDown", "End", "ArrowLeft", "Enter"]) await page.keyboard.press(key);
    await page.getByRole("tab", { name: /^money_test.go/, selected: true }).waitFor();

    await spec.getByRole("searchbox").fill("");
    await spec.getByRole("button", { name: "Collapse all" }).click();
    assert.equal((await titles()).length, 2);
    await spec.getByRole("button", { name: "Expand all" }).click();
    await spec.getByRole("button", { name: "1 failed" }).click();
    assert.deepEqual(await titles(), ["example.com/shop/cart", "Total", "one item + shipping"]);
  });

  step("has the same verdicts and the same Spec View after a reload", async () => {
    await editor.reload();
    await spec.getByRole("button", { name: "1 failed", pressed: true }).waitFor();
    await editor.pick(">Testing: Focus on Test Explorer View");
    await row(/shop\/cart \(Failed\)/).waitFor();
    assert.deepEqual(await titles(), ["example.com/shop/cart", "Total", "one item + shipping"]);
  });

  step("shows a name as text there and in the HTML page, and copies and clears", async () => {
    const source = `package cart\nimport "testing"\nfunc TestMarkup(t *testing.T) { t.Run("</script>${MARKUP}", func(t *testing.T) { t.Error("${MARKUP}") }) }\n`;
    fs.writeFileSync(path.join(workspace, "cart/markup_test.go"), source);
    assert.match(assay(workspace, "run", "cart"), /[1-9] failed/);
    fs.writeFileSync(path.join(place, "spec.html"), assay(workspace, "spec", "--format", "html"));
    const report = await page.context().browser().newPage();
    await report.goto(`${pathToFileURL(path.join(place, "spec.html"))}`);
    for (const view of [spec, report]) {
      await view.getByRole("treeitem").locator("pre", { hasText: MARKUP }).waitFor();
      assert.equal(await view.locator("img").count(), 0);
    }

    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await spec.getByRole("button", { name: "Copy" }).click();
    await page.getByText("Copied the spec").waitFor();
    assert.match(await page.evaluate("navigator.clipboard.readText()"), /- ✓ empty cart/);
    await spec.getByRole("button", { name: "Clear" }).click();
    await spec.getByText("Nothing matches").waitFor();
    await row(/shop\/cart \(Not yet run\)/).waitFor();
    assert.doesNotMatch(assay(workspace, "list"), /passed|failed/);
  });
});
