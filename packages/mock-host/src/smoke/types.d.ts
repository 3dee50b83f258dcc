/* eslint-disable @typescript-eslint/no-explicit-any */
// The members of the export `smoke`.
import type {
  MockApi,
  MockApiOverrides,
  MockOptions,
  MockRuntimeEndpoints,
  NetworkMode,
  StorageState,
  TestHost,
} from "../../index.js";

export interface Manifest {
  id: string;
  version: string;
  [field: string]: any;
}

export interface ManifestProblem {
  path: string;
  code: string;
  message: string;
  /** Within the extension's folder, if it is not the manifest. */
  file?: string;
  isWarning?: boolean;
}

export interface LoadedManifest {
  manifest: Manifest;
  extensionRoot: string;
  manifestPath: string;
  warnings?: ManifestProblem[];
}

export class ManifestLoadError extends Error {
  constructor(message: string, errors?: ManifestProblem[]);
  /** Empty if the file is missing or is not JSON. */
  readonly errors: ManifestProblem[];
}

export function loadManifest(extensionRoot: string): LoadedManifest;
export function declaredPermissions(manifest: Manifest): ReadonlySet<string>;

type Provider = `${"bible" | "commentary" | "dictionary" | "book"}Provider`;
export type HookKind =
  | "command"
  | "panelType"
  | "hover"
  | "decorator"
  | "contextMenu"
  | "statusBar"
  | "highlightStyle"
  | Provider
  | "event";
export type HookSource = "manifest" | "runtime";
export type HookInputShape =
  | "commandArgs"
  | "dictionaryKey"
  | "eventPayload"
  | "none"
  | "referenceString"
  | "sectionId"
  | "verseId"
  | "verseRange";
export type HookTarget =
  | { via: "endpoint"; endpoint: string; commandId?: string }
  | { via: "event"; channel: string }
  | { via: "declarative"; reason: string }
  | { via: "broken"; reason: string };

export interface HookDescriptor {
  /** The kind, a colon and `localId`. */
  hookId: string;
  localId: string;
  kind: HookKind;
  inputShape: HookInputShape;
  source: HookSource;
  /** What the extension has declared or registered. */
  raw: any;
  target: HookTarget;
  endpoint?: string;
}

type List =
  | "commands"
  | "panelTypes"
  | "verseHovers"
  | "verseDecorators"
  | "statusBarItems"
  | "highlightStyles"
  | `${Provider}s`;
/** Each field is read anew, and lacks what has been disposed of. */
export interface CapturedRegistrations extends Record<List, any[]> {
  contextMenus: { target: string; item: any }[];
  eventSubscribers: Map<string, ((payload: unknown) => unknown)[]>;
}

export interface RecordingApi {
  api: MockApi;
  captured: CapturedRegistrations;
}

export interface EnumerateOptions {
  manifest: Manifest;
  captured?: CapturedRegistrations;
}

export const INPUT_SHAPE_BY_KIND: Record<HookKind, HookInputShape>;
export function createRecordingApi(overrides?: MockApiOverrides | MockOptions): RecordingApi;
export function enumerateHooks(options: EnumerateOptions): HookDescriptor[];

export type NetworkResponseKind = NetworkMode["kind"];
export type NetworkFixture = NetworkMode & { id: string; description?: string };
export type StorageStateFixture = StorageState & { id: string; description?: string };

interface Items {
  verseIds: number;
  verseRanges: { startVerseId: number; endVerseId?: number };
  referenceStrings: string;
  dictionaryKeys: string;
  sectionIds: string;
  commandArgs: unknown;
  eventPayloads: unknown;
  storage: StorageStateFixture;
  network: NetworkFixture;
}
export type SmokeCorpus = { [Field in keyof Items]: readonly Items[Field][] } & {
  none: readonly unknown[];
};
export type CorpusOverride<Item> = Partial<Record<"append" | "replace", readonly Item[]>>;
export type UserCorpusFile = { mode?: "extend" | "replace" } & {
  [Field in keyof Items]?: readonly Items[Field][] | CorpusOverride<Items[Field]>;
};

export class CorpusValidationError extends Error {
  constructor(path: string, message: string);
  readonly path: string;
}

export const DEFAULT_CORPUS: SmokeCorpus;
export const DEFAULT_COMMAND_ARGS_CORPUS: SmokeCorpus["commandArgs"];
export const DEFAULT_DICTIONARY_KEY_CORPUS: SmokeCorpus["dictionaryKeys"];
export const DEFAULT_EVENT_PAYLOAD_CORPUS: SmokeCorpus["eventPayloads"];
export const DEFAULT_NETWORK_CORPUS: SmokeCorpus["network"];
export const DEFAULT_NONE_CORPUS: SmokeCorpus["none"];
export const DEFAULT_REFERENCE_STRING_CORPUS: SmokeCorpus["referenceStrings"];
export const DEFAULT_SECTION_ID_CORPUS: SmokeCorpus["sectionIds"];
export const DEFAULT_STORAGE_CORPUS: SmokeCorpus["storage"];
export const DEFAULT_VERSE_ID_CORPUS: SmokeCorpus["verseIds"];
export const DEFAULT_VERSE_RANGE_CORPUS: SmokeCorpus["verseRanges"];
export function getCorpusForShape(shape: HookInputShape, corpus?: SmokeCorpus): readonly unknown[];
export function getDefaultCorpus(kind: HookKind, corpus?: SmokeCorpus): readonly unknown[];
export function mergeCorpus(defaults: SmokeCorpus, own: UserCorpusFile | undefined): SmokeCorpus;
/** Takes the parsed smoke.corpus.json, and throws for its first fault. */
export function validateUserCorpus(own: unknown): UserCorpusFile;

