// What the files of the two VS Code profiles share.
import type * as vscode from "vscode";
import type { Stage } from "../../runtime/smoke/profile.js";

export type Api = typeof vscode;

/** An item of the corpus's `documents`. A string stands for its `text`. */
export interface Sample {
  text: string;
  repeat?: number;
  languageId?: string;
  positions?: [line: number, character: number][];
  selectsAll?: boolean;
  dismissesDialogs?: boolean;
  alsoWithoutEditor?: boolean;
}

/** An entry of hooks.json for a language provider. */
export interface ProviderKind {
  corpus: string;
  /** The function of `vscode.languages`. */
  register: string;
  method: string;
  /** The names of its arguments, between spaces. */
  takes: string;
  /** A name in results.cjs. */
  check?: string;
  /** The method that completes an item, unless the item has the field `resolvedBy`. */
  resolve?: string;
  resolvedBy?: string;
  /** The method that must agree first. */
  prepare?: string;
  /** Throwing an Error is how it says no. */
  mayRefuse?: boolean;
}

export interface Entry {
  activate?(context: unknown): unknown;
  deactivate?(): unknown;
}

/** The real editor, or the model of it. */
export interface Host {
  stage: Stage;
  /** The extension's own object. */
  vscode: Api;
  /** Runs the extension's code for the first time. Undefined if the editor has activated it. */
  load(): Promise<
    { entry: Entry; context: vscode.ExtensionContext; publish?(api: unknown): void } | undefined
  >;
  /** Work of the editor's, which is no part of a hook's time. */
  offClock<Value>(work: Promise<Value>): Promise<Value>;
  /** Resolves when the editor has done what it has been asked to. */
  catchUp(): Promise<void>;
  /** Waits for what is registered after `activate` has returned. */
  awaitRegistrations(count: () => number): Promise<void>;
  /** The extension has used something that is not modelled, so it may have registered less. */
  hasStrayed(): boolean;
}
