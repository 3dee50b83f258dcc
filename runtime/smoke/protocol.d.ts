// The messages between assay (src/smoke/runner) and harness.cjs, and what that needs of its process.
import type { Panel, PanelOrder, Problem, Reason } from "./profile.js";

export interface Subject {
  folder: string;
  /** Its folder: absolute, or one that is built in, as "profiles/bible". */
  profile: string;
  /** Absolute. Null for the package's own, if it has one. */
  corpusFile: string | null;
}

export interface Load extends Subject {
  type: "load";
  /** A place in the corpus, such as "storage[2]", or empty for the usual conditions. */
  condition: string;
  /** Null for all that the manifest asks for. */
  granted: string[] | null;
  includesValues: boolean;
  isLive: boolean;
  kept: unknown;
  callMs: number;
  activateMs: number;
}

/** In a realm, `inspect` and `load` each start from nothing. */
export type Order =
  | ({ type: "inspect" } & Subject)
  /** Answered by an `outcome`, and then `hooks`. */
  | Load
  /** Answered by an `outcome` for each input. */
  | { type: "call"; hook: string; inputs: string[] }
  | { type: "invoke"; hook: string; value?: unknown }
  /** Answered by an `outcome`. */
  | { type: "panel"; order: PanelOrder }
  | { type: "unload" };

export interface Outcome {
  type: "outcome";
  status: "pass" | "fail" | "skip";
  reason?: Reason;
  message?: string;
  stack?: string;
  ms: number;
  uses: string[];
  /** With `includesValues`, as JSON. */
  returned?: string;
}

export interface HookFacts {
  id: string;
  /** The envelope's `hookId`, if that differs. */
  reportedId?: string;
  /** Places in the corpus, or only "none". */
  inputs: string[];
}

/** What the page of `assay dev` is told. Only `line` and `reload` come from assay itself. */
export type PageEvent =
  | { type: "state"; id: string; hooks: string[]; panels: Panel[]; sandbox: string; isNew: boolean }
  | { type: "post"; message: unknown; panel?: string }
  | { type: "line"; kind: "log" | "notice" | "problem" | "result"; text: string }
  | { type: "reload" };

export type Event =
  | {
      type: "inspection";
      id: string;
      version: string;
      entry: string;
      permissions: string[];
      problems: Problem[];
      /** Those of the package that it has read or missed. */
      files: string[];
      /** All but the first item of each condition's field. */
      conditions: { field: string; place: string; title: string; isOwn: boolean }[];
    }
  /** With `includesValues`, ahead of a call that may cost the process. */
  | { type: "input"; json: string }
  | Outcome
  | { type: "hooks"; isActive: boolean; hooks: HookFacts[] }
  | { type: "log"; text: string; stack?: string }
  | { type: "page"; event: PageEvent }
  | { type: "warning"; message: string }
  | { type: "unloaded"; kept: unknown }
  /** The profile itself is at fault. */
  | { type: "broken"; message: string };

export interface Platform {
  send(event: Event): void;
  /** Paths are absolute, or below runtime/ for what is built in. */
  read(path: string): string | undefined;
  has(path: string): boolean;
  /** A CommonJS or JSON file of a profile. */
  require(path: string): unknown;
  runScript(path: string, parameters: Record<string, unknown>): void;
  /** Sets up for an activation. `onError` gets what nothing has caught. */
  prepare(setting: {
    limits: import("./profile.js").Profile["limits"];
    isLive: boolean;
    onError: (error: unknown) => void;
    log: (...values: unknown[]) => void;
  }): void;
  /** Gives how long `work`, which never rejects, took. Infinity if it has not ended in time. */
  time(work: () => Promise<void>, limitMs: number): Promise<number>;
  wait(milliseconds: number): Promise<void>;
}

/** What src/smoke/sandbox gives realm.cjs. */
export interface Natives {
  send(json: string): void;
  read(path: string): string | undefined;
  has(path: string): boolean;
  /** The file as the body of a function. */
  compile(path: string, parameters: string): (...values: unknown[]) => unknown;
  /** In milliseconds. */
  now(): number;
  /** Ends the realm if it is still running after so long. Zero lifts the limit. */
  limitTime(milliseconds: number, message: string): void;
  limitSpace(heapBytes: number, stackBytes: number): void;
  /** Ends the realm, and fails the present call. */
  abort(message: string): void;
}
