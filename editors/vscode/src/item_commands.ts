// The commands in the menus of a test and of a failure's message.
import * as vscode from "vscode";
import type { Explorer } from "./explorer";
import { askForCount } from "./repeats";
import { isOffered } from "./tags";
import { showError } from "./text";

/** A test's menu gives each selected item, and a message's menu gives its test. */
type Target = vscode.TestItem | { test?: vscode.TestItem; message: vscode.TestMessage };

function testsOf(targets: (Target | undefined)[]): vscode.TestItem[] {
  const items = targets.flatMap((each) => (each && "message" in each ? each.test : each) ?? []);
  return [...new Set(items)].filter((item) => isOffered("run", item));
}

async function runRepeatedly(explorer: Explorer, items: vscode.TestItem[]): Promise<void> {
  const repeat = await askForCount();
  if (repeat) await explorer.startItems(items, { repeat });
}

export function registerItemCommands(explorer: Explorer): vscode.Disposable[] {
  const actions: Record<string, (items: vscode.TestItem[]) => Promise<void>> = {
    findCause: (items) => explorer.findCauses(items),
    runRepeatedly: (items) => runRepeatedly(explorer, items),
    runUntilFailure: (items) => explorer.startItems(items, { untilFail: true }),
    runShuffled: (items) => explorer.startItems(items, { shuffle: true }),
  };
  return Object.entries(actions).map(([name, action]) =>
    vscode.commands.registerCommand(`assay.${name}`, (...targets: (Target | undefined)[]) => {
      const items = testsOf(targets);
      return items.length > 0 ? action(items) : showError("choose a test in the Testing view");
    }),
  );
}
