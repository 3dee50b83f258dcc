import assert from "node:assert/strict";
import * as vscode from "vscode";
import { titleCase } from "../words";

suite("the command", () => {
  teardown(() => vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor"));

  test("changes only the selection", async () => {
    const document = await vscode.workspace.openTextDocument({ content: "war and peace, vol. i" });
    const editor = await vscode.window.showTextDocument(document);
    editor.selection = new vscode.Selection(0, 0, 0, 13);
    await vscode.commands.executeCommand("titleCase.apply");
    assert.equal(document.getText(), "War and Peace, vol. i");
  });
});

suite("titleCase", () => {
  for (const [text, title] of [
    ["the trial", "The Trial"],
    ["état de siège", "État De Siège"],
  ]) {
    test(`turns "${text}" into "${title}"`, () => assert.equal(titleCase(text), title));
  }
});
