#include "vscode/extension.hpp"

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "node/package.hpp"

namespace assay::vscode {

Result<std::string> Extension::entry() const {
  if (main.empty()) {
    return "";
  }
  for (const char* ending : {"", ".js", ".cjs", ".mjs", "/index.js"}) {
    if (const std::string path = join_path(folder, main) + ending; is_file(path)) {
      return real_path(path);
    }
  }
  return fail(
      R"({}/package.json has "main": "{}", but there is no such file. Correct it, or give the project a `compile` script that builds it)",
      folder, main);
}

Result<Extension> read_extension(const std::string& folder) {
  const auto manifest = node::read_manifest(folder);
  if (!manifest) {
    return fail(manifest.error());
  }
  const std::string path = join_path(folder, node::k_manifest);
  const std::string engine_text = (*manifest)["engines"]["vscode"].text();
  if (trim(engine_text).empty()) {
    return fail(
        R"({} has no engines.vscode: add the lowest version that the extension supports, as in "engines": {{"vscode": "^1.96.0"}})",
        path);
  }
  const auto engine = node::VersionRange::parse(engine_text);
  if (!engine) {
    return fail(R"({}: engines.vscode: {}. Write one such as "^1.96.0")", path,
                engine.error().message);
  }
  for (const char* key : {"name", "version"}) {
    if ((*manifest)[key].text().empty()) {
      return fail(R"({} has no "{}", which VS Code requires: add it)", path, key);
    }
  }
  const std::string publisher = (*manifest)["publisher"].text();
  Strings dependencies = (*manifest)["extensionDependencies"].texts();
  std::erase_if(dependencies, [](const std::string& id) { return id.starts_with("vscode."); });
  return Extension{.folder = folder,
                   .id = (publisher.empty() ? "undefined_publisher" : publisher) + "." +
                         (*manifest)["name"].text(),
                   .engine_text = engine_text,
                   .engine = *engine,
                   .main = (*manifest)["main"].text(),
                   .dependencies = std::move(dependencies)};
}

}  // namespace assay::vscode
