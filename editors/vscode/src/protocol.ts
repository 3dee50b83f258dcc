// The `assay/` methods of docs/protocol.md.
import {
  ErrorCodes,
  LSPErrorCodes,
  NotificationType,
  RequestType,
  ResponseError,
} from "vscode-languageclient/node";

/** Whether the server has declined a request, before any of its work. */
export function isRefusal(error: unknown): error is ResponseError {
  const refusals: number[] = [LSPErrorCodes.RequestFailed, ErrorCodes.InvalidParams];
  return error instanceof ResponseError && refusals.includes(error.code);
}

export type Verdict = "passed" | "failed" | "skipped" | "errored";

export function isFailure(verdict: Verdict | undefined): boolean {
  return verdict === "failed" || verdict === "errored";
}

/** Files are relative to the folder, or absolute outside it. Lines count from 1. */
export interface Place {
  file: string | null;
  line: number | null;
}

export interface Search {
  executions: number;
  executionsPerSecond: number;
}

export interface Result extends Place, Partial<Search> {
  verdict: Verdict;
  reason?: string;
  flaky?: boolean;
  /** Only some of its subtests ran. */
  partial?: boolean;
  cancelled?: boolean;
  durationMs: number;
  message: string;
  output: string;
  expected?: string;
  actual?: string;
  stack?: (Place & { function: string | null })[];
  /** Its `text` has the numbers and their change, for people. */
  benchmark?: { text: string };
  /** The corpus files that a search has added. */
  crashers?: string[];
  /** The attempts that failed before this one, oldest first. */
  earlierFailures?: Result[];
  repeats?: Repeats;
  /** Why its failure does not fail the run. */
  quarantine?: string;
  /** It is flaky, and the retry that passed ran without the tests before it. */
  passedApart?: boolean;
}

export interface Repeats {
  runs: number;
  failures: number;
  /** How many of its runs could overlap. */
  atOnce: number;
  /** The first failure of each kind, with the seed of its round. */
  distinct: (Result & { count: number; seed: number | null })[];
}

export interface Diagnosis {
  /** Empty if no test of a selection of several has failed. */
  path: string[];
  /** A sentence, which the culprits are to follow. */
  message: string;
  culprits: { path: string[] }[];
  cutShort: boolean;
  /** What to give `assay run` to see the failure. */
  arguments: string[];
  failure: Result | null;
}

export interface TreeNode extends Place {
  id: string;
  parent: string | null;
  kind: string;
  label: string;
  /** Of a row, without what all the rows of its test repeat. */
  shortLabel?: string;
  endLine: number | null;
  description?: string;
  /** They hold for all below it too. */
  tags?: string[];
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
  | ({ type: "progress"; id: string } & Search)
  | ({ type: "diagnosis" } & Diagnosis)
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

/** Those that have a run profile. */
export const MODES = ["run", "debug", "coverage", "bench", "fuzz"] as const;
export type Mode = (typeof MODES)[number];

/** What a lens or a command asks of a run. */
export interface Wish extends Selection {
  count?: number;
  /** With coverage. */
  perTest?: boolean;
  /** A baseline's file, or true for the configured one. */
  save?: string | true;
  against?: string | true;
  profile?: "cpu" | "mem";
  /** How long to fuzz. "0" is until stopped. */
  for?: string;
  repeat?: number;
  untilFail?: boolean;
  shuffle?: boolean;
}

export interface Order extends Wish {
  run: number;
  mode: Mode | "discover" | "flaky";
  releases?: boolean;
  /** A watch runs nothing at its start. */
  awaitChange?: boolean;
}

export interface Summary extends Record<Verdict, number> {
  durationMs: number;
  interrupted: boolean;
  shortfall: string | null;
  breach: string | null;
  /** The failures in quarantine, which are in no other count. */
  quarantined?: number;
  seed?: number;
  leftOut?: { path: string; what: string }[];
}

export type WatchEvent =
  { type: "begin" } | ({ type: "end" } & Summary) | { type: "end"; error: string };

export interface Crasher extends Place {
  /** Of its seed's node. */
  id: string;
  /** Of its target. */
  path: string[];
  corpusFile: string;
  input: string | null;
  status: "failing" | "fixed" | "unknown" | "malformed";
  cause: string | null;
}

/** Its place is that of the new seed. */
export interface Promotion extends Place {
  error: string | null;
}

export interface Findings<Finding> {
  crashers: Finding[];
  interrupted: boolean;
}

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
  stale: string[];
  tests: { id: string }[];
}

export const follow = new RequestType<{ projects: string[]; verdicts: boolean }, null, void>(
  "assay/follow",
);
export const run = new RequestType<Order, Summary, void>("assay/run");
export const watch = new RequestType<Order, null, void>("assay/watch");
export const triage = new RequestType<Selection, Findings<Crasher>, void>("assay/triage");
export const promote = new RequestType<Selection, Findings<Promotion>, void>("assay/promote");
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
