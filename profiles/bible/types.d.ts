// The shapes of this profile's own data, and what its API needs of whoever drives it.
import type { Stage } from "../../runtime/smoke/profile.js";

/** What an extension or a manifest gives, which can be anything. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Loose = any;
export type Handler = (...values: Loose[]) => Loose;

/** The part of a stage that the API uses. The mock host has no more. */
export type Setting = Pick<
  Stage,
  "id" | "manifest" | "permissions" | "conditions" | "kept" | "read" | "cross" | "wait"
> &
  Pick<Stage, "uses" | "breach" | "unsupported" | "warn">;

/** A member of a namespace in api.json. With none of the last five, it resolves to nothing. */
export interface Member {
  /** A permission. */
  needs?: string;
  /** A function among its arguments stays with the extension, and so does not have to cross. */
  takesFunction?: boolean;
  /** Its result has methods, and so does not cross. */
  givesHandle?: boolean;
  /** What it gives is a guess, so the call is a skip. */
  isUnmodelled?: boolean;
  /** The one field of the channel's payload that this event carries. */
  field?: string;
  gives?: unknown;
  /** The file in services/ that answers it. */
  by?: string;
  /** A kind of hook. */
  registers?: string;
  /** It is a method that subscribes to this channel. */
  subscribes?: string;
  /** It is no method but an object, whose `subscribe` is for this channel. */
  event?: string;
}

/** An entry of channels.json. */
export interface Channel {
  /** A usual one. The fields of a corpus item replace those of the same name. */
  payload?: Record<string, unknown>;
  /** When the app sends null instead. */
  nullWhen?: string;
  needs?: string;
}

export interface Registration {
  kind: string;
  /** Without the extension's id. That of a menu's item starts with its menu: "verse:copy". */
  id: string;
  descriptor: Loose;
  /** Of a menu's item. */
  target?: string;
  /** The key of `contributes` that has it, unless `activate` has registered it. */
  key?: string;
  /** The functions that came with it, by their field, or by their place among the arguments. */
  functions?: Record<string, Handler>;
}

export interface Subscription {
  /** As the extension knows it: "bible.onDidChangeActiveVerse" or "verse.activeChanged". */
  name: string;
  channel: string;
  handler: Handler;
  field?: string;
}

/** What a version of the API can gain or lose, as in versions.json. */
export type Part = "api" | "permission" | "activation" | "contributes" | "channel";
export type Version = InstanceType<typeof import("./version.cjs").Version>;
export type Host = InstanceType<typeof import("./host.cjs").Host>;

/** A file in services/. It gives methods by their namespace and name. */
export type Service = (host: Host) => Record<string, Record<string, Handler>>;
