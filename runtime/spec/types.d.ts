/** An entry of `assay spec --format json`. */
export interface Entry {
  id: string;
  kind: string;
  label: string;
  title: string;
  file: string | null;
  line: number | null;
  verdict: "passed" | "failed" | "errored" | "skipped" | null;
  stale: boolean;
  flaky?: boolean;
  message?: string;
  reason?: string;
  expected?: string;
  actual?: string;
  /** Of an entry whose children do not say why it failed. */
  failedAt?: { file: string | null; line: number | null };
  /** Of a fuzz target that has run. Only those that fail are among its children. */
  seeds?: number;
  children: Entry[];
}

export type Outcome = NonNullable<Entry["verdict"]> | "notRun";

export interface Spec {
  totals: Record<Outcome | "stale" | "fuzzTargets", number>;
  projects: Entry[];
}

/** What the reader has chosen. An editor keeps it across reloads. */
export interface ViewState {
  folder?: string;
  search: string;
  /** None shows all. */
  outcomes: Outcome[];
  /** Unset until "expand all" or "collapse all" is used. */
  allOpen?: boolean;
  /** By id, where the reader has opened or closed an entry. */
  open: Record<string, boolean>;
  focused?: string;
  scroll: number;
}

export interface ToView {
  folder: string;
  /** The spec, as JSON. */
  text: string;
}

export type FromView =
  { type: "ready" | "copy" | "clear" } | { type: "reveal"; file: string; line: number | null };

export interface Editor {
  postMessage(message: FromView): void;
  getState(): ViewState | undefined;
  setState(state: ViewState): void;
}

declare global {
  const acquireVsCodeApi: (() => Editor) | undefined;
}
