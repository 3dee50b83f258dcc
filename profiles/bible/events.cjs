// Makes hooks of subscriptions, and of a corpus item a payload that the app could send.
"use strict";
/** @import { Hook } from "../../runtime/smoke/profile.js" */
/** @import { Channel, Host, Loose, Subscription } from "./types.js" */

/** @type {Record<string, Channel>} */
const channels = require("./channels.json");

/** @param {Channel} channel @param {Loose} item */
function payloadOf({ payload: usual = {}, nullWhen }, item) {
  if (item === null && nullWhen) return null;
  /** @type {Loose} */
  const payload = { ...usual };
  const keys = Object.keys(usual);
  // A bare value, such as a verse id or a locale, is the first field.
  if (item != null && typeof item === typeof usual[keys[0]] && typeof item !== "object") {
    payload[keys[0]] = item;
  }
  for (const key of keys)
    if (item?.[key] !== undefined && typeof item === "object") payload[key] = item[key];
  if (payload.range && !item?.range) {
    payload.range = {
      verseId: payload.verseId,
      startOffset: 0,
      endOffset: String(payload.word).length,
    };
  }
  return payload;
}

/** @param {Host} host @param {Subscription} subscription @returns {Hook[]} */
function hooksFor(host, { name, channel: channelName }) {
  const channel = channels[channelName];
  if (!Object.hasOwn(channels, channelName) || host.version?.lacks("channel", channelName)) {
    const unbound = require("./unknown_channel.cjs").channelFault(name, host.version);
    const skip = "only an extension sends on this channel";
    return [{ kind: "event", name, reportedName: name, unbound, skip }];
  }
  if (!host.grants(channel.needs)) {
    const unbound = `the app never sends it without the permission ${channel.needs}`;
    return [{ kind: "event", name, unbound }];
  }
  if (!channel.payload)
    return [{ kind: "event", name, skip: "no payload is known for this channel" }];
  /** @param {unknown} item */
  async function call(item) {
    const payload = payloadOf(channel, item);
    try {
      await host.deliver((each) => each.name === name, payload);
    } catch (error) {
      if (payload === null && error instanceof TypeError) {
        error.message += `. The app sends null when ${channel.nullWhen}`;
      }
      throw error;
    }
  }
  const kinds = "verseId" in channel.payload ? ["event", "verseEvent"] : ["event"];
  return kinds.map((kind) => ({ kind, name, call }));
}

/** @param {Host} host */
function eventHooks(host) {
  return [...host.subscriptions].flatMap((subscription) => hooksFor(host, subscription));
}

module.exports = { eventHooks };
