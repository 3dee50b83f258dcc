// node --test pages.test.mjs
// The pages of `assay spec` and `assay coverage`.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, before, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { assay } from "./agreement.mjs";
import { openBrowser } from "./editor.mjs";
import { photograph } from "./steps.mjs";

const LONG = "a_name_that_is_much_too_long_to_fit_the_width_of_a_phone";
const FILES = {
  "package.json": '{"scripts": {"test": "mocha"}}',
  [`src/${LONG}.js`]: `exports.sum = (a, b) => (a ? a + b : "${LONG}${LONG}");\n`,
  "src/other.js": "exports.unused = () => {\n  return 1;\n};\n",
  "test/a.js": `const { sum } = require("../src/${LONG}.js");
require("../src/other.js");
describe("${LONG}", () => {
  it("adds", () => require("assert").deepStrictEqual({ total: sum(1, 1) }, { total: 3 }));
  it("passes", () => {});
});`,
};

describe("the HTML pages", () => {
  const workspace = fs.mkdtempSync(path.join(os.tmpdir(), "assay-pages-"));
  // A new file in the workspace would make its results stale.
  const pages = fs.mkdtempSync(path.join(os.tmpdir(), "assay-pages-"));
  let browser, page;
  const copied = async () => {
    await page.getByRole("button", { name: "Copy" }).click();
    await page.getByText(/^Copied/).waitFor();
    return page.evaluate("navigator.clipboard.readText()");
  };
  const focused = () => page.locator(":focus").innerText();
  const open = async (command, heading) => {
    const file = path.join(pages, `${command}.html`);
    fs.writeFileSync(file, assay(workspace, command, "--format", "html"));
    await page.goto(`${pathToFileURL(file)}`);
    await photograph(page, `${command}-page`);
    assert.equal(await page.getByRole("heading", { level: 1 }).innerText(), heading);
    assert.match(await page.locator("time").innerText(), /^\d{4}-\d\d-\d\d \d\d:\d\d UTC$/);
    assert.ok(await page.getByRole("list", { name: "Legend" }).isVisible());
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 375);
  };

  before(async () => {
    for (const [name, text] of Object.entries(FILES)) {
      fs.mkdirSync(path.dirname(path.join(workspace, name)), { recursive: true });
      fs.writeFileSync(path.join(workspace, name), text);
    }
    fs.symlinkSync(
      new URL("../../../node_modules", import.meta.url),
      path.join(workspace, "node_modules"),
    );
    assay(workspace, "run", "--coverage");
    browser = await openBrowser();
    const permissions = ["clipboard-read", "clipboard-write"];
    page = await browser.newPage({ viewport: { width: 375, height: 700 }, permissions });
  });

  after(async () => {
    await browser?.close();
    for (const folder of [workspace, pages]) fs.rmSync(folder, { recursive: true, force: true });
  });

  it("show a failure's values and place, and copy what the editor does", async () => {
    await open("spec", "Specification");
    const failure = await page.getByRole("treeitem", { name: /failed adds/ }).innerText();
    assert.match(
      failure,
      /expected: {\s+total: 3\s+}\s+actual: +{\s+total: 2\s+}\s+at test\/a.js:4/,
    );
    for (const key of ["ArrowDown", "End"]) await page.keyboard.press(key);
    assert.match(await focused(), /passes/);
    await page.keyboard.type("/passes");
    assert.equal(await page.locator("pre").count(), 0);
    assert.equal(await copied(), assay(workspace, "spec", "--format", "markdown"));
  });

  it("lead to a file's coverage by keys, and copy the summary", async () => {
    await open("coverage", "Coverage");
    await page.keyboard.type("/other");
    assert.equal(await page.locator("section:visible").count(), 1);
    await page.keyboard.press("ArrowDown");
    assert.equal(await focused(), "src/other.js");
    await page.keyboard.press("Enter");
    assert.match(await page.locator(":target h2").innerText(), /^src\/other.js/);
    assert.match(await copied(), /other\.js +\d+\.\d% /);
  });
});
