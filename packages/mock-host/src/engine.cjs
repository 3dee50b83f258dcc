// The files that `assay smoke` runs too: from host/ in the package, or from assay's repository.
"use strict";

const { existsSync } = require("node:fs");
const { join } = require("node:path");

const root = ["../host", "../../.."]
  .map((path) => join(__dirname, path))
  .find((path) => existsSync(join(path, "profiles/bible/api.json")));
if (!root) {
  throw new Error(
    "@assay/mock-host lacks its profile: pack it with npm pack --ignore-scripts=false",
  );
}

module.exports = {
  profileFolder: join(root, "profiles/bible"),
  /** @type {typeof import("../../../runtime/smoke/subject.cjs").Extension} */
  Extension: require(join(root, "runtime/smoke/subject.cjs")).Extension,
  /** @type {typeof import("../../../runtime/smoke/corpus.cjs")} */
  corpora: require(join(root, "runtime/smoke/corpus.cjs")),
  /** @type {typeof import("../../../profiles/bible/host.cjs").Host} */
  Host: require(join(root, "profiles/bible/host.cjs")).Host,
  /** @type {Record<string, Record<string, import("../../../profiles/bible/types.js").Member>>} */
  namespaces: require(join(root, "profiles/bible/api.json")).namespaces,
  /** @type {Record<string, import("../../../profiles/bible/types.js").Channel>} */
  channels: require(join(root, "profiles/bible/channels.json")),
  /** @type {typeof import("../../../profiles/bible/unknown_channel.cjs").channelFault} */
  channelFault: require(join(root, "profiles/bible/unknown_channel.cjs")).channelFault,
  /** @type {Record<string, unknown[]>} */
  corpus: require(join(root, "profiles/bible/corpus.json")),
  /** @type {typeof import("../../../runtime/smoke/values.cjs").cross} */
  cross: require(join(root, "runtime/smoke/values.cjs")).cross,
};
