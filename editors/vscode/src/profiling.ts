import * as vscode from "vscode";
import type { Folder } from "./folder";
import type { Entry } from "./items";
import { showError } from "./text";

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

function labelsOf(item: vscode.TestItem): string[] {
  return [...(item.parent ? labelsOf(item.parent) : []), item.label];
}

async function pick(benchmarks: Entry[]): Promise<Entry | undefined> {
  const choices = benchmarks.map((entry) => {
    const [project, ...names] = labelsOf(entry.item);
    return { label: names.join(" > "), description: project, entry };
  });
  const options = { placeHolder: "The benchmark to profile", matchOnDescription: true };
  return (await vscode.window.showQuickPick(choices, options))?.entry;
}

/** The server opens the profile's viewer. */
export async function profileBenchmark(folder: Folder): Promise<void> {
  const benchmarks = folder.items.all().filter(({ node }) => node.kind === "bench");
  if (benchmarks.length === 0) return showError("open a file with a benchmark first");
  const benchmark = atCursor(benchmarks) ?? (await pick(benchmarks));
  if (!benchmark) return;
  const placeHolder = `The profile to take of ${benchmark.item.label}`;
  const choice = await vscode.window.showQuickPick(PROFILES, { placeHolder });
  if (choice) await folder.start("bench", { ids: [benchmark.node.id], profile: choice.profile });
}
