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
  apps: Methods<"open" | "setBadge"> & { onDidChangeVisibility: Subscribe };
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
  networkError?: string;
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

export function createMockApi(options?: MockOptions): MockApi;
export function driverOf(api: MockApi): Driver;
/** Sets `window.__extensionBridge`. With `api`, messages pass between the panel and the extension. */
export function installPanelBridge(options?: { window?: object; api?: MockApi }): PanelBridge;
/** The same for a real browser: run it in the page before the panel's own scripts. */
export const panelBridgeScript: string;

export {};
