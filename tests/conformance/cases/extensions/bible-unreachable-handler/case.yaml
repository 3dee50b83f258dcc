about: A command whose endpoint nobody exposes is dead in the app, though main exports a function of that name.
steps:
  - assay: smoke --json
    exit: 1
    prints: ['"failureReason":"unbound-endpoint"', '"hookId":"command:ext.me.demo.go"']
  - edit: { file: main.js, from: "async () => {}", to: 'async (api) => api.runtime.expose("go", exports.go)' }
  - assay: smoke
    exit: 0
