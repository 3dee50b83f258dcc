#include "vscode/options.hpp"

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/quantities.hpp"
#include "node/version_range.hpp"

namespace assay::vscode {
namespace {

/// Takes the workspace and the profile out of the desktop's arguments.
void read_arguments(const Strings& arguments, HostOptions& options) {
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const std::string& argument = arguments[index];
    const std::string_view name = split(argument, '=').front();
    const bool takes_next = name == argument && index + 1 < arguments.size();
    const std::string path = normal_path(join_path(options.folder, argument));
    if (is_one_of(name, {"--user-data-dir", "--extensions-dir"})) {
      index += takes_next ? 1 : 0;
    } else if (takes_next && is_one_of(name, {"--disable-extension", "--locale", "--log",
                                              "--profile", "--sync"})) {
      options.arguments.push_back(argument + "=" + arguments[++index]);
    } else if (!argument.starts_with('-') &&
               (is_folder(path) || path.ends_with(".code-workspace"))) {
      options.workspace = path;
    } else {
      options.arguments.push_back(argument);
    }
  }
}

Result<> check(const HostOptions& options) {
  if (!is_one_of(options.version, {"", "stable", "insiders"}) &&
      !node::Version::parse(options.version)) {
    return fail("'{}' is not a version of VS Code: give one such as 1.96.0, stable or insiders",
                options.version);
  }
  if (!is_one_of(options.back_end, {"", "server", "desktop"})) {
    return fail("'{}' is not a kind of host: give server or desktop", options.back_end);
  }
  if (!options.workspace.empty() && !status_of(options.workspace)) {
    return fail("the tests' workspace {} does not exist: create it, or correct the path",
                options.workspace);
  }
  if (!options.vsix.empty() && !is_file(options.vsix)) {
    return fail("{} does not exist: make it with `vsce package`, or correct the path",
                options.vsix);
  }
  return {};
}

}  // namespace

Result<HostOptions> read_host_options(const Json& host, const Environment& environment) {
  const auto text = [&](std::string_view name, std::string_view variable) {
    return host[name].text().empty() ? value_of(environment, variable) : host[name].text();
  };
  HostOptions options{.extensions = host["extensions"].texts(),
                      .vsix = host["vsix"].text(),
                      .installs = host["installs"].texts(),
                      .installs_dependencies = host["installsDependencies"].is_true(),
                      .version = lowercase(trim(host["version"].text())),
                      .back_end = text("backEnd", "ASSAY_VSCODE_HOST"),
                      .executable = text("executable", "ASSAY_VSCODE"),
                      .uses_machines_desktop = host["fromMachine"].is_true(),
                      .browser = text("browser", "ASSAY_BROWSER"),
                      .cache = host["cache"].text(),
                      .platform = host["platform"].text(),
                      .folder = host["folder"].text(),
                      .identity = Hasher().add(host.dump()).value()};
  read_arguments(host["arguments"].texts(), options);
  if (const std::string workspace = host["workspace"].text(); !workspace.empty()) {
    options.workspace = workspace;
  }
  if (host["window"].text() == "empty") {
    options.workspace.clear();
  } else if (host["window"].text() == "folder" && options.workspace.empty()) {
    options.workspace = options.extensions.empty() ? options.folder : options.extensions.front();
  }
  for (const auto& [name, value] : host["env"].members()) {
    options.variables[name] = value.is_null() ? std::nullopt : std::optional(value.text());
  }
  for (const auto& [name, limit] : {std::pair{"startupMs", &options.startup_limit},
                                    std::pair{"downloadIdleMs", &options.download_patience}}) {
    if (!host[name].is_null()) {
      *limit = reported_milliseconds(host[name].number());
    }
  }
  options.records_coverage = host["recordsCoverage"].is_true();
  if (const Json debug = host["debug"]; debug.is_object()) {
    options.debugging = {debug["port"].integer(), debug["wait"].is_true()};
  }
  return check(options).map([&] { return options; });
}

}  // namespace assay::vscode
