/* eslint-disable @typescript-eslint/no-explicit-any */

/** What a test may give as a result. A handle of its own need not be a spy. */
type Answer<Result> =
  Awaited<Result> extends { dispose: unknown } ? { dispose(): unknown } : Awaited<Result>;

/** Jest's and Vitest's spy assertions take it. */
export interface Spy<Values extends unknown[] = any[], Result = any> {
  (...values: Values): Result;
  mock: {
    /** The arguments as they were at each call. */
    calls: Values[];
    lastCall?: Values;
    results: { type: "return" | "throw" | "incomplete"; value: any }[];
    settledResults: { type: "fulfilled" | "rejected" | "incomplete"; value: any }[];
    contexts: unknown[];
    invocationCallOrder: number[];
  };
  mockResolvedValue(value: Answer<Result>): this;
  mockResolvedValueOnce(value: Answer<Result>): this;
  mockRejectedValue(error: unknown): this;
  mockRejectedValueOnce(error: unknown): this;
  mockReturnValue(value: Answer<Result> | Promise<Answer<Result>>): this;
  mockReturnValueOnce(value: Answer<Result> | Promise<Answer<Result>>): this;
  mockImplementation(
    implementation: (...values: Values) => Answer<Result> | Promise<Answer<Result>>,
  ): this;
  mockImplementationOnce(
    implementation: (...values: Values) => Answer<Result> | Promise<Answer<Result>>,
  ): this;
  getMockImplementation(): ((...values: Values) => unknown) | undefined;
  /** Forgets the calls. */
  mockClear(): this;
  /** Forgets the calls, and goes back to the default answer. */
  mockReset(): this;
  mockRestore(): this;
  mockName(name: string): this;
  getMockName(): string;
}

export type Method<Values extends unknown[] = any[], Result = any> = Spy<Values, Promise<Result>>;
/** Those whose arguments and results have no types of their own. */
type Methods<Name extends string> = Record<Name, Method>;
type Listener<Payload = any> = (payload: Payload) => unknown;
type Text = string | { key: string; params?: Record<string, unknown> };
type Register = Method<
  [descriptor: { id: string; [field: string]: any }, handler?: Listener],
  Handle
>;

export interface Handle {
  dispose: Method<[], void>;
}

interface Fires<Payload> {
  /** Gives the subscribers' results once all have ended, and rejects if one of them throws. */
  fire(payload: Payload): Promise<unknown[]>;
}

export interface MockEvent<Payload> extends Fires<Payload> {
  subscribe: Method<[listener: Listener<Payload>], Handle>;
}

type Subscribe<Payload = any> = Method<[listener: Listener<Payload>], Handle> & Fires<Payload>;

export interface Verse {
  verseId: number;
  text: string;
  reference?: string;
  textPlain?: string;
  wordCount?: number;
  formattingData?: object;
  metadata?: Record<string, unknown>;
}

export interface Reference {
  input: string;
  bookNumber: number;
  chapter: number;
  startVerse?: number;
  endVerse?: number;
  startVerseId?: number;
  endVerseId?: number;
}

export interface Panel {
  panelId: string;
  contentType: string;
}

export interface Response {
  ok: boolean;
  status: number;
  statusText?: string;
  headers?: Record<string, string>;
  url?: string;
  body: any;
}

type ModuleEvent = MockEvent<{ moduleId: string } | null>;
type Options = Record<string, unknown>;