export type HookInvocationStatus =
  "ok" | "not-invokable" | "unbound-endpoint" | "threw" | "timeout";

export interface HookInvocationResult {
  hookId: string;
  status: HookInvocationStatus;
  durationMs: number;
  value?: unknown;
  /** Why nothing was called. */
  reason?: string;
  error?: { message: string; stack?: string };
}

export interface InvokeOptions {
  /** 2000 by default. Zero is no limit. */
  timeoutMs?: number;
}

export interface HookInvoker {
  invoke(
    hook: HookDescriptor,
    input: unknown,
    options?: InvokeOptions,
  ): Promise<HookInvocationResult>;
}

export class InProcessHookInvoker {
  constructor(captured: CapturedRegistrations, endpoints?: MockRuntimeEndpoints);
  invoke: HookInvoker["invoke"];
}

/** It needs `extensionRoot`, or else `manifest` and `activate`. */
export interface SmokeHarnessOptions {
  extensionRoot?: string;
  manifest?: Manifest;
  /** In place of that of the manifest's `main`. */
  activate?(api: any): unknown;
  deactivate?(): unknown;
  apiOverrides?: MockApiOverrides | MockOptions;
  /** 5000 by default. Zero is no limit. */
  activateTimeoutMs?: number;
  invoker?: HookInvoker;
}

export interface SmokeHarness extends TestHost {
  /** Before `activate`, only those of the manifest. */
  enumerate(): HookDescriptor[];
  invokeHook(
    hookId: string,
    input: unknown,
    options?: InvokeOptions,
  ): Promise<HookInvocationResult>;
  getCaptured(): CapturedRegistrations;
  getManifest(): Manifest;
}

export function createSmokeHarness(options: SmokeHarnessOptions): SmokeHarness;

export type SmokeRecordStatus = "pass" | "fail" | "skip";
export type SmokeFailureReason =
  | "permission-violation"
  | "unexpected-network"
  | "unbound-endpoint"
  | "threw"
  | "timeout"
  | "invalid-return";

export interface SmokeRecord {
  hookId: string;
  kind: HookKind;
  /** At most 120 characters of its JSON. */
  input: string;
  inputValue: unknown;
  returnValue?: unknown;
  durationMs: number;
  status: SmokeRecordStatus;
  failureReason?: SmokeFailureReason;
  message?: string;
}

type Counts = Record<"passed" | "failed" | "skipped", number>;
export type SmokeSuiteTotals = Counts & Record<"hooks" | "invocations" | "durationMs", number>;

export interface SmokeHookSummary extends Counts {
  hookId: string;
  kind: HookKind;
  total: number;
  avgDurationMs: number;
  firstFailure?: SmokeRecord;
}

export interface SmokeSuiteResult {
  extensionId: string;
  extensionVersion: string;
  totals: SmokeSuiteTotals;
  perHook: SmokeHookSummary[];
  records: SmokeRecord[];
}

/** Gives true, or what is wrong. */
export type ReturnValidator = (value: unknown, hook: HookDescriptor) => true | string;

export interface RunSmokeSuiteOptions extends InvokeOptions {
  /** It must be active. */
  harness: SmokeHarness;
  corpus?: SmokeCorpus;
  maxInputsPerHook?: number;
  /** In place of `timeoutMs`, by the hook's id. */
  hookTimeouts?: Readonly<Record<string, number>>;
  returnValidators?: { [Kind in HookKind]?: ReturnValidator };
}

export function runSmokeSuite(options: RunSmokeSuiteOptions): Promise<SmokeSuiteResult>;

export interface FormatJsonOptions {
  includeValues?: boolean;
  /** 2 by default. */
  indent?: number;
}

export interface FormatPrettyOptions {
  ascii?: boolean;
  /** True by default. */
  showFirstFailure?: boolean;
  /** It has no effect, as the report has no date. */
  now?: Date;
}

export type SmokeJsonEnvelopeV1 = SmokeSuiteResult & { schemaVersion: 1 };
export const SMOKE_JSON_SCHEMA_VERSION: 1;
export function formatJson(result: SmokeSuiteResult, options?: FormatJsonOptions): string;
export function formatPretty(result: SmokeSuiteResult, options?: FormatPrettyOptions): string;

export interface DispatchResult {
  /** A handle becomes `{ disposalId }`. */
  result?: unknown;
  error?: { code: string; message: string; data?: unknown };
}

/** Calls a method by its name, such as "bible.getVerse", and never rejects. */
export function dispatchToApi(
  api: MockApi,
  method: string,
  values: readonly unknown[],
): Promise<DispatchResult>;
/** @deprecated It throws, as it needs the app's own sandbox. Use `assay smoke`. */
export function createRealmSmokeHarness(options?: unknown): never;
/** @deprecated It throws, as it needs the app's own sandbox. Use `assay smoke`. */
export class RealmHookInvoker {
  constructor(...values: unknown[]);
}

export {};
