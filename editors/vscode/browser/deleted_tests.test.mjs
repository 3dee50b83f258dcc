// node --test deleted_tests.test.mjs
// GoogleTest's and Expecto's tests are placed in the tree by other rules than Go's.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, before, describe } from "node:test";
import { agreement } from "./agreement.mjs";
import { openEditor } from "./editor.mjs";
import { stepsOf } from "./steps.mjs";

const GOOGLETEST = `#include <gtest/gtest.h>
TEST(Sum, Good) {}
TEST(Sum, Deleted) { FAIL(); }
TEST(Sum, Renamed) { FAIL(); }
`;
const EXPECTO = `module Specs
open Expecto

[<Tests>]
let tests =
    testList "sum" [
        test "Good" { () }
        test "Deleted" { failtest "bad" }
        test "Renamed" { failtest "bad" }
    ]

[<EntryPoint>]
let main arguments = runTestsInAssemblyWithCLIArgs [] arguments
`;
const FILES = { "cmake/roman_test.cpp": GOOGLETEST, "dotnet/Shop.Specs/Cart.fs": EXPECTO };

describe("failed tests of GoogleTest and Expecto", () => {
  const workspace = fs.mkdtempSync(path.join(os.tmpdir(), "assay-deleted-"));
  let editor, page;
  const step = stepsOf(() => page);
  const agree = (holds) => agreement(page, [workspace], { holds });
  const save = (change) => {
    for (const [file, text] of Object.entries(FILES)) {
      fs.writeFileSync(path.join(workspace, file), change(text));
    }
  };
  const failures = (nodes) =>
    nodes.filter(({ kind, verdict }) => kind === "test" && verdict === "failed").length;

  before(async () => {
    for (const name of ["cmake", "dotnet"]) {
      fs.cpSync(new URL(`../../../examples/${name}`, import.meta.url), path.join(workspace, name), {
        recursive: true,
        filter: (source) => !/\/(bin|obj|\.assay|Shop\.Tests|Shop\.slnx)$/.test(source),
      });
    }
    save((text) => text);
    editor = await openEditor(workspace);
    page = editor.page;
    await page.setViewportSize({ width: 1560, height: 1500 });
    await editor.showTests();
  });

  after(async () => {
    await editor?.close();
    fs.rmSync(workspace, { recursive: true, force: true });
  });

  step("leave no parent red when they are deleted or renamed after a reload", async () => {
    await agree((nodes) => nodes.length > 0);
    await editor.pick(">Test: Run All Tests");
    await agree((nodes) => failures(nodes) === 4);
    await editor.reload();
    await agree();
    save((text) => text.replace(/.*Deleted.*\n/, "").replace("Renamed", "Other"));
    const { tree } = await agree((nodes) => failures(nodes) === 0);
    assert.deepEqual(
      Object.values(tree).filter(({ icon }) => icon === "failed"),
      [],
    );
  });
});
