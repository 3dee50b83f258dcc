// A run profile is offered on the items that have its tag. The other tags are the tests' own, which
// the explorer's filter finds as `@assay:NAME`.
import * as vscode from "vscode";
import type { Mode, TreeNode } from "./protocol";

const PROFILE_PREFIX = "profile:";
const RUNNABLE = new vscode.TestTag(`${PROFILE_PREFIX}run`);
const BENCH = new vscode.TestTag(`${PROFILE_PREFIX}bench`);
const FUZZ = new vscode.TestTag(`${PROFILE_PREFIX}fuzz`);

/** By their ids. */
const ownTags = new Map<string, vscode.TestTag>();

function ownTag(name: string): vscode.TestTag {
  const id = name.startsWith(PROFILE_PREFIX) ? `tag:${name}` : name;
  const tag = ownTags.get(id) ?? new vscode.TestTag(id);
  ownTags.set(id, tag);
  return tag;
}

export function tagOf(mode: Mode): vscode.TestTag {
  if (mode === "bench") return BENCH;
  return mode === "fuzz" ? FUZZ : RUNNABLE;
}

export function isOffered(mode: Mode, item: vscode.TestItem): boolean {
  return item.tags.some(({ id }) => id === tagOf(mode).id);
}

function tagsFor(node: TreeNode, item: vscode.TestItem): vscode.TestTag[] {
  if (node.kind === "bench") return [BENCH];
  if (node.kind === "fuzz") return [RUNNABLE, FUZZ];
  if (node.kind !== "group") return [RUNNABLE];
  // A root whose nodes are not loaded may hold anything.
  if (node.parent === null && node.size !== 0 && item.children.size === 0) {
    return [RUNNABLE, BENCH, FUZZ];
  }
  return tagsBelow(item);
}

function tagsBelow(item: vscode.TestItem): vscode.TestTag[] {
  const below = new Set<vscode.TestTag>();
  item.children.forEach(({ tags }) => tags.forEach((tag) => below.add(tag)));
  return [RUNNABLE, ...[BENCH, FUZZ].filter((tag) => below.has(tag))];
}

function setTags(item: vscode.TestItem, tags: vscode.TestTag[]): boolean {
  if (tags.length === item.tags.length && tags.every((tag) => item.tags.includes(tag))) {
    return false;
  }
  item.tags = tags;
  return true;
}

/** A group has the profiles of its children. Returns whether the item's tags have changed. */
export function retag(node: TreeNode, item: vscode.TestItem, names: string[]): boolean {
  return setTags(item, [...tagsFor(node, item), ...new Set(names.map(ownTag))]);
}

export function tagAsItsChildren(item: vscode.TestItem): void {
  setTags(item, tagsBelow(item));
}
