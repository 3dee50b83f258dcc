#include "vscode/options.hpp"

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/quantities.hpp"
#include "base/text/unicode.hpp"

namespace assay::vscode {
namespace {

void add_workspace(const std::string& path, const Strings& words, HostOptions& options) {
  options.workspaces.push_back(path);
  append(options.arguments, words);
}

/// Sorts the desktop's arguments, and takes the profile out of them.
void read_arguments(const Strings& arguments, HostOptions& options) {
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    Strings words{arguments[index]};
    const std::string name(split(words.front(), '=').front());
    std::string value = words.front().substr(words.front().find('=') + 1);
    if (name == words.front() && index + 1 < arguments.size() &&
        is_one_of(name, {"--user-data-dir", "--extensions-dir", "--folder-uri",
                         "--disable-extension", "--locale", "--log", "--logsPath",
                         "--crash-reporter-directory", "--profile", "--sync"})) {
      value = words.emplace_back(arguments[++index]);
    }
    const auto path_of = [&](std::string_view path) {
      return normal_path(join_path(options.folder, path));
    };
    if (name == "--user-data-dir") {
      options.user_data = path_of(value);
    } else if (name == "--extensions-dir") {
      options.extensions_folder = path_of(value);
    } else if (std::string_view uri = value; name == "--folder-uri" && consume(uri, "file://")) {
      add_workspace(path_of(percent_decoded(uri)), words, options);
    } else if (const std::string path = path_of(words.front());
               !name.starts_with('-') && (is_folder(path) || path.ends_with(".code-workspace"))) {
      add_workspace(path, words, options);
    } else {
      append(options.arguments, words);
      options.flags.push_back(join(words, "="));
    }
  }
}

void choose_window(const Json& host, HostOptions& options) {
  const std::string window = host["window"].text();
  std::string workspace = host["workspace"].text();
  if (workspace.empty() && window == "folder" && options.workspaces.empty()) {
    workspace = options.extensions.empty() ? options.folder : options.extensions.front();
  }
  if (window == "empty") {
    options.workspaces.clear();
    options.arguments = options.flags;
  } else if (!workspace.empty()) {
    add_workspace(workspace, {workspace}, options);
  }
}

Result<> check(const HostOptions& options) {
  if (options.version != "floor" && !Release::parse(options.version)) {
    return fail(
        "'{}' is not a version of VS Code: give one such as 1.96.0, a commit, stable, insiders or "
        "floor",
        options.version);
  }
  if (!is_one_of(options.back_end, {"", "server", "desktop"})) {
    return fail("'{}' is not a kind of host: give server or desktop", options.back_end);
  }
  for (const std::string& workspace : options.workspaces) {
    if (!status_of(workspace)) {
      return fail("the tests' workspace {} does not exist: create it, or correct the path",
                  workspace);
    }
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
                      .browser = text("browser", "ASSAY_BROWSER"),
                      .cache = host["cache"].text(),
                      .platform = host["platform"].text(),
                      .folder = host["folder"].text(),
                      .uses_machines_profile = host["fromMachine"].is_true(),
                      .is_reused = host["isReused"].is_true(),
                      .identity = Hasher().add(host.dump()).value()};
  read_arguments(host["arguments"].texts(), options);
  choose_window(host, options);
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
