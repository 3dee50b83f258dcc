import { isFailure, type TreeNode } from "./protocol";

const SHOWN_ORDER = ["failed", "errored", "passed", "skipped", "not run"] as const;

/** The nodes that have no test item, because the editor is too slow for thousands of them. */
export class Folded {
  private readonly nodes = new Map<string, TreeNode>();
  private readonly byParent = new Map<string | null, Set<string>>();

  get(id: string): TreeNode | undefined {
    return this.nodes.get(id);
  }

  add(node: TreeNode): void {
    this.nodes.set(node.id, node);
    this.byParent.set(node.parent, (this.byParent.get(node.parent) ?? new Set()).add(node.id));
  }

  delete(id: string): void {
    const parent = this.nodes.get(id)?.parent ?? null;
    const siblings = this.byParent.get(parent);
    this.nodes.delete(id);
    if (siblings?.delete(id) && siblings.size === 0) this.byParent.delete(parent);
  }

  ids(): Iterable<string> {
    return this.nodes.keys();
  }

  /** Failures first. */
  below(parent: string): TreeNode[] {
    return [...(this.byParent.get(parent) ?? [])]
      .flatMap((id) => this.nodes.get(id) ?? [])
      .sort((one, other) => Number(isFailure(other.verdict)) - Number(isFailure(one.verdict)));
  }
}

/** Such as "2 failed, 700 passed". */
export function totalsOf(nodes: TreeNode[]): string {
  const totals = SHOWN_ORDER.flatMap((name) => {
    const count = nodes.filter(({ verdict }) => (verdict ?? "not run") === name).length;
    return count > 0 ? `${count} ${name}` : [];
  });
  return totals.join(", ") + (nodes.some(({ stale }) => stale) ? " (stale)" : "");
}