export interface MockApi {
  ai: { isAvailable: Method<[], boolean> };
  apps: Methods<"open" | "setBadge"> &
    Record<"onVisibilityChanged" | "onDidChangeVisibility", Subscribe>;
  auth: Methods<"startOAuth" | "refreshOAuth" | "openExternal">;
  bible: Methods<
    | "listModules"
    | "listBooks"
    | "listChapters"
    | "iterateVerses"
    | "getVerseTokens"
    | "getTokensForRange"
  > & {
    getVerse: Method<[verseId: number, options?: Options], Verse>;
    getRange: Method<[first: number, last: number, options?: Options], Verse[]>;
    parseReference: Method<[text: string, locale?: string], Reference | null>;
    navigateToVerse: Method<[verseId: number], void>;
    registerProvider: Register;
    onDidChangeActiveVerse: MockEvent<{ verseId: number; module: string } | null>;
    onDidSelectVerseWord: MockEvent<{
      verseId: number;
      word: string;
      range: object;
      token?: object;
    }>;
  };
  book: Methods<"listModules" | "getSection" | "listSections" | "iterateSections"> & {
    registerProvider: Register;
    onDidChangeActiveBook: ModuleEvent;
  };
  bookmarks: Methods<"list" | "listCollections" | "add" | "remove" | "createCollection">;
  collections: Methods<
    | "list"
    | "listPassages"
    | "create"
    | "rename"
    | "delete"
    | "addPassage"
    | "removePassage"
    | "move"
    | "reorder"
  >;
  commands: { register: Register; execute: Method<[id: string, value?: unknown]> };
  commentary: Methods<"listModules" | "getEntry" | "getEntriesForRange" | "iterateEntries"> & {
    registerProvider: Register;
    onDidChangeActiveCommentary: ModuleEvent;
  };
  context: Methods<"get" | "set"> & { onDidChange: MockEvent<{ keys: string[] }> };
  dictionary: Methods<"listModules" | "lookup" | "search" | "iterateEntries"> & {
    registerProvider: Register;
    onDidChangeActiveDictionary: ModuleEvent;
  };
  events: {
    subscribe: Method<[channel: string, listener: Listener], Handle>;
    publish: Method<[channel: string, payload?: unknown], void>;
    /** As an event's `fire`, for a channel such as "verse.activeChanged". */
    fire(channel: string, payload?: unknown): Promise<unknown[]>;
  };
  extensions: Methods<"call" | "isActive" | "listProviders"> &
    Record<"onDidActivate" | "onDidDeactivate", MockEvent<{ extensionId: string }>>;
  highlights: Methods<"list" | "listStyles" | "create" | "update" | "delete"> & {
    registerStyle: Register;
    onDidChange: MockEvent<{ verseId: number }>;
  };
  l10n: {
    t: Method<[key: string, values?: Options], string>;
    currentLocale: Method<[], string>;
    onDidChangeLocale: MockEvent<string>;
  };
  network: {
    fetch: Method<[url: string, init?: Options], Response>;
    isHostAllowed: Method<[host: string], boolean>;
  };
  notes: Methods<"list" | "get" | "create" | "update" | "delete"> & {
    onDidChange: MockEvent<{ id: string; type: "created" | "updated" | "deleted" }>;
  };
  panels: {
    onMessage: Method<[handler: (message: any, sender: any) => unknown], Handle>;
    postMessage: Method;
  };
  reminders: Methods<
    "list" | "takeActivations" | "replaceAll" | "capabilities" | "requestPermission"
  > & { onActivated: Subscribe; onMissed: Subscribe };
  runtime: {
    expose: Method<[name: string, handler: (...values: any[]) => unknown], Handle>;
    unexpose: Method<[name: string], void>;
    listExposed: Method<[], string[]>;
  };
  speech: Methods<
    "speak" | "earcon" | "startListening" | "stopListening" | "nextUtterance" | "status" | "cancel"
  >;
  storage: Methods<
    | "getSecret"
    | "setSecret"
    | "deleteSecret"
    | "getSetting"
    | "setSetting"
    | "diskUsage"
    | "openDatabase"
    | "requestFolder"
    | "getFolderGrant"
    | "revokeFolderGrant"
    | "readFile"
    | "writeFile"
    | "deleteFile"
    | "listFiles"
    | "statFile"
    | "getFolderUsage"
  > & {
    get: Method<[key: string]>;
    set: Method<[key: string, value: unknown], void>;
    delete: Method<[key: string], void>;
    keys: Method<[], string[]>;
    onDidChangeSettings: MockEvent<{ keys: string[] }>;
  };
  tasks: Methods<"run" | "reportProgress" | "isCancellationRequested" | "cancel" | "list">;
  ui: Methods<
    | "registerContextMenu"
    | "updateVerseDecorations"
    | "invalidateVerseDecorations"
    | "updateStatusBarItem"
    | "pickFile"
    | "saveFile"
    | "showQuickPick"
    | "openSettings"
    | "listThemeColorKeys"
  > &
    Record<
      | "registerPanelType"
      | "registerVerseDecorator"
      | "registerVerseHover"
      | "registerStatusBarItem"
      | "registerDisplayMode",
      Register
    > & {
      showNotification: Method<[message: Text, options?: Options], void>;
      showInputBox: Method<[options: Options], string | undefined>;
      showConfirm: Method<[options: Options], boolean>;
    };
  workspace: Methods<"closePanel" | "revealPanel" | "setPanelBadge" | "setPanelTitle"> & {
    getActivePanel: Method<[], Panel | null>;
    getOpenPanels: Method<[], Panel[]>;
    openPanel: Method<[contentType: string, options?: Options], string>;
    onDidChangeActivePanel: MockEvent<Panel | null>;
    onDidOpenPanel: MockEvent<Panel>;
    onDidClosePanel: MockEvent<Panel>;
  };
}

export interface StorageState {
  /** Each value is JSON text. What is not JSON is a string. */
  entries?: [key: string, value: string][];
  quotaBytes?: number;
  /** A write as large as this one is refused. */
  oversizedWrite?: { key: string; value: string };
}

