import * as vscode from "vscode";
import type { Explorer } from "./explorer";
import type { Folder } from "./folder";
import type { Entry } from "./items";
import type { TreeNode } from "./protocol";
import { plainLabel, showError } from "./text";

const PROFILES = [
  { label: "CPU", description: "where the time goes", profile: "cpu" },
  { label: "Memory", description: "what allocates", profile: "mem" },
] as const;

/** The innermost. A sub-benchmark on its parent's line comes with that. */
function atCursor(benchmarks: Entry[]): Entry | undefined {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return undefined;
  const firstLine = ({ node }: Entry) => node.line ?? 0;
  return benchmarks
    .filter(({ item }) => `${item.uri}` === `${editor.document.uri}`)
    .filter(({ item }) => item.range?.contains(editor.selection.active))
    .sort(
      (one, other) =>
        firstLine(other) - firstLine(one) || one.node.id.length - other.node.id.length,
    )[0];
}

function labelsOf(folder: Folder, { parent, label }: TreeNode): string[] {
  const above = folder.items.get(parent ?? "")?.node;
  return [...(above ? labelsOf(folder, above) : []), plainLabel(label)];
}

async function pick(folder: Folder, benchmarks: Entry[]): Promise<Entry | undefined> {
  const choices = benchmarks.map((entry) => {
    const [project, ...names] = labelsOf(folder, entry.node);
    return { label: names.join(" > "), description: project, entry };
  });
  const options = { placeHolder: "The benchmark to profile", matchOnDescription: true };
  return (await vscode.window.showQuickPick(choices, options))?.entry;
}

/** The server opens the profile's viewer. */
export async function profileBenchmark(explorer: Explorer, folder: Folder): Promise<void> {
  const benchmarks = folder.items.all().filter(({ node }) => node.kind === "bench");
  if (benchmarks.length === 0) return showError("open a file with a benchmark first");
  const benchmark = atCursor(benchmarks) ?? (await pick(folder, benchmarks));
  if (!benchmark) return;
  const placeHolder = `The profile to take of ${benchmark.item.label}`;
  const choice = await vscode.window.showQuickPick(PROFILES, { placeHolder });
  if (choice)
    await explorer.start(folder, "bench", { ids: [benchmark.node.id], profile: choice.profile });
}
