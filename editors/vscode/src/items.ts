import * as vscode from "vscode";
import { Folded, totalsOf } from "./folded";
import { uriOf } from "./places";
import { isFailure, type TreeChange, type TreeNode } from "./protocol";
import { retag } from "./tags";
import { plainLabel } from "./text";

const PROBLEM_ID = "problem";
const END_OF_LINE = 10_000;
/** The subtests with no line of their own that each test shows. */
const FEW = 10;
/** Those that a folder shows beyond that, and that each "more" adds. */
const PAGE = 200;
/** Failures are unfolded unasked until this many are shown. */
export const MOST_FAILURES = 500;

export interface Entry {
  node: TreeNode;
  item: vscode.TestItem;
  /** Stands for its folded children. */
  more?: vscode.TestItem;
}

/** The test items of one folder: a copy of the server's tree, changed in place. */
export class Items {
  private readonly entries = new Map<string, Entry>();
  private readonly folded = new Folded();
  private readonly beyondFew = new Set<string>();
  private readonly failing = new Set<string>();
  private readonly byId = [this.entries, this.folded, this.beyondFew, this.failing];
  private readonly toRecount = new Set<string | null>();
  private moreCount = 0;

  constructor(
    private readonly controller: vscode.TestController,
    private readonly folder: vscode.WorkspaceFolder,
  ) {}

  get(id: string): Entry | undefined {
    return this.entries.get(id);
  }

  all(): Entry[] {
    return [...this.entries.values()];
  }

  /** Returns the nodes that it has unfolded. */
  apply({ changed, removed, problem }: TreeChange): TreeNode[] {
    for (const node of changed) this.put(node);
    const gone = new Set(removed);
    for (const id of removed) {
      const { parent } = this.entries.get(id)?.node ?? {};
      // Removing an item is slow, and takes its children along.
      if (parent !== undefined && !gone.has(parent ?? "")) this.childrenOf(parent)?.delete(id);
      this.toRecount.add(parent ?? this.folded.get(id)?.parent ?? null);
      for (const each of this.byId) each.delete(id);
    }
    this.showProblem(problem);
    return this.recount();
  }

  unfold(id: string): void {
    const node = this.folded.get(id);
    if (!node?.parent) return;
    this.unfold(node.parent);
    this.create(node);
  }

  /** If the item is a "more", unfolds a page of what it stands for, and returns that. */
  unfoldPage(item: vscode.TestItem): TreeNode[] {
    const parent = this.entries.get(item.parent?.id ?? "");
    if (parent?.more !== item) return [];
    // The editor asks for an item's children only once, so the next page needs a new one.
    parent.item.children.delete(item.id);
    parent.more = undefined;
    const page = this.folded.below(parent.node.id).slice(0, PAGE);
    for (const node of page) this.create(node);
    return [...page, ...this.recount()];
  }

  clear(): void {
    for (const each of this.byId) each.clear();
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
    this.toRecount.add(node.parent);
    if (known?.node.file === node.file) {
      known.node = node;
      this.describe(known);
    } else if (known || this.admit(node)) {
      this.create(node, known?.item);
    } else {
      this.folded.add(node);
    }
  }

  private admit(node: TreeNode): boolean {
    const parent = this.entries.get(node.parent ?? "");
    if (!parent) return node.parent === null;
    const hasOwnLine = node.line !== null && node.line !== parent.node.line;
    const siblings = parent.item.children.size;
    if (parent.node.kind === "group" || hasOwnLine || siblings < FEW) return true;

    if (this.beyondFew.size >= PAGE) return false;
    this.beyondFew.add(node.id);
    return true;
  }

  /** An item's file is fixed, so a node that has moved needs a new one, and so do its children. */
  private create(node: TreeNode, replaced?: vscode.TestItem): void {
    const children = [...(replaced?.children ?? [])];
    const uri = node.file === null ? undefined : uriOf(this.folder, node.file);
    const entry = { node, item: this.controller.createTestItem(node.id, "", uri) };
    this.describe(entry);
    this.entries.set(node.id, entry);
    this.toRecount.add(node.parent).add(node.id);
    this.folded.delete(node.id);
    this.childrenOf(node.parent)?.add(entry.item);
    for (const [id, item] of children) {
      const child = this.entries.get(id);
      if (child) this.create(child.node, item);
    }
  }

  private describe({ node, item }: Entry): void {
    if (isFailure(node.verdict)) this.failing.add(node.id);
    else this.failing.delete(node.id);
    item.label = plainLabel(node.label) || '""';
    item.description = node.description && plainLabel(node.description);
    item.error = node.error;
    retag(node, item);
    // From the start, when its size is not yet known: the editor can miss a later change.
    item.canResolveChildren = node.parent === null;
    this.place({ node, item });
  }

  /** A line's icon is the worst of its items, so a suite that starts with a test leaves it to that. */
  private place({ node, item }: Entry): void {
    const sharesLine =
      node.kind === "group" &&
      node.line !== null &&
      [...item.children].some(([id]) => {
        const child = this.entries.get(id)?.node;
        return child?.line === node.line && child.file === node.file;
      });
    item.range =
      node.line === null || sharesLine
        ? undefined
        : new vscode.Range(node.line - 1, 0, (node.endLine ?? node.line) - 1, END_OF_LINE);
  }

  private retagUpFrom({ node, item }: Entry): void {
    const parent = this.entries.get(node.parent ?? "");
    if (retag(node, item) && parent) this.retagUpFrom(parent);
  }

  /** Brings each "more" and each group's tags up to date, and returns the failures that it has unfolded. */
  private recount(): TreeNode[] {
    const unfolded: TreeNode[] = [];
    for (const id of this.toRecount) {
      const entry = this.entries.get(id ?? "");
      if (!entry) continue;
      this.retagUpFrom(entry);
      this.place(entry);
      const below = this.folded.below(entry.node.id);
      for (const node of below) {
        if (!isFailure(node.verdict) || this.failing.size >= MOST_FAILURES) break;
        this.create(node);
        unfolded.push(node);
      }
      this.describeMore(
        entry,
        below.filter((node) => !this.entries.has(node.id)),
      );
    }
    this.toRecount.clear();
    return unfolded;
  }

  private describeMore(parent: Entry, nodes: TreeNode[]): void {
    if (nodes.length === 0) {
      if (parent.more) parent.item.children.delete(parent.more.id);
      parent.more = undefined;
      return;
    }
    if (!parent.more) {
      // It has no file, since the editor expands all that an open file holds.
      parent.more = this.controller.createTestItem(`more ${++this.moreCount}`, "");
      parent.more.sortText = "\uffff";
      parent.more.canResolveChildren = true;
      parent.item.children.add(parent.more);
    }
    parent.more.label = `${nodes.length} more`;
    parent.more.description = totalsOf(nodes);
  }
}
