"use strict";

const { SourceMaps } = require("../source_maps.cjs");

/** In a worker, a module's code is what Vite made of the file, and that holds the map. */
class WorkerMaps extends SourceMaps {
  /** @override @param {string} file @returns {string} */
  textOf(file) {
    const modules = Reflect.get(globalThis, "__vitest_worker__")?.evaluatedModules;
    const [module] = modules?.getModulesByFile(file) ?? [];
    return module?.meta?.code ?? super.textOf(file);
  }
}

module.exports = { WorkerMaps };
