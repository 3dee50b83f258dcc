// What assay and its JavaScript runtime say to each other: JSON Lines over the socket that
// ASSAY_SOCKET names. Both sides ship in one binary, so this has no versions. Paths are absolute.

export interface Debugging {
  port: number;
  wait: boolean;
  /** Its user then needs no advice on attaching. */
  clientAttaches: boolean;
}

/** What an Extension Host is to be like. src/vscode/options.cpp reads it. */
export interface Host {
  extensions: string[];
  /** Relative launch arguments start here. */
  folder: string;
  vsix?: string;
  installs?: string[];
  installsDependencies?: boolean;
  version?: string;
  backEnd?: string;
  executable?: string;
  /** It starts with a copy of the settings and extensions of the user's own VS Code. */
  fromMachine?: boolean;
  isReused?: boolean;
  browser?: string;
  cache?: string;
  platform?: string;
  arguments?: string[];
  workspace?: string;
  window?: "folder" | "empty";
  /** Null removes a variable. */
  env?: Record<string, string | null>;
  startupMs?: number;
  downloadIdleMs?: number;
  recordsCoverage?: boolean;
  debug?: Debugging;
}

export interface HostFacts {
  name: string;
  version: string;
  backEnd: string;
  asked: string;
}

export interface Project {
  folder: string;
  /** Its scripts, without what is compiled from them. */
  sources: string[];
}

/** Which sources count, by a project's own settings. Patterns are regular expressions. */
export interface CoverageFilter {
  /** Where relative paths start, if not in the project's folder. */
  base?: string;
  include?: string[];
  exclude?: string[];
  /** Those that count even if no test loads them. */
  all?: string[];
}

export interface CoverageRules extends CoverageFilter {
  /** The project's. */
  folder: string;
  /** A folder for the files of `coverage` events. */
  output: string;
}

interface MochaBase {
  project: Project;
  /** Variables that the project sets itself. A filter in any other is inherited. */
  ownVariables: string[];
}

export interface TestCliSuite extends MochaBase {
  kind: "test-cli";
  mocha: string;
  options: Record<string, unknown>;
  preload: string[];
  files: string[];
  coverage: CoverageFilter;
}

export interface IndexSuite extends MochaBase {
  kind: "index";
  index: string;
}

export type Suite = TestCliSuite | IndexSuite;

// configure/main.cjs

export interface Request extends Project {
  hasTestScript: boolean;
  /** The user's, for each framework. */
  arguments: string[];
  labels: string[];
  versions: string[];
  window: "" | "folder" | "empty" | "both";
  host: Partial<Host>;
  /** A folder for what the project's scripts make. */
  scratch: string;
}

export interface Configuration {
  name: string;
  /** What `--label` calls it, if that is not its name. */
  label?: string;
  isChosen: boolean;
  /** Why it cannot run, if it cannot. */
  problem?: string;
  /** The sources of its tests, if they are known before it runs. */
  files?: string[];
  /** For tests in an Extension Host that assay starts itself. */
  host?: Host;
  suite?: Suite;
  /** For the others: shell text of the project's, with choices for Vitest's plugin. */
  command?: { text: string; cwd: string; env: Record<string, string>; host: Partial<Host> };
  versions?: string[];
  usesHost: boolean;
}

// Orders

export interface Options {
  forbidOnly: boolean;
  /** Null leaves it to the framework. */
  isCi: boolean | null;
  updatesSnapshots: boolean;
  bail: boolean;
  /** Only if the user has chosen a number. */
  workers?: number;
  /** Shuffles files, suites and tests. */
  seed?: number;
  /** Zero lifts every limit. */
  timeoutMs?: number;
  coverage?: CoverageRules;
  debug?: Debugging;
}

/** For an Extension Host. */
export interface RunOrder<Kind extends Suite = Suite> extends Options {
  type: "run";
  suite: Kind;
}

/** For the frameworks that a test command starts. It is the session's file `order.json`. */
export interface CommandOrder extends Options {
  project: Project;
  /** Nothing is left out, so the framework's own coverage and its thresholds apply. */
  isWhole: boolean;
  /** Some tests are selected, and no step of the script is. */
  isForTests: boolean;
  /** A folder for Node's, or empty. */
  compileCache: string;
  host: Partial<Host>;
}

/** What a framework's main process tells its workers. */
export interface Work {
  /** Its `serve` gets this. */
  module: string;
  step: string;
  library?: string;
  files: Record<string, { node: number; source: string }>;
}

/** Answers a listing. Its entries are numbered from `first`, parents before their children. */
export interface Wanted {
  first: number;
  nodes: number[];
  /** The listing is not taken, and must come again with its lines. */
  needsLines?: boolean;
}

export type Order =
  | RunOrder
  | { type: "wake"; debug?: Debugging }
  | { type: "lend"; guest: string }
  | { type: "return" }
  | { type: "quit" };

