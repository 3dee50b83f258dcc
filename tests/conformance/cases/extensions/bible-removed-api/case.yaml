about: An extension that asks for API 0.2.1 cannot use what only the first generation has.
steps:
  - assay: smoke
    exit: 2
    prints: ["is onStartup, which API 0.2.1 lacks", "use onStartupFinished"]
  - edit: { file: extension.json, from: '"onStartup"', to: '"onStartupFinished"' }
  - assay: smoke
    exit: 1
    prints:
      - "is search:provide, which API 0.2.1 lacks"
      - "is menus, which API 0.2.1 lacks"
      - 'API 0.2.1 has no api.bible.onDidChangeActiveVerse: use api.events.subscribe("verse.activeChanged"'
  - edit: { file: main.js, from: "api.bible.onDidChangeActiveVerse.subscribe(", to: 'api.events.subscribe("verse.activeChanged", ' }
  - assay: smoke
    exit: 1
    prints: ["the app ignores contributes.menus", "never sends on the channel theme.changed"]
  - edit: { file: extension.json, from: "^0.2.1", to: "^1.0.0" }
  - assay: smoke
    exit: 0
    omits: [warning]
