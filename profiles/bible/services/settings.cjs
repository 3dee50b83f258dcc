// What the app reads from the package: the defaults of its settings, and its English texts.
"use strict";
/** @import { Service } from "../types.js" */

/** @import { Loose } from "../types.js" */

/** @type {Service} */
module.exports = (host) => {
  const { manifest, id } = host.stage;
  /** @param {string} file @returns {Loose} */
  const jsonAt = (file) => JSON.parse(host.stage.read(file) ?? "{}");
  const chosen = host.store("settings");
  /** @type {Loose} */
  let schema;
  /** @type {Loose} */
  let catalog;

  /** @param {string} key */
  function defaultOf(key) {
    const configuration = manifest.contributes?.configuration;
    schema ??= configuration?.$ref ? jsonAt(configuration.$ref) : (configuration ?? {});
    const nested = key.split(".").reduce((each, part) => each?.properties?.[part], schema);
    return (schema.properties?.[key] ?? schema.properties?.[`${id}.${key}`] ?? nested)?.default;
  }

  return {
    storage: {
      getSetting: (key) => (chosen.has(key) ? chosen.get(key) : defaultOf(String(key))),
      setSetting: (key, value) => void chosen.set(key, value),
    },
    l10n: {
      t(key, values) {
        catalog ??= jsonAt(`${manifest.l10n ?? "l10n"}/en.json`);
        const found = catalog[key] ?? catalog[host.localId(String(key))];
        const text = typeof found === "string" ? found : String(key);
        return text.replace(/\{(\w+)\}/g, (whole, name) => values?.[name] ?? whole);
      },
    },
  };
};
