// The store's verdicts, in the terms in which VS Code shows them.
import type * as vscode from "vscode";
import type { Folder } from "./folder";
import type { Entry } from "./items";
import type { Result, Verdict } from "./protocol";

/** VS Code gives a parent the last of these that it or any test below it has. */
const RISING: (Verdict | undefined)[] = [undefined, "skipped", "passed", "failed", "errored"];

export function worse(one?: Verdict, other?: Verdict): Verdict | undefined {
  return RISING.indexOf(one) > RISING.indexOf(other) ? one : other;
}

export interface Row {
  item: vscode.TestItem;
  folder: Folder;
  /** Its own. */
  result?: Result;
  /** What its icon is to show. */
  verdict?: Verdict;
  /** Every result at or below it is. VS Code cannot dim a parent without its children. */
  isStale: boolean;
  /** The row, at or below it, whose own result gives it that icon. */
  cause?: Row;
}

/** Parents come first. */
export type Picture = ReadonlyMap<vscode.TestItem, Row>;

function ownResult({ node, item }: Entry): (Result & { stale: boolean }) | undefined {
  const { result, parent, verdict, stale = false } = node;
  // A test that passed in part does not count as a pass while another part has failed.
  if (result && result.verdict === verdict) return result;
  // A root whose tests are not loaded has the worst of them as its own.
  if (parent !== null || item.children.size > 0 || !verdict) return undefined;
  return { verdict, stale, durationMs: 0, message: "", output: "", file: null, line: null };
}

export function pictureOf(folders: Iterable<Folder>): Picture {
  const rows = new Map<vscode.TestItem, Row>();
  const add = (folder: Folder, item: vscode.TestItem): Row => {
    const entry = folder.items.entryOf(item);
    const result = entry && ownResult(entry);
    const isStale = result?.stale ?? true;
    const row: Row = { item, folder, result, verdict: result?.verdict, isStale };
    row.cause = result && row;
    rows.set(item, row);
    item.children.forEach((child) => {
      const below = add(folder, child);
      row.isStale &&= below.isStale;
      if (worse(row.verdict, below.verdict) !== row.verdict) {
        Object.assign(row, { verdict: below.verdict, cause: below.cause });
      }
    });
    return row;
  };
  for (const folder of folders) for (const item of folder.items.topmost()) add(folder, item);
  return rows;
}

/** An item and those above it. */
export function lineageOf(item: vscode.TestItem): vscode.TestItem[] {
  return [item, ...(item.parent ? lineageOf(item.parent) : [])];
}
