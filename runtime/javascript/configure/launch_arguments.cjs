"use strict";

/**
 * @vscode/test-electron keeps a profile in the project, which a script may have prepared. A part that
 * the project's own arguments give comes later, and so counts.
 * @param {readonly string[] | undefined} own @param {boolean | undefined} usesMachinesProfile
 */
function launchArguments(own, usesMachinesProfile) {
  const profile = [
    "--user-data-dir=.vscode-test/user-data",
    "--extensions-dir=.vscode-test/extensions",
  ];
  return [...(usesMachinesProfile ? [] : profile), ...(own ?? [])];
}

module.exports = { launchArguments };
