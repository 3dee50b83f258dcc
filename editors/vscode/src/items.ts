import * as vscode from "vscode";
import { uriOf } from "./places";
import type { TreeChange, TreeNode } from "./protocol";
import { plainLabel } from "./text";

const PROBLEM_ID = "problem";
const END_OF_LINE = 10_000;

export interface Entry {
  node: TreeNode;
  item: vscode.TestItem;
}

/** The test items of one folder: a copy of the server's tree, changed in place. */
export class Items {
  private readonly entries = new Map<string, Entry>();

  constructor(
    private readonly controller: vscode.TestController,
    private readonly folder: vscode.WorkspaceFolder,
    private readonly runnable: vscode.TestTag,
  ) {}

  get(id: string): Entry | undefined {
    return this.entries.get(id);
  }

  all(): Entry[] {
    return [...this.entries.values()];
  }

  apply({ changed, removed, problem }: TreeChange): void {
    for (const node of changed) this.put(node);
    const gone = new Set(removed);
    for (const id of removed) {
      const { parent } = this.entries.get(id)?.node ?? {};
      // Removing an item is slow, and takes its children along.
      if (parent !== undefined && !gone.has(parent ?? "")) this.childrenOf(parent)?.delete(id);
      this.entries.delete(id);
    }
    this.showProblem(problem);
  }

  clear(): void {
    this.entries.clear();
    this.controller.items.replace([]);
  }

  showProblem(problem: string | null): void {
    this.controller.items.delete(PROBLEM_ID);
    if (problem !== null) {
      const item = this.controller.createTestItem(PROBLEM_ID, this.folder.name);
      item.error = problem;
      this.controller.items.add(item);
    }
  }

  private childrenOf(id: string | null): vscode.TestItemCollection | undefined {
    return id === null ? this.controller.items : this.entries.get(id)?.item.children;
  }

  private put(node: TreeNode): void {
    const known = this.entries.get(node.id);
    if (known?.node.file === node.file) {
      known.node = node;
      this.describe(known);
    } else {
      this.create(node, known?.item);
    }
  }

  /** An item's file is fixed, so a node that has moved needs a new one, and so do its children. */
  private create(node: TreeNode, replaced?: vscode.TestItem): void {
    const children = [...(replaced?.children ?? [])];
    const uri = node.file === null ? undefined : uriOf(this.folder, node.file);
    const entry = { node, item: this.controller.createTestItem(node.id, "", uri) };
    if (node.kind !== "bench") entry.item.tags = [this.runnable];
    this.describe(entry);
    this.entries.set(node.id, entry);
    this.childrenOf(node.parent)?.add(entry.item);
    for (const [id, item] of children) {
      const child = this.entries.get(id);
      if (child) this.create(child.node, item);
    }
  }

  private describe({ node, item }: Entry): void {
    item.label = plainLabel(node.label) || '""';
    item.description = node.description && plainLabel(node.description);
    item.error = node.error;
    item.canResolveChildren = (node.size ?? 0) > 0;
    item.range =
      node.line === null
        ? undefined
        : new vscode.Range(node.line - 1, 0, (node.endLine ?? node.line) - 1, END_OF_LINE);
  }
}
