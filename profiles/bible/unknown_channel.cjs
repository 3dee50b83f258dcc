"use strict";
/** @import { Version } from "./types.js" */

const channels = require("./channels.json");

/** Nothing for a channel of the app's, or of an extension's. @param {string} name @param {Version} [version] */
function channelFault(name, version) {
  const why = version?.lacks("channel", name);
  if (why) return `the app never sends on the channel ${name}, which ${why}`;
  const names = Object.keys(channels).filter((each) => !version?.lacks("channel", each));
  if (names.includes(name) || name.startsWith("ext.")) return undefined;
  const akin = names.filter((each) => each.split(".")[0] === name.split(".")[0]);
  const known = (akin.length > 0 ? akin : names).join(", ");
  return `the channel ${name} is unknown, so the app never sends on it. There are ${known}`;
}

module.exports = { channelFault };
