// Applies the user's choice of labels, versions and windows to a project's configurations.
"use strict";
/** @import { Configuration, Host, Request } from "../protocol.js" */

const { Refusal } = require("../refusal.cjs");

/** @param {Configuration[]} configurations */
function makeNamesUnique(configurations) {
  const names = configurations.map(({ name }) => name);
  return configurations.map((configuration, index) => {
    const { name } = configuration;
    const occurrence = names.slice(0, index + 1).filter((each) => each === name).length;
    const isShared = names.indexOf(name) !== names.lastIndexOf(name);
    return { ...configuration, label: name, name: isShared ? `${name} ${occurrence}` : name };
  });
}

/** @param {Configuration} configuration @param {Partial<Host>} choices @returns {Configuration} */
function withHost(configuration, choices) {
  const { host, command } = configuration;
  const installs = [...(host?.installs ?? []), ...(choices.installs ?? [])];
  return command
    ? { ...configuration, command: { ...command, host: choices } }
    : { ...configuration, host: host && { ...host, ...choices, installs } };
}

/** @param {Request} request @param {Configuration} configuration @returns {Configuration[]} */
function variantsOf(request, configuration) {
  if (!configuration.usesHost) return [withHost(configuration, request.host)];
  const asked = request.versions.length > 0 ? request.versions : (configuration.versions ?? []);
  const versions = asked.length > 0 ? [...new Set(asked.map(String))] : [undefined];
  /** @type {Host["window"][]} */
  const windows = request.window === "both" ? ["folder", "empty"] : [request.window || undefined];
  return versions.flatMap((version) =>
    windows.map((window) => {
      const marks = [
        ...(versions.length > 1 ? [version] : []),
        ...(windows.length > 1 ? [window === "empty" ? "empty window" : "folder"] : []),
      ];
      const name = configuration.name + (marks.length > 0 ? ` (${marks.join(", ")})` : "");
      return withHost({ ...configuration, name }, { ...request.host, version, window });
    }),
  );
}

/** @param {Request} request @param {Configuration[]} found @returns {Configuration[]} */
function withVariants(request, found) {
  const configurations = makeNamesUnique(found);
  const { labels } = request;
  /** @param {Configuration} configuration @param {string} wanted */
  const answersTo = ({ name, label }, wanted) => wanted === name || wanted === label;
  const unknown = labels.find((label) => !configurations.some((each) => answersTo(each, label)));
  if (unknown !== undefined) {
    const known = configurations.map(({ name }) => `'${name}'`).join(", ");
    throw new Refusal(`no configuration has the label '${unknown}': there are ${known}`);
  }
  return configurations.flatMap((each) => {
    const isChosen =
      labels.length > 0 ? labels.some((label) => answersTo(each, label)) : each.isChosen;
    return variantsOf(request, { ...each, isChosen });
  });
}

module.exports = { withVariants };
