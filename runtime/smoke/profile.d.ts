// What a host's profile is made of. docs/smoke-profiles.md shows how to write one.

/** The part of JSON Schema that schema.cjs knows. */
export interface Schema {
  /** A name in the profile's `definitions`. */
  $ref?: string;
  type?: string | string[];
  enum?: unknown[];
  pattern?: string;
  minLength?: number;
  minimum?: number;
  maximum?: number;
  items?: Schema;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: boolean;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: boolean | Schema;
  /** If none fits, the problems are those of the nearest. */
  anyOf?: Schema[];
  /** A phrase for `pattern`: "lower-case words joined by hyphens". */
  description?: string;
  /** `path` is a path that stays within the package. */
  format?: "path";
}

export interface Problem {
  /** "contributes.commands[0].id". Empty for the whole. */
  path: string;
  /** The rule that is broken: "required", "path.escape". */
  code: string;
  /** It follows the path, and holds no value that a hook took or gave: "must be a string". */
  message: string;
  /** Within the package. The manifest by default. */
  file?: string;
  /** A warning stops nothing. */
  isWarning?: boolean;
}

export interface HookKind {
  /** The field of the corpus that has its inputs. Without one, it is called once. */
  corpus?: string;
  /** What it returns crosses as JSON, and must fit this. Without one, the result is not looked at. */
  returns?: Schema;
}

/** profile.json. A field that is marked * may be the name of a JSON file that holds it. */
export interface Profile {
  title: string;
  runsIn: "realm" | "extension-host";
  /** `run` and `watch` take its extensions without being told to. */
  automatic?: boolean;
  manifest: {
    file: string;
    /** Fields, such as "engines.vscode", that make a manifest this host's. */
    marks: string[];
    /** The fields that, joined by dots, make the extension's id. */
    id: string[];
    /** The field that names the bundle, and the endings that the host tries after that name. */
    entry: string;
    entryEndings?: string[];
    /** The field that lists the permissions that a user must approve. */
    permissions?: string;
    /** By kind, the hooks that show without running: their list, and the field that names each. */
    declares?: Record<string, { list: string; name: string }>;
  };
  /** How the host frames a panel: its content security policy, and the frame's `sandbox`. */
  panels?: { policy: string; sandbox: string };
  /** A CommonJS file that exports a Prelude. */
  prelude: string;
  limits: {
    callMs: number;
    activateMs: number;
    /** These four are for a realm. */
    turnMs?: number;
    memoryMB?: number;
    stackKB?: number;
    timers?: number;
    /** A hook is given up after costing this many processes. */
    restarts?: number;
  };
  /** * */ manifestSchema: Schema;
  /** * */ definitions?: Record<string, Schema>;
  /** * */ hooks: Record<string, HookKind>;
  /** * The default inputs, by field. */ corpus: Record<string, unknown[]>;
  /** * For each of those fields, what one item must be. */ corpusSchemas: Record<string, Schema>;
  /**
   * The fields of the corpus that are states of the host rather than inputs. The first item of each
   * is the usual one. If the extension `uses` a field, it is activated anew under each other item.
   */
  conditions?: string[];
  /** * Why a global is missing and what to use instead, by its name. */
  absentGlobals?: Record<string, string>;
}

export interface Package {
  profile: Profile;
  /** Absolute. */
  folder: string;
  /** In `inspect`, it may break its schema. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  manifest: any;
  id: string;
  /** The bundle, within the package. Empty if there is none. */
  entry: string;
  /** The text of a file within the package, if there is one. */
  read(file: string): string | undefined;
  has(file: string): boolean;
}

export type Reason =
  | "threw"
  | "timeout"
  | "invalid-return"
  | "permission-violation"
  | "unexpected-network"
  | "unbound-endpoint";

/** What a prelude has for one activation. */
export interface Stage extends Package {
  /** Those of the manifest that are granted. */
  permissions: string[];
  /** With the user's own. */
  corpus: Record<string, unknown[]>;
  /** The item that holds for each condition, if its field has any. */
  conditions: Record<string, unknown>;
  /** It runs in `assay dev`. */
  isLive: boolean;
  /** What `keep` gave before the last reload. */
  kept: unknown;

  /** In a realm: runs the bundle as the body of a function with these parameters. */
  runBundle(parameters: Record<string, unknown>): void;
  /** Says that the extension has met a condition. */
  uses(condition: string): void;
  /**
   * Fails the present call, whatever the extension does next. The place is that of `error`, else of
   * the caller.
   */
  breach(reason: Reason, message: string, error?: unknown): void;
  /** Makes the present call a skip, as it needs what the profile does not model. */
  unsupported(message: string): void;
  /** The host's own delay, which no limit counts. */
  wait(milliseconds: number): Promise<void>;
  /** A copy as JSON would carry it, with binary data kept. It throws a TypeError if it cannot. */
  cross<Value>(value: Value): Value;
  validate(schema: Schema, value: unknown): Problem[];
  log(...values: unknown[]): void;
  warn(message: string): void;
  /** In `assay dev`: posts a message to the window of the panel with this id, or of each. */
  tellPanel(message: unknown, panel?: string): void;
}

export interface Panel {
  id: string;
  title: string;
  /** Its page, within the package. */
  file: string;
  /** A name under which the page gets `onMessage`, `postMessage` and `onThemeChanged`. */
  global?: string;
}

export interface PanelOrder {
  panel: string;
  theme: "light" | "dark";
  /** What the panel has posted to its parent. Without it, the theme has changed. */
  message?: unknown;
}

export interface Hook {
  kind: string;
  /** Its id is `kind:name`, without the extension's id and a dot at the start of the name. */
  name: string;
  /** In place of the name in the envelope's `hookId`, where the host's own tools differ. */
  reportedName?: string;
  /** Each input is a copy. Without `call`, it must have `skip` or `unbound`. */
  call?(input: unknown): unknown;
  /** Why it cannot be called. */
  skip?: string;
  /** What is declared and not bound, as a sentence. It is a failure. */
  unbound?: string;
  /** In place of those of its kind. */
  corpus?: string;
  returns?: Schema;
}

export interface Running {
  /** Loads the bundle and activates it. */
  activate(): unknown;
  /** Asked after `activate`, even if that failed. Of two with one id, the later counts. */
  hooks(): Hook[] | Promise<Hook[]>;
  /** Its failure is only a warning. */
  deactivate(): unknown;
  /** What the host would still have after a reload, as JSON. */
  keep?(): unknown;
  /** Those that `assay dev` shows. */
  panels?(): Panel[];
  hearPanel?(order: PanelOrder): unknown;
}

export interface Prelude {
  /** The problems that the schema cannot show. It runs in a realm, whatever the host. */
  inspect?(extension: Package): Problem[];
  start(stage: Stage): Running;
}