export interface NetworkMode {
  kind: "success" | "notFound" | "serverError" | "timeout" | "offline";
  status?: number;
  body?: string;
  contentType?: string;
  delayMs?: number;
  networkError?: string | boolean;
}

export interface MockOptions {
  /** With it, its permissions and allowed hosts are enforced. */
  manifest?: object;
  /** The extension's root: for extension.json, the defaults of settings, and texts. */
  folder?: string;
  /** Those that are granted, in place of the manifest's. */
  permissions?: string[];
  /** Those of the bundle, if it binds endpoints by exporting them. */
  exports?: object;
  /** A state, or the id of one in the smoke corpus. */
  storage?: StorageState | string;
  /** A mode, or the id of one in the smoke corpus. */
  network?: NetworkMode | string;
  /** With false, what JSON lacks is dropped without a word, as in the app. */
  strictJson?: boolean;
}

/** The app's side of a mock. Arguments and results cross as JSON. */
export interface Driver {
  callEndpoint(name: string, ...values: unknown[]): Promise<any>;
  runCommand(id: string, value?: unknown): Promise<any>;
  hover(id: string, verseId: number, modifiers?: string[]): Promise<any>;
  /** Gives the answer of the handler of `api.panels.onMessage`. */
  sendFromPanel(message: unknown): Promise<any>;
  /** Each gets what the extension passes to `api.panels.postMessage`. */
  panelListeners: Set<Listener>;
  /** Every denial and disallowed request, even those that the extension has caught. */
  breaches: { reason: string; message: string }[];
}

export interface PanelBridge {
  onMessage: Spy<[listener: Listener], { dispose: Spy<[], void> }>;
  onThemeChanged: Spy<[listener: Listener], { dispose: Spy<[], void> }>;
  postMessage: Spy<[message: unknown]>;
  /** A message from the worker. The listeners are called at once; the promise is for their ends. */
  send(message: unknown): Promise<void>;
  setTheme(theme: unknown): Promise<void>;
  uninstall(): void;
}

/** By namespace, the members that take the place of the mock's own. */
export type MockApiOverrides = {
  [Name in keyof MockApi]?: { [Member in keyof MockApi[Name]]?: object };
};

export interface NamespaceDeclaration {
  name: string;
  methods: Record<string, { fake?: { kind: "value"; value: unknown } | { kind: "disposable" } }>;
}

export interface CreateMockApiOptions {
  extraNamespaces?: readonly NamespaceDeclaration[];
}

export interface MockPanelChannel {
  /** Calls the handler of `api.panels.onMessage`, and rejects if there is none. */
  deliver(message: unknown, sender?: Record<string, string>): Promise<any>;
  hasHandler(): boolean;
  posted: { message: unknown; panelId?: string }[];
}

export interface MockRuntimeEndpoints {
  /** Rejects if the endpoint is not exposed. */
  invoke(endpoint: string, ...values: unknown[]): Promise<any>;
  list(): string[];
}

export interface TestHostOptions {
  activate(api: any): unknown;
  deactivate?(): unknown;
  apiOverrides?: MockApiOverrides | MockOptions;
  /** 5000 by default. Zero is no limit. */
  activateTimeoutMs?: number;
}

export interface TestHost {
  activate(): Promise<void>;
  deactivate(): Promise<void>;
  getApi(): MockApi;
  isActive(): boolean;
}

export type PanelDirection = "ltr" | "rtl";
export type PanelBridgeHandler = (values: any[]) => unknown;

export interface MockPanelHostOptions {
  locale?: string;
  direction?: PanelDirection;
  theme?: string;
  /** By the method's name, such as "panel.invoke". Each gets the list of arguments. */
  handlers?: Record<string, PanelBridgeHandler>;
}

export interface MockPanelHost {
  readonly requests: readonly { method: string; args: unknown[] }[];
  setTheme(mode: string): void;
  setLocale(locale: string, direction?: PanelDirection): void;
  emit(channel: string, payload: unknown): void;
  dispose(): void;
}