// Events

export interface FileEntry {
  file: string;
  /** Tells apart the entries of a file that runs in more than one way. */
  variant?: string;
}

export interface Entry {
  title: string;
  line?: number;
  tags?: string[];
  /** Only a suite has them. */
  children?: Entry[];
}

export interface Frame {
  name: string;
  file: string;
  line: number;
}

export interface Failure {
  message: string;
  file?: string;
  line?: number;
  stack?: Frame[];
  expected?: string;
  actual?: string;
}

export interface Outcome extends Partial<Failure> {
  verdict: "passed" | "failed" | "skipped" | "errored";
  reason?: "build" | "crash" | "timeout" | "not-run";
  flaky?: boolean;
  /** If it is not the time from its start to its end. */
  durationMs?: number;
  /** What the framework's own retries came after, oldest first. */
  earlier?: Failure[];
}

/** Lines start at 1 and columns at 0. The arrays are flat tables. */
export interface CoveredSource {
  file: string;
  /** In lines. */
  length: number;
  /** Line and count, where that is not 0. */
  lines: number[];
  /** Line and column of the start and of the end, and count. */
  functions: { name: string; place: number[] }[];
  /** Line and column. The stretches count them. */
  branches: number[];
  /** Exactly what ran, in rows like a function's place. */
  stretches: number[];
}

/** What ran for some tests, for those of a group, or with neither, for all that started. */
export interface Trace {
  tests?: number[];
  group?: number;
  /** False for a copy that only says what tests depend on. */
  counts: boolean;
  /** Code of the project may have run unseen. */
  isOpaque: boolean;
  sources: CoveredSource[];
}

/** Each is answered with one line. A step is named as in the variable ASSAY_STEP. */
export type Question =
  /** A package manager is about to start a script, within a step. */
  | {
      type: "script";
      step: string;
      name: string;
      folder: string;
      shell: string;
      text: string;
      env: Record<string, string>;
    }
  /** A framework's first words. A quiet one prints nothing itself, so all output is its tests'. */
  | { type: "launch"; step: string; isWorker?: boolean; isQuiet?: boolean }
  /** The step's framework cannot be followed. */
  | { type: "opaque"; step: string; message: string }
  /** A spare process is ready. The answer comes when a run wants it. */
  | { type: "spare" }
  /** Whether it is still as a new one would be. The answer lets it go on. */
  | { type: "awake"; isCurrent: boolean }
  /** Those that this launch has. One that is listed ahead is listed again by its own process. */
  | { type: "files"; files: FileEntry[]; isAhead?: boolean }
  /** All that a file declares as it loads. */
  | { type: "listing"; node: number; children: Entry[]; lacksLines?: boolean }
  /** What a hook has declared since. */
  | { type: "late"; node: number; children: Entry[] }
  /** The next of a file's items, until it is `listed`, or a test's next subtest. */
  | { type: "more"; node: number; children: Entry[] }
  /** Which of these files has nothing listed? */
  | { type: "unheard"; files: number[] };

export interface Answers extends Record<"files" | "listing" | "late" | "more", Wanted> {
  /** What to run in its place. */
  script: { text: string };
  launch: { isWanted: boolean };
  opaque: object;
  spare: object;
  awake: object;
  unheard: { nodes: number[] };
}

/** A null node stands for the whole configuration. */
export type Event =
  /** From the shell of a script. */
  | { type: "step"; step: string; code?: number }
  /** Of a script, or of a framework's process. */
  | { type: "exit"; code: number }
  | { type: "listed"; node: number }
  | { type: "hello" }
  | { type: "awake"; version: string; loadedEarly: boolean; problem?: string }
  | { type: "lending"; socket?: string; problem?: string }
  | { type: "returned"; sound: boolean }
  /** The file or suite whose own code runs now. A crash outside a test is charged to it. */
  | { type: "place"; node: number | null }
  | { type: "start" | "pause" | "resume"; node: number }
  /** What the node does now has this long. */
  | { type: "limit"; node: number; ms: number }
  | { type: "output"; node: number | null; text: string }
  /** A test that only ran for another's sake has no node, but its failure explains an exit code. */
  | ({ type: "end"; node: number | null } & Outcome)
  /** A group failed outside its tests. */
  | ({ type: "broke"; node: number | null } & Outcome)
  /** The file holds `tests`, the numbers of those that started, and `traces`. */
  | { type: "coverage"; file: string }
  | { type: "waiting"; on: boolean }
  | ({ type: "host" } & HostFacts)
  | { type: "debuggable"; configuration: Record<string, unknown> }
  | { type: "notice" | "warning" | "refused"; message: string }
  /** A test that could not be left out has failed, which accounts for the step's exit code. */
  | { type: "unwantedFailure" }
  /** With `cutShort`, the process is unfit for more, and what is left goes on in another. */
  | { type: "done"; cutShort: boolean };
