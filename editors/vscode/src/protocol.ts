// The `assay/` methods of docs/protocol.md.
import { NotificationType, RequestType } from "vscode-languageclient/node";

export type Verdict = "passed" | "failed" | "skipped" | "errored";

export function isFailure(verdict: Verdict | undefined): boolean {
  return verdict === "failed" || verdict === "errored";
}

/** Files are relative to the folder, or absolute outside it. Lines count from 1. */
export interface Place {
  file: string | null;
  line: number | null;
}

export interface Result extends Place {
  verdict: Verdict;
  reason?: string;
  flaky?: boolean;
  cancelled?: boolean;
  durationMs: number;
  message: string;
  output: string;
  expected?: string;
  actual?: string;
  stack?: (Place & { function: string | null })[];
}

export interface TreeNode extends Place {
  id: string;
  parent: string | null;
  kind: string;
  label: string;
  endLine: number | null;
  description?: string;
  /** The worst of its own and those below it. */
  verdict?: Verdict;
  stale?: boolean;
  result?: Result & { stale: boolean };
  error?: string;
  /** Of a root: the number of nodes below it. */
  size?: number;
}

export interface TreeChange {
  changed: TreeNode[];
  removed: string[];
  problem: string | null;
}

export interface DebugTarget {
  path: string[];
  configuration: { type: string; request: string };
  adapterPort: number | null;
  /** It waits for `assay/release`. */
  heldProcess: number | null;
}

export type RunEvent =
  | { type: "started"; id: string }
  | { type: "step"; id: string; step: string | null }
  | { type: "output"; id: string | null; text: string }
  | ({ type: "result"; id: string; path: string[] } & Result)
  | ({ type: "debug" } & DebugTarget)
  | { type: "host"; name: string; version: string; asked: string | null }
  | { type: "notice" | "warning"; message: string };

export interface Selection {
  updateSnapshots?: boolean;
  ids?: string[];
  files?: string[];
  exclude?: string[];
  failed?: boolean;
}

export interface Order extends Selection {
  run: number;
  mode: "run" | "debug" | "coverage" | "discover";
  releases?: boolean;
}

export interface Summary extends Record<Verdict, number> {
  durationMs: number;
  interrupted: boolean;
  shortfall: string | null;
  breach: string | null;
}

export type WatchEvent =
  { type: "begin" } | ({ type: "end" } & Summary) | { type: "end"; error: string };

export interface CoverageQuery {
  format?: string;
  files?: string[];
  /** Only what these tests reach. */
  ids?: string[];
  regions?: boolean;
}

export interface Share {
  covered: number;
  total: number;
}

/** Columns count from 0. */
export interface Region {
  kind: "statement" | "branch" | "function";
  line: number;
  column: number;
  endLine: number;
  endColumn: number | null;
  count: number;
  name?: string;
}

export interface CoverageReport {
  files: (Record<"statements" | "branches" | "functions", Share> & {
    file: string;
    tests: number[];
    regions?: Region[];
  })[];
  tests: { id: string }[];
}

export const follow = new RequestType<{ projects: string[] }, null, void>("assay/follow");
export const run = new RequestType<Order, Summary, void>("assay/run");
export const watch = new RequestType<Order, null, void>("assay/watch");
export const coverage = new RequestType<CoverageQuery, { text: string }, void>("assay/coverage");
export const clearCoverage = new RequestType<object, null, void>("assay/clearCoverage");
export const report = new RequestType<{ format: string }, { text: string }, void>("assay/report");
export const clearResults = new RequestType<object, null, void>("assay/clearResults");
export const scaffold = new RequestType<{ target: string }, { file: string }, void>(
  "assay/scaffold",
);
export const release = new NotificationType<{ process: number }>("assay/release");
export const tree = new NotificationType<TreeChange>("assay/tree");
export const runEvents = new NotificationType<{ run: number; events: (RunEvent | WatchEvent)[] }>(
  "assay/runEvents",
);
