import { afterEach, expect, it, vi } from "vitest";
import * as vscode from "vscode";

afterEach(() => vi.restoreAllMocks());

it("warns when nothing is selected", async () => {
  const warn = vi.spyOn(vscode.window, "showWarningMessage").mockResolvedValue(undefined);
  await vscode.commands.executeCommand("titleCase.apply");
  expect(warn).toHaveBeenCalledExactlyOnceWith("Select some text first.");
});

it("is in the command palette", () => {
  const manifest = vscode.extensions.getExtension("example.title-case")?.packageJSON;
  expect(manifest.contributes.commands[0].title).toMatchInlineSnapshot(`"Title Case"`);
});
