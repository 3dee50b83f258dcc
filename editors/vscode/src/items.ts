import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { Folded, totalsOf } from "./folded";
import { uriOf } from "./places";
import { isFailure, type Selection, type TreeChange, type TreeNode } from "./protocol";
import { retag, tagAsItsChildren } from "./tags";
import { plainLabel } from "./text";

const PROBLEM_ID = "problem";
/** The folder's own item has this in place of a node's id. */
const TOP_ID = "folder";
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
  /** Of every item that has stood for a node. */
  private readonly ids = new WeakMap<vscode.TestItem, string>();
  /** Those that a new server has not sent yet. */
  private doubted = new Set<string>();
  private moreCount = 0;
  /** Stands for the folder, in a workspace that can have several. */
  top?: vscode.TestItem;

  constructor(
    private readonly controller: vscode.TestController,
    private readonly folder: vscode.WorkspaceFolder,
  ) {
    if (vscode.workspace.workspaceFile) this.top = this.makeTop(`${folder.uri}`);
  }

  get(id: string): Entry | undefined {
    return this.entries.get(id);
  }

  entryOf(item: vscode.TestItem): Entry | undefined {
    return this.entries.get(this.ids.get(item) ?? "");
  }

  /** The item that now stands for what this one stood for. */
  successorOf(item: vscode.TestItem): vscode.TestItem | undefined {
    return this.ids.get(item) === TOP_ID ? this.top : this.entryOf(item)?.item;
  }

  holds(item: vscode.TestItem): boolean {
    return this.ids.has(item) || (item.parent !== undefined && this.holds(item.parent));
  }

  all(): Entry[] {
    return [...this.entries.values()];
  }

  roots(): Entry[] {
    return [...(this.childrenOf(null) ?? [])].flatMap(([, item]) => this.entryOf(item) ?? []);
  }

  /** Its items among the controller's own. */
  topmost(): vscode.TestItem[] {
    return this.top ? [this.top] : this.roots().map(({ item }) => item);
  }

  /** The topmost items of a selection. */
  selectedBy({ ids, files, failed }: Selection): vscode.TestItem[] {
    if (!ids && !files && !failed) return this.topmost();
    const isSelected = (node?: TreeNode) => {
      if (!node || ids) return ids?.includes(node?.id ?? "");
      const isTest = node.kind !== "group";
      return isTest && (files ? files.includes(node.file ?? "") : isFailure(node.verdict));
    };
    return this.all()
      .filter(({ node }) => isSelected(node) && !isSelected(this.get(node.parent ?? "")?.node))
      .map(({ item }) => item);
  }

  apply({ changed, removed, problem }: TreeChange): void {
    for (const node of changed) this.put(node);
    this.remove(removed);
    this.showProblem(problem);
  }

  doubtAll(): void {
    this.doubted = new Set([...this.entries.keys(), ...this.folded.ids()]);
  }

  removeDoubted(): void {
    this.remove([...this.doubted]);
    this.updateTop();
  }

  /** Puts an item of another id in its place. */
  renew(item: vscode.TestItem, id: string): void {
    const entry = this.entryOf(item);
    (item.parent?.children ?? this.controller.items).delete(item.id);
    if (entry) {
      this.create(entry.node, item, id);
    } else {
      const roots = this.roots();
      this.top = this.makeTop(id);
      for (const root of roots) this.create(root.node, root.item);
    }
    this.recount();
    this.updateTop();
  }

  unfold(id: string): void {
    const node = this.folded.get(id);
    if (!node?.parent) return;
    this.unfold(node.parent);
    this.create(node);
  }

  /** If the item is a "more", unfolds a page of what it stands for. */
  unfoldPage(item: vscode.TestItem): void {
    const parent = item.parent && this.entryOf(item.parent);
    if (parent?.more !== item) return;
    // The editor asks for an item's children only once, so the next page needs a new one.
    parent.item.children.delete(item.id);
    parent.more = undefined;
    for (const node of this.folded.below(parent.node.id).slice(0, PAGE)) this.create(node);
    this.recount();
  }

  showProblem(problem: string | null): void {
    const roots = this.childrenOf(null);
    roots?.delete(PROBLEM_ID);
    if (problem !== null) {
      const item = this.controller.createTestItem(PROBLEM_ID, this.folder.name);
      item.error = problem;
      roots?.add(item);
    }
    this.updateTop();
  }

  dispose(): void {
    for (const { id } of this.topmost()) this.controller.items.delete(id);
  }

  private makeTop(id: string): vscode.TestItem {
    const top = this.controller.createTestItem(id, plainLabel(this.folder.name), this.folder.uri);
    top.sortText = `${this.folder.index}`.padStart(4, "0");
    this.ids.set(top, TOP_ID);
    return top;
  }

  /** A folder with no tests is not shown. */
  private updateTop(): void {
    const { top, controller } = this;
    if (!top) return;
    tagAsItsChildren(top);
    if (top.children.size === 0) controller.items.delete(top.id);
    else if (controller.items.get(top.id) !== top) controller.items.add(top);
  }

  private childrenOf(id: string | null): vscode.TestItemCollection | undefined {
    if (id !== null) return this.entries.get(id)?.item.children;
    return this.top?.children ?? this.controller.items;
  }

  private remove(ids: string[]): void {
    const gone = new Set(ids);
    for (const id of ids) {
      const entry = this.entries.get(id);
      const parent = entry?.node.parent ?? this.folded.get(id)?.parent ?? null;
      // Removing an item is slow, and takes its children along.
      if (entry && !gone.has(parent ?? "")) this.childrenOf(parent)?.delete(entry.item.id);
      this.toRecount.add(parent);
      this.doubted.delete(id);
      for (const each of this.byId) each.delete(id);
    }
    this.recount();
  }

  private put(node: TreeNode): void {
    const known = this.entries.get(node.id);
    this.doubted.delete(node.id);
    this.toRecount.add(node.parent);
    if (known?.node.file === node.file) {
      const hasOtherTags = !isDeepStrictEqual(known.node.tags, node.tags);
      known.node = node;
      this.describe(known);
      if (hasOtherTags) this.retagBelow(known);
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
  private create(node: TreeNode, replaced?: vscode.TestItem, id = replaced?.id ?? node.id): void {
    const children = [...(replaced?.children ?? [])];
    const uri = node.file === null ? undefined : uriOf(this.folder, node.file);
    const entry = { node, item: this.controller.createTestItem(id, "", uri) };
    this.ids.set(entry.item, node.id);
    this.describe(entry);
    this.entries.set(node.id, entry);
    this.toRecount.add(node.parent).add(node.id);
    this.folded.delete(node.id);
    this.childrenOf(node.parent)?.add(entry.item);
    for (const [, item] of children) {
      const child = this.entryOf(item);
      if (child) this.create(child.node, item);
    }
  }

  private describe({ node, item }: Entry): void {
    if (isFailure(node.verdict)) this.failing.add(node.id);
    else this.failing.delete(node.id);
    item.label = plainLabel(node.shortLabel ?? node.label) || '""';
    item.description = node.description && plainLabel(node.description);
    item.error = node.error;
    retag(node, item, this.tagNamesOf(node));
    // From the start, when its size is not yet known: the editor can miss a later change.
    item.canResolveChildren = node.parent === null;
    this.place({ node, item });
  }

  /** A line's icon is the worst of its items, so a suite that starts with a test leaves it to that. */
  private place({ node, item }: Entry): void {
    const sharesLine =
      node.kind === "group" &&
      node.line !== null &&
      [...item.children].some(([, each]) => {
        const child = this.entryOf(each)?.node;
        return child?.line === node.line && child.file === node.file;
      });
    item.range =
      node.line === null || sharesLine
        ? undefined
        : new vscode.Range(node.line - 1, 0, (node.endLine ?? node.line) - 1, END_OF_LINE);
  }

  /** With those above it, as the editor's filter looks at each item alone. */
  private tagNamesOf({ parent, tags = [] }: TreeNode): string[] {
    const above = this.entries.get(parent ?? "");
    return above ? [...this.tagNamesOf(above.node), ...tags] : tags;
  }

  private retagBelow({ item }: Entry): void {
    for (const child of [...item.children].flatMap(([, each]) => this.entryOf(each) ?? [])) {
      retag(child.node, child.item, this.tagNamesOf(child.node));
      this.retagBelow(child);
    }
  }

  private retagUpFrom({ node, item }: Entry): void {
    const parent = this.entries.get(node.parent ?? "");
    if (retag(node, item, this.tagNamesOf(node)) && parent) this.retagUpFrom(parent);
  }

  /** Brings each "more" and each group's tags up to date, and unfolds failures. */
  private recount(): void {
    for (const id of this.toRecount) {
      const entry = this.entries.get(id ?? "");
      if (!entry) continue;
      this.retagUpFrom(entry);
      this.place(entry);
      const below = this.folded.below(entry.node.id);
      for (const node of below) {
        if (!isFailure(node.verdict) || this.failing.size >= MOST_FAILURES) break;
        this.create(node);
      }
      this.describeMore(
        entry,
        below.filter((node) => !this.entries.has(node.id)),
      );
    }
    this.toRecount.clear();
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
