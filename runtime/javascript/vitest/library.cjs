// What differs between the versions of Vitest, from 1 on.
"use strict";

const { existsSync, mkdtempSync, readdirSync, writeFileSync } = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const session = require("../listen/session.cjs");

/**
 * Vitest 1 and 2 do not export the class, but the first thing that `createVitest` does is to set
 * the `mode` of an instance. It is stopped there.
 * @param {(mode: string, options: object) => Promise<unknown>} createVitest
 */
function classMadeBy(createVitest) {
  let found;
  Object.defineProperty(Object.prototype, "mode", {
    configurable: true,
    set() {
      found = this.constructor;
      throw new Error("only the class is needed");
    },
  });
  createVitest("test", {}).catch(() => {});
  Reflect.deleteProperty(Object.prototype, "mode");
  return found;
}

/** @param {string} library @returns {Promise<any>} the class that its command line uses, if it is found */
async function vitestClass(library) {
  const folders = ["chunks", "vendor"].map((name) => path.join(library, "dist", name));
  for (const folder of folders.filter((each) => existsSync(each))) {
    for (const name of readdirSync(folder).filter((each) => each.startsWith("cli-api."))) {
      const exported = Object.values(await import(pathToFileURL(path.join(folder, name)).href));
      /** @param {string} wanted */
      const named = (wanted) => exported.find((each) => each?.name === wanted);
      const found =
        named("Vitest") ?? (named("createVitest") && classMadeBy(named("createVitest")));
      if (found?.prototype.runFiles) return found;
    }
  }
  return undefined;
}

/**
 * @param {any} specification a pair in Vitest 1
 * @returns {{ project: any, file: string, name: string, isOfTypes: boolean }}
 */
function partsOf(specification) {
  const project =
    specification.project?.workspaceProject ?? specification.project ?? specification[0];
  return {
    project,
    file: specification.moduleId ?? specification[1],
    name: project.config.name ?? "",
    isOfTypes: specification.pool === "typescript",
  };
}

/**
 * Vitest takes its runner by path.
 * @param {string} library @param {string | undefined} projectsRunner
 * @param {import("./runner.cjs").Settings} settings
 */
function writeRunner(library, projectsRunner, settings) {
  const text = JSON.stringify;
  const imports = /^([123]|4\.0)\./.test(settings.version)
    ? `import { VitestTestRunner as TestRunner } from ${text(`${library}/dist/runners.js`)};
       import { getFn } from ${text(`${library}/dist/suite.js`)};`
    : `import { TestRunner } from ${text(`${library}/dist/index.js`)};
       const getFn = TestRunner.getTestFn;`;
  const file = path.join(mkdtempSync(path.join(session.FOLDER, "vitest-")), "runner.mjs");
  writeFileSync(
    file,
    `import { createRequire } from "node:module";
     ${imports}
     ${projectsRunner ? `import Base from ${text(projectsRunner)};` : "const Base = TestRunner;"}
     const { extend } = createRequire(${text(__filename)})("./runner.cjs");
     export default extend(Base, getFn, ${text(settings)}, () => console);`,
  );
  return file;
}

module.exports = { partsOf, vitestClass, writeRunner };