type Sample = Record<string, any>;
export const VERSE_GEN_1_1: Verse;
export const VERSE_JOHN_3_16: Verse;
export const VERSE_PSALM_23_1: Verse;
export const VERSE_ROM_8_28: Verse;
export const VERSE_REV_22_21: Verse;
export const VERSES_GEN_1_1_3: Verse[];
export const MODULE_KJV: Sample;
export const MODULE_ESV: Sample;
export const MODULE_HEBREW: Sample;
export const BOOKS_SAMPLE: Sample[];
export const CHAPTERS_JOHN: Sample[];
export const COMMENTARY_MODULE_SAMPLE: Sample;
export const COMMENTARY_ENTRY_JOHN_3_16: Sample;
export const DICTIONARY_MODULE_SAMPLE: Sample;
export const DICTIONARY_ENTRY_AGAPE: Sample;
export const DICTIONARY_ENTRY_LOGOS: Sample;
export const NOTE_SAMPLE: Sample;
export const NOTE_SERMON: Sample;
export const HIGHLIGHT_SAMPLE: Sample;
export const BOOKMARK_SAMPLE: Sample;
export const COLLECTION_SAMPLE: Sample;
export const TOKENS_JOHN_1_1: Sample[];
export const PARSED_REF_JOHN_3_16: Reference;
export const PARSED_REF_GEN_1: Reference;
export const PARSED_REF_ROM_8_28_30: Reference;
export const PANEL_BIBLE: Panel & Sample;
export const PANEL_COMMENTARY: Panel & Sample;
export const fixtures: {
  VERSE_GEN_1_1: typeof VERSE_GEN_1_1;
  VERSE_JOHN_3_16: typeof VERSE_JOHN_3_16;
  VERSE_PSALM_23_1: typeof VERSE_PSALM_23_1;
  VERSE_ROM_8_28: typeof VERSE_ROM_8_28;
  VERSE_REV_22_21: typeof VERSE_REV_22_21;
  VERSES_GEN_1_1_3: typeof VERSES_GEN_1_1_3;
  MODULE_KJV: typeof MODULE_KJV;
  MODULE_ESV: typeof MODULE_ESV;
  MODULE_HEBREW: typeof MODULE_HEBREW;
  BOOKS_SAMPLE: typeof BOOKS_SAMPLE;
  CHAPTERS_JOHN: typeof CHAPTERS_JOHN;
  COMMENTARY_MODULE_SAMPLE: typeof COMMENTARY_MODULE_SAMPLE;
  COMMENTARY_ENTRY_JOHN_3_16: typeof COMMENTARY_ENTRY_JOHN_3_16;
  DICTIONARY_MODULE_SAMPLE: typeof DICTIONARY_MODULE_SAMPLE;
  DICTIONARY_ENTRY_AGAPE: typeof DICTIONARY_ENTRY_AGAPE;
  DICTIONARY_ENTRY_LOGOS: typeof DICTIONARY_ENTRY_LOGOS;
  NOTE_SAMPLE: typeof NOTE_SAMPLE;
  NOTE_SERMON: typeof NOTE_SERMON;
  HIGHLIGHT_SAMPLE: typeof HIGHLIGHT_SAMPLE;
  BOOKMARK_SAMPLE: typeof BOOKMARK_SAMPLE;
  COLLECTION_SAMPLE: typeof COLLECTION_SAMPLE;
  TOKENS_JOHN_1_1: typeof TOKENS_JOHN_1_1;
  PARSED_REF_JOHN_3_16: typeof PARSED_REF_JOHN_3_16;
  PARSED_REF_GEN_1: typeof PARSED_REF_GEN_1;
  PARSED_REF_ROM_8_28_30: typeof PARSED_REF_ROM_8_28_30;
  PANEL_BIBLE: typeof PANEL_BIBLE;
  PANEL_COMMENTARY: typeof PANEL_COMMENTARY;
};

export function createMockApi(
  options?: MockOptions | MockApiOverrides,
  more?: CreateMockApiOptions,
): MockApi;
/** One namespace by itself: a spy for each method, which resolves to its `fake`. */
export function createDeclaredNamespaceFake(
  declaration: NamespaceDeclaration,
): Record<string, Method>;
export function createTestHost(options: TestHostOptions): TestHost;
export function getMockPanelChannel(api: MockApi): MockPanelChannel;
export function getMockRuntimeEndpoints(api: MockApi): MockRuntimeEndpoints;
/** Answers a panel's requests in place of `window.parent`. It needs a DOM, such as jsdom's. */
export function createMockPanelHost(options?: MockPanelHostOptions): MockPanelHost;
/** Runs the UI kit's script, and gives its global `KthKit`. Without `code`, it calls `readBundledUiKit`. */
export function loadUiKit(options?: { code?: string }): Promise<unknown>;
/** The kit's script from an installed `@bible/extension-testing`. It throws if there is none. */
export function readBundledUiKit(): string;
export function driverOf(api: MockApi): Driver;
/** Sets `window.__extensionBridge`. With `api`, messages pass between the panel and the extension. */
export function installPanelBridge(options?: { window?: object; api?: MockApi }): PanelBridge;
/** The same for a real browser: run it in the page before the panel's own scripts. */
export const panelBridgeScript: string;

export * as smoke from "./src/smoke/types.js";

export {};
